"""Count the tries at a message or a game that were begun and never came to an end."""

from functools import cache

from sqlalchemy import Connection, bindparam, select, update
from sqlalchemy.sql.dml import ReturningUpdate

from pbem.store.models import GameRow, IncomingRow, LeagueRow

Work = type[GameRow] | type[IncomingRow]
Counted = Work | type[LeagueRow]


def open_try(connection: Connection, table: Counted, row_id: int) -> int | None:
    """Returns how many are open with this one, or None if another process holds the row."""
    return connection.scalar(_counting(table, True), {"row": row_id})


def close_tries(connection: Connection, table: Counted, row_id: int) -> None:
    connection.execute(_counting(table, False), {"row": row_id})


@cache
def _counting(table: Counted, opens: bool) -> ReturningUpdate[int]:
    free = (
        select(table.id).where(table.id == bindparam("row")).with_for_update(key_share=True, skip_locked=True)
    )
    change = update(table).where(table.id.in_(free)).values(open_tries=table.open_tries + 1 if opens else 0)
    return change.returning(table.open_tries)
