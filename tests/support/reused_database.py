"""One PostgreSQL database that is empty at the start of each test, and yet keeps what is slow to make.

Between tests its emptied tables wait in another schema, and its connections stay open with their caches.
"""

import os
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg
from psycopg.pq import TransactionStatus

from pbem.store import schema
from pbem.store.database import Database
from tests.support import shortcuts

_SHAPE = """SELECT
(SELECT string_agg(xmin::text, ' ' ORDER BY attrelid, attnum) FROM pg_attribute WHERE attrelid > 16383),
(SELECT string_agg(concat(oid, relname, relacl), ' ' ORDER BY oid) FROM pg_class WHERE oid > 16383),
(SELECT string_agg(oid::text, ' ' ORDER BY oid) FROM pg_constraint WHERE oid > 16383),
(SELECT string_agg(oid::text, ' ' ORDER BY oid) FROM pg_trigger),
(SELECT count(*) FROM pg_db_role_setting JOIN pg_database ON oid = setdatabase WHERE datname = current_database())
"""
"""Changes with whatever a test does besides writing rows. PostgreSQL's own objects have the lower numbers."""
_OTHERS_LEAVE = """
SELECT pg_terminate_backend(pid) FROM pg_stat_activity
WHERE datname = current_database() AND pid != pg_backend_pid() AND pid != ALL(%s)
"""
_PUT_ASIDE = "ALTER SCHEMA public RENAME TO spare; CREATE SCHEMA public"
_HAS_SPARE = "SELECT to_regnamespace('spare') IS NOT NULL"


class _Connection(psycopg.Connection):
    """Closing it between two transactions only hands it back."""

    idle = None

    def close(self):
        if self.idle is None or self.closed or self.info.transaction_status != TransactionStatus.IDLE:
            super().close()
        else:
            idle, self.idle = self.idle, None
            idle.append(self)


class ReusedDatabase:
    def __init__(self, cluster):
        self._cluster, self._process, self._idle, self.url = cluster, os.getpid(), [], None

    @contextmanager
    def lent(self):
        if self.url is None:
            self._make()
        shortcuts.reused[self.url] = self
        try:
            yield self.url
        finally:
            del shortcuts.reused[self.url]
            self._cluster.start()
            if not self._emptied():
                self.close()

    def close(self):
        while self._idle:
            self._idle.pop().close()
        if self.url:
            url, self.url = self.url, None
            self._cluster.drop_database(url)

    def connect(self, **how):
        if os.getpid() != self._process:
            return psycopg.connect(**how)
        connection = self._living() or _Connection.connect(**how)
        connection.autocommit, connection.read_only, connection.isolation_level = False, None, None
        connection.idle = self._idle
        return connection

    def hand_over_tables(self, connection):
        """In place of the migrations. False if they have to be run."""
        in_use = "SELECT count(*) FROM pg_class WHERE relnamespace = 'public'::regnamespace"
        if connection.exec_driver_sql(f"{_HAS_SPARE} AND ({in_use}) = 0").scalar():
            connection.exec_driver_sql("DROP SCHEMA public; ALTER SCHEMA spare RENAME TO public")
            return True
        return False

    def _living(self):
        while True:
            try:
                connection = self._idle.pop()
                connection.autocommit = True
                connection.execute("")
            except IndexError:
                return None
            except psycopg.OperationalError:
                continue
            return connection

    @contextmanager
    def _own_connection(self):
        with closing(self.connect(conninfo=self.url.replace("+psycopg", ""))) as connection:
            connection.autocommit = True
            yield connection

    def _make(self):
        self.url = self._cluster.new_database()
        with closing(Database(self.url, Path())) as database, database.connection() as connection:
            schema.upgrade(connection, "head")
        with self._own_connection() as connection:
            listed = (
                "SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind = %s"
            )
            tables, sequences = ([name for (name,) in connection.execute(listed, [kind])] for kind in "rS")
            tables.remove("alembic_version")
            self._filled = " UNION ALL ".join(
                f"""SELECT '"{name}"' WHERE pg_relation_size('"{name}"') > 0""" for name in tables
            )
            self._restart = "SELECT " + ", ".join(f"setval('{name}', 1, false)" for name in sequences)
            self._version = connection.execute("TABLE alembic_version").fetchall()
            self._shape = connection.execute(_SHAPE).fetchone()
            connection.execute(_PUT_ASIDE)

    def _emptied(self):
        """False if the test has changed more than rows, so that the next one needs a new database."""
        with self._own_connection() as connection:
            connection.execute(
                _OTHERS_LEAVE, [[each.info.backend_pid for each in self._idle if not each.closed]]
            )
            if is_unused := connection.execute(_HAS_SPARE).fetchone()[0]:
                connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
            if connection.execute(_SHAPE).fetchone() != self._shape:
                return False
            if is_unused:
                return True
            if connection.execute("TABLE alembic_version").fetchall() != self._version:
                return False
            if filled := [name for (name,) in connection.execute(self._filled)]:
                deletions = "; ".join(f"DELETE FROM {name}" for name in filled)
                connection.execute(f"SET LOCAL session_replication_role = replica; {deletions}")
                # This leaves their files empty, so that the next test's rows lie as they would in new tables.
                connection.execute(f"VACUUM {', '.join(filled)}")
            connection.execute(f"{self._restart}; {_PUT_ASIDE}")
            return True
