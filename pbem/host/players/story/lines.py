"""Tell the story commands from story. Their verbs open many a sentence, so the ordinary reader never learns them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pbem.engine.english import NUMBERS
from pbem.engine.fields import Line
from pbem.engine.grammar import Grammar, Match, Mistake
from pbem.engine.letters import breaks_off
from pbem.engine.names import Names
from pbem.engine.orders import Order, patterns
from pbem.engine.problems import Unfinished
from pbem.engine.story.orders import CIRCLE, SecretDice, ShowPicture, SpeakAs, ThrowDice
from pbem.engine.words import opens_with_quotation, without_bullet, words_of
from pbem.host.players.story.commands import Cast, Note, Notes, OutOfCharacter, Rewrite, StorySoFar
from pbem.markers import PICTURE_NAME

_MOST_IN_A_LINE, _LONGEST_JOINED = 10, 2000
_WHOLE_LINES = {"notes": Notes, "cast": Cast, "story": StorySoFar, "story so far": StorySoFar}
_WHOLE = re.compile(r"[*_]*(notes|cast|story(?: so far)?)[*_]*(?:,? (please))?([.!]?)", re.IGNORECASE)
_PRIVATELY = "private|privately|secret|secretly|hidden|myself|self|eyes|gm|gm['’]s"
_ROUND_A_NOTE = (
    f"(?:{_PRIVATELY}|notes?|jot|please|just|a|my|this|it|quick|make|keep|take|add|save|write|"
    "down|to|for|me|only)"
)
_NOTE_HEADING = rf"(?!take note)(?=(?:\S{{1,12}} ){{0,5}}(?:notes?|jot)\b)(?:{_ROUND_A_NOTE},? ){{1,9}}"
_FOR_ONESELF = (
    rf"(?i:{_NOTE_HEADING}{_ROUND_A_NOTE}(?= ?[:：])|(?=(?:\S{{1,12}} ){{0,6}}(?:{_PRIVATELY}|me)\b){_NOTE_HEADING}that"
    r"|notes? (?:to|for) (?:myself|self|me)|(?:reminder|memo)s? (?:to|for) (?:my)?self"
    r"|(?:please )?(?:make|keep|take|add) a (?:private|secret) note)"
)
_NOTE = rf"(?:{_FOR_ONESELF}|(?:PRIVATE |SECRET |GM )?NOTES?|NTOE|NOET|(?i:notes?)(?=[*_ ]{{0,5}}(?:[:：–—]|- )))\b"
_AFTER = r"[*_)\]]*[ ,:：.–—-]*(?:[*_]+ )?"
_OPENS_NOTE = re.compile(rf"([(\[]*)[*_]*(?:{_NOTE}|note(?= (?!to [^:：]{{1,40}}[:：])))(?!['’]){_AFTER}")
_TO_ALL = "(?:the others|the rest|the table|the party|everyone|everybody)"
_TELL_ALL = f"(?:tell {_TO_ALL}|let {_TO_ALL} know)"
_OPENS_TALK = re.compile(
    rf"([(\[]*)[*_]*(?i:ooc\b|table talk(?= ?[:：])|{_TELL_ALL},? (?:out of character|ooc)(?:,? that\b|(?= ?[:：]))"
    rf"|out of character(?: (?:to|for) {_TO_ALL})?(?= ?[:：,])"
    rf"(?:, {_TELL_ALL}(?: that\b)?|, (?:folks|all|everyone)\b(?= ?[:：,]))?){_AFTER}"
)
_OPENS_REWRITE = re.compile(
    r"REWRITE\b|(?i:rewrite(?: by [^:：.,]{1,60}?)?(?: [\"“][^\"”]{1,200}[\"”])? ?[:：])"
)
_OPENS_DICE = re.compile(r"(?:SECRET )?DICE\b(?! [A-Z]{2})|(?i:(?:secret )?dice:? +\d{0,9}d[\d%f])")
_ASKS_FOR_DICE = re.compile(
    r"(?:please,? )?(?P<start>(?:can|could|would) you (?:please )?|(?P<own>i(?: will|['’]?ll) |let me ))?"
    r"(?:just )?(?:roll|throw|toss) (?:me )?(?:an? )?"
    r"(?:(?P<dice>\d{0,3}d\d{1,4}(?:[-+]\d{1,3})?)|(?:(?P<count>\w+) )?(?P<sides>\w+)[- ]sided dic?e)(?: for me)?"
    r"(?P<purpose>,? (?:just )?(?:for|to(?= see| decide| settle| find| pick| test| check)) [\w '’]{1,60})?"
    r"(?:,? (?:please|pls))?[.!]?(?(start)\??)",
    re.IGNORECASE,
)
_NAMED = re.compile(r"[Aa]s ((?:the )?(?!I\b)[^\W\d_][\w'’-]*(?: [\w'’-]+){0,2}?)(?: to \w+)? ?[:：]")
_LATER_IN_LINE = re.compile(
    rf"(?<=[.!?…\"”*]) ++(?=[*_]*(?:{_NOTE}|OOC\b))|(?<! ) ++(?=[(\[]+(?:{_NOTE}|(?i:ooc)\b))"
)
_SMALL_LETTERS = re.compile(r"note (?!to (?:my)?self|for (?:my)?self)(?! ?[:：])")


def add_story_commands(grammar: Grammar, circles: Sequence[str], is_gm: bool) -> None:
    """A verb that the game has itself stays the game's."""
    earlier, lines = grammar.first_look, _StoryLines(grammar, circles, is_gm)
    grammar.in_plain_words += [StorySoFar, Notes]
    grammar.first_look = lambda text: lines.classify(text) or earlier(text)


