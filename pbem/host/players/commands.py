"""What a player can tell the host, in every game."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar

from pbem.dates.words import MONTH_NUMBERS, WEEKDAY_NUMBERS
from pbem.engine import english
from pbem.engine.commands import FILING_COMMANDS, Command
from pbem.engine.fields import Choice, Line, Name, Number, Prose, Several, Text
from pbem.engine.later_commands import LATER_COMMANDS
from pbem.engine.names import Lexicon, Names
from pbem.engine.orders import Order
from pbem.engine.problems import UnknownName, WrongWord
from pbem.host.players.caller import Proof

_BEFORE_A_DAY = ("all", "from", "to", "until", "till", "through", "on", "the", "next", "this", "du", "vom")
_DAY_WORDS = {*MONTH_NUMBERS, *WEEKDAY_NUMBERS, "today", "tomorrow", "week", "weekend"}


class HostName(Name):
    """A name that the host knows. It shares a lexicon with the game's names, under a key that is no plain word."""

    def __init__(self, sort: str) -> None:
        super().__init__(sort)
        self.key = f"pbem.host:{sort}"

    def names(self, lexicon: Lexicon) -> Names:
        return lexicon.get(self.key) or Names(())


VERB, ADDRESSEE, WRITER = HostName("order"), HostName("addressee"), HostName("writer")


class Addressees(Several):
    """Who is to read press. No word may add a reader by accident, as a prefix of someone's name."""

    def __init__(self) -> None:
        super().__init__(ADDRESSEE, shown="player")

    def read(self, line: Line, at: int) -> Iterator[tuple[tuple[str, ...], int]]:
        if at + 1 < len(line.words) and self._only_links(line, at):
            at += 1
        for name, stop in self.fields[0].read(line, at):
            typed = line.words[at]
            if name.isupper() and name.casefold() in ("all", "party") and typed.folded != name.casefold():
                line.fail(stop, UnknownName(ADDRESSEE.sort, typed.text, (), ()))
                continue
            # The first colon ends the names, whatever the text opens with.
            if stop < len(line.words) and not line.words[stop - 1].colon:
                yield from (((name, *rest), end) for rest, end in self.read(line, stop))
            yield (name,), stop

    def _only_links(self, line: Line, at: int) -> bool:
        word, names = line.words[at], ADDRESSEE.names(line.lexicon)
        return word.folded in ("to", "and", "&") and not word.colon and not names.exactly(word.folded)


class HostCommand(Command):
    needs: ClassVar[Proof] = Proof.CHECKED_KEY


class Question(HostCommand):
    needs = Proof.ADDRESS


class NeedsConfirming(HostCommand):
    """A forward can carry a key, so these are confirmed from the seat's address with a one-use key."""

    needs = Proof.ADDRESS


class Press(HostCommand):
    needs = Proof.RECENT_KEY
    guarded = True


class Status(Question):
    """See the deadline, who is playing and how many still owe orders."""

    syntax = ("STATUS",)
    examples = ("STATUS",)
    verbs = "status please, " + english.each(english.SEND, "status, orders on file, current orders")
    verbs += ", what is my status, what orders do i have on file, "
    verbs += english.each("show, remind, tell, see, list", "what orders, my orders")
    verbs += ", what orders on file, what orders down for me, what on file"
    only_asks = True
    small_words = "what have of file you got"


class Resend(Question):
    """Get your latest report again, or the one on an earlier turn."""

    syntax = ("RESEND [TURN] [{number}]",)
    examples = ("RESEND", "RESEND 3")
    verbs = "resend, send report again, send last report, send my report, mail report again"
    small_words = "send report latest last it"
    number: Annotated[int | None, Number(0, 1_000_000)] = None
    turn: bool = False


class ResendRecord(Question):
    """Once the game is over, get the file with which to check the dice."""

    syntax = ("RESEND RECORD",)
    examples = ("RESEND RECORD",)


