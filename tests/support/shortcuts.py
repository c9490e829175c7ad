"""Do once in a process what each test's new home would otherwise do again."""

from email import policy
from email.headerregistry import HeaderRegistry
from functools import cache, lru_cache

from sqlalchemy import event
from sqlalchemy.engine.default import DefaultDialect

from pbem.store import database, schema


class _Headers(HeaderRegistry):
    """The usual one makes a class and parses a header again each time that it is looked at."""

    __getitem__ = cache(HeaderRegistry.__getitem__)
    __call__ = lru_cache(maxsize=4096)(HeaderRegistry.__call__)


READING = policy.default.clone(header_factory=_Headers())
reused = {}
"""By its URL, the `ReusedDatabase` that the running test has."""


def share_compiled_sql():
    """SQL is otherwise compiled again for each engine."""
    DefaultDialect.__eq__ = lambda one, other: type(one) is type(other)
    DefaultDialect.__hash__ = lambda dialect: hash(type(dialect))
    create_engine, statements = database.create_engine, {}

    def engine_with_statements(url, **options):
        engine = create_engine(url, execution_options={"compiled_cache": statements}, **options)
        if kept := reused.get(str(url)):
            event.listen(engine, "do_connect", lambda _dialect, _record, _, how: kept.connect(**how))
        return engine

    database.create_engine = engine_with_statements


def _as_it_ended(connection):
    """SQLite's migrations make many tables several times over."""
    made = connection.exec_driver_sql(
        "SELECT sql FROM sqlite_master WHERE name NOT LIKE 'sqlite_%'"
    ).scalars()
    version = "INSERT INTO alembic_version VALUES (?)", (schema.stored_version(connection),)
    return [*((statement, ()) for statement in made), version]


def replay_first_migrations():
    """Alembic makes each store's first empty database. Later ones get the same statements without it."""
    upgrade, scripts, shipped = schema.upgrade, {}, (schema.MIGRATIONS, tuple(schema.known_versions()))

    def replaying(connection, version):
        if version != "head" or schema.stored_version(connection):
            return upgrade(connection, version)
        key = connection.dialect.name, schema.MIGRATIONS, tuple(schema.known_versions())
        kept = reused.get(str(connection.engine.url))
        if kept and key[1:] == shipped and kept.hand_over_tables(connection):
            return None
        if key in scripts:
            for statement, values in scripts[key]:
                connection.exec_driver_sql(statement, values)
            return None
        script = []

        def note(_connection, _cursor, statement, values, *_):
            if not statement.lstrip().startswith(("SELECT", "PRAGMA")):
                script.append((statement, values))

        event.listen(connection, "before_cursor_execute", note)
        upgrade(connection, version)
        event.remove(connection, "before_cursor_execute", note)
        is_sqlite = connection.dialect.name == "sqlite"
        scripts[key] = _as_it_ended(connection) if is_sqlite else script
        return None

    schema.upgrade = replaying
