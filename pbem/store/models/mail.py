"""Mail that came in, mail that goes out, and the keys that tie the two together."""

import zlib
from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, Index, false
from sqlalchemy.orm import Mapped, mapped_column

from pbem.store.columns import Packed, PackedBytes
from pbem.store.models.base import NEVER_REUSE_IDS, Row


class Fate(StrEnum):
    """What became of a message that came in."""

    PENDING = "pending"
    TAKEN = "taken"
    UNANSWERED = "unanswered"
    """Read, but a cap kept us from answering."""
    IGNORED = "ignored"
    SET_ASIDE = "set aside"
    DISMISSED = "dismissed"


WAITING = "waits for its sender to be confirmed"
"""The note of a held mail, which must be kept whole until it is read again."""


class Delivery(StrEnum):
    GATHERING = "gathering"
    """Not yet a mail: a piece of press, with its words in `text` and its addressees in `listing`."""
    QUEUED = "queued"
    SENT = "sent"
    FAILED = "failed"
    BOUNCED = "bounced"
    VOID = "void"


class Purpose(StrEnum):
    """What a reply with this key is, besides being from the seat."""

    ASK = "ask"
    HELD = "held"
    """It may release the holds on the incoming message `about`."""
    CONFIRM = "confirm"
    """It may confirm the request in the hold `about`, once."""
    PRESS = "press"
    """It answers the press `about`."""
    WHICH = "which"
    """It names the game for which the incoming message `about` was meant."""
    JOIN = "join"
    """It answers the invitation that the applicant `about` asked for."""
    OFFER = "offer"
    """It answers the offer `about` of an empty seat."""
    WISH = "wish"
    """It may confirm, once, what a person asked for outside any game, which is in the hold `about`."""
    CREATE = "create"
    """It may confirm, once, the game that an organizer described in the incoming message `about`."""
    ADDRESS = "address"
    """It may confirm, once, that the incoming message `about` is from the key's holder."""
    LEAGUE = "league"
    """It answers a league's mail to the member `about`."""
    LEAVE = "leave"
    """It may confirm, once, that the member `about` leaves their league."""
    MODERATOR = "moderator"


