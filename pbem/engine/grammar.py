"""Decide what a single line is: an order, a mistake, or neither."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

from pbem.engine import english
from pbem.engine.attempts import Vocabulary
from pbem.engine.commands import Command
from pbem.engine.fields import Line
from pbem.engine.names import Lexicon
from pbem.engine.notices import Notice
from pbem.engine.orders import Order, patterns, prose_of
from pbem.engine.patterns import Pattern, Values
from pbem.engine.plain import forms as plain_forms
from pbem.engine.plain.choosing import Situation
from pbem.engine.plain.clauses import Context
from pbem.engine.plain.lines import PlainReader, Understood
from pbem.engine.plain.openings import later_opening, opens_with_colon, respelt
from pbem.engine.problems import TextTooLong, Unfinished, UnknownVerb, Unsure
from pbem.engine.theme import PLAIN, Theme
from pbem.engine.words import Word, closest, fold, opens_with_quotation, unbarred, words_of

_Form = tuple[type[Order], Pattern]
_MOST_IDLE_EFFORT = 5_000


@dataclass(frozen=True)
class Match:
    kind: type[Order]
    pattern: Pattern
    values: Values
    deliberate: bool
    """The verb is in capitals or has a colon, as no ordinary sentence would."""
    closed: bool = False
    """Its prose ends on this line, with a bracket."""


@dataclass(frozen=True)
class Mistake:
    """A line that was meant as an order and is not used."""

    line: str
    problem: Notice
    suggestion: str | None = None
    usage: tuple[str, ...] = ()
    kind: type[Order] | None = None
    choices: tuple[tuple[str, ...], ...] = ()
    """What may have been meant, each as lines in the standard spelling."""
    shown: tuple[tuple[str, ...], ...] = ()
    """Each choice without the mail's other lines, which it may have to bring with it."""
    may_be_story: bool = False

    @property
    def example(self) -> str | None:
        """A real line to go with the usage, unless the verb is shared by several orders."""
        if self.kind is None or len(self.usage) != len(self.kind.syntax):
            return None
        return next(
            (line for line in self.kind.examples if "\n" not in line and line not in self.usage), None
        )


