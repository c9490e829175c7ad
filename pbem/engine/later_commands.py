"""The commands for orders for later and for deals, the same in every game."""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated, Any

from pbem.engine import english
from pbem.engine.commands import Command
from pbem.engine.fields import Line, Name, Number, Text
from pbem.engine.names import Lexicon, Names
from pbem.engine.orders import Order
from pbem.engine.theme import PLAIN, Theme

LONGEST = 200
"""Of the orders that one command carries, as typed."""


class _Given(Name):
    """A name that the host puts into the lexicon, under a key that is no sort of a game's."""

    def __init__(self, sort: str) -> None:
        super().__init__(sort)
        self.key = f"pbem.later:{sort}"

    def names(self, lexicon: Lexicon) -> Names:
        return lexicon.get(self.key) or Names(())

    def label(self, lexicon: Lexicon, choice: str, theme: Theme = PLAIN) -> str:
        return choice if self is PROPOSER else theme.text(choice)


FACT, STYLE, PROPOSER = _Given("fact"), _Given("style"), _Given("proposer")


def later_names(
    facts: Iterable[str], styles: Iterable[str], proposers: Iterable[str], theme: Theme = PLAIN
) -> Lexicon:
    spellings = {
        f"{owner}{word}": fact for fact in facts for word in (fact, theme.text(fact)) for owner in ("", "my ")
    }
    return {
        FACT.key: Names(spellings).themed(theme),
        STYLE.key: Names(styles).themed(theme),
        PROPOSER.key: Names(proposers),
    }


class _Comparison(Name):
    _MEANINGS = (
        dict.fromkeys(("over", "above", "more than"), "OVER")
        | dict.fromkeys(("under", "below", "less than"), "UNDER")
        | {"at least": "AT LEAST", "at most": "AT MOST"}
    )
    _WORDS = Names({f"{verb}{words}": name for words, name in _MEANINGS.items() for verb in ("", "is ")})

    def names(self, lexicon: Lexicon) -> Names:
        return self._WORDS

    def hint(self, name: str) -> str:
        return "OVER|UNDER"


class _Rest(Text):
    """Text that is read later, as orders or a date. It runs to an UNTIL that the form has, or else to the end."""

    def __init__(self, shown: str) -> None:
        super().__init__(LONGEST)
        self.shown = shown

    def read(self, line: Line, at: int) -> Iterator[tuple[Any, int]]:
        words = line.words
        if stop := next((n for n in range(at + 1, len(words)) if words[n].folded == "until"), None):
            yield line.text[words[at].start : words[stop - 1].end], stop
        yield from super().read(line, at)

    def hint(self, name: str) -> str:
        return self.shown


class _Day(_Rest):
    """Without the words that lead up to it in "until I am back on Monday"."""

    def __init__(self) -> None:
        super().__init__("date")

    def read(self, line: Line, at: int) -> Iterator[tuple[Any, int]]:
        for text, stop in super().read(line, at):
            if not _NO_DAY.match(text):
                yield _COMING_BACK.sub("", text), stop


_NO_DAY = re.compile(r"further notice|I(?: say|['’]m back\W*$| am back\W*$| get back\W*$)", re.IGNORECASE)
_COMING_BACK = re.compile(r"^I(?:['’]?m| am| get| come) (?:back|home)(?: on)? ", re.IGNORECASE)
_Turn = Number(1, 1_000_000)


class LaterCommand(Command):
    """It changes orders, so it needs the same proof as they do."""


class Carrying(LaterCommand):
    """Has a field `what`, with orders as they were typed. `later_lines` reads them."""

    def carried(self) -> str:
        return str(vars(self)["what"])


class EveryTurn(Carrying):
    """Repeat an order, from this turn on. EVERY TURN READY says READY for you."""

    syntax = ("EVERY TURN {what} [UNTIL TURN {last}]", "EACH TURN {what} [UNTIL TURN {last}]")
    examples = ("EVERY TURN READY UNTIL TURN 9",)
    what: Annotated[str, _Rest("order")]
    last: Annotated[int | None, _Turn] = None


class OnTurn(Carrying):
    """File an order when that turn opens."""

    syntax = ("TURN {number} {what}", "ON TURN {number} {what}", "IN TURN {number} {what}")
    examples = ("TURN 7 READY",)
    number: Annotated[int, _Turn]
    what: Annotated[str, _Rest("order")]


