"""The orders that manage a seat's other orders, the same in every game."""

from collections.abc import Iterator
from typing import Annotated, Any

from pbem.engine import english
from pbem.engine.fields import Line, Text
from pbem.engine.orders import Order

_ROUND_A_NUMBER = ("my", "the", "order", "line", "number", "no", "one", "item", "please", "pls", "thanks")
_SUGGESTION = (
    "suggested, suggestion, suggestions, suggest, recommended, recommendation, recommendations, recommend, ready "
    "made, ready sheet, ready plan, sample, default, defaults, premade, pre made, prefilled"
)


class Command(Order):
    """An order to the host rather than to the game."""

    everyday = True


class _Which(Text):
    """ "Order 2" and "my second order" give the number alone."""

    def read(self, line: Line, at: int) -> Iterator[tuple[Any, int]]:
        words = [word.folded for word in line.words[at : at + 8]]
        numbers = [str(english.ORDINALS.get(word, word)) for word in words if word not in _ROUND_A_NUMBER]
        if len(numbers) == 1 < len(words) and numbers[0].isdecimal():
            yield numbers[0], len(line.words)
        else:
            yield from super().read(line, at)


class Cancel(Command):
    """Drop one order, by its number in the receipt that you answer or by its first words."""

    syntax = ("CANCEL {which}",)
    examples = ("CANCEL 3",)
    verbs = "cancel, take back, undo, scrap, drop, remove, delete, scratch, forget"
    small_words = "line number item"
    which: Annotated[str, _Which(200)]


class ClearOrders(Command):
    """Drop all the orders on file."""

    syntax = ("CLEAR ORDERS",)
    examples = ("CLEAR ORDERS",)
    verbs = "start over, start again, start from scratch, " + english.each(
        "clear, cancel, scrap, scratch, forget, wipe, delete, remove, drop, reset, bin, withdraw",
        "all orders, my orders, everything, whatever file, what file",
    )
    small_words = "order orders of sent far earlier previous file got put ordered"


class Suggested(Command):
    """File the ready orders that your report suggests. Any order of your own stays."""

    syntax = ("SUGGESTED",)
    examples = ("SUGGESTED",)
    verbs = ", ".join(
        (
            "suggested, suggestions, recommended",
            "do all those, do all these, all of those, go with all of them, yes to all, all of the above",
            "do those, do them, do these, do the all, file those, file them, me down for all, "
            "me down for them, go with those, go with these, same as you suggest",
            english.each(
                "do, use, take, go, proceed, file, play, follow, accept, keep, happy, fine, yes", _SUGGESTION
            ),
            english.each(_SUGGESTION, "is fine, fine, good, ok, okay, great, perfect, work, please, right"),
        )
    )
    small_words = (
        "order do use take go with file all one your you play what whatever look sound is by of character "
        "sheet plan stuff thing move roll deed whichever option line list below above seem as is are run "
        "apply submit lot me"
    )


class Check(Command):
    """Get the receipt for this mail without filing or sending anything in it."""

    syntax = ("CHECK",)
    examples = ("CHECK",)
    verbs = (
        "just checking, just testing, just check, as test, dry run, check only, check this, check it, show "
        "odds, give odds, test run, check odds, see odds, tell odds, not play yet, not roll yet, only "
        "checking, only test, do not roll, do not play it, do not file it, do not file this, without "
        "playing, without filing, without rolling, without committing, test it, what are my odds"
    )
    small_words = "only this it as a for without playing you can"
    only_tries = True


class Ready(Command):
    """Let the turn run before its deadline, once everyone else has said so too."""

    syntax = ("READY",)
    examples = ("READY",)
    verbs = (
        "ready, am done, all done, me done, me finished, me ready, am finished, all set, good to go, run "
        "turn, run it, done for turn, done with turn, proceed turn, everything from me, all from me, "
        "it from me, nothing more from me, nothing else from me, no need to wait, not wait for me, process "
        "turn, resolve turn, let turn run, turn to run, turn can run, done for now, all finished, my lot, lock in, "
        "bring on next turn, nothing to change, "
        "not wait for deadline, get turn going, get turn moving"
    )
    small_words = (
        "go all for turn mark as early whenever you can of happy free feel here that it run order do "
        "deadline like"
    )


class Wait(Command):
    """Keep the turn from running before its deadline."""

    syntax = ("WAIT",)
    examples = ("WAIT",)
    verbs = (
        "wait for me, hold the turn, not ready after all, not run turn, not run early, unready, unmark ready"
    )
    small_words = "do early yet as"


FILING_COMMANDS: tuple[type[Order], ...] = (Suggested, Cancel, ClearOrders, Check, Ready, Wait)
