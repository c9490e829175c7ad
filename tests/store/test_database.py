"""Transactions, locks and troubles mean the same on SQLite and PostgreSQL."""

import secrets
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from sqlalchemy import event, select, text, update
from sqlalchemy.exc import DBAPIError, IntegrityError

from pbem.errors import Refused
from pbem.host.core import open_host, transaction
from pbem.store import outbox
from pbem.store.database import Database, StoreTrouble
from pbem.store.models import Delivery, GameRow, HostRow, OutgoingRow, StepRow
from tests.support.club import Club

WRITERS = 4


def at_once(club, work):
    """Each writer has connections of its own, as a process would."""

    def run(number):
        with open_host(club.home, club.clock) as host:
            return work(host, number)

    with ThreadPoolExecutor(WRITERS) as pool:
        return list(pool.map(run, range(WRITERS)))


def waits_for_disk(host, connection):
    setting = "PRAGMA synchronous" if host.database.path else "SHOW synchronous_commit"
    return connection.scalar(text(setting)) in (2, "on")


def test_only_a_transaction_that_asks_for_it_goes_unsynced(club):
    database = club.host.database
    for way in (database.writing, database.connection, database.one_statement) * 2:
        with database.writing(synced=False) as session:
            assert not waits_for_disk(club.host, session)
        with way() as connection:
            assert waits_for_disk(club.host, connection)


def test_a_receipt_is_on_the_disk_before_it_leaves(hunt, monkeypatch):
    claim, synced = outbox.claim, []

    def watched_claim(session, *arguments):
        synced.append(waits_for_disk(hunt.host, session))
        return claim(session, *arguments)

    monkeypatch.setattr(outbox, "claim", watched_claim)
    assert "FRIEND bob" in hunt.reply("alice", "FRIEND bob")
    assert synced and all(synced)


def test_concurrent_writers_lose_no_update(club):
    club.new("tiny")

    def count_up(host, _):
        for _ in range(25):
            with transaction(host) as tx:
                tx.lock("spring").seat("alice").away_days += 1

    at_once(club, count_up)
    assert club.seat("alice").away_days == 25 * WRITERS


def test_concurrent_senders_never_claim_the_same_mail(club):
    club.new("tiny")
    ids = [row.id for row in club.rows(OutgoingRow)]
    with club.host.database.connection() as connection:
        outbox.change(connection, ids, delivery=Delivery.QUEUED)

    def claim(host, slot):
        with host.database.writing() as session:
            return [row.id for row in outbox.claim(session, host.clock(), slot, 2)]

    assert sorted(each for claimed in at_once(club, claim) for each in claimed) == ids


def test_a_reader_neither_waits_for_a_writer_nor_sees_its_unfinished_work(club):
    club.new("tiny")
    with club.locked() as game:
        game.name = "changed"
        game.session.flush()
        with club.host.database.reading() as session:
            assert session.scalar(select(GameRow.name)) == "spring"


def test_a_writer_that_waits_for_sqlite_goes_before_one_that_comes_straight_back(tmp_path, monkeypatch):
    monkeypatch.setattr("pbem.store.database._COURTESY", 600)
    is_waiting, order = threading.Event(), []

    def write(name):
        with database.connection():
            order.append(name)

    with closing(Database("sqlite:///pbem.db", tmp_path)) as database, ThreadPoolExecutor(1) as other:
        with database.connection():
            event.listen(database.engine, "before_cursor_execute", lambda *_: is_waiting.set())
            waiting = other.submit(write, "waiting")
            assert is_waiting.wait(60)
        write("busy")
        waiting.result()
    assert order == ["waiting", "busy"]


def test_a_transaction_that_raises_leaves_nothing(club):
    with pytest.raises(KeyError), club.host.database.writing() as session:
        session.get_one(HostRow, 1).send_failures = 9
        session.flush()
        raise KeyError
    assert club.rows(HostRow)[0].send_failures == 0


def test_the_database_itself_refuses_a_second_run_of_a_turn(club):
    club.new("tiny")
    with pytest.raises(IntegrityError), club.host.database.writing() as session:
        row = dict(session.execute(select(StepRow.__table__)).mappings().one())
        session.add(StepRow(**row | {"id": None}))


_HOLDER = """
import pathlib, sys
from pbem.store.database import Database
with Database(sys.argv[1], pathlib.Path(sys.argv[2])).exclusive("mailbox"):
    print("held", flush=True)
    sys.stdin.read()
"""