class IncomingRow(Row):
    __tablename__ = "incoming"
    __table_args__ = (
        Index(None, "fate", "arrived", "id"),
        Index(None, "seat_id", "id"),
        Index(None, "sender", "id"),
        NEVER_REUSE_IDS,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    digest: Mapped[str] = mapped_column(unique=True)
    """Of the raw bytes, so that reading a mailbox again stores nothing twice."""
    identity: Mapped[str | None] = mapped_column(index=True)
    """Of sender, Message-ID, Date and decoded body, which a second delivery shares."""
    raw: Mapped[bytes] = mapped_column(PackedBytes)
    """Once it has been dealt with, only its main headers are kept."""
    whole: Mapped[bool]
    size: Mapped[int]
    arrived: Mapped[datetime]
    stored_at: Mapped[datetime]
    sender: Mapped[str]
    fate: Mapped[str]
    note: Mapped[str | None]
    game_id: Mapped[int | None] = mapped_column(ForeignKey("games.id"), index=True)
    seat_id: Mapped[int | None] = mapped_column(ForeignKey("seats.id"))
    typed: Mapped[str | None] = mapped_column(Packed)
    """All that it added to its quote, signature included. Later mail is read with its help."""
    open_tries: Mapped[int] = mapped_column(server_default="0")
    """How many processes in a row began to take it in, and did not finish."""
    trial: Mapped[str | None]
    """A `Trial`, if reading it has hung or killed a process. Or `NO_RULES`, if it waits for its game's."""


class OutgoingRow(Row):
    __tablename__ = "outbox"
    __table_args__ = (
        Index(None, "delivery", "urgency", "id"),
        Index(None, "seat_id", "id"),
        Index(None, "game_id", "notice_by"),
        Index(None, "allowance", "recipient", "created_at"),
        NEVER_REUSE_IDS,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    message_id: Mapped[str] = mapped_column(unique=True)
    providers_id: Mapped[str | None] = mapped_column(index=True)
    """The Message-ID that the provider put in place of ours, as far as its @."""
    game_id: Mapped[int | None] = mapped_column(ForeignKey("games.id"))
    seat_id: Mapped[int | None] = mapped_column(ForeignKey("seats.id"))
    step_id: Mapped[int | None]
    """The step that the game stood on when this was written."""
    kind: Mapped[str]
    recipient: Mapped[str]
    recipient_name: Mapped[str]
    subject: Mapped[str]
    list_name: Mapped[str | None]
    key: Mapped[str | None]
    in_reply_to: Mapped[str | None]
    text: Mapped[str] = mapped_column(Packed)
    html: Mapped[str | None] = mapped_column(Packed(zlib.Z_BEST_SPEED), deferred=True)
    """It is kept for only a week."""
    text_to_keep: Mapped[str | None] = mapped_column(Packed)
    """Takes the place of text and HTML once the mail has left, if it shows words that were taken back."""
    gathered: Mapped[bool] = mapped_column(default=False, server_default=false())
    """It holds several pieces of press."""
    template: Mapped[list[str]]
    listing: Mapped[list[str] | None]
    """The numbered orders in a receipt, to which CANCEL refers."""
    files: Mapped[list[int]]
    allowance: Mapped[str | None]
    """For an answer, the cap that it counts against."""
    created_at: Mapped[datetime]

    delivery: Mapped[str]
    urgency: Mapped[int]
    attempts: Mapped[int] = mapped_column(default=0)
    next_try: Mapped[datetime | None]
    claimed_by: Mapped[int | None]
    claimed_until: Mapped[datetime | None]
    sent_at: Mapped[datetime | None] = mapped_column(index=True)
    trouble: Mapped[str | None]
    refused_at: Mapped[datetime | None]
    """When the server first refused it with a 5xx code, of which the address or our account may be the cause."""
    notice_by: Mapped[datetime | None]
    """If it leaves after this, its deadline must move. Cleared once it has left in time."""


class FileRow(Row):
    """An attachment, stored once however many mails carry it."""

    __tablename__ = "files"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    game_id: Mapped[int | None] = mapped_column(ForeignKey("games.id"), index=True)
    name: Mapped[str]
    content_type: Mapped[str]
    data: Mapped[bytes]


class KeyRow(Row):
    __tablename__ = "keys"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    token: Mapped[str] = mapped_column(unique=True)
    game_id: Mapped[int | None] = mapped_column(ForeignKey("games.id"), index=True)
    seat_id: Mapped[int | None] = mapped_column(ForeignKey("seats.id"))
    ask_number: Mapped[int] = mapped_column(default=0)
    """The seat's. Without a seat, the last turn that had run."""
    epoch: Mapped[int] = mapped_column(default=0)
    purpose: Mapped[str]
    about: Mapped[int | None]
    address: Mapped[str | None]
    """Set where the answer must come from this address, rather than from the seat's."""
    step_id: Mapped[int | None]
    void: Mapped[bool] = mapped_column(default=False)


PRESS_IN_DOUBT, SIGNED, BESIDE_ANON, TAIL = "press", "signed", "beside anon", "tail"
"""The reasons for a hold that no moderator may see or release: one who plays would learn who wrote press."""
MAYBE_SECRET = "maybe secret"
"""Nor this one: the words may be for their writer alone."""
CHOICE, SUGGESTION, MAYBE_STORY = "choice", "suggestion", "maybe story"
"""What a line may have meant: one of several readings, the only one, or story. Only its writer can say."""


class HoldRow(Row):
    """Lines that were read but not acted on, until their writer says so."""

    __tablename__ = "holds"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    game_id: Mapped[int | None] = mapped_column(ForeignKey("games.id"), index=True)
    seat_id: Mapped[int | None] = mapped_column(ForeignKey("seats.id"))
    incoming_id: Mapped[int | None] = mapped_column(ForeignKey("incoming.id"), index=True)
    reason: Mapped[str]
    lines: Mapped[list[str]]
    press_id: Mapped[int | None]
    """The press that the lines answer, if they do."""
    arrived: Mapped[datetime]
    ask_number: Mapped[int] = mapped_column(default=0)
    open: Mapped[bool] = mapped_column(default=True)


class PressRow(Row):
    """Who wrote a piece of press, so that a reply can find its way back."""

    __tablename__ = "press"
    __table_args__ = (Index(None, "seat_id", "at"), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), index=True)
    seat_id: Mapped[int | None] = mapped_column(ForeignKey("seats.id"))
    """None for the moderator."""
    anonymous: Mapped[bool]
    answers_id: Mapped[int | None]
    at: Mapped[datetime]
    deliveries: Mapped[int] = mapped_column(default=0, server_default="0")
    """How many mails count against its writer's limit."""
    gathered_until: Mapped[datetime | None]
    """When it leaves, if it was past that limit."""
    has_post: Mapped[bool] = mapped_column(default=True, server_default=false())
    """Not so for that of an earlier version, whose words are only in the outbox."""
    post_id: Mapped[int | None]
    """Has a player's words. These four columns are empty for press from before there were pages."""
    words: Mapped[str | None]
    """The moderator's."""
    addressed: Mapped[list[str]] = mapped_column(default=list, server_default="[]")
    readers: Mapped[list[str]] = mapped_column(default=list, server_default="[]")
    """The seats that it reached."""
