"""The lines that the sender of a reply typed."""

import html
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from pbem.engine.words import WRAPPED
from pbem.mail.incoming.banners import sort_banners
from pbem.mail.incoming.body import Body
from pbem.mail.incoming.footers import is_advert
from pbem.mail.incoming.forwards import sort_forwarded
from pbem.mail.incoming.habits import Habits
from pbem.mail.incoming.holes import sort_holes_in_ours, sort_holes_in_theirs
from pbem.mail.incoming.layout import QUOTED, Layout
from pbem.mail.incoming.lines import Line
from pbem.mail.incoming.new_lines import sort_new_lines, sort_punctuation
from pbem.mail.incoming.old_lines import sort_old_lines
from pbem.mail.incoming.our_lines import sort_bare_orders, sort_our_lines
from pbem.mail.incoming.own_lines import own_lines
from pbem.mail.incoming.thread import BEGIN_KEY, END_KEY, EarlierMail, Thread, keys
from pbem.markers import BEGIN, END

# Each step judges only the lines that the steps before it left open. Old lines come before bare orders,
# so that a '#' which was removed in an earlier mail does not count again.
_STEPS = (
    sort_our_lines,
    sort_old_lines,
    sort_holes_in_theirs,
    sort_holes_in_ours,
    sort_bare_orders,
    sort_banners,
    sort_new_lines,
    sort_punctuation,
)
_FEW = 100
_BY_CHANCE = 8
_STRUCK = re.compile(r"<(?:s|strike|del)[\s>]")


@dataclass(frozen=True)
class Reply:
    typed: tuple[str, ...]
    """The writer's own words, in order, with "" where they left a line blank."""
    doubtful: tuple[str, ...] = ()
    """Lines changed or added inside the quote, and lines that may as well be ours as the player's."""
    forwarded: bool = False
    breaks: tuple[int, ...] = ()
    """The positions in `typed` before which quoted text stood."""
    signature: tuple[str, ...] = ()
    """Signatures, footers and banners. Nothing here is for another reader, but an order may stand here."""
    doubtful_tail: tuple[str, ...] = ()
    """Lines after the typed ones that may be a signature, or may be the end of what the writer had to say."""
    struck: tuple[str, ...] = ()
    written: str = ""
    """All that the mail added to its quote. Keep it, to read this person's later mail with."""

    @property
    def lines(self) -> tuple[str, ...]:
        """`typed`, with a blank line wherever quoted text came between."""
        return tuple(line for stretch in self.stretches for line in ("", *stretch))[1:]

    @property
    def stretches(self) -> tuple[tuple[str, ...], ...]:
        """`typed`, cut at the breaks."""
        edges = (0, *self.breaks, len(self.typed)) if self.typed else ()
        return tuple(self.typed[start:stop] for start, stop in pairwise(edges))


def read_reply(
    body: Body,
    thread: Sequence[EarlierMail] = (),
    *,
    written_before: Sequence[str] = (),
    is_order: Callable[[str], bool] | None = None,
    writer: str = "",
) -> Reply:
    """`written_before` is `Reply.written` of this person's mails that are not in `thread`, from any game.

    `is_order` keeps orders from being taken for a signature or a banner. Without it, their shape has to do.
    `writer` is the name in the `From` header.
    """
    # "Sent from my iPhone" ends many a mail, and would be slow to read as plain words.
    earlier = Thread(thread, is_order and (lambda line: not is_advert(line, last=False) and is_order(line)))
    habits = Habits(
        [*(source.mail.text for source in earlier.players), *written_before], earlier.is_order, writer
    )
    reply, quote = _read(body.lines, earlier, habits, body.sent_as_forward)
    if body.html and (lines := _html_lines(body, reply, quote, earlier.is_order)):
        rich, _ = _read(lines, earlier, habits, body.sent_as_forward)
        if _is_better(rich, lines, reply, body.lines):
            reply = rich
    in_forward = reply.forwarded
    for attached in body.notes:
        reply = _with_note(reply, _read(attached, earlier, habits, sent_as_forward=False)[0], in_forward)
    return replace(reply, forwarded=True) if body.holds_message else reply


def _read(
    lines: Sequence[Line], thread: Thread, habits: Habits, sent_as_forward: bool
) -> tuple[Reply, Sequence[Line]]:
    """Also gives the quote of our mail, if the writer left it alone."""
    if not lines:
        return Reply(()), ()
    layout = Layout(lines, thread)
    forwarded = sort_forwarded(layout, sent_as_forward)
    for step in _STEPS:
        step(layout)
    own = own_lines(layout, habits)
    reply = Reply(
        typed=tuple(line for stretch in own.stretches for line in stretch),
        doubtful=tuple(own.doubtful),
        forwarded=forwarded,
        breaks=tuple(accumulate(map(len, own.stretches[:-1]))),
        signature=tuple(line.rstrip() for line in own.signature),
        doubtful_tail=tuple(own.doubtful_tail),
        struck=tuple(own.struck),
        written="\n".join(own.written),
    )
    return reply, _untouched_quote(layout)