class Help(Question):
    """List every order, or explain one."""

    syntax = ("HELP [{order}]",)
    examples = ("HELP", "HELP CANCEL")
    verbs = (
        "need help, send help, help please, list orders, explain, what commands are there, what orders are there, "
        + english.each("what orders can i, what commands can i", "give, send, use")
        + ", "
        + english.each(english.SEND, "commands, list of orders, list of commands")
        + ", "
        + english.each("send, show, mail, email", "the help")
    )
    small_words = "send of can list order command how work thing"
    only_asks = True
    order: Annotated[str | None, VERB] = None


class Rules(Question):
    """Get the rulebook, with this game's values."""

    syntax = ("RULES",)
    examples = ("RULES",)
    verbs = "rules, rulebook, " + english.each(english.SEND, "rules, rulebook, rule book, instructions")
    small_words = "send show see have get full copy read you would"
    only_asks = True


class Shops(Question):
    """Get the game's catalogue, which only your first report has. In a game without one, get the rulebook."""

    syntax = ("SHOPS", "CATALOGUE")
    examples = ("SHOPS",)
    verbs = "shop list, shops list, stock list, price list, catalogue, catalog, shops please, "
    verbs += english.each("what is", "in stock, for sale, on sale, in shops") + ", "
    verbs += english.each(english.SEND, "shops, shop list, stock, catalogue, catalog")
    small_words = "send show see have get list full what is left available currently"
    only_asks = True


class Games(Question):
    """List this host's games that are open to new players."""

    syntax = ("GAMES",)
    examples = ("GAMES",)
    everyday = True


class _FewWords(Text):
    """Text that need not come last."""

    def read(self, line: Line, at: int) -> Iterator[tuple[Any, int]]:
        if line.has(at, "game"):
            for stop in range(at + 1, min(len(line.words), at + 20) + 1):
                yield line.typed(at, stop), stop


class JoinGame(Question):
    """Ask for an invitation to an open game, under the name that its players will see."""

    syntax = ("JOIN {game} AS {name}",)
    examples = ("JOIN autumn AS Robin",)
    everyday = True
    game: Annotated[str, _FewWords()]
    name: Annotated[str, Text()]


class Say(Press):
    """Write to other players, to ALL or to the MODERATOR, at once and without showing any address.
    The text runs to the end of your mail, to the next SAY or ANON, or to a line END."""

    syntax = ("SAY {to}: {text}",)
    examples = ("SAY ALL: Good luck, everyone.",)
    verbs = "tell, message, write, whisper, say, text, dm, pm, note, ask, let know, press, to, for, pass on, inform"
    to: Annotated[tuple[str, ...], Addressees()]
    text: Annotated[str, Prose()]


class Anon(Press):
    """Like SAY, but without your name. Answers still find their way back to you."""

    syntax = ("ANON {to}: {text}",)
    examples = ("ANON ALL: Somebody here is lying.",)
    verbs = "anonymously tell, anonymously message, anonymously write, anonymously to, anonymous message"
    to: Annotated[tuple[str, ...], Addressees()]
    text: Annotated[str, Prose()]


class PressReply(Press):
    """All that was typed in answer to press."""

    press_id: int
    text: str

    def __str__(self) -> str:
        return self.text


class _Gossip(Prose):
    """Many a sentence opens with "Rumour has it", and is not meant for everyone."""

    def read(self, line: Line, at: int) -> Iterator[tuple[Any, int]]:
        if line.words[at - 1].colon or line.words[at - 1].text.isupper():
            yield from super().read(line, at)
        else:
            line.fail(at, WrongWord(line.typed(at, at + 3), "a colon"))