def add_questions(grammar: Grammar) -> None:
    """For a seat that no longer plays, but may still want its notes and its story."""

    def first_look(text: str) -> Match | None:
        found = _StoryLines(grammar, (), is_gm=False).classify(text)
        return found if isinstance(found, Match) and found.kind in _WHOLE_LINES.values() else None

    grammar.first_look = first_look


def with_asides_apart(lines: Sequence[str], depth: int = 0) -> list[str]:
    """A note or table talk that opens in the middle of a line gets a line of its own.

    The other way round, the `note` of a sentence that the mail client broke goes back to the line above.
    """
    found: list[str] = []
    for line in lines:
        above = found[-1] if found and len(found[-1]) < _LONGEST_JOINED else ""
        if _SMALL_LETTERS.match(line) and (breaks_off(above) or above.endswith(",")):
            found[-1] += f" {line}"
            continue
        cut = None if _OPENS_NOTE.match(without_bullet(line)) else _LATER_IN_LINE.search(line)
        is_quoted = cut and len(re.findall('["“”]', line[: cut.start()])) % 2
        has_head = cut and words_of(line[: cut.start()], 1)
        if cut and has_head and not is_quoted:
            found.append(line[: cut.start()])
            line = line[cut.end() :]
        opening = _OPENS_NOTE.match(line) or _OPENS_TALK.match(line)
        end = _end_of_brackets(line) if opening and opening[1] else None
        if end and (rest := line[end:].lstrip(" .,")):
            found += [
                line[:end],
                *(with_asides_apart([rest], depth + 1) if depth < _MOST_IN_A_LINE else [rest]),
            ]
        else:
            found.append(line[:end])
    return found


class _StoryLines:
    def __init__(self, grammar: Grammar, circles: Sequence[str], is_gm: bool) -> None:
        self.grammar, self.lexicon, self.is_gm = grammar, {CIRCLE: Names(circles)}, is_gm

    def classify(self, typed: str) -> Match | Mistake | None:
        text, first = without_bullet(typed).strip(), words_of(typed, 1)
        if asked := _ASKS_FOR_DICE.fullmatch(text):
            # Unless the GM says who rolls, it may be said to the players.
            is_meant = not self.is_gm or asked["own"]
            count, sides = (NUMBERS.get(word, word) for word in (asked["count"] or "", asked["sides"]))
            dice = f"DICE {asked['dice'] or f'{count}d{sides}'}{asked['purpose'] or ''}"
            return self._read(ThrowDice, dice) if is_meant else None
        if not first or opens_with_quotation(text) or self.grammar.is_verb(first[0]):
            return None
        if whole := _WHOLE.fullmatch(text):
            is_meant = whole[1].isupper() or whole[2] or not whole[3]
            return _match(_WHOLE_LINES[whole[1].lower()]) if is_meant else None
        for kind, opening in ((Note, _OPENS_NOTE), (OutOfCharacter, _OPENS_TALK)):
            if found := opening.match(text):
                closed = bool(found[1]) and _end_of_brackets(text) == len(text)
                words = text[found.end() : len(text) - closed * len(found[1])].strip()
                # "Out of character, tell Gina…" is for her alone.
                if (
                    kind is OutOfCharacter
                    and found[0].rstrip().endswith("r,")
                    and self.grammar.letter_in(words)
                ):
                    return self.grammar.classify(words)
                return replace(_match(kind, text=words), closed=closed)
        if _OPENS_REWRITE.match(text):
            return _match(Rewrite, text=text[len("rewrite") :].lstrip(":： "))
        if _OPENS_DICE.match(text):
            return self._read(SecretDice if first[0].folded == "secret" else ThrowDice, text)
        if re.fullmatch(rf"PICTURE:? {PICTURE_NAME}", text):
            return self._read(ShowPicture, text)
        return self._read(SpeakAs, text) if self._is_speech(text) else None

    def _is_speech(self, text: str) -> bool:
        """`As Oona: …` is, but neither `As Oona said: …` nor `AS IF!`"""
        if text.startswith("AS "):
            return not text.isupper() or any(word.colon for word in words_of(text, 8))
        named = _NAMED.match(text) if self.is_gm else None
        return bool(named and all(word[0].isupper() for word in named[1].removeprefix("the ").split()))

    def _read(self, kind: type[Order], text: str) -> Match | Mistake:
        [pattern], line = patterns(kind), Line(text, words_of(text), self.lexicon)
        if (values := pattern.match(line)) is not None:
            return replace(_match(kind), values=values)
        return Mistake(text, line.problem or Unfinished("rest"), usage=(pattern.usage,), kind=kind)


def _match(kind: type[Order], **values: str) -> Match:
    return Match(kind, patterns(kind)[0], dict(values), deliberate=True)


def _end_of_brackets(text: str) -> int | None:
    """The place after the bracket that closes the one with which the text opens."""
    depth = 0
    # That of a smiley closes nothing.
    for bracket in re.finditer(r"[(\[]|(?<![:;-])[)\]]", text):
        if not (depth := depth + (1 if bracket[0] in "([" else -1)):
            return bracket.end()
    return None
