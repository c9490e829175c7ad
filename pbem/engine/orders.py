"""The declaration of an order, from which its parser, spelling, help and way of amending all follow."""

import inspect
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, ClassVar, TypeVar, dataclass_transform

from pbem.engine.codec import from_data, tag_of, to_data
from pbem.engine.fields import Prose
from pbem.engine.patterns import Pattern


class Timing(Enum):
    TURN = auto()
    """Kept on file until the turn is resolved."""
    AT_ONCE = auto()
    """Resolved on arrival, from any seat, and never filed."""
    BOTH = auto()
    """Filed for the turn, and also shown to the game on arrival, so that it can be relayed."""


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Order:
    """One thing that a player can write. Every subclass is a frozen dataclass; its docstring is its help.

    class Train(Order):
        '''Improve a pupil's skill.'''

        syntax = ("TRAIN {pupil} [TWICE]",)
        examples = ("TRAIN S1",)
        pupil: Annotated[str, Name("pupil")]
        twice: bool = False

    In `syntax`, capitals are fixed words, `{pupil}` is a field, and square brackets make a part optional.
    A bracket of fixed words alone sets the bool field of that name. All forms are read, and the first
    that holds the order's values is the one that is printed.
    """

    syntax: ClassVar[tuple[str, ...]] = ()
    examples: ClassVar[tuple[str, ...]] = ()
    verbs: ClassVar[str] = ""
    """Its other verbs in plain words, with commas between them: "steal, break into"."""
    small_words: ClassVar[str] = ""
    """Words that may stand in it and add nothing, with spaces between them: "house money from"."""
    synonyms: ClassVar[Mapping[str, str]] = {}
    """Other words for fixed words, or for a value: {"TWICE": "x2, two lessons"}."""
    verbless: ClassVar[bool] = False
    """Its parts are enough to show that it is meant, as in "Velvet, please"."""
    before_prose: ClassVar[str] = ""
    """Verbs that its prose follows with no colon: "my limits are"."""
    unprompted: ClassVar[str] = ""
    """Verbs that no story has, with which it is read even when the game does not expect it."""
    goes_first: ClassVar[bool] = False
    """Other orders build on it, so in plain words it is moved before them if they need that."""
    only_asks: ClassVar[bool] = False
    """It asks for a paper and changes nothing, so in plain words any other words may go with its verb."""
    is_final: ClassVar[bool] = False
    """It cannot be undone, so in plain words it is only ever offered as a choice."""
    only_tries: ClassVar[bool] = False
    """In plain words it counts only beside other orders, none of which is then carried out."""
    any_will_do: ClassVar[tuple[str, ...]] = ()
    """Fields for which the first sensible value that is free is taken, if the writer names none."""
    timing: ClassVar[Timing] = Timing.TURN
    one_per: ClassVar[tuple[str, ...]] = ()
    """A seat may have one such order on file for each value of these fields."""
    shared_key: ClassVar[str | None] = None
    """Orders that share this name replace one another, though they are of different kinds."""
    whole_list: ClassVar[str | None] = None
    """Orders that share this name form a list, which a later mail replaces whole or not at all."""
    any_key: ClassVar[bool] = False
    """An immediate order that counts in answer to any mail that the seat was ever sent."""
    everyday: ClassVar[bool] = False
    """Its verb often opens a sentence, so a longer line that does not parse is chat, not a mistake."""
    guarded: ClassVar[bool] = False
    """Its prose goes to other people, so an order found in that prose stops both until the writer chooses."""
    one_line: ClassVar[bool] = False
    """Its prose ends with its line."""
    one_paragraph: ClassVar[bool] = False
    """Its prose ends with its paragraph, unless it starts below a colon and an END closes it."""
    private: ClassVar[bool] = False
    """Its prose is for its writer alone, so no doubt about where that ends may make story of it."""
    opens_chapter: ClassVar[bool] = False
    """Story that is typed below it is told after it, if that mail's move is played at once."""
    in_any_record: ClassVar[bool] = False
    """It is no order of a game's own, and yet the record of any game may hold it."""
    tag: ClassVar[str]

    def __init_subclass__(cls) -> None:
        for name in ("syntax", "examples"):
            if isinstance(getattr(cls, name), str):
                raise TypeError(
                    f"{cls.__name__}.{name} must be a tuple: a single entry needs a comma after it."
                )
        dataclass(frozen=True)(cls)
        cls.tag = tag_of(cls)
        if cls.in_any_record:
            _IN_ANY_RECORD.append(cls)

    def key(self) -> Hashable:
        """A later order replaces an earlier one with the same key."""
        return self.shared_key or self.tag, *(getattr(self, name) for name in self.one_per)

    def __str__(self) -> str:
        """The canonical spelling."""
        forms = patterns(type(self))
        fitting = (form for form in forms if form.holds(self))
        return (next(fitting, forms[0]) if forms[1:] else forms[0]).spell(self)

    def as_data(self) -> dict[str, Any]:
        return {"order": self.tag, **to_data(self)}


OrderT = TypeVar("OrderT", bound=Order)
_IN_ANY_RECORD: list[type[Order]] = []


def recorded_kinds(own: Iterable[type[Order]]) -> list[type[Order]]:
    """Those that the record of a game with these orders may hold."""
    return [*own, *_IN_ANY_RECORD]


class Story(Order):
    """Typed text that is no order, in a game that keeps it."""

    timing = Timing.AT_ONCE
    in_any_record = True
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class OrderHelp:
    verb: str
    usage: tuple[str, ...]
    text: str
    examples: tuple[str, ...]


_PATTERNS: dict[type[Order], tuple[Pattern, ...]] = {}


def patterns(kind: type[Order]) -> tuple[Pattern, ...]:
    if kind not in _PATTERNS:
        _PATTERNS[kind] = tuple(Pattern(kind, form) for form in kind.syntax)
    return _PATTERNS[kind]


def prose_of(order: Order) -> str:
    """The free text in an order that is written for other readers, if it has any."""
    if isinstance(order, Story):
        return order.text
    tails = (pattern.tail for pattern in patterns(type(order)))
    return next(
        (getattr(order, tail.name) or "" for tail in tails if tail and isinstance(tail.field, Prose)), ""
    )


def help_for(kind: type[Order]) -> OrderHelp:
    forms = patterns(kind)
    text = " ".join(inspect.cleandoc(kind.__doc__ or "").split())
    return OrderHelp(forms[0].verb.upper(), tuple(form.usage for form in forms), text, kind.examples)


def order_from_data(kinds: Iterable[type[Order]], data: Mapping[str, Any]) -> Order:
    for kind in recorded_kinds(kinds):
        if kind.tag == data["order"]:
            return from_data(kind, data)
    raise ValueError(f"These rules have no order called {data['order']!r}.")
