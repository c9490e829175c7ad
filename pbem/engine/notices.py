"""Typed facts, and who is told each of them."""

import inspect
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, dataclass_transform

from pbem.engine.codec import from_data, tag_of, to_data

_KINDS: dict[str, dict[str, type["Notice"]]] = {}


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Notice:
    """A fact. Every subclass is a frozen dataclass.

    A family names the template that words it: `class Event(Notice, phrases="duel/notices.html")`.
    That template has a macro for each member, so `CardDrawn(Event)` is worded by `card_drawn(n)`.
    """

    kind: ClassVar[str]
    phrases: ClassVar[str]
    _compared: ClassVar[tuple[str, ...]]

    def __init_subclass__(cls, phrases: str | None = None) -> None:
        if "kind" in inspect.get_annotations(cls):
            raise TypeError(f"{cls.__name__} may not have a field called kind.")
        if not (phrases or hasattr(cls, "phrases")):
            raise TypeError(
                f'{cls.__name__} must belong to a family, such as `class Fact(Notice, phrases="KIND/notices.html")`.'
            )
        # A command loads hundreds of these, and would spend a tenth of its time on writing their methods.
        cls.__doc__ = cls.__doc__ or cls.__name__
        dataclass(frozen=True, eq=False, repr=False)(cls)
        cls._compared = tuple(each.name for each in fields(cls) if each.compare)  # type: ignore[arg-type]
        cls.kind = tag_of(cls)
        if phrases:
            cls.phrases = phrases
        elif _KINDS.setdefault(cls.phrases.split("/")[0], {}).setdefault(cls.kind, cls) is not cls:
            raise TypeError(f"There are two notices called {cls.__name__}.")

    def _values(self) -> tuple[Any, ...]:
        return tuple([getattr(self, name) for name in self._compared])

    def __eq__(self, other: object) -> bool:
        return self._values() == other._values() if type(other) is type(self) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._values())

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={getattr(self, name)!r}" for name in self._compared)
        return f"{type(self).__qualname__}({shown})"

    def as_data(self) -> dict[str, Any]:
        return {"kind": self.kind, **to_data(self)}


def notice_kinds(folder: str) -> Mapping[str, type[Notice]]:
    """Every notice that is worded in this folder of templates: a game's kind, or `host`."""
    return _KINDS.get(folder, {})


def forget_unloaded_notices() -> None:
    """After an import has failed, so that it can be tried again."""
    for kinds in _KINDS.values():
        for name in [name for name, kind in kinds.items() if kind.__module__ not in sys.modules]:
            del kinds[name]


def notice_from_data(folder: str, data: Mapping[str, Any]) -> Notice:
    """A story game's record also has notices that are no game's own."""
    return from_data(_KINDS[folder].get(data["kind"]) or _KINDS["host"][data["kind"]], data)


@dataclass(frozen=True, slots=True)
class Told:
    """A notice and its audience: some seats, none (the chronicle alone), or None for everyone."""

    notice: Notice
    audience: tuple[str, ...] | None

    def reaches(self, seat: str) -> bool:
        return self.audience is None or seat in self.audience

    def as_data(self) -> dict[str, Any]:
        audience = None if self.audience is None else list(self.audience)
        return {"to": audience, "notice": self.notice.as_data()}


def told_from_data(folder: str, data: Mapping[str, Any]) -> Told:
    return Told(notice_from_data(folder, data["notice"]), None if data["to"] is None else tuple(data["to"]))


def told_to(seat: str, news: Iterable[Told]) -> list[Notice]:
    # Not with `reaches`: every seat goes through the news of all.
    return [told.notice for told in news if told.audience is None or seat in told.audience]


class News(list[Told]):
    """The notices of one step, in the order in which they happened."""

    def tell(self, seats: str | Iterable[str], notice: Notice) -> None:
        self.append(Told(notice, (seats,) if isinstance(seats, str) else tuple(sorted(set(seats)))))

    def announce(self, notice: Notice) -> None:
        """Tell everyone."""
        self.append(Told(notice, None))

    def record(self, notice: Notice) -> None:
        """Tell nobody until the game is over."""
        self.append(Told(notice, ()))
