"""Open the database, and give out transactions and locks that mean the same on SQLite and PostgreSQL."""

import math
import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from time import monotonic, sleep
from typing import Any

from filelock import FileLock, Timeout, lock_descriptor
from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, func, make_url, select
from sqlalchemy.orm import Session
from sqlalchemy.pool import ConnectionPoolEntry

from pbem.errors import Refused

_PATIENCE = 60
"""Seconds to wait for another process's lock."""
_COURTESY = 1
"""Seconds for which a writer to SQLite lets others go first."""
_TRUSTED_FOR = 0.05
"""Seconds after its last use in which a connection is not tested. No server restarts as quickly."""
_PAST_A_LIMIT = "54"
"""PostgreSQL's class of errors for a value that is too big, as for an index."""
_KEEPALIVES = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}
"""A machine that dies closes no connection. Without these, its locks would be held for two hours."""
_PRAGMAS = (
    "journal_mode=WAL",
    "journal_size_limit=4200000",
    "synchronous=FULL",
    "foreign_keys=ON",
    "secure_delete=ON",
)
GIVE_SPACE_BACK = "PRAGMA auto_vacuum=FULL"
"""Or a flood of large mail would leave the file large. It takes effect in a new file, or at a VACUUM."""


class StoreTrouble(Refused):
    """The database cannot be used just now. Whatever was being done is undone, and can be done again."""


class Database:
    def __init__(self, url: str, home: Path, shared: bool = True) -> None:
        """Nothing is put beside a file that is not `shared` with other writers."""
        self.url = _checked(url, home)
        self.path = Path(str(self.url.database)) if self.url.get_backend_name() == "sqlite" else None
        self.engine = _sqlite(self.url, self.path, shared) if self.path else _postgresql(self.url)
        self._writer = self.engine.execution_options(writing=True)
        self._unsynced = self._writer.execution_options(unsynced=True)
        self._reader = self.engine.execution_options(postgresql_readonly=True)
        lone = {"lone": True} if self.path else {"isolation_level": "AUTOCOMMIT"}
        self._lone = self.engine.execution_options(**lone)

    @contextmanager
    def writing(self, synced: bool = True) -> Iterator[Session]:
        """One transaction, committed unless the block raises. On SQLite it also locks out other writers.

        Unless it is `synced`, a power cut can undo it whole, until any later commit has been.
        """
        engine = self._writer if synced else self._unsynced
        with self.troubles(), Session(engine, expire_on_commit=False) as session, session.begin():
            yield session

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """A transaction that holds nobody up and changes nothing."""
        with self.troubles(), self._reader.connect() as connection:
            connection.begin()
            with Session(connection, autoflush=False) as session:
                yield session
            if not self.path and connection.in_transaction():
                # It was read-only. At a rollback, psycopg would forget every statement that it has prepared.
                connection.commit()

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        """Like `writing`, for statements that need no objects."""
        with self.troubles(), self._writer.begin() as connection:
            yield connection

    @contextmanager
    def one_statement(self) -> Iterator[Connection]:
        """For a statement that is a transaction by itself, which saves two exchanges with a server."""
        with self.troubles(), self._lone.connect() as connection:
            yield connection

    @contextmanager
    def exclusive(self, name: str, wait: bool = True) -> Iterator[bool]:
        """A lock among all processes on this database, which dies with its holder. Says whether it is held."""
        with self.troubles():
            if self.path:
                with _file_lock(self.path.with_name(f"{self.path.name}-{name}.lock"), wait) as held:
                    yield held
            else:
                with self.engine.begin() as connection:
                    lock = func.pg_advisory_xact_lock if wait else func.pg_try_advisory_xact_lock
                    yield connection.scalar(select(lock(zlib.crc32(f"pbem {name}".encode())))) is not False

    @contextmanager
    def troubles(self) -> Iterator[None]:
        """What is wrong with one value is left as it is: trying that again would hold up all other work."""
        try:
            yield
        except (exc.IntegrityError, exc.DataError):
            raise
        except (exc.DBAPIError, sqlite3.DatabaseError) as error:
            cause = error.orig if isinstance(error, exc.DBAPIError) else error
            if isinstance(error, exc.ProgrammingError) and "permission denied" not in str(cause):
                raise
            if str(getattr(cause, "sqlstate", "")).startswith(_PAST_A_LIMIT):
                raise
            # Only the driver's first line is shown: SQLAlchemy's text goes on to the statement's values.
            reason = str(cause).strip().split("\n")[0].rstrip(".")
            raise StoreTrouble(f"The database {self} cannot be used: {reason}.") from None

    def close(self) -> None:
        self.engine.dispose()

    def __str__(self) -> str:
        return str(self.path or self.url.set(query={}).render_as_string(hide_password=True))


