import shutil
import sqlite3
import threading
import time
import zipfile
from contextlib import closing
from unittest import mock

import pytest
from sqlalchemy import delete, func, select

from pbem.admin.backups import back_up
from pbem.files.roster import Entrant
from pbem.host.core import open_host, transaction
from pbem.host.core.config import read_config
from pbem.host.turns.making import new_game
from pbem.host.turns.resolving import play_on
from pbem.host.turns.starting import start_game
from pbem.store.models import AuditRow, OutgoingRow
from pbem.variants.variant import load_variant
from tests.support.club import Club
from tests.support.faults.wired import WiredClub
from tests.support.keeping import busy_game, contents, pbem_at, refusal, resume


@pytest.fixture(scope="module")
def first_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    with closing(Club(folder / "old")) as old:
        old.new("tiny")
        back_up(old.host, folder / "backup.zip", "terminal")
    return folder


@pytest.fixture
def backup(first_home, tmp_path):
    shutil.copytree(first_home, tmp_path, dirs_exist_ok=True)
    return tmp_path / "backup.zip"


def repacked(path, name, change):
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for member, data in members.items():
            archive.writestr(member, change(data) if member == name else data)


def test_a_restored_home_is_whole_and_plays_on_in_either_store(club, move_to, other_url, tmp_path):
    busy_game(club)
    before = contents(club.host.database, "audit", "games")
    assert club.pbem("backup", tmp_path / "b.zip").status == 0
    club.drop(club.write("bob", "BID 2"))
    with move_to(other_url) as new:
        assert "send no mail for now: spring" in new.pbem("restore", tmp_path / "b.zip").out
        assert contents(new.host.database, "audit", "games") == before
        shutil.copytree(club.home / "mail" / "in", new.home / "mail" / "in", dirs_exist_ok=True)
        assert new.tick() == []
        assert (new.tally.read, new.orders("bob"), new.row().state) == (1, ["BID 2"], "paused")
        assert "resume, to let its mail out" in new.pbem("status").out
        resume(new)
        assert [mail.to for mail in new.tick() if "receipt" in mail.subject] == ["bob@example.org"] * 2
        new.reply("carol", "CONFIRM", to=new.last("carol", "receipt"))
        assert new.row().turn == 2
        assert "is verified: 2 turns" in new.pbem("verify", "spring").out


def test_the_id_of_a_deleted_row_is_not_given_out_again_after_a_restore(club, move_to, other_url, tmp_path):
    club.new("tiny")
    with club.host.database.writing() as session:
        last = session.scalar(select(func.max(OutgoingRow.id)))
        session.execute(delete(OutgoingRow).where(OutgoingRow.id == last))
    club.pbem("backup", tmp_path / "b.zip")
    with move_to(other_url) as new:
        new.pbem("restore", tmp_path / "b.zip")
        new.reply("alice", "BID 1")
        assert new.rows(OutgoingRow)[-1].id == last + 1


def test_mail_queued_by_a_forming_or_ended_game_leaves_on_resume(club, move_to, tmp_path):
    club.new("tiny", ("alice", "bob"), name="over", values={"rounds": 1})
    club.reply("alice", "BID 1")
    club.pbem("deliver", stdin=club.write("bob", "BID 2"))
    (tmp_path / "players.csv").write_text("name,email\ndave,dave@example.org\nerin,erin@example.org\n")
    club.pbem("new", "autumn", "--rules", "tiny", "--players", tmp_path / "players.csv")
    club.pbem("backup", tmp_path / "b.zip")
    with move_to() as new:
        new.pbem("restore", tmp_path / "b.zip")
        assert new.tick() == []
        resume(new, "over")
        resume(new, "autumn")
        assert {"autumn: invitation", "over: turn 1, final report"} <= {mail.subject for mail in new.tick()}


def test_a_backup_made_while_others_write_is_of_one_instant(club, tmp_path):
    stop, started = threading.Event(), threading.Event()

    def write_pairs():
        while not stop.wait(0.002):
            with transaction(club.host) as tx:
                tx.log("writer", "one more")
                tx.host_row.send_failures += 1
            started.set()

    writer = threading.Thread(target=write_pairs)
    writer.start()
    try:
        started.wait()
        path = back_up(club.host, tmp_path / "b.zip", "terminal")
    finally:
        stop.set()
        writer.join()
    with (
        zipfile.ZipFile(path) as archive,
        closing(sqlite3.connect(archive.extract("pbem.db", tmp_path))) as db,
    ):
        counts = db.execute("SELECT (SELECT count(*) FROM audit), send_failures FROM host").fetchone()
    assert counts[0] == counts[1] > 0


