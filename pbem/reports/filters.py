"""What templates use to print orders, prose, numbers and lists."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any

from babel import Locale
from babel.lists import format_list
from markupsafe import Markup, escape

from pbem.engine.notices import Notice
from pbem.engine.orders import Order
from pbem.markers import INERT
from pbem.reports.buttons import unlinked
from pbem.reports.looks import look, one_of
from pbem.reports.prose import inline

_BRITISH = Locale("en", "GB")
"""Its lists have no comma before the last item."""
_plural_form = lru_cache(maxsize=256)(_BRITISH.plural_form)


def order(line: Order | str, ready: bool = False, typed: bool = False) -> Markup:
    """An order, inert. A `ready` one counts if the player takes its mark off inside the quote.

    A theme respells it, unless it is as a player `typed` it.
    """
    opening = f'<code class="order{" ready" if ready else ""}">{INERT}'
    lines = filter(None, map(str.strip, str(line).split("\n")))
    return Markup("<br>".join([f"{opening}{escape(part)}</code>" for part in lines]))


def prose(text: str) -> Markup:
    """What a person wrote, set apart, with its paragraphs, line breaks, italics, bold and links."""
    paragraphs = (
        Markup("<br>").join(inline(part.strip()).split("\n")) for part in text.split("\n\n") if part.strip()
    )
    inner = Markup("").join(Markup("<p>{}</p>").format(paragraph) for paragraph in paragraphs)
    return Markup("<blockquote>{}</blockquote>").format(inner)


def number(value: int) -> str:
    return f"{value:,}"


def percent(odds: float | Fraction) -> str:
    """Never 0% for what can happen, nor 100% for what can fail."""
    if 0 < odds < 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= odds < 1 else f"{float(odds):.0%}"


def listed(items: Iterable[object], joint: str = "and", empty: str = "none") -> Markup:
    """`a, b and c`. An organizer's template may give any word for the joint."""
    shown = [*map(escape, items)] or [escape(empty)]
    return Markup(_list_pattern(len(shown)).format(*shown, joint=escape(joint)))


@lru_cache(maxsize=128)
def _list_pattern(length: int) -> str:
    """The items are put in afterwards, so that an "and" inside one is left alone."""
    return format_list(["{}"] * length, locale=_BRITISH).replace("and", "{joint}")


def counted(count: int, one: str, many: str | None = None) -> str:
    """`1 pair`, `2 pairs`."""
    return f"{count:,} {one if _plural_form(count) == 'one' else many or one + 's'}"


def quoted(text: str) -> str:
    """What someone typed, on one short line."""
    line = " ".join(text.split())
    return f'"{line}"' if len(line) <= 60 else f'"{line[:60]}…"'


def of(notices: Iterable[Notice], *kinds: str) -> list[Notice]:
    return [notice for notice in notices if notice.kind in kinds]


def besides(notices: Iterable[Notice], *kinds: str) -> list[Notice]:
    return [notice for notice in notices if notice.kind not in kinds]


FILTERS: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (
        order,
        prose,
        inline,
        number,
        percent,
        listed,
        counted,
        quoted,
        of,
        besides,
        unlinked,
        look,
        one_of,
    )
}
