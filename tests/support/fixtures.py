"""Fixtures for real servers. Their modules are imported late, so that other tests do not pay for them."""

import os

import pytest


@pytest.fixture
def servers():
    """Fresh IMAP and SMTP servers with empty mailboxes."""
    from tests.support.servers import MailServers

    if not MailServers.available():
        pytest.skip("Neither Dovecot 2.3 nor pymap is installed.")
    with MailServers() as running:
        yield running


@pytest.fixture(scope="session")
def postgres():
    """One cluster for all tests. One that harms it takes its own `new_database()`, and starts again what it stops."""
    from tests.support.postgres import Postgres

    if not Postgres.available():
        pytest.skip("PostgreSQL or psycopg is not installed.")
    with Postgres() as cluster:
        yield cluster


@pytest.fixture(scope="session")
def reused_database(postgres):
    from tests.support.reused_database import ReusedDatabase

    return ReusedDatabase(postgres)


@pytest.fixture(params=os.environ.get("PBEM_TEST_STORES", "sqlite,postgresql").split(","))
def database_url(request):
    """Runs a test once on each store. None stands for the default, SQLite."""
    if request.param != "postgresql":
        yield None
        return
    with request.getfixturevalue("reused_database").lent() as url:
        yield url


@pytest.fixture
def club(tmp_path, database_url):
    """An empty home on a simulated clock."""
    from tests.support.club import Club

    made = Club(tmp_path / "home", database_url)
    yield made
    made.close()


@pytest.fixture
def bidding(club):
    """Alice and Bob, move by move, for longer than any test plays."""
    club.new("tiny", ("alice", "bob"), values={"rounds": 20, "coins": 50})
    return club


@pytest.fixture
def hunt(club):
    club.new()
    return club


@pytest.fixture
def other_url(request, database_url):
    """The store that the first home does not use, so that a test goes both ways between them."""
    wanted = "postgresql" in os.environ.get("PBEM_TEST_STORES", "postgresql") and database_url is None
    return request.getfixturevalue("postgres").new_database() if wanted else None


@pytest.fixture
def move_to(club, tmp_path):
    from tests.support.keeping import successor

    return lambda url=None: successor(club, tmp_path / "new", url)
