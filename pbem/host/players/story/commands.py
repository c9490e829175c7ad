"""The commands of a story game that the host carries out by itself."""

from typing import Annotated

from pbem.engine import english
from pbem.engine.fields import Prose
from pbem.engine.orders import Order
from pbem.engine.story.orders import SecretDice, SpeakAs, ThrowDice
from pbem.host.players.caller import Proof
from pbem.host.players.commands import HostCommand, Press, Question


class Note(HostCommand):
    """Keep a private note, which reaches nobody else and is in no chronicle or record. It runs to a line END, to
    your next order in capitals, or to the end of your mail."""

    syntax = ("NOTE {text}",)
    examples = ("NOTE The innkeeper is lying about the well.",)
    private = True
    text: Annotated[str, Prose()]


class Notes(Question):
    """Get your private notes back."""

    syntax = ("NOTES",)
    examples = ("NOTES",)
    verbs = english.each("send, mail, email, show", "my notes")


class Cast(Question):
    """List the GM's characters that you have heard speak."""

    syntax = ("CAST",)
    examples = ("CAST",)


class StorySoFar(Question):
    """Get the story so far, as far as you may see it."""

    syntax = ("STORY", "STORY SO FAR")
    examples = ("STORY",)
    verbs = english.each(
        english.SEND, "story so far, whole story, whole tale, recap, story up to now, story up to here"
    )
    small_words = "read"
    only_asks = True


class OutOfCharacter(Press):
    """Talk at the table for one paragraph, outside the story and the chronicle."""

    syntax = ("OOC {text}",)
    examples = ("OOC I am travelling, so my next post will be late.",)
    guarded = False
    one_paragraph = True
    text: Annotated[str, Prose()]


class Rewrite(HostCommand):
    """Replace your latest post. To replace another, put its first words in quotation marks before the colon. The
    GM can write BY and a player's name there, and after UNSAY too. The old words cannot be brought back."""

    syntax = ("REWRITE: {text}",)
    examples = ("REWRITE: She opens the left door.",)
    needs = Proof.RECENT_KEY
    text: Annotated[str, Prose()]


STORY_COMMANDS: tuple[type[Order], ...] = (
    *(ThrowDice, SecretDice, SpeakAs, Cast),
    *(Note, Notes, OutOfCharacter, Rewrite, StorySoFar),
)