def test_a_backup_is_audited_but_not_announced_and_holds_no_password(club):
    club.configure('[smtp]\nhost = "localhost"\nuser = "games"\npassword_file = "password"')
    (club.home / "password").write_text("hunter2")
    assert club.pbem("backup").status == 0
    (path,) = (club.home / "backups").iterdir()
    with zipfile.ZipFile(path) as archive:
        assert archive.namelist() == ["label.json", "pbem.db", "pbem.toml"]
    assert [row.action for row in club.rows(AuditRow)] == ["made a backup"]
    assert club.rows(OutgoingRow) == []
    new = club.home.parent / "new"
    assert (
        f"put it in {new / 'password'}" in pbem_at(new, "restore", path, "--database", "sqlite:///a.db").out
    )


def test_a_new_folder_gets_the_backups_settings_and_the_database_asked_for(backup, tmp_path, database_url):
    url = database_url or "sqlite:///other.db"
    assert pbem_at(tmp_path / "new", "restore", backup, "--database", url).status == 0
    assert read_config(tmp_path / "new").database.url == url
    with open_host(tmp_path / "new") as host:
        assert [game["name"] for game in contents(host.database)["games"]] == ["spring"]


def test_a_home_with_another_mailbox_is_warned_and_given_the_old_settings(backup, tmp_path):
    pbem_at(tmp_path / "new", "init", "--address", "other@example.org")
    assert "names another mailbox" in pbem_at(tmp_path / "new", "restore", backup).err
    assert read_config(tmp_path / "new").mail.address == "other@example.org"
    assert "games@example.org" in (tmp_path / "new" / "pbem.toml.restored").read_text()


def test_a_restore_never_overwrites_games(club, backup):
    club.new("tiny", name="autumn")
    before = contents(club.host.database)
    assert "already holds games" in refusal(club.pbem("restore", backup))
    assert contents(club.host.database) == before


def test_a_backup_replaces_only_an_earlier_backup(backup, tmp_path):
    assert pbem_at(tmp_path / "old", "backup", backup).status == 0
    assert "is left alone" in refusal(pbem_at(tmp_path / "old", "backup", tmp_path / "old" / "pbem.db"))
    assert "There is no folder" in refusal(pbem_at(tmp_path / "old", "backup", tmp_path / "no" / "b.zip"))


def from_the_future(data):
    with closing(sqlite3.connect(":memory:")) as db:
        # SQLite cannot hold a database in memory that is marked for a write-ahead log.
        db.deserialize(data[:18] + b"\1\1" + data[20:])
        db.execute("UPDATE alembic_version SET version_num = '9999'")
        db.commit()
        return db.serialize()


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.unlink(), "is not a file"),
        (lambda path: path.write_text("name,email"), "is not a backup"),
        (lambda path: path.write_bytes(path.read_bytes()[:-500]), "is damaged (it is cut short"),
        (flip_a_bit, "is damaged"),
        (lambda path: repacked(path, "pbem.db", lambda data: data[:20_000]), "its database is torn"),
        (lambda path: repacked(path, "label.json", lambda _: b"[]"), "is not a backup"),
        (lambda path: repacked(path, "label.json", lambda d: d.replace(b": 1,", b": 2,")), "a newer pbem"),
        (lambda path: repacked(path, "pbem.db", from_the_future), "a newer pbem"),
        (lambda path: pbem_at(path.parent / "old", "export", "spring", path.unlink() or path), "pbem import"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause_and_nothing_is_made(backup, tmp_path, spoil, cause):
    spoil(backup)
    assert cause in refusal(pbem_at(tmp_path / "new", "restore", backup))
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("read_before", [True, False])
def test_orders_that_reached_imap_after_the_backup_are_fetched_again(
    servers, tmp_path, database_url, read_before
):
    with closing(WiredClub(tmp_path / "old", None, servers)) as old:
        with transaction(old.host) as tx:
            entrants = [Entrant(name, f"{name}@example.org") for name in ("alice", "bob")]
            game = new_game(tx, "spring", load_variant("tiny", None), entrants, "terminal")
            start_game(game, vouch=True)
            play_on(game)
        if read_before:
            old.tick()
        back_up(old.host, tmp_path / "b.zip", "terminal")
        old.tick()
        old.reply("alice", "BID 3")
    with closing(WiredClub(tmp_path / "new", database_url, servers)) as new:
        assert new.pbem("restore", tmp_path / "b.zip").status == 0
        with mock.patch("pbem.mail.imap.time", time=lambda: time.time() + 3600):
            new.tick()
        assert new.orders("alice") == ["BID 3"]
