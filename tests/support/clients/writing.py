"""Turns a draft into the bytes that its client would send."""

import email
import email.policy
import uuid
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from email.message import EmailMessage
from email.utils import format_datetime, parseaddr, parsedate_to_datetime
from functools import lru_cache

from tests.support.clients.editing import as_page, quotable, remove_mark
from tests.support.clients.styles import CLIENTS, Draft, Original
from tests.support.shortcuts import READING

PLACES = ("above", "below", "inside")

# A long line limit keeps Message-IDs whole, as real clients do.
_POLICY = email.policy.SMTP.clone(max_line_length=998, header_factory=READING.header_factory)


def write_reply(
    original: bytes,
    lines: Sequence[str],
    *,
    client: str = "gmail",
    language: str = "en",
    place: str = "above",
    uncomment: Sequence[str] = (),
    signature: Sequence[str] = (),
    sender: str | None = None,
    date: datetime | None = None,
) -> bytes:
    """A reply with `lines` typed at `place`, and the '#' removed from the template lines in `uncomment`.

    `signature` is what the sender has set in the client, which places and marks it in its own way.
    """
    if place not in PLACES:
        raise ValueError(f"No such place: {place}")
    message, quoted = _opened(original)
    for order in uncomment:
        text, page = remove_mark(quoted.text, quoted.page, order)
        quoted = replace(quoted, text=text, page=page)
    to = str(message["Reply-To"] or message["From"])
    return _send(
        message, Draft(quoted, lines, place, language, signature=signature), client, sender, to, date
    )


def write_forward(
    original: bytes,
    to: str,
    lines: Sequence[str] = (),
    *,
    client: str = "gmail",
    language: str = "en",
    sender: str | None = None,
    date: datetime | None = None,
) -> bytes:
    """An inline forward. Like real ones it refers to the original, so it carries that mail's Message-ID."""
    message, quoted = _opened(original)
    return _send(message, Draft(quoted, lines, "above", language, True), client, sender, to, date)


@lru_cache(maxsize=16)
def _opened(raw: bytes) -> tuple[EmailMessage, Original]:
    message = email.message_from_bytes(raw, policy=READING)
    plain, rich = message.get_body(("plain",)), message.get_body(("html",))
    text = plain.get_content().replace("\r\n", "\n")
    if plain.get_param("format") == "flowed":
        text = text.replace(" \n", " ")
    name, address = parseaddr(str(message["From"]))
    return message, Original(
        name=name or address,
        address=address,
        to=str(message["To"]),
        subject=str(message["Subject"] or ""),
        date=parsedate_to_datetime(message["Date"]) if message["Date"] else datetime.now(UTC),
        text=text,
        page=quotable(rich.get_content().replace("\r\n", "\n")) if rich else as_page(text),
    )


def _send(
    original: EmailMessage, draft: Draft, name: str, sender: str | None, to: str, date: datetime | None
) -> bytes:
    client = CLIENTS[name]
    text, page = client.write(draft)
    charset = client.charset
    try:
        (text + (page or "")).encode(charset)
    except UnicodeEncodeError:
        charset = "utf-8"
    options = {"charset": charset, "cte": client.encoding}
    message = EmailMessage(policy=email.policy.SMTP.clone(header_factory=READING.header_factory))
    message.set_content(text, params={"format": "flowed"} if client.flowed else None, **options)
    if page:
        message.add_alternative(page, subtype="html", **options)
    prefix, subject = client.subject_prefix(draft), draft.original.subject
    head = EmailMessage(policy=_POLICY)
    head["From"] = sender or draft.original.to
    head["To"] = to
    head["Subject"] = subject if subject.startswith(prefix) else f"{prefix} {subject}"
    head["Date"] = format_datetime(date or datetime.now(UTC))
    head["Message-ID"] = f"<{uuid.uuid4().hex}@{name}.example>"
    if answered := str(original["Message-ID"] or "").strip():
        head["In-Reply-To"] = answered
        head["References"] = " ".join([*str(original["References"] or "").split(), answered][-8:])
    return head.as_bytes().removesuffix(b"\r\n") + message.as_bytes()
