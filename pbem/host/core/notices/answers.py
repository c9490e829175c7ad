"""What a receipt says about the mail that it answers."""

from typing import Literal

from pbem.engine.notices import Notice
from pbem.engine.orders import OrderHelp

NotPlaying = Literal["invited", "declined", "forming", "joined", "gone", "ended"]
Place = Literal["press", "answer", "story", "note"]


class Answer(Notice, phrases="host/answers.html"): ...


class Held(Answer):
    objections: tuple[str, ...]
    lines: tuple[str, ...]
    orders: tuple[str, ...] = ()
    """Those of the lines that open an order which would have counted at once."""


class WouldBeHeld(Answer):
    objections: tuple[str, ...]


class StillWaiting(Answer):
    words: tuple[str, ...]


class PressInDoubt(Answer):
    suspects: tuple[str, ...]
    place: Place
    whole_mail: bool


class PressWouldWait(Answer):
    suspects: tuple[str, ...]


class PressAwaitsWriter(Answer):
    text: str


class PressNamesSender(Answer):
    text: str


class TailHeld(Answer):
    lines: tuple[str, ...]


class LeftOut(Answer):
    """What a mail held that was not used, and went to nobody."""

    signature: tuple[str, ...] = ()
    struck: tuple[str, ...] = ()
    attachments: tuple[str, ...] = ()
    chat: tuple[str, ...] = ()


class ChangedInQuote(Answer):
    lines: tuple[str, ...]


class ListInQuote(Answer): ...


class OnlyChecked(Answer):
    lines: tuple[str, ...]


class Misread(Answer):
    """A refused line of someone who is not playing, and so gets no list of orders."""

    line: str
    problem: Notice
    suggestion: str | None


class ApplyOrRelay(Answer): ...


class ForwardIgnored(Answer): ...


class NothingHeld(Answer):
    word: str


class NothingChosen(Answer): ...


class NothingTyped(Answer): ...


class CannotRead(Answer):
    reason: Notice


class TooLarge(Answer):
    size: int
    most: int


class YourMailSetAside(Answer): ...


class CommandRefused(Answer):
    line: str
    reason: Notice


class NotAsked(Answer): ...


class NotInPlay(Answer):
    state: NotPlaying


class NotReady(Answer): ...


class NeverEarly(Answer): ...


class NotInPractice(Answer):
    verbs: tuple[str, ...]


class EnteredByModerator(Answer): ...


class LastEcho(Answer): ...


class WhichGame(Answer):
    games: tuple[str, ...]
    lines: tuple[str, ...]


class WasItYou(Answer):
    address: str | None
    """None if the mail named the reader's own, and failed the provider's checks."""
    lines: tuple[str, ...]


class Accepted(Answer):
    acceptance: str | None
    started: bool


class Declined(Answer): ...


class PleaseConfirm(Answer):
    line: str
    new_address: bool


class ConfirmationAsked(Answer):
    line: str
    hold_id: int
    new_address: str | None


class Resigned(Answer): ...


class Unsubscribed(Answer): ...


class AddressChanged(Answer):
    address: str


class KeysRenewed(Answer): ...


class PreferenceSet(Answer):
    name: str
    value: str


class MuteChanged(Answer):
    muted: tuple[str, ...]


class RumourTaken(Answer):
    text: str
    turn: int
    signed: bool


class PressSent(Answer):
    to: tuple[str, ...]
    """Empty for an answer to someone anonymous."""
    anonymous: bool
    text: str
    leaves_at: str | None = None
    """Set if it is past the writer's limit, and so is gathered with their other press."""


class Document(Answer):
    """A whole page that follows the receipt, such as the rulebook."""

    html: str
    files: tuple[int, ...] = ()


class OrdersHelp(Answer):
    orders: tuple[OrderHelp, ...]
    commands: tuple[OrderHelp, ...]


class Standing(Answer):
    state: str
    turn: int
    deadline: str | None
    players: tuple[str, ...]
    owing: int
    bots: tuple[str, ...] = ()


class BotsReadNoPress(Answer):
    bots: tuple[str, ...]


class AboutThisHost(Answer): ...
