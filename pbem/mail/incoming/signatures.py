"""Finds where the writer's words end, in lines that have no quote between them."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from pbem.mail.incoming.alignment import SEED
from pbem.mail.incoming.footers import footer_start, is_advert, reads_as_prose
from pbem.mail.incoming.habits import TAIL_LINES, Habits
from pbem.mail.incoming.lines import SIGNATURE_RULE


class Ending(NamedTuple):
    """Line numbers. The typed lines end at the first, and lines that may be either end at the second."""

    doubtful: int
    signature: int


def find_ending(
    lines: Sequence[str], above: Sequence[str], habits: Habits | None, is_order: Callable[[str], bool]
) -> Ending:
    """`above` is what the mail has before these lines. Without `habits`, only sure signs are looked for."""
    if SIGNATURE_RULE in lines:
        rule = lines.index(SIGNATURE_RULE)
        return Ending(rule, rule)
    count = len(lines)
    window = range(max(0, count - TAIL_LINES), count)
    filled = [index for index in window if lines[index]]
    # A server may have trimmed the rule's space, but writers also part their scenes with two dashes.
    for index, following in pairwise(filled):
        if lines[index] == "--" and not reads_as_prose(lines[following]) and not is_order(lines[following]):
            if sum(map(reads_as_prose, lines[following:])) <= 1:
                return Ending(index, index)
            break
    doubtful, sure = _repeated(lines, above, habits, is_order) if habits else (count, count)
    sure = _before_advert(lines, sure, is_order)
    doubtful = min(doubtful, sure)
    if habits:
        start = _footer(lines[:doubtful], above, is_order)
        doubtful = min(start, _before_advert(lines, start, is_order)) if start < doubtful else doubtful
        doubtful = _above_scrap(lines[:doubtful], above, habits, is_order)
        doubtful = _from_name(lines[:doubtful], above, habits.name, is_order)
    # "Best wishes," goes on with the writer's first name, although their other mail ends with it too.
    if 0 < sure < count and doubtful == sure and lines[sure - 1].endswith(",") and lines[sure].isalpha():
        doubtful = sure = sure + 1
    unsure = any(lines[doubtful:sure])
    sure = _with_rule(lines, sure)
    return Ending(_with_rule(lines, doubtful) if unsure else sure, sure)


def _repeated(
    lines: Sequence[str], above: Sequence[str], habits: Habits, is_order: Callable[[str], bool]
) -> Ending:
    count = len(lines)
    if not lines or not (repeats := habits.repeats(lines, above)) or is_order(lines[-1]):
        return Ending(count, count)
    sure = min((repeat.start for repeat in repeats if repeat.sure), default=count)
    # Two letters that differ at length, and end alike, are no letter that was sent again.
    letters = sorted({repeat.head: repeat.start for repeat in repeats if len(repeat.head) >= SEED}.values())
    sure = min([sure, *letters[1:2]])
    start = min(repeat.start for repeat in repeats)
    sure = min(sure, max(start, _footer(lines[:sure], above, is_order)))
    prose = [index for index in range(start, sure) if reads_as_prose(lines[index])]
    if not prose:
        sure = start
    if not start and not any(above) and (count == 1 or not any(r.sure for r in repeats if not r.start)):
        start = sure = sure or count  # It is the whole message.
    return Ending(_past_orders(lines, start, is_order), _past_orders(lines, sure, is_order))


def _past_orders(lines: Sequence[str], start: int, is_order: Callable[[str], bool]) -> int:
    while start < len(lines) and (not lines[start] or is_order(lines[start])):
        start += 1
    return start


def _footer(lines: Sequence[str], above: Sequence[str], is_order: Callable[[str], bool]) -> int:
    """The first line of a mail is no footer's, and neither is an order or anything above one."""
    first = max(0 if any(above) else 1, len(lines) - TAIL_LINES)
    start = footer_start(lines, first)
    orders = [index for index in range(start, len(lines)) if lines[index] and is_order(lines[index])]
    return footer_start(lines, orders[-1] + 1) if orders else start


def _above_scrap(
    lines: Sequence[str], above: Sequence[str], habits: Habits, is_order: Callable[[str], bool]
) -> int:
    """A known signature ends the letter, also where a few words that were not recognised stand below it."""
    gap = next((at for at in range(len(lines) - 2, max(len(lines) - 5, 0), -1) if not lines[at]), None)
    if gap is None or any(reads_as_prose(line) or is_order(line) for line in lines[gap + 1 :] if line):
        return len(lines)
    known = [repeat.start for repeat in habits.repeats(lines[:gap], above) if repeat.sure and repeat.start]
    return (
        min(known) if known and not any(map(is_order, filter(None, lines[min(known) : gap]))) else len(lines)
    )


def _from_name(lines: Sequence[str], above: Sequence[str], name: str, is_order: Callable[[str], bool]) -> int:
    """A person's full name on a line of its own, with a title under it, opens a business card."""
    for index in range(len(lines) - 2, max(len(lines) - TAIL_LINES, -1 if any(above) else 0), -1):
        if lines[index + 1] and is_order(lines[index + 1]):
            break
        is_name = " " in name and lines[index].strip("*_ ").casefold() == name.casefold()
        if is_name and lines[index + 1] and not reads_as_prose(lines[index + 1]):
            return index
    return len(lines)


def _before_advert(lines: Sequence[str], stop: int, is_order: Callable[[str], bool]) -> int:
    last = next((index for index in range(stop - 1, -1, -1) if lines[index]), None)
    return last if last is not None and is_advert(lines[last]) and not is_order(lines[last]) else stop


def _with_rule(lines: Sequence[str], start: int) -> int:
    """Takes in the blank lines and rules that set a tail off."""
    while 0 < start < len(lines) and not lines[start - 1].strip("-_=*~ "):
        start -= 1
    return start