class Grammar:
    """The orders and names of one seat.

    Where other text is `story`, a sentence may well start with a verb. It is then taken for a mistake only
    if its verb is in capitals or it is a slip away from an order, and for an order only if that is `expected`.
    """

    people: ClassVar[tuple[str, ...]] = ("player",)
    """The sorts in the lexicon that name the people who play."""
    theme = PLAIN

    def __init__(
        self,
        kinds: Sequence[type[Order]],
        lexicon: Lexicon,
        story: bool = False,
        expected: Callable[[type[Order]], bool] = lambda kind: True,
    ) -> None:
        self.lexicon, self.story, self._expected = lexicon, story, expected
        self.in_plain_words, self.situation = list(kinds), Situation()
        self.effort = 0
        """A measure of its work so far, by which a reader can stop a text that would take long."""
        self.classified: dict[str, Match | Mistake | None] = {}
        self.first_look: Callable[[str], Match | Mistake | None] = lambda text: None
        """For commands that carry other orders. What it makes of a line stands."""
        self._forms: dict[str, list[_Form]] = {}
        for kind in kinds:
            for pattern in patterns(kind):
                self._forms.setdefault(pattern.verb, []).append((kind, pattern))
        self._letters = [kind for kind in kinds if kind.guarded and kind.verbs]
        things = [names for sort, names in lexicon.items() if sort not in self.people]
        for kind in kinds:
            if not issubclass(kind, Command):
                things += [names for pattern in patterns(kind) for names in pattern.choices]
        people = (lexicon[sort] for sort in self.people if sort in lexicon)
        self.vocabulary = Vocabulary(things, people, self._forms)

    def speak(self, theme: Theme) -> None:
        """Take the theme's verbs and fixed words too."""
        self.theme = theme
        self._forms |= {fold(theme.word(verb)): forms for verb, forms in self._forms.items()}

    def is_verb(self, word: Word) -> bool:
        return word.folded in self._forms

    @cached_property
    def plain(self) -> PlainReader:
        """Made when it is first needed, which it is not for a mail in the standard spelling."""
        forms = (
            plain_forms.form_of(kind, not self.story or self._expected(kind)) for kind in self.in_plain_words
        )
        vocabulary = plain_forms.Vocabulary(
            filter(None, forms), self.lexicon, self.people, self.situation.descriptions(), self.theme
        )
        return PlainReader(vocabulary, self.situation, self.story)

    def read_plainly(self, text: str, context: Context | None = None) -> Understood | None:
        before, found = self.plain.effort, self.plain.read(unbarred(text), context)
        self.effort += self.plain.effort - before
        return found

    def is_order(self, text: str) -> bool:
        """In whatever words, so that a player's usual last line is not taken for a signature."""
        if isinstance(self.classify(text), Match):
            return True
        found = self.read_plainly(text) if self.effort < _MOST_IDLE_EFFORT and len(text) < 200 else None
        return found is not None and found.sure and not found.bare

    def is_only_order(self, text: str) -> bool:
        """Whether a line is an order in plain words, and nothing besides."""
        found = self.read_plainly(text) if len(text) <= 120 else None
        if found is None or not found.sure or found.before or found.after or found.remarks:
            return False
        return not found.bare or any(map(prose_of, found.readings[0]))

    def letter_in(self, text: str) -> str | None:
        """The line in the standard spelling, if it opens press in other words."""
        words = words_of(text[:200], 1)
        if not words or words[0].folded in (patterns(kind)[0].verb for kind in self._letters):
            return None
        return None if opens_with_quotation(text) else respelt(text, self._letters, self.lexicon)

    def letter_later_in(self, text: str) -> tuple[str, str] | None:
        return later_opening(text, self._letters, self.lexicon) if self._letters else None

    def classify(self, text: str) -> Match | Mistake | None:
        if text not in self.classified:
            found = self.first_look(unbarred(text)) or self._classify(unbarred(text))
            if not isinstance(found, Match) and self._letters and (letter := self.letter_in(unbarred(text))):
                found = self._classify(letter)
                if isinstance(found, Match) and not opens_with_colon(unbarred(text)):
                    found = Mistake(text, Unsure(False), str(found.kind(**found.values)), kind=found.kind)
                    # "Ask Eve to be my friend" is an order. Where text is story, more of a letter could follow it.
                    found = None if not self.story and self.is_only_order(text) else found
            self.classified[text] = replace(found, line=text) if isinstance(found, Mistake) else found
        return self.classified[text]

    def _classify(self, text: str) -> Match | Mistake | None:
        words = words_of(text, 1)
        if not words or len(words[0].folded) > 30 or opens_with_quotation(text):
            return None
        self.effort += 1
        typed = words[0].folded
        forms = self._forms.get(typed)
        verbs = [] if forms else self._verbs_like(typed)
        if not forms and not verbs:
            return None
        words, deliberate = words_of(text), words[0].text.isupper() and len(typed) > 1
        self.effort += len(words) // 8
        if forms is None:
            return self._unknown_verb(text, words, verbs, deliberate)
        if self.story and not deliberate and not words[0].colon:
            forms = [form for form in forms if self._expected(form[0])]
        line = Line(text, words, self.lexicon, theme=self.theme)
        for kind, pattern in forms:
            if (values := self._match(pattern, line)) is not None:
                match = Match(kind, pattern, values, deliberate or words[0].colon)
                if self.story and not deliberate and self.is_talk(match, words):
                    return None
                for name, field in pattern.texts.items():
                    if len(values.get(name, "")) > field.most:
                        return Mistake(text, TextTooLong(field.most), kind=kind) if deliberate else None
                return match
        return self._mistake(line, forms, deliberate) if forms else None

    def _verbs_like(self, typed: str) -> list[str]:
        near, start = closest(typed, self._forms, len(self._forms)), typed[:1]
        # "Fire" and "unfriend" are no slips: a suggestion must never mean the opposite.
        if near and any(
            typed in verb[:1] for kind in self.in_plain_words for verb in english.phrases(kind.verbs)
        ):
            return []
        near = [verb for verb in near if not english.are_opposites(typed, verb)]
        return [verb for verb in self._forms if verb in near or (verb[0] == start and _is_stem(typed, verb))]

    def _match(self, pattern: Pattern, line: Line) -> Values | None:
        before, values = line.tries, pattern.match(line)
        # Looking for a slip compares a word with every name.
        self.effort += (16 if line.lenient else 2) * (line.tries - before)
        return values

    def is_talk(self, match: Match, words: Sequence[Word]) -> bool:
        """`Away they ran` and `Cancel the feast` match a command, but name no date, number or order."""
        texts = [match.values[name] for name in match.pattern.texts if name in match.values]
        if _is_remark(match, texts):
            return True
        if not (match.kind.everyday and texts and texts[0].startswith(words[1].text.rstrip("."))):
            return False
        return not any(char.isdigit() for char in texts[0]) and not self.is_verb(words[1])

    def _mistake(self, line: Line, forms: Sequence[_Form], deliberate: bool) -> Mistake | None:
        suggestion = self._suggest(line.text, line.words, forms, deliberate)
        if not deliberate and not suggestion and self._is_sentence(line, forms):
            return None
        usage = tuple(pattern.usage for _, pattern in forms)
        problem = line.problem or Unfinished("rest")
        return Mistake(line.text, problem, suggestion and suggestion[1], usage, forms[0][0])

    def _is_sentence(self, line: Line, forms: Sequence[_Form]) -> bool:
        if any(kind.guarded for kind, _ in forms) and self._is_addressed(line):
            return False
        if self.story:
            return line.furthest < 3 and (line.furthest < 2 or len(line.words) > 4)
        everyday = all(kind.everyday for kind, _ in forms)
        return everyday and line.furthest < 2 and len(line.words) > 2

    def _is_addressed(self, line: Line) -> bool:
        """Press with a wrong name or no colon is still meant for few readers, and must not pass for other text."""
        words = line.words
        if any(word.colon for word in words[: 8 if line.furthest > 1 else 3]):
            return True
        if line.furthest < 2 or "," in line.text[words[0].end : words[1].end + 1]:
            return False
        return any(names.exactly(words[1].folded) for names in self.lexicon.values())

    def _unknown_verb(
        self, text: str, words: Sequence[Word], verbs: Sequence[str], deliberate: bool
    ) -> Mistake | None:
        for verb in verbs:
            first = Word(verb, verb, words[0].start, words[0].end, words[0].colon)
            found = self._suggest(text, [first, *words[1:]], self._forms[verb], deliberate)
            if found and (deliberate or not self.story or len(words) > 1):
                return Mistake(
                    text,
                    UnknownVerb(words[0].text, (self.theme.word(verb).upper(),)),
                    found[1],
                    kind=found[0],
                )
        if deliberate and len(words[0].folded) > 2:
            near = tuple(dict.fromkeys(self.theme.word(verb).upper() for verb in verbs))
            return Mistake(text, UnknownVerb(words[0].text, near), kind=self._forms[verbs[0]][0][0])
        return None

    def _suggest(
        self, text: str, words: Sequence[Word], forms: Sequence[_Form], deliberate: bool
    ) -> tuple[type[Order], str] | None:
        for kind, pattern in forms:
            if pattern.open_ended and not deliberate and not kind.guarded:
                continue
            values = self._match(pattern, Line(text, words, self.lexicon, lenient=True, theme=self.theme))
            if values is not None:
                return kind, str(kind(**values)).split("\n")[0]
        return None


def _is_remark(match: Match, texts: Sequence[str]) -> bool:
    """`name ideas welcome` has no capital to show a name, and a word that no name has."""
    if issubclass(match.kind, Command) or len(match.values) != 1 or not texts or not texts[0].islower():
        return False
    words, talk = words_of(texts[0]), set(match.kind.small_words.split())
    talk |= english.COMMON - english.DETERMINERS - {"of", "and"} if words[1:] else set()
    return any(word.folded in talk for word in words)


def _is_stem(typed: str, verb: str) -> bool:
    """`ATT` for `ATTACK`, or `BUYING` for `BUY`."""
    return len(typed) > 2 and (verb.startswith(typed) or typed.removesuffix("ing") == verb)
