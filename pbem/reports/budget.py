"""The work that one filling-in of an organizer's templates may do. It is counted, so no clock decides it."""

from collections.abc import Iterator, Mapping, MappingView
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from jinja2.utils import Namespace

_STEPS, _STEPS_PER_FACT = 500_000, 4
_TEXT, _TEXT_PER_FACT = 1_000_000, 40
_LETTERS_PER_STEP = 100
_LETTERS_PER_ITEM = 25


class OverBudget(Exception):
    """Its text is the cause, as an organizer is told it."""


class Budget:
    """A fixed amount, and more for each character of the facts, so that no game is too big to be told."""

    def __init__(self, facts: Mapping[str, Any]) -> None:
        self._unmeasured = facts
        self._steps_left, self._text_left = _STEPS, _TEXT

    def spend(self, letters: int) -> None:
        """One step, which goes through this many characters."""
        self._steps_left -= 1 + letters // _LETTERS_PER_STEP
        if self._steps_left < 0 or self._text_left < 0:
            self._extend()

    def handle(self, value: object) -> int:
        """Pay for going through a value, and give its size in characters."""
        if isinstance(value, str):
            self.spend(len(value))
            return len(value)
        # Paid for part by part, since a list that holds another twice over is cheap to make and endless to print.
        total, parts = 0, [value]
        while parts:
            size = _size(parts.pop(), parts)
            self.spend(size)
            total += size
        return total

    def write(self, letters: int) -> None:
        self._text_left -= letters
        self.spend(0)

    def _extend(self) -> None:
        """Measuring the facts is slow, and is put off until the fixed amount has run out."""
        size = sum(len(repr(fact)) for fact in self._unmeasured.values() if not callable(fact))
        self._unmeasured = {}
        self._steps_left += _STEPS_PER_FACT * size
        self._text_left += _TEXT_PER_FACT * size
        if self._text_left < 0:
            raise OverBudget("it writes too much text; look for a loop or a macro that repeats it")
        if self._steps_left < 0:
            raise OverBudget(
                "it takes too many steps; look for loops within loops, a macro that calls itself, "
                "or a value that keeps growing"
            )


_RUNNING: ContextVar[Budget] = ContextVar("budget")
running = _RUNNING.get


@contextmanager
def budgeted(facts: Mapping[str, Any]) -> Iterator[None]:
    token = _RUNNING.set(Budget(facts))
    try:
        yield
    finally:
        _RUNNING.reset(token)


def _size(value: object, parts: list[object]) -> int:
    """Without that of its parts, which are added to the list."""
    if isinstance(value, int):
        return value.bit_length()
    if isinstance(value, str | bytes):
        return len(value)
    if isinstance(value, range | MappingView):
        return len(value) * _LETTERS_PER_ITEM
    if isinstance(value, Namespace):
        parts.append(value._Namespace__attrs)
    elif isinstance(value, list | tuple | dict):
        items = [*value, *value.values()] if isinstance(value, dict) else value
        parts += [item for item in items if isinstance(item, str | list | tuple | dict | Namespace)]
        return len(value) * _LETTERS_PER_ITEM
    return 0
