"""Finish filled-in templates as the text and HTML of a mail, or as a page."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from html import escape, unescape

from css_inline import CSSInliner

from pbem.markers import BEGIN, END, INERT
from pbem.reports.colours import recoloured
from pbem.reports.plain_text import plain_text
from pbem.resources import resource

MOST_HTML = 90_000
"""Gmail clips a message at about 102 KB."""

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKER = re.compile(r"\[(/?pbem)\]", re.IGNORECASE)
_READY = re.compile(rf'<code class="order ready">{INERT}([^<]*)</code>')
_INDENTS = re.compile(r"(<pre\b.*?</pre>)|\n\s+", re.DOTALL)
_HEAD = (
    '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">'
    '<meta name="viewport" content="width=device-width,initial-scale=1">'
    '<meta name="color-scheme" content="light dark">'
)


@dataclass(frozen=True)
class Letter:
    text: str
    html: str | None
    """None if it would be clipped; the text then stands alone."""
    template: tuple[str, ...]
    """The ready orders in it, without their mark."""


@dataclass(frozen=True)
class Finish:
    """What every letter of one game to one kind of reader has."""

    footer: str
    colour: str | None = None

    def letter(self, *fragments: str) -> Letter:
        return letter(*fragments, self.footer, colour=self.colour)


def letter(*fragments: str, colour: str | None = None) -> Letter:
    body = cleaned("".join(fragments))
    text = f"{BEGIN}\n\n{plain_text(body)}\n{END}\n"
    marked = f'<div class="mail"><div class="marker">{BEGIN}</div>{body}<div class="marker">{END}</div></div>'
    return Letter(text, _mail_html(marked, colour), tuple(unescape(line) for line in _READY.findall(body)))


def page(title: str, *fragments: str, colour: str | None = None) -> str:
    """A document that stands by itself, for a browser."""
    style = recoloured(_style("mail.css") + _style("page.css"), colour)
    head = f"{_HEAD}<title>{escape(title)}</title><style>{style}</style></head>"
    return f'{head}<body><main class="mail">{cleaned("".join(fragments))}</main></body></html>'


def body_of(document: str) -> str:
    """What `page` was given, to stand in another page."""
    return document.partition('<main class="mail">')[2].rpartition("</main>")[0]


def as_text(*fragments: str) -> str:
    """The same without markers, for a terminal."""
    return plain_text(cleaned("".join(fragments)))


def cleaned(html: str) -> str:
    """What people wrote may hold neither terminal controls nor our markers."""
    html = _MARKER.sub(r"(\1)", _UNPRINTABLE.sub("", html))
    if "<pre" in html:
        return _INDENTS.sub(lambda found: found[1] or "\n", html)
    return "\n".join(line for line in map(str.lstrip, html.split("\n")) if line)


def _mail_html(body: str, colour: str | None) -> str | None:
    if len(body) < MOST_HTML / 2:
        inlined = _inliner(colour).inline(f"{_HEAD}</head><body>{body}</body></html>")
        if len(inlined.encode()) < MOST_HTML:
            return inlined
    # A style sheet is smaller than a style on every cell, though a few clients ignore it.
    styled = (
        f"{_HEAD}<style>{recoloured(_style('mail.css'), colour)}</style></head><body>{body}</body></html>"
    )
    return styled if len(styled.encode()) < MOST_HTML else None


@cache
def _style(name: str) -> str:
    sheet = re.sub(
        r"/\*.*?\*/", "", resource(f"templates/host/{name}").read_text(encoding="utf-8"), flags=re.DOTALL
    )
    return re.sub(r"\s*([{};])\s*|(:)\s+", r"\1\2", sheet)


@lru_cache(maxsize=64)
def _inliner(colour: str | None) -> CSSInliner:
    return CSSInliner(
        extra_css=recoloured(_style("mail.css"), colour),
        link_tags="remove",
        keep_uninlined_css="none",
        minify_css=True,
    )