class Rumour(HostCommand):
    """Have one line printed in the gazette when this turn runs: without your name, if the game allows anonymous
    press. A later one replaces it."""

    syntax = ("RUMOUR {text}", "RUMOR {text}")
    examples = ("RUMOUR Somebody is not as poor as they look.",)
    verbs = (
        "rumour, gossip, for gazette, in gazette, to gazette, for paper, put it about, spread word, spread "
        "it about, put about rumour, gazette item, gazette line, gazette entry, "
        "be rumoured, via gazette, spread it, in paper, let gazette know"
    )
    before_prose = "tell gazette, tell paper"
    small_words = (
        "this add round around spread start print publish plant bit piece paper anonymous anonymously juicy"
        " tidbit pass on"
    )
    needs = Proof.RECENT_KEY
    one_line = True
    text: Annotated[str, _Gossip()]


class Unsay(HostCommand):
    """Take back your latest post, press or rumour, or the one that starts with these words. It cannot be undone."""

    syntax = ("UNSAY [{first_words}]",)
    examples = ("UNSAY", "UNSAY Good luck")
    needs = Proof.ANY_KEY
    verbs = "unsay, unsend, " + english.each(
        "unsay, take back, retract, delete", "story, post, message, rumour, what i said, what i wrote, line"
    )
    small_words = "last latest bit sent wrote said what earlier party that mail story post time"
    is_final = any_key = True
    everyday = False
    first_words: Annotated[str, Text(2000)] = ""


class Mute(HostCommand):
    """Get no more press from a player or, with ANON, no anonymous press at all. They are not told."""

    syntax = ("MUTE {player}",)
    examples = ("MUTE ANON",)
    verbs = "mute, silence"
    player: Annotated[str, WRITER]


class Unmute(HostCommand):
    """Take back a MUTE."""

    syntax = ("UNMUTE {player}",)
    examples = ("UNMUTE ANON",)
    verbs = "unmute"
    player: Annotated[str, WRITER]


class SetTimezone(HostCommand):
    """Have deadlines shown in your own time zone."""

    syntax = ("SET TIMEZONE {zone}", "SET TIME ZONE {zone}")
    examples = ("SET TIMEZONE Europe/Paris",)
    verbs = "timezone to, timezone is, time zone to, time zone is"
    zone: Annotated[str, Text()]


class SetFormat(HostCommand):
    """Get plain text only, or formatted mail with the plain text beside it."""

    syntax = ("SET FORMAT {format}",)
    examples = ("SET FORMAT text",)
    verbs = "plain, format"
    small_words = "mail email report"
    format: Annotated[str, Choice("text", "html", "both", sort="format")]


class SetReminders(HostCommand):
    """Be reminded before a deadline when you owe orders, or once a day for all your games, or not."""

    syntax = ("SET REMINDERS {choice}",)
    examples = ("SET REMINDERS off", "SET REMINDERS daily")
    verbs = "reminder, reminders, remind me, reminding me, nag me, nagging me"
    small_words = "turn switch single email mail deadline game limit"
    synonyms: ClassVar = {"off": "no, stop, disable, cancel", "on": "enable, resume", "daily": "digest"}
    choice: Annotated[str, Choice("on", "off", "daily")]


class ShowStandings(Question):
    """See this host's standings, and your own share of deadlines met."""

    syntax = ("STANDINGS",)
    examples = ("STANDINGS",)


class SetStandings(HostCommand):
    """Keep out of the standings (off), be in them (on), or let everyone see your games for adults (all)."""

    syntax = ("SET STANDINGS {choice}",)
    examples = ("SET STANDINGS off",)
    choice: Annotated[str, Choice("on", "off", "all")]


class ListAs(HostCommand):
    """Choose your name in the standings. Otherwise it is that of your first game that counts there."""

    syntax = ("SET NICKNAME {name}",)
    examples = ("SET NICKNAME Robin",)
    name: Annotated[str, Text(100)]


class Volunteer(HostCommand):
    """Be offered the seats that players leave in this host's other games, or not."""

    syntax = ("SET VOLUNTEER {choice}",)
    examples = ("SET VOLUNTEER on",)
    choice: Annotated[str, Choice("on", "off")]