def _untouched_quote(layout: Layout) -> Sequence[Line]:
    """The lines from marker to marker, if there is one pair and all between them is quoted.

    The markers alone will do, unless a typed line must be told from its copy in the quote.
    """
    markers = [index for index, key in enumerate(layout.keys) if BEGIN_KEY in key or END_KEY in key]
    if [layout.keys[index] for index in markers] != [BEGIN_KEY, END_KEY]:
        return ()
    first, last = markers
    own = [index for index, verdict in layout.verdicts.items() if verdict is not QUOTED]
    if len(own) > _FEW or any(first < index < last for index in own):
        return ()
    quoted = layout.keys[first:last]
    whole, typed = b"".join(quoted), filter(None, (layout.keys[index] for index in own))
    if any(key in quoted or (len(key) >= _BY_CHANCE and key in whole) for key in typed):
        return layout.lines[first : last + 1]
    return layout.lines[first], layout.lines[last]


def _with_note(reply: Reply, note: Reply, in_forward: bool) -> Reply:
    """A forward brings along the attachments of the mail forwarded."""
    doubtful = (*reply.doubtful, *filter(None, note.typed if in_forward else ()), *note.doubtful)
    reply = replace(reply, doubtful=doubtful, forwarded=reply.forwarded or note.forwarded)
    if in_forward:
        return reply
    stretches = (*reply.stretches, *note.stretches)
    return replace(
        reply,
        typed=reply.typed + note.typed,
        breaks=tuple(accumulate(map(len, stretches[:-1]))),
        signature=reply.signature + note.signature,
        doubtful_tail=reply.doubtful_tail + note.doubtful_tail,
    )


def _html_lines(
    body: Body, plain: Reply, quote: Sequence[Line], is_order: Callable[[str], bool]
) -> list[Line]:
    """None, unless the HTML could differ. Parsing costs more than all the rest, so it skips an untouched `quote`."""
    source = body.html
    if not plain.typed or plain.doubtful or len(plain.typed) > _FEW:
        return body.alternative_lines()
    if quote and source.count(BEGIN) == source.count(END) == 1:
        source = f"{source.partition(BEGIN)[0]}{BEGIN}<br>{END}{source.partition(END)[2]}"
    if not _may_differ((*plain.typed, *plain.doubtful_tail, *plain.signature[:_FEW]), source, is_order):
        return []
    lines = replace(body, html=source).alternative_lines()
    at = next((index for index, line in enumerate(lines) if line.text == BEGIN), None)
    if source is not body.html and at is not None:
        deeper = lines[at].depth - quote[0].depth
        inside = quote[1:-1]
        lines[at + 1 : at + 1] = (
            [Line(line.text, max(0, line.depth + deeper)) for line in inside] if deeper else inside
        )
    return lines


def _may_differ(typed: Sequence[str], source: str, is_order: Callable[[str], bool]) -> bool:
    if any(len(line) >= WRAPPED and following for line, following in pairwise(typed)):
        return True
    folded = source.lower()
    if _STRUCK.search(folded) or "line-through" in folded:
        return True
    # Paragraphs, links and a signature's markup matter only where something is prose.
    has_layout = ("" in typed and "<p" in folded) or "signature" in folded or "href" in folded
    if has_layout and not all(":" not in line and is_order(line) for line in typed if line):
        return True
    return not all(line in source or html.escape(line, quote=False) in source for line in typed)


def _is_better(rich: Reply, rich_lines: Sequence[Line], plain: Reply, plain_lines: Sequence[Line]) -> bool:
    """The HTML has the lines as they were typed, unless the plain part says more."""
    if rich.struck:
        return True
    plain_text = b"\n".join(keys("\n".join(line.text for line in plain_lines)))
    own = [*filter(None, keys(rich.written))][:_FEW]
    if own and plain.typed and not any(key[-12:] in plain_text.replace(b"\n", b"") for key in own[:3]):
        return False  # The two parts are not the same mail.
    breaks = pairwise(own)
    if any(one + other in plain_text for one, other in breaks):
        return True
    wanted = keys("\n".join(plain.typed[:_FEW]))
    if "://" in rich.written or any(line.in_signature and not line.depth for line in rich_lines):
        # The plain part also has words for a signature's images, and may list links as footnotes.
        has_all = wanted[0][:4] in b"".join(keys(rich.written))
    else:
        rich_text = b"".join(keys("\n".join(line.number + line.text for line in rich_lines)))
        has_all = all(key in rich_text for key in wanted)
    if not has_all:
        return False
    if any("://" in line for line in plain.typed) and "://" not in rich.written:
        return False
    return len(rich.doubtful) <= len(plain.doubtful) or len(rich_lines) > 3 * len(plain_lines)
