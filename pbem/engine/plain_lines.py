"""Give the lines of a mail to the reader of plain words, and weigh what it finds against the rest of the mail."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Protocol

from pbem.engine import english
from pbem.engine.commands import Cancel, Command
from pbem.engine.grammar import Match, Mistake
from pbem.engine.later_commands import Carrying
from pbem.engine.later_sentences import is_for_later, read_apart, time_in_doubt
from pbem.engine.letters import END, breaks_off, was_wrapped
from pbem.engine.orders import Order, Story, patterns, prose_of
from pbem.engine.plain.clauses import Context
from pbem.engine.plain.lines import Understood
from pbem.engine.plain.openings import is_direct_speech
from pbem.engine.problems import AmbiguousName, HasReservation, OutOfRange, Unsure
from pbem.engine.typed_lines import TypedLines, is_press
from pbem.engine.words import fold, is_blank, words_of

_MOST_ASKED = 10
_LONGEST = 20_000
"""Of a paragraph, in characters. No longer one can be passed on as story either."""


class _Written(Protocol):
    @property
    def order(self) -> Order: ...


@dataclass
class Said:
    stop: int
    orders: list[Order] = field(default_factory=list)
    mistake: Mistake | None = None
    chat: list[str] = field(default_factory=list)


def as_lines(order: Order) -> tuple[str, ...]:
    """Prose closes with END, so that no line that is put below it becomes part of it."""
    lines = tuple(str(order).split("\n"))
    has_tail = any(pattern.tail for pattern in patterns(type(order)))
    return (*lines, END) if has_tail and lines[-1] != END else lines


class PlainLines:
    def __init__(self, typed: TypedLines) -> None:
        self.typed, self.lines, self.grammar = typed, typed.lines, typed.grammar
        self.read_to = 0
        self.in_doubtful_list = False

    def read(
        self,
        at: int,
        found: Match | Mistake | None,
        written: Sequence[_Written],
        below_story: bool,
        alone: bool,
    ) -> Said | None:
        """None leaves the line as the standard grammar `found` it."""
        line = self.lines[at]
        if isinstance(found, Mistake) and not alone and (letter := self._short_letter(at, found)):
            return Said(at + 1, [letter])
        if is_blank(line) or at < self.read_to:
            return None
        if not alone and (said := self._with_later(at, found)):
            return said
        if not self._may_be_plain(at, found):
            return None
        stop = self.read_to = at + 1 if alone else self._end_of_line(at)
        text = " ".join(each.strip() for each in self.lines[at:stop])
        if len(text) > _LONGEST:
            return None
        self.typed.spend(len(text) // 64 + len(re.findall(r"[,;.!?] | and ", text)) // 4)
        context = Context(
            [each.order for each in written],
            lambda: self._standard,
            lambda word: self._last_lines.get(word, 0) >= stop,
            self.grammar.story and not alone and all(at <= each < stop for each in self._text_lines),
        )
        if not alone and (split := self.grammar.letter_later_in(text)):
            return self._with_letter(at, text, *split, context)
        understood = self.typed.plainly(at, text, context)
        was_in_list, self.in_doubtful_list = (
            self.in_doubtful_list,
            self._opens_doubtful_list(text, understood),
        )
        if understood is None or self._is_story(understood, stop, below_story):
            return None
        if understood.passes_over and isinstance(found, Mistake) and (found.suggestion or line[:2].isupper()):
            return None
        if understood.sure and self._may_be_for_later(at, text, understood):
            understood = replace(understood, sure=False)
        if understood.sure and not was_in_list and not self._may_be_story(understood, stop, below_story):
            return self._sure(understood, stop, text)
        if self._standard_says_it_better(at, found, understood):
            return None
        return Said(
            stop, mistake=self._question(text, understood, found if isinstance(found, Mistake) else None)
        )

    def _with_later(self, at: int, found: Match | Mistake | None) -> Said | None:
        """Where text is story, only in a line that opens as an order for later."""
        if not is_for_later(found) and (
            self.grammar.story or self.in_doubtful_list or (found and is_press(found))
        ):
            return None
        stop = self._end_of_line(at)
        text = " ".join(each.strip() for each in self.lines[at:stop])
        if not (apart := read_apart(self.grammar, text, partial(self._plainly, at))):
            return None
        self.read_to = stop
        if self.grammar.story:
            return Said(stop, [*apart.orders, *map(Story, apart.chat)], apart.mistake)
        return Said(stop, apart.orders, apart.mistake, apart.chat)

    def _plainly(self, at: int, text: str) -> Understood | None:
        return self.typed.plainly(at, text, Context())

    def _may_be_for_later(self, at: int, text: str, understood: Understood) -> bool:
        """In a game that goes move by move, other turns are mostly talk."""
        can_wait = (not (isinstance(each, Command) or prose_of(each)) for each in understood.readings[0])
        is_by_turns = not (self.grammar.story or self.grammar.situation.at_once)
        return is_by_turns and any(can_wait) and time_in_doubt(text, partial(self._plainly, at))

    def _short_letter(self, at: int, found: Mistake) -> Order | None:
        """ "Tell Ben good luck" is sent, if nothing follows that could be more of it."""
        is_last = at + 1 >= len(self.lines) or all(map(is_blank, self.lines[at + 1 : at + 50]))
        if not (is_press(found) and isinstance(found.problem, Unsure) and found.suggestion and is_last):
            return None
        meant = self.grammar.classify(found.suggestion)
        letter = meant.kind(**meant.values) if isinstance(meant, Match) else None
        return letter if letter and is_direct_speech(prose_of(letter)) else None

    def _standard_says_it_better(self, at: int, found: Match | Mistake | None, guess: Understood) -> bool:
        if not isinstance(found, Mistake):
            # "Unsay my last message" names no first words.
            is_other = found is not None and found.kind.is_final and guess.readings == [[found.kind()]]
            return (
                found is not None
                and len(guess.readings[0]) == 1
                and not (is_other or self._has_second_verb(at))
            )
        is_one = len(guess.readings[0]) == 1
        return is_one and (bool(found.suggestion) or isinstance(found.problem, AmbiguousName | OutOfRange))

    def _may_be_plain(self, at: int, found: Match | Mistake | None) -> bool:
        """An order in the standard spelling stands, but "Name is Vera" only looks like one."""
        if found is None:
            return True
        if isinstance(found, Mistake):
            return not (is_press(found) or (found.kind and issubclass(found.kind, Carrying)))
        texts = [found.values.get(name) for name in found.pattern.texts]
        texts += [found.values.get(found.pattern.tail.name)] if found.pattern.tail else []
        opening = [word for text in texts if isinstance(text, str) for word in words_of(text, 1)]
        small = english.SMALL.union(found.kind.small_words.split(), *english.phrases(found.kind.verbs))
        if not issubclass(found.kind, Command):
            # The capital of "name Will Hope" shows that the name has begun.
            small -= {word.folded for word in opening if word.text.istitle()} - {"i", *english.BEING}
        is_small = any(word.folded in small or self.grammar.is_verb(word) for word in opening)
        has_colon = found.pattern.tail is not None and any(word.colon for word in self.typed.words(at))
        is_urgent = found.kind.any_key and not found.kind.is_final
        if has_colon or found.kind.guarded or is_urgent or issubclass(found.kind, Carrying):
            return False
        # "Away until Monday, let the autopilot play" has more in it than a date.
        is_small |= found.kind.everyday and any(isinstance(text, str) and ", " in text for text in texts)
        # "Cancel step 2 with Cold Shower" may be a move.
        is_small |= found.kind is Cancel and any(word.folded == "with" for word in self.typed.words(at))
        return (is_small and not found.deliberate) or (
            bool(found.pattern.texts) and self._has_second_verb(at)
        )

    def _has_second_verb(self, at: int) -> bool:
        """As "NAME Tilda and BENEFIT Born Flirt" has."""
        words = self.typed.words(at)
        return any(
            word.text.isupper()
            and self.grammar.is_verb(word)
            and (before.folded == "and" or word.start > before.end + 1)
            for before, word in pairwise(words)
        )

    def _end_of_line(self, at: int) -> int:
        """Half a sentence must not be read by itself: the half before may say "I don't think I will"."""
        stop, lines = at + 1, self.lines
        while stop < len(lines) and was_wrapped(lines[stop - 1], lines[stop]) and breaks_off(lines[stop - 1]):
            below, first = self.typed.order(stop)[0], words_of(lines[stop], 1)
            opens = (
                bool(first)
                and first[0].text[0].isupper()
                and first[0].folded in self.grammar.plain.vocabulary.verbs
            )
            if opens or (isinstance(below, Match) and (below.deliberate or is_press(below))) or not first:
                break
            stop += 1
        return stop

    def _opens_doubtful_list(self, text: str, understood: Understood | None) -> bool:
        """As "Things that I might do:" does, for the lines below it that read as orders."""
        if understood is not None:
            return self.in_doubtful_list
        words = {fold(word).rstrip(":,") for word in text.split()} - {"turn"}
        return text.endswith(":") and bool(words & english.DOUBTS)

    @cached_property
    def _last_lines(self) -> dict[str, int]:
        """The last line on which each word stands."""
        return {
            word: at for at, line in enumerate(self.lines) for word in re.findall(r"\w+", line.casefold())
        }

    @cached_property
    def _text_lines(self) -> list[int]:
        """The first and the last that are neither orders in the standard spelling nor as short as a greeting."""
        found = [
            at for at, line in enumerate(self.lines) if len(line.split()) > 3 and not self.typed.order(at)[0]
        ]
        return found[:1] + found[-1:]

    @cached_property
    def _standard(self) -> list[Order]:
        """The mail's orders that are in the standard spelling, wherever they stand."""
        found = (self.typed.order(at)[0] for at in range(len(self.lines)))
        matches = [each for each in found if isinstance(each, Match) and not issubclass(each.kind, Command)]
        return [
            each.kind(**each.values) for each in matches if each.deliberate or not each.pattern.open_ended
        ]

    def _is_story(self, understood: Understood, stop: int, below_story: bool) -> bool:
        """Beside `ROLL charm`, "I roll my charm against her wits" only tells the tale."""
        if not self.grammar.story:
            return False
        orders, keys = understood.readings[0], {order.key() for order in self._standard}
        if understood.tells_how or not understood.sure:
            keys |= {order.key() for order in self.grammar.situation.on_file}
        if all(order.key() in keys for order in orders):
            return True
        return all(isinstance(order, Command) for order in orders) and self._may_be_story(
            understood, stop, below_story
        )

    def _may_be_story(self, understood: Understood, stop: int, below_story: bool) -> bool:
        """ "I am going all in" may be about poker, if there is story round it."""
        orders = understood.readings[0]
        if not (self.grammar.story and understood.bare) or any(order.any_key for order in orders):
            return False
        asks_host = all(isinstance(order, Command) and order.only_asks for order in orders)
        if asks_host and len(set(self._text_lines)) < 2 and not (understood.before and understood.after):
            return False
        below = next(
            (n for n in range(stop, min(stop + 3, len(self.lines))) if not is_blank(self.lines[n])), None
        )
        is_above_story = below is not None and not self.grammar.is_order(self.lines[below])
        around = [understood.before, understood.after, self.lines[below] if is_above_story and below else ""]
        return below_story or any(len(text.split()) > 3 for text in around)

    def _sure(self, understood: Understood, stop: int, text: str) -> Said:
        interpret, standard = self.grammar.situation.interpret, self._standard
        adds = bool({*english.FURTHER, "again"} & {word.folded for word in words_of(text)})
        # "I'll go with Velvet" above DECK Velvet only announces it.
        orders = [
            o for o in understood.readings[0] if adds or not standard or interpret([o])[0] not in standard
        ]
        if not orders:
            return Said(stop, chat=[text])
        if not self.grammar.story:
            return Said(stop, orders, chat=[each for each in (understood.before, understood.after) if each])
        before, after = ([Story(text)] if text else [] for text in (understood.before, understood.after))
        return Said(stop, [*before, *orders, *after], chat=[understood.remarks] if understood.remarks else [])

    def _question(self, text: str, understood: Understood, found: Mistake | None) -> Mistake:
        kind = type(min(understood.readings[0], key=lambda order: not order.whole_list))
        if understood.reservation:
            return Mistake(text, HasReservation(understood.reservation), kind=kind)
        # Where text is story, the sentences round the order go with it.
        before, after = (
            (each,) * bool(each and self.grammar.story) for each in (understood.before, understood.after)
        )
        shown = tuple(
            tuple(line for order in each for line in as_lines(order)) for each in understood.readings
        )
        choices = tuple((*before, *choice, *after) for choice in shown)
        blamed = words_of(getattr(found and found.problem, "typed", ""), 1)
        # That "my" is no servant explains nothing, but that S9 is none does.
        if found and len(understood.readings[0]) == 1 and not (blamed and blamed[0].folded in english.SMALL):
            return replace(found, choices=choices, shown=shown)
        return Mistake(
            text, Unsure(len(choices) > 1), None, (), kind, choices, shown, self.grammar.story and not found
        )

    def _with_letter(self, at: int, text: str, head: str, letter: str, context: Context) -> Said | None:
        """Press that opens in the middle of a line is asked about, so that it reaches nobody else meanwhile."""
        press = self.grammar.classify(letter)
        if press is None or press.kind is None:
            return None
        meant = press.suggestion if isinstance(press, Mistake) else str(press.kind(**press.values))
        understood = self.typed.plainly(at, head, context)
        readings = understood.readings if understood else [[]]
        choices = tuple(
            (*(line for order in each for line in as_lines(order)), meant, END) for each in readings if meant
        )
        return Said(
            at + 1,
            mistake=Mistake(
                text, Unsure(False), None, (), press.kind, choices, may_be_story=self.grammar.story
            ),
        )


