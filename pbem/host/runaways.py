"""Keep work that never ends, or that takes the process down with it, from holding up all other work."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pbem.host.wiring import Host
from pbem.store import tries
from pbem.store.database import StoreTrouble

MOST_DEATHS = 10
"""In a row, on the same message or game. A few can be chance, on a machine that keeps going down."""
KEEPS_DYING = f"the host's process died {MOST_DEATHS} times in a row while working on it"


class Overtime(Exception):
    """Not a `Refused`: rules catch those, and would go on from half-done work."""


@contextmanager
def time_limit(host: Host) -> Iterator[None]:
    """Raise `Overtime` in the block once it has computed for too long. Waiting and sleeping do not count."""
    # Only a signal can interrupt a regular expression, and only the main thread gets one.
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    seconds = host.config.limits.work_seconds

    def overtime(*_: object) -> None:
        raise Overtime(f"stopped after {seconds:g} s of work")

    signal.signal(signal.SIGVTALRM, overtime)
    # Then again each second, in case the work catches it.
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


@contextmanager
def deaths_at(host: Host, table: tries.Work, row_id: int, is_first: bool) -> Iterator[int]:
    """Gives how many processes in a row have died in this block.

    Counting costs two commits, so only what is first in its queue is counted. After a death, its cause is.
    """
    if not is_first:
        yield 0
        return
    with host.database.one_statement() as connection:
        deaths = tries.open_try(connection, table, row_id)
    try:
        yield deaths
    finally:
        with suppress(StoreTrouble), host.database.one_statement() as connection:
            tries.close_tries(connection, table, row_id)