def create_private(path: Path) -> None:
    """Make an empty file that only its owner can read, unless there is one."""
    # Closing any handle on an open SQLite file would drop this process's locks on it.
    if not path.exists():
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))


def _checked(text: str, home: Path) -> URL:
    try:
        url = make_url(text.replace("postgres://", "postgresql://", 1))
    except (exc.ArgumentError, ValueError):
        raise Refused("database.url is not a URL; write it as postgresql://user@host/name.") from None
    if url.get_backend_name() == "postgresql":
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise Refused("database.url must be a postgresql:// URL, or sqlite:/// and the name of a file.")
    return url.set(database=str(home / str(url.database)))


def _sqlite(url: URL, path: Path, shared: bool) -> Engine:
    try:
        create_private(path)
    except OSError as error:
        raise StoreTrouble(f"The database {path} cannot be made: {error.strerror}.") from None
    engine = create_engine(url, connect_args={"timeout": _PATIENCE}, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: Any) -> None:
        # The driver would begin a transaction only at the first write, after the reads that it depends on.
        connection.isolation_level = None
        if not path.stat().st_size:
            connection.execute(GIVE_SPACE_BACK)
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        options = connection.get_execution_options()
        if connection.info.get("unsynced", False) != (unsynced := options.get("unsynced", False)):
            connection.exec_driver_sql(f"PRAGMA synchronous={'NORMAL' if unsynced else 'FULL'}")
            connection.info["unsynced"] = unsynced
        if options.get("writing"):
            with _next_in_line(f"{path}-writer.lock") if shared else nullcontext():
                connection.exec_driver_sql("BEGIN IMMEDIATE")
        elif not options.get("lone"):
            connection.exec_driver_sql("BEGIN")

    return engine


@contextmanager
def _next_in_line(path: str) -> Iterator[None]:
    """SQLite keeps no queue: a waiting writer only looks now and then, and a busy one would always be back first.

    So whoever waits holds this lock, and the others wait for it. It is only a courtesy, and failing it they go on.
    """
    with ExitStack() as stack:
        with suppress(OSError):
            file, until = os.open(path, os.O_RDWR | os.O_CREAT, 0o600), monotonic() + _COURTESY
            stack.callback(os.close, file)
            while not lock_descriptor(file, blocking=False) and monotonic() < until:
                sleep(0.005)
        yield


def _postgresql(url: URL) -> Engine:
    try:
        how = {"connect_timeout": 10, **_KEEPALIVES}
        # Looking for the hstore extension would cost each command a slow query.
        engine = create_engine(url, hide_parameters=True, connect_args=how, use_native_hstore=False)
    except (ImportError, exc.NoSuchModuleError):
        raise Refused("PostgreSQL needs its driver: install pbem with the postgres extra.") from None

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        settings = {f"tcp_{name}": value for name, value in _KEEPALIVES.items()}
        settings["lock_timeout"] = 10 * _PATIENCE * 1000
        connection.execute("; ".join(f"SET {name} = {value}" for name, value in settings.items()))
        connection.commit()

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        if connection.get_execution_options().get("unsynced"):
            connection.exec_driver_sql("SET LOCAL synchronous_commit = off")

    @event.listens_for(engine, "checkin")
    def put_back(connection: Any, entry: ConnectionPoolEntry) -> None:
        if connection is not None and not connection.closed:
            # After a reader, SQLAlchemy leaves it at READ WRITE, which would overrule a server that is read-only.
            connection.read_only = None
        entry.info["used_at"] = monotonic()

    @event.listens_for(engine, "checkout")
    def replace_if_dead(connection: Any, entry: ConnectionPoolEntry, _: Any) -> None:
        if monotonic() - entry.info.get("used_at", math.inf) > _TRUSTED_FOR:
            try:
                engine.dialect.do_ping(connection)
            except engine.dialect.loaded_dbapi.Error as error:
                raise exc.DisconnectionError from error

    return engine


@contextmanager
def _file_lock(path: Path, wait: bool) -> Iterator[bool]:
    # A soft lock is a marker file, which could outlive its holder.
    lock = FileLock(path, timeout=10 * _PATIENCE, mode=0o600, fallback_to_soft=False)
    try:
        lock.acquire(blocking=wait)
    except Timeout:
        if wait:
            raise StoreTrouble(f"The lock file {path} is still held by another process.") from None
    except OSError as error:
        raise StoreTrouble(f"The lock file {path} cannot be made: {error.strerror}.") from None
    try:
        yield lock.is_locked
    finally:
        lock.release()