def with_whole_lists(
    mistakes: Sequence[Mistake], places: Sequence[int], orders: Sequence[Order]
) -> list[Mistake]:
    """Make each suggestion a choice. A list is taken whole, so a choice for one of its lines brings the others."""
    found: list[Mistake] = []
    asked: set[str] = set()
    for at, mistake in enumerate(mistakes):
        shown = choices = mistake.choices or _suggested(mistake)
        name = mistake.kind.whole_list if mistake.kind else None
        if at >= _MOST_ASKED or name in asked:
            choices = ()
        elif name and choices:
            asked.add(name)
            entries = [
                (2 * n + 1, as_lines(order)) for n, order in enumerate(orders) if order.whole_list == name
            ]
            others = [
                (n, each)
                for n, each in enumerate(mistakes)
                if n != at and each.kind and each.kind.whole_list == name
            ]
            entries += [(2 * places[n], (each.line,)) for n, each in others]
            choices = tuple(_in_order([(2 * places[at], choice), *entries]) for choice in choices)
        found.append(replace(mistake, choices=choices, shown=mistake.shown or shown))
    return found


def _suggested(mistake: Mistake) -> tuple[tuple[str, ...], ...]:
    if not mistake.suggestion:
        return ()
    has_tail = mistake.kind and any(pattern.tail for pattern in patterns(mistake.kind))
    return ((mistake.suggestion, END) if has_tail else (mistake.suggestion,),)


def _in_order(entries: Sequence[tuple[int, Sequence[str]]]) -> tuple[str, ...]:
    return tuple(line for _, lines in sorted(entries, key=lambda entry: entry[0]) for line in lines)