class SetAddress(NeedsConfirming):
    """Move your seat to another address. Both the old and the new one are asked to confirm."""

    syntax = ("SET ADDRESS {address}",)
    examples = ("SET ADDRESS me@example.net",)
    address: Annotated[str, Text(300)]


class _Days(Text):
    """Text that opens like a date, since press and story have lines that begin with "away" too."""

    checks_itself = True

    def read(self, line: Line, at: int) -> Iterator[tuple[Any, int]]:
        words = [word.folded for word in line.words[at : at + 3] if word.folded not in _BEFORE_A_DAY]
        if not words or words[0][0].isdigit() or words[0] in _DAY_WORDS:
            yield from super().read(line, at)
        else:
            line.fail(at, WrongWord(line.typed(at, at + 3), "a date"))

    def hint(self, name: str) -> str:
        return "date [TO date]"


class Away(HostCommand):
    """Ask that nothing fall due while you are away. The moderator grants it, unless the game does by itself."""

    syntax = ("AWAY {days}",)
    examples = ("AWAY 3 Jan TO 9 Jan",)
    verbs = "away, on holiday, on vacation, out of town"
    needs = Proof.RECENT_KEY
    everyday = True
    days: Annotated[str, _Days()]


class Accept(HostCommand):
    """Take up an invitation, or come back after UNSUBSCRIBE."""

    syntax = ("ACCEPT",)
    examples = ("ACCEPT",)
    verbs = "accept, i am in, count me in, deal me in, sign me up, yes, sure, join, play, love to, happy to"
    small_words = "invitation invite game gladly happily your"


class Decline(HostCommand):
    """Turn an invitation down."""

    syntax = ("DECLINE",)
    examples = ("DECLINE",)
    verbs = "decline, count me out, i am out, no thanks, no thank you, not interested"
    small_words = "invitation invite your sorry"


class Confirm(Question):
    """Carry out what was held in the mail that you answer."""

    syntax = ("CONFIRM",)
    examples = ("CONFIRM",)
    verbs = "confirm, confirmed"


class Apply(Question):
    """When text was held for looking like orders: those lines are orders, and press ends above them."""

    syntax = ("APPLY",)
    examples = ("APPLY",)


class Relay(Question):
    """When press or story was held: all of it is for your readers, so pass it on as it is."""

    syntax = ("RELAY",)
    examples = ("RELAY",)


class NewKey(HostCommand):
    """Make all the mail that you have had so far useless to anyone you forwarded it to."""

    syntax = ("NEWKEY",)
    examples = ("NEWKEY",)
    needs = Proof.ANY_KEY


class Resign(NeedsConfirming):
    """Leave the game for good. You are asked to confirm."""

    syntax = ("RESIGN",)
    examples = ("RESIGN",)
    verbs = (
        "resign, quit, quitting, resigning, concede, forfeit, i give up, i surrender, give up game, leave "
        "game, out of game, drop out of game, pull out of game, withdraw from game, bow out"
    )
    small_words = "game duel match from"


class Unsubscribe(NeedsConfirming):
    """Get no more mail from this game. You are asked to confirm."""

    syntax = ("UNSUBSCRIBE",)
    examples = ("UNSUBSCRIBE",)
    verbs = "unsubscribe, stop mailing, stop emailing"


PERSONAL = (ShowStandings, SetStandings, ListAs, Volunteer)
"""These need no seat."""
COMMANDS: tuple[type[Order], ...] = (
    *FILING_COMMANDS,
    *(Status, Resend, ResendRecord, Help, Rules, Shops),
    *(Say, Anon, Rumour, Unsay, Mute, Unmute),
    *(SetTimezone, SetFormat, SetReminders, SetAddress, Away),
    *(Accept, Decline, Confirm, Apply, Relay),
    *(NewKey, Resign, Unsubscribe),
    *(Games, JoinGame),
    *PERSONAL,
)
ALL_COMMANDS = (*COMMANDS, *LATER_COMMANDS)
"""For help. Those for later are read apart, and only from a seat that is playing."""
