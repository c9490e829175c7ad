"""Finds the lines with which clients introduce a quoted or forwarded message."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from pbem.engine.words import WRAPPED
from pbem.mail.incoming.lines import Line
from pbem.markers import BEGIN


class Style(Enum):
    ATTRIBUTION = auto()
    HEADERS = auto()
    FORWARD = auto()


class Introduction(NamedTuple):
    style: Style
    start: int
    stop: int


_FROM = "from|de|von|da|van|från|fra|od|feladó|lähettäjä|kimden|от|від|από|差出人|发件人|寄件者|보낸 사람"
_OTHER_LABELS = (
    "sent|date|to|cc|bcc|subject|reply-to|importance|attachments|organization|envoyé|envoyé le|à|pour|objet|sujet"
    "|répondre à|gesendet|datum|an|betreff|antwort an|kopie|enviado|enviado el|enviada em|fecha|para|asunto|assunto"
    "|data|inviato|a|oggetto|verzonden|aan|onderwerp|skickat|till|ämne|sendt|til|emne|wysłano|do|temat"
    "|отправлено|дата|кому|копия|тема|送信日時|宛先|件名|发送时间|收件人|主题|보낸 날짜|받는 사람|제목"
)
_LABELS = f"(?:{_FROM}|{_OTHER_LABELS})\\s?[:：]"
_LABEL = re.compile(r"\*?" + _LABELS, re.I)
_LABEL_INSIDE = re.compile(r"(?<![^\s*])" + _LABELS, re.I)
_FROM_LABEL = re.compile(rf"(?<![^\s*_-])(?:{_FROM})\s?[:：]", re.I)
_ANY_LABEL = re.compile(r"\*?[^\W\d]{1,20}(?: [^\W\d]{1,20})?\s?[:：]")
_RULE = re.compile(r"[-_]{8,}$|-{2,} ?[^\W\d][^-]{5,40}-{2,}$")
_ORIGINAL = re.compile(
    r"-{2,} ?(?:original ?(?:message|nachricht)|(?:message|mail|e-mail) d['’]origine|message original"
    r"|ursprüngliche nachricht|mensa[jg]em? original|messaggio originale|oorspronkelijk bericht"
    r"|исходное сообщение|reply message) ?-{2,}",
    re.I,
)
_FORWARD = re.compile(
    r"-{2,} ?(?:forwarded (?:message|by)|message transféré|message transmis|weitergeleitete nachricht"
    r"|mensaje reenviado|messaggio inoltrato|doorgestuurd bericht|mensagem encaminhada|vidarebefordrat"
    r"|пересылаемое сообщение|пересланное сообщение|転送メッセージ|转发的?邮件)"
    r"|(?:begin forwarded message|début du message (?:réexpédié|transféré)|inicio del mensaje reenviado"
    r"|anfang der weitergeleiteten (?:nachricht|e-mail)|inizio messaggio inoltrato|begin doorgestuurd bericht)\s?:",
    re.I,
)
_WROTE = re.compile(
    r"wrote|writes|écrit|schrieb|escribió|scritto|escreveu|schreef|skrev|kirjoitti|napisał|napsal|írta|yazdı"
    r"|написал|пишет|写道|작성",
    re.I,
)
_OPENER = re.compile(r"(?:On|Le|Am|El|Il|Em|Op|Den|Dne|Dnia|W dniu|På|В)\s[^\d:]{0,25}\d|\d{1,4}[./年-]\d")
_DATE = re.compile(r"\d[:h.]\d\d|\b(?:19|20)\d\d\b|\d/\d\d?/\d")
_ADDRESS = re.compile(r"\w@[\w-]+\.\w")
_LONGEST = 600


def introductions(lines: Sequence[Line]) -> Iterator[Introduction]:
    done = 0
    for index, (text, _) in enumerate(lines):
        if index < done or not (":" in text or "：" in text or text.startswith("--")) or len(text) > _LONGEST:
            continue
        if found := _forward(lines, index) or _headers(lines, index) or _attribution(lines, index):
            yield found._replace(start=max(found.start, done))
            done = found.stop


def _forward(lines: Sequence[Line], index: int) -> Introduction | None:
    return Introduction(Style.FORWARD, index, index + 1) if _FORWARD.match(lines[index].text) else None


def _headers(lines: Sequence[Line], index: int) -> Introduction | None:
    text = lines[index].text
    if _ORIGINAL.match(text):
        below = index if _LABEL_INSIDE.search(text) else next_text(lines, index + 1)
        has_block = below < len(lines) and (below == index or _ANY_LABEL.match(lines[below].text))
        return Introduction(Style.HEADERS, index, _block_end(lines, below) if has_block else index + 1)
    ruled = index > 0 and bool(_RULE.match(lines[index - 1].text))
    known = _LABEL.match(text.lstrip("_- ")) and any(
        _FROM_LABEL.search(line.text, 0, _LONGEST) for line in lines[index : index + 6]
    )
    if not known and not (_ANY_LABEL.match(text) and "@" in text and _stands_apart(lines, index)):
        return None
    stop = _block_end(lines, index)
    block = [line.text[:_LONGEST] for line in lines[index:stop]]
    whole = " ".join(block)
    dated, addressed = bool(_DATE.search(whole)), bool(_ADDRESS.search(whole))
    if (
        known
        and _FROM_LABEL.search(whole)
        and len(_LABEL_INSIDE.findall(whole)) + dated + addressed + ruled >= 4
    ):
        return Introduction(Style.HEADERS, index - ruled, stop)
    # In a language not listed here, only the company that it keeps tells a header block from lines of press.
    one_word = " " not in text.partition(":")[0].strip()
    if (
        one_word
        and len(block) >= 3
        and dated
        and _ADDRESS.search(text)
        and (ruled or _at_marker(lines, stop))
    ):
        return Introduction(Style.HEADERS, index - ruled, stop)
    return None


def _stands_apart(lines: Sequence[Line], index: int) -> bool:
    return not index or not _ANY_LABEL.match(lines[index - 1].text)


def _block_end(lines: Sequence[Line], start: int) -> int:
    """Where the labelled lines end, taking in the rest of any that was wrapped."""
    stop = start + 1
    for index in range(start + 1, min(start + 16, len(lines))):
        text, depth = lines[index]
        if not text or text.startswith(BEGIN):
            long_last = len(lines[stop - 1].text) >= WRAPPED and index == stop + 1
            return index if long_last else stop
        if depth > lines[start].depth:
            break
        if _LABEL.match(text) or _LABEL_INSIDE.search(text[:_LONGEST]) or _is_one_word_label(text):
            stop = index + 1
        elif index - stop >= 3:
            break
    return stop


def _is_one_word_label(text: str) -> bool:
    label = _ANY_LABEL.match(text)
    return label is not None and not label[0].split()[0].isupper()


def _attribution(lines: Sequence[Line], index: int) -> Introduction | None:
    text, depth = lines[index]
    if not text.endswith((":", "：")):
        return None
    start = _attribution_start(lines, index)
    whole = " ".join(line.text for line in lines[start : index + 1])
    opened = _OPENER.search(whole)
    if (opened and opened.start() and opened[0][0].isalpha()) or re.match(r"[^\d:]{1,40}: ", whole):
        return None  # Typed words share the line.
    below = next_text(lines, index + 1)
    quote_follows = _at_marker(lines, below) or (below < len(lines) and lines[below].depth > depth)
    wrote, dated, addressed = (bool(sign.search(whole)) for sign in (_WROTE, _DATE, _ADDRESS))
    is_terse = wrote and quote_follows and len(whole.split()) <= 5 and not whole.split()[0].isupper()
    if is_terse or wrote + dated + addressed + quote_follows >= 3:
        return Introduction(Style.ATTRIBUTION, start, index + 1)
    return None


def _attribution_start(lines: Sequence[Line], index: int) -> int:
    for start in range(index, max(index - 4, -1), -1):
        text = lines[start].text
        if not text or len(text) > _LONGEST or (start < index and text.endswith(":")):
            break
        if _OPENER.match(text):
            return start
    return index - 1 if index and lines[index - 1].text.endswith((" <", " wrote in")) else index


def _at_marker(lines: Sequence[Line], index: int) -> bool:
    index = next_text(lines, index)
    return index < len(lines) and lines[index].text.startswith(BEGIN)


def next_text(lines: Sequence[Line], index: int) -> int:
    """The first line from `index` on that is not blank, or the number of lines."""
    while index < len(lines) and not lines[index].text:
        index += 1
    return index
