"""In a line of several sentences, "every turn" and its like belong to their own sentence and to no other."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from pbem.engine import english
from pbem.engine.commands import Command
from pbem.engine.grammar import Grammar, Match, Mistake
from pbem.engine.later_commands import Carrying, Either
from pbem.engine.orders import Order, patterns, prose_of
from pbem.engine.plain.choosing import with_parts
from pbem.engine.plain.lines import Understood
from pbem.engine.problems import Unsure
from pbem.engine.typed_lines import is_press
from pbem.engine.words import words_of

_LONGEST = 1000
_BREAK = re.compile(
    r"(?:(?<=[.!;])|(?:(?<=every turn)|(?<=each turn)|(?<=next turn)),? and)\s+(?!\s|(?:or|else|otherwise)\b)",
    re.IGNORECASE,
)
_MAY_BE_LATER = re.compile(
    r"\b(?:turn|else|otherwise|now on|forever|permanently|indefinitely|notice|game|standing)\b|^if",
    re.IGNORECASE,
)
CLAUSE_BREAK = re.compile(
    r"[.!;,…(](?!\d)| [-–—] | (?:and|but|so|because|since|as|to)\b| for$", re.IGNORECASE
)
_OTHER_TIME = re.compile(
    r"\b(?:(?<!for )(?<!for the )next (?:turn|time)|(?:every|each) turn|from now on|in \w+ turns|mean turn \d)",
    re.IGNORECASE,
)
_GIVES_A_REASON = re.compile(r"[^.!;,]*,? so (?!.*\b(?:then|turn)\b)", re.IGNORECASE)
"""As in "Next turn will be hard, so hire a henchman"."""
_OWN_SUBJECT = english.SUBJECTS | english.REASONS | {"so"}


@dataclass
class Apart:
    orders: list[Order] = field(default_factory=list)
    chat: list[str] = field(default_factory=list)
    mistake: Mistake | None = None


def sentences(text: str) -> list[str]:
    return _BREAK.split(text.strip())


def is_for_later(found: Match | Mistake | None) -> bool:
    return found is not None and found.kind is not None and issubclass(found.kind, Carrying)


def is_about_something_else(clause: str) -> bool:
    """As "see you" and "so I can shop" are, and "sorry, I mean" is not."""
    words = set(re.findall(r"[^\W\d]+", clause.casefold()))
    return bool(words & _OWN_SUBJECT) and not words & {"mean", "meant"}


def time_in_doubt(text: str, plainly: Callable[[str], Understood | None]) -> bool:
    """Whether the line names another turn that some of its orders could be for."""
    if not (time := _OTHER_TIME.search(text)) or _GIVES_A_REASON.match(text, time.end()):
        return False
    start = max((each.start() for each in CLAUSE_BREAK.finditer(text, 0, time.start())), default=0)
    has_order_after = plainly(text[time.end() :].lstrip(" .,;!")) is not None
    return has_order_after or not is_about_something_else(text[start : time.end()])


def read_apart(grammar: Grammar, text: str, plainly: Callable[[str], Understood | None]) -> Apart | None:
    """None unless one sentence is for later, and there are others."""
    if len(text) > _LONGEST or ":" in text or "#" in text or len(parts := _parts(grammar, text)) < 2:
        return None
    apart, for_now, under_heading = Apart(), list[str](), list[Order]()
    heading: Carrying | None = None
    each_is_sure = True
    for part, found in parts:
        if found and is_press(found):
            return None
        if isinstance(found, Mistake) and is_for_later(found):
            return Apart(mistake=replace(found, line=text))
        if isinstance(found, Match) and isinstance(command := found.kind(**found.values), Carrying):
            heading, orders = command if _opens(command, part) else None, list[Order]([command])
            for_now.append(f"{command.carried().rstrip('.!;')}.")
            under_heading += orders
        else:
            understood = plainly(part)
            orders = understood.readings[0] if understood else []
            each_is_sure &= understood is None or understood.sure
            apart.chat += filter(None, (understood.before, understood.after) if understood else [part])
            for_now.append(part)
            under_heading += carrying_each(heading, orders) if heading else orders
        apart.orders += orders
    # Read without their times, the sentences show whether one takes another back.
    whole = plainly(" ".join(for_now))
    is_sure = whole is not None and whole.sure and not any(each.only_tries for each in whole.readings[0])
    is_sure |= each_is_sure and not apart.chat and any(isinstance(each, Either) for each in apart.orders)
    is_sure &= not any(map(_needs_asking, apart.orders))
    is_sure &= not any(time_in_doubt(part, plainly) for part, found in parts if not is_for_later(found))
    if is_sure and under_heading == apart.orders:
        return apart
    return Apart(mistake=which_of(text, apart.orders, under_heading))


def carrying_each(command: Order, orders: Sequence[Order]) -> list[Order]:
    return [with_parts(command, {"what": str(order)}) for order in orders]


def which_of(text: str, *readings: Sequence[Order]) -> Mistake:
    choices = tuple(dict.fromkeys(tuple(map(str, reading)) for reading in readings))
    kind = next(type(order) for reading in readings for order in reading if isinstance(order, Carrying))
    return Mistake(text, Unsure(len(choices) > 1), kind=kind, choices=choices)


def _parts(grammar: Grammar, text: str) -> list[tuple[str, Match | Mistake | None]]:
    """Each sentence for later, and the runs of other sentences between."""
    parts: list[tuple[str, Match | Mistake | None]] = []
    for sentence in sentences(text) if _MAY_BE_LATER.search(text) else ():
        found = grammar.classify(sentence.removesuffix(";"))
        if parts and not ((found and is_press(found)) or is_for_later(found) or is_for_later(parts[-1][1])):
            parts[-1] = f"{parts[-1][0]} {sentence}", parts[-1][1]
        else:
            parts.append((sentence, found))
    return parts if any(is_for_later(found) for _, found in parts) else []


def _opens(command: Carrying, sentence: str) -> bool:
    """After "Next turn, hire a servant" the next sentence may be for next turn too."""
    verbs = {form.verb for form in patterns(type(command))} | {"from"}
    return not isinstance(command, Either) and words_of(sentence, 1)[0].folded in verbs


def _needs_asking(order: Order) -> bool:
    return order.is_final or (bool(prose_of(order)) and not isinstance(order, Command))