def test_a_lock_keeps_other_processes_out_and_dies_with_its_holder(tmp_path, database_url):
    url = database_url or "sqlite:///pbem.db"
    command = [sys.executable, "-c", _HOLDER, url, tmp_path]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder,
        closing(Database(url, tmp_path)) as database,
    ):
        assert holder.stdout.readline() == b"held\n"
        with database.exclusive("mailbox", wait=False) as same, database.exclusive("b", wait=False) as other:
            assert (same, other) == (False, True)
        holder.kill()
        with database.exclusive("mailbox") as held:
            assert held


def test_a_lock_file_is_private_and_keeps_other_threads_out(tmp_path):
    def try_lock():
        with database.exclusive("mailbox", wait=False) as held:
            return held

    with closing(Database("sqlite:///pbem.db", tmp_path)) as database, ThreadPoolExecutor(1) as other:
        with database.exclusive("mailbox"):
            assert not other.submit(try_lock).result()
            assert (tmp_path / "pbem.db-mailbox.lock").stat().st_mode & 0o777 == 0o600
        assert other.submit(try_lock).result()


def test_postgresql_soon_drops_the_locks_of_a_machine_that_has_vanished(tmp_path, postgres):
    with closing(Database(postgres.new_database(), tmp_path)) as database:
        for _ in range(2):  # The settings must outlast a rollback.
            with database.reading() as session:
                show = session.connection().exec_driver_sql
                idle, interval, count = (
                    int(show(f"SHOW tcp_keepalives_{name}").scalar())
                    for name in ("idle", "interval", "count")
                )
                assert 0 < idle + interval * count <= 60


def test_a_value_too_long_for_an_index_is_no_trouble_of_the_database(tmp_path, postgres):
    database = Database(postgres.new_database(), tmp_path)
    with closing(database), pytest.raises(DBAPIError, match="index row"), database.connection() as connection:
        connection.exec_driver_sql("CREATE TABLE words (word text PRIMARY KEY)")
        connection.exec_driver_sql("INSERT INTO words VALUES (%s)", (secrets.token_hex(3000),))


def trouble_with(url, home):
    database = Database(url, home)
    with closing(database), pytest.raises(StoreTrouble) as raised, database.reading() as session:
        session.get(HostRow, 1)
    return str(raised.value)


def test_a_file_that_is_no_database_is_named_and_left_as_it_was(tmp_path):
    (tmp_path / "pbem.db").write_text("not a database " * 100)
    assert trouble_with("sqlite:///pbem.db", tmp_path).endswith(
        "pbem.db cannot be used: file is not a database."
    )
    assert (tmp_path / "pbem.db").read_text() == "not a database " * 100


def test_trouble_with_postgresql_never_shows_the_password(tmp_path, postgres):
    url = postgres.new_database().replace("pbem@", "pbem:hunter2@") + "_missing"
    sentence = trouble_with(url, tmp_path)
    assert "does not exist" in sentence
    assert "hunter2" not in sentence


@pytest.mark.parametrize("url", ["nonsense", "mysql://localhost/pbem", "sqlite://", "sqlite:///:memory:"])
def test_a_url_that_names_no_lasting_store_is_refused(tmp_path, url):
    with pytest.raises(Refused, match=r"database\.url"):
        Database(url, tmp_path)


def test_a_reader_changes_nothing_even_if_it_flushes(club):
    with suppress(StoreTrouble), club.host.database.reading() as session:
        session.get_one(HostRow, 1).send_failures = 9
        session.flush()
    assert club.host.agenda().send_failures == 0


def test_a_lone_statement_is_committed_and_leaves_later_transactions_whole(club):
    with club.host.database.one_statement() as connection:
        connection.execute(update(HostRow).values(send_failures=3))
    with pytest.raises(KeyError), club.host.database.connection() as connection:
        connection.execute(update(HostRow).values(send_failures=9))
        raise KeyError
    club.configure("")
    assert club.host.agenda().send_failures == 3


def test_a_restart_of_postgresql_between_two_transactions_is_no_trouble(tmp_path, postgres):
    with closing(Club(tmp_path, postgres.new_database())) as club:
        club.new("tiny")
        postgres.restart()
        assert "#BID 4" in club.reply("alice", "BID 4")