class NextTurn(Carrying):
    """File an order when your next turn opens."""

    syntax = ("NEXT TURN {what}",)
    examples = ("NEXT TURN READY",)
    what: Annotated[str, _Rest("order")]


class Either(Carrying):
    """File the first of these orders that can be done. You can leave out EITHER, and use ELSE after EVERY TURN,
    TURN, NEXT TURN and IF too."""

    syntax = ("EITHER {what}",)
    what: Annotated[str, _Rest("order ELSE order")]


class When(Carrying):
    """File an order once, in the first turn that opens with this true. After EVERY TURN, TURN or NEXT TURN, it is
    tested in those turns. HELP IF lists the facts."""

    syntax = ("IF {fact} {comparison} {number} THEN {what}", "IF {fact} {comparison} {number} {what}")
    fact: Annotated[str, FACT]
    comparison: Annotated[str, _Comparison("comparison")]
    number: Annotated[int, Number(-1_000_000_000, units=("$",))]
    what: Annotated[str, _Rest("order")]


class Again(LaterCommand):
    """File last turn's orders, as far as they can still be done."""

    syntax = ("AGAIN",)
    examples = ("AGAIN",)
    verbs = (
        "same again, same as last, same as before, same order, repeat order, repeat last, repeat previous, "
        "do same"
    )
    small_words = "order turn time do of thing"


class Stop(Carrying):
    """End the orders for later that start with these words, or withdraw such a proposal.
    STOP ALL ends them all, and the autopilot too."""

    syntax = ("STOP {what}",)
    examples = ("STOP ALL",)
    what: Annotated[str, _Rest("order")]


class AutopilotOff(LaterCommand):
    """Take over from the autopilot. What it has put on file is dropped."""

    syntax = ("AUTOPILOT OFF",)
    examples = ("AUTOPILOT OFF",)
    verbs = (
        "autopilot off, turn autopilot off, switch autopilot off, no more autopilot, "
        "play my own turn, take back control, i will take over, stop playing for me, "
        + english.each("off, stop, end, disable, cancel, deactivate", "autopilot")
    )
    small_words = "turn switch take from here you can"


class Autopilot(LaterCommand):
    """Have a bot fill in whatever you leave open. You do not count as missing those turns."""

    syntax = ("AUTOPILOT [ON] [{style}] [FROM {first}] [UNTIL {last}]",)
    examples = ("AUTOPILOT", "AUTOPILOT UNTIL 9 Feb")
    verbs = ", ".join(
        (
            "autopilot, auto pilot, put on auto, play for me, play my turns, take over for me, cover for me, "
            "autopilot for me",
            english.each("let, have, put, use, turn, switch, enable, activate, engage, start", "autopilot"),
            english.each("set, go, want, like, need", "autopilot"),
            english.each("bot, computer, ai, host", "play, take over, take turns, cover, handle"),
        )
    )
    small_words = (
        "turn switch put enable use for play take cover run handle can mode thing order move finish "
        "manage step"
    )
    on: bool = False
    style: Annotated[str | None, STYLE] = None
    first: Annotated[str | None, _Day()] = None
    last: Annotated[str | None, _Day()] = None


class Propose(Carrying):
    """Offer a deal: write your own half of an order that takes two. Nothing is filed unless your partner agrees
    in this turn."""

    syntax = ("PROPOSE {what}",)
    verbs = "propose"
    what: Annotated[str, _Rest("order")]


class Answering(LaterCommand):
    number: Annotated[int | None, Number(1, 1_000_000)] = None
    proposer: Annotated[str | None, PROPOSER] = None


class Agree(Answering):
    """Take a proposal, and file both halves of it. Either of you can still cancel in secret."""

    syntax = ("AGREE [{number}]", "AGREE {proposer}")
    examples = ("AGREE", "AGREE 2")
    verbs = "agree, agreed, accept, deal, yes"
    small_words = "proposal offer it with your"


class Refuse(Answering):
    """Turn a proposal down."""

    syntax = ("REFUSE [{number}]", "REFUSE {proposer}")
    examples = ("REFUSE", "REFUSE 2")
    verbs = "refuse, decline, reject, no deal, no thanks"
    small_words = "proposal offer deal it your"


STANDING_COMMANDS: tuple[type[Order], ...] = (
    *(EveryTurn, OnTurn, NextTurn, Either, When),
    *(Again, Stop, AutopilotOff, Autopilot),
)
LATER_COMMANDS = (*STANDING_COMMANDS, Propose, Agree, Refuse)
