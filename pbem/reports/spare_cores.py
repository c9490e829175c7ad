"""Share the writing of many reports with processes on the machine's other cores."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from typing import TypeVar

from pbem.garbage import collect_seldom

log = logging.getLogger(__name__)
Task = TypeVar("Task")
Result = TypeVar("Result")

_MOST_HELPERS = 3
"""Each takes memory, and with more of them the rest of a turn would still take as long."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class SpareCores:
    """Until it is started and its helpers are up, all the work is done in this process."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._helpers: list[Future[None]] = []

    def start(self) -> None:
        if self._pool is None and (count := min(cores() - 1, _MOST_HELPERS)):
            # A fork would copy open connections, and the locks that other threads hold.
            self._pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _become_helper)
            self._helpers = [self._pool.submit(_load) for _ in range(count)]

    def stop(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        self._pool, self._helpers = None, []

    def map(self, work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
        """`work` must change nothing. Whatever a helper fails at is done again here, so any fault is raised here.

        The first results come while the helpers are still at theirs.
        """
        ready = sum(each.done() and not each.exception() for each in self._helpers)
        size = max(len(tasks) // (ready + 1), 1)
        own = max(len(tasks) - ready * size, 1)
        shares = [tasks[at : at + size] for at in range(own, len(tasks), size)]
        futures = [self._submit(work, share) for share in shares]
        yield from _each(work, tasks[:own])
        for share, future in zip(shares, futures, strict=True):
            yield from future.result() if future and not future.exception() else _each(work, share)

    def _submit(self, work: Callable[[Task], Result], share: Sequence[Task]) -> Future[list[Result]] | None:
        try:
            return self._pool.submit(_each, work, share) if self._pool else None
        except RuntimeError:
            log.warning("A process that helps with reports has died; they are written without it.")
            self._helpers = []
            return None


def _each(work: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
    return [work(task) for task in tasks]


def _become_helper() -> None:
    parent = multiprocessing.parent_process()
    assert parent

    def end_with_parent() -> None:
        parent.join()
        os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _load() -> None:
    import pbem.reports.letter
    import pbem.reports.turn_mail  # noqa: F401

    collect_seldom()
