"""What a person does to a quoted mail in the editor, and how a client makes plain text of HTML."""

import html
import re
import textwrap
from dataclasses import dataclass

_TAG = re.compile(r"<(/?)([a-zA-Z][\w:]*)[^>]*>")
_TOKEN = re.compile(r"<!--.*?-->|<[!?][^>]*>|<(/?)([a-zA-Z][\w:]*)([^>]*)>|(<?[^<]*)", re.DOTALL)
_HREF = re.compile(r'\bhref="([^"]*)"')
_SPACES = re.compile(r"[ \t\r\n]+")
_VOID = {"br", "hr", "img", "meta", "link", "col", "wbr"}
_PARAGRAPHS = {"p", "h1", "h2", "h3", "h4", "ul", "ol", "table", "pre"}
_BLOCKS = _PARAGRAPHS | {"div", "li", "tr", "blockquote", "hr", "dt", "dd", "caption"}


def quotable(page: str) -> str:
    """What a client keeps of a page when it quotes it: the inside of its body."""
    page = re.sub(r"(?is)<!--.*?-->|<(head|style)\b.*?</\1>", "", page)
    return re.sub(r"(?i)</?(?:html|body|!doctype)\b[^>]*>", "", page).strip()


def remove_mark(text: str, page: str, order: str) -> tuple[str, str]:
    """Deletes the '#' of the order where it stands on a line of its own, in both forms of a mail."""
    words = order.removeprefix("#").split()
    in_text = list(re.finditer("#" + r"\s+".join(map(re.escape, words)), text))
    alone = [
        number
        for number, found in enumerate(in_text)
        if not text[: found.start()].rpartition("\n")[2].strip(" >*-")
        and not text[found.end() :].partition("\n")[0].strip()
    ]
    if not alone:
        raise ValueError(f"The mail has no template line #{order}")
    spelt = (
        "".join(r"&#?\w+;|[^&]".join(("(?:", ")")) if c in "&<>'\"" else re.escape(c) for c in w)
        for w in words
    )
    in_page = list(re.finditer(r"#(?:<[^>]*>)*" + r"(?:\s|&nbsp;|<[^>]*>)+".join(spelt), page))
    here, there = in_text[alone[0]].start(), in_page[alone[0]].start()
    return text[:here] + text[here + 1 :], page[:there] + page[there + 1 :]


def split_text(text: str) -> tuple[list[str], list[str]]:
    """The lines before and after the paragraph break nearest the middle."""
    lines = text.splitlines()
    breaks = [number for number, line in enumerate(lines) if not line.strip()] or range(1, len(lines) + 1)
    cut = min(breaks, key=lambda number: abs(number - len(lines) / 2))
    return lines[:cut], lines[cut:]


def split_page(page: str) -> tuple[str, str]:
    """Two whole fragments, as when Enter is pressed at the end of the block nearest the middle."""
    opened: list[re.Match] = []
    cuts = [(len(page), [])]
    for tag in _TAG.finditer(page):
        closing, name = tag[1], tag[2].lower()
        if name not in _VOID:
            opened = opened[:-1] if closing else [*opened, tag]
        if (closing and name in _PARAGRAPHS | {"div"}) or name == "br":
            cuts.append((tag.end(), opened))
    cut, opened = min(cuts, key=lambda cut: abs(cut[0] - len(page) / 2))
    return (
        page[:cut] + "".join(f"</{tag[2]}>" for tag in reversed(opened)),
        "".join(tag[0] for tag in opened) + page[cut:],
    )


def as_page(text: str) -> str:
    return "".join(f"<div>{html.escape(line) or '<br>'}</div>" for line in text.splitlines())


@dataclass(frozen=True)
class Flattening:
    """A client's way of deriving its plain part."""

    width: int = 0
    flowed: bool = False
    bold: str = ""
    code: str = ""
    bullet: str = "* "
    cell: str = " "
    link: str = "<{}>"
    breaks: frozenset[str] = frozenset(_BLOCKS | {"br"})
    """The tags that end a line. Some clients run other blocks together."""

    def __call__(self, page: str) -> str:
        reader = _Flattener(self)
        for closing, tag, attributes, text in _TOKEN.findall(page):
            if text:
                reader.handle_data(html.unescape(text))
            elif closing:
                reader.handle_endtag(tag.lower())
            elif tag:
                reader.handle_starttag(tag.lower(), attributes)
        reader.end_line()
        return "\n".join(reader.lines) + "\n"


class _Flattener:
    def __init__(self, style: Flattening) -> None:
        self.style = style
        self.lines: list[str] = []
        self.line = ""
        self.depth = 0
        self.pre = 0
        self.counters: list[int | None] = []
        self.href = ""

    def end_line(self, even_if_empty: bool = False) -> None:
        text, is_rule, self.line = self.line.strip(" "), self.line == "-- ", ""
        if is_rule and not self.depth:
            self.lines.append("-- ")
        elif text or even_if_empty:
            width, rows = self.style.width or 10**6, [text]
            if len(text) > width or not text.isprintable():
                rows = textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
            rows = [row + " " * self.style.flowed for row in rows[:-1]] + rows[-1:]
            self.lines += [(">" * self.depth + " " * bool(self.depth and row)) + row for row in rows or [""]]

    def handle_starttag(self, tag, attributes):
        if tag in self.style.breaks:
            self.end_line(even_if_empty=tag == "br")
        self.depth += tag == "blockquote"
        self.pre += tag == "pre"
        if tag in ("ul", "ol"):
            self.counters.append(0 if tag == "ol" else None)
        elif tag == "li" and self.counters and self.counters[-1] is not None:
            self.counters[-1] += 1
            self.line += f"{self.counters[-1]}. "
        elif tag == "li":
            self.line += self.style.bullet
        elif tag in ("td", "th"):
            self.line += self.style.cell * bool(self.line.strip())
        elif tag in ("b", "strong"):
            self.line += self.style.bold
        elif tag == "code":
            self.line += self.style.code
        elif tag == "a":
            self.href = html.unescape("".join(_HREF.findall(attributes)))

    def handle_endtag(self, tag):
        if tag in self.style.breaks:
            self.end_line()
            if tag in _PARAGRAPHS:
                self.end_line(even_if_empty=True)
        self.depth -= tag == "blockquote"
        self.pre -= tag == "pre"
        if tag in ("ul", "ol") and self.counters:
            self.counters.pop()
        elif tag in ("b", "strong"):
            self.line += self.style.bold
        elif tag == "code":
            self.line += self.style.code
        elif tag == "a" and self.href:
            self.line += self.style.link.format(self.href)

    def handle_data(self, data):
        if self.pre:
            *ended, data = data.split("\n")
            for row in ended:
                self.line += row
                self.end_line(even_if_empty=True)
        self.line += _SPACES.sub(" ", data)
