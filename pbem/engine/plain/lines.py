"""Decide what a line in plain words is: orders, a question to ask its writer, or talk.

Each phrase is part of an order or a remark. Orders are sure only if no remark could change what they mean.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import groupby

from pbem.engine import english
from pbem.engine.commands import Cancel, Command
from pbem.engine.orders import Order, prose_of
from pbem.engine.plain.choosing import MOST_CHOICES, Meaning, Situation, with_parts
from pbem.engine.plain.clauses import Clause, ClauseFinder, Context
from pbem.engine.plain.forms import Form, Vocabulary
from pbem.engine.plain.mood import Mood
from pbem.engine.plain.phrases import Phrase, phrases_of
from pbem.engine.plain.remarks import TIMES, Remarks
from pbem.engine.plain.replacing import replaced_by
from pbem.engine.plain.trials import as_order
from pbem.engine.problems import Reservation
from pbem.engine.words import closest, is_comment, opens_with_quotation, without_bullet

_MOST_EFFORT = 20_000
"""On one line. It is all that a whole mail may take, so that such a mail is refused."""
_MOST_TIMES, _LONGEST_TRIAL = 100, 200
_NO_SLIPS = english.COMMON.union(english.NUMBERS, english.ORDINALS, english.EXCEPT, english.TURNING)


@dataclass
class Understood:
    readings: list[list[Order]]
    sure: bool
    """There is one reading, and it can be acted on."""
    before: str
    after: str
    """The sentences round those that hold the orders. Where text is story, they are."""
    remarks: str
    """The other words of the sentences that hold the orders, as far as no order keeps them."""
    bare: bool
    """No part was named, as in "I am going all in", so that story could well have these words."""
    tells_how: bool
    """It has words of the writer's own in the midst of the order."""
    opens: bool
    """No remark stands before its first order."""
    passes_over: bool
    """An order has words that were taken to be idle."""
    reservation: Reservation | None
    """Why the readings are not even to be offered."""
    sensible: bool
    reordered: str
    """The line with an order that others build on put first, if that may make better sense of it."""


@dataclass
class PlainReader:
    vocabulary: Vocabulary
    situation: Situation
    story: bool
    effort: int = 0

    def read(self, line: str, context: Context | None = None) -> Understood | None:
        if is_comment(line) or opens_with_quotation(line):
            return None
        text, context = without_bullet(line).partition("#")[0], context or Context()
        phrases = phrases_of(text, self.vocabulary.long_names)
        trial = as_order(text, phrases, self.vocabulary) if len(text) < _LONGEST_TRIAL else None
        found = self._read(text, context, phrases)
        if found and found.reordered and (again := self._read(found.reordered, context)):
            found = again if again.sure and not again.reordered and again.sensible else found
        is_list = found and found.sure and len(found.readings[0]) > 1
        if trial and not is_list and (tried := self._tried(*trial, context)):
            return tried
        if found and self.situation.on_file and not found.reservation:
            found = self._in_place_of(found, text, context)
        if (
            not (found and found.sure and not found.remarks)
            and (mended := self._mended(text))
            and (guess := self._read(mended, context))
            and len(guess.readings) == 1
            and all(prose_of(order) in text and not order.is_final for order in guess.readings[0])
            and not (self.story and guess.bare)
            and not (found and found.sure and len(found.readings[0]) >= len(guess.readings[0]))
        ):
            return replace(guess, sure=False)
        return found

    def _tried(self, trial: Form, wish: str, context: Context) -> Understood | None:
        found = self._read(wish, context)
        if not (found and found.sure) or any(isinstance(order, Command) for order in found.readings[0]):
            return None
        return replace(found, readings=[[*found.readings[0], trial.kind()]], before="", after="", remarks="")

    def _in_place_of(self, found: Understood, text: str, context: Context) -> Understood:
        """With "instead", the old order is cancelled, and its servant is free for the new one."""
        on_file, phrases = self.situation.on_file, phrases_of(text, self.vocabulary.long_names)
        replaced, sure = replaced_by(found.readings[0], phrases, on_file, self.vocabulary)
        readings: list[list[Order]] = []
        for old in replaced:
            self.situation.on_file = [order for order in on_file if order != old]
            again = self._read(text, context) or found
            readings += [[Cancel(str(old)), *reading] for reading in again.readings]
            sure &= again.sure
        self.situation.on_file = on_file
        return replace(found, readings=readings[:MOST_CHOICES], sure=sure) if replaced else found

    def _read(self, text: str, context: Context, phrases: list[Phrase] | None = None) -> Understood | None:
        """Reading leaves marks on the `phrases`, so they serve only once."""
        phrases = phrases or phrases_of(text, self.vocabulary.long_names)
        finder = ClauseFinder(text, phrases, self.vocabulary, self.situation, self.story)
        clauses = finder.find(context, _MOST_EFFORT)
        self.effort += finder.effort
        clauses, may_be_story = _with_end(text, phrases, clauses), self.story and not finder.by_itself
        if not (clauses := clauses and self._meant(phrases, clauses, may_be_story)):
            return None
        remarks = Remarks(phrases, clauses, self.vocabulary, self.story)
        bare = not any(clause.sketch.parts for clause in clauses)
        is_trial = any(clause.sketch.form.kind.only_tries for clause in clauses)
        is_talk = not is_trial and remarks.make_it_talk()
        if is_talk and (bare or self.story):
            return None
        first, last = min(remarks.sentences), max(remarks.sentences)
        start, stop = (_start_of_sentence(text, phrases, number) for number in (first, last + 1))
        left = sorted(at for at in remarks.places if first <= phrases[at].sentence <= last)
        left = self._counted(phrases, clauses, left)
        if left and self.story and _keep_words(clauses, text[start:stop].strip()):
            left = []
        whole = reduce(Meaning.then, (clause.meaning for clause in _without_repeats(clauses)))
        readings, reservation = whole.readings, None if is_trial else remarks.reservation()
        if (clashes := self._contradicts(readings[0])) and len(readings) == 1 and len(readings[0]) == 2:
            readings = [[order] for order in readings[0]]
        is_qualified = self.situation.at_once and not is_trial and remarks.qualify_it()
        is_doubtful = whole.doubtful or clashes or is_talk or is_qualified or reservation
        return Understood(
            readings,
            sure=len(readings) == 1 and not (is_doubtful or remarks.hold_more_orders()),
            before=text[:start].strip(),
            after=text[stop:].strip(),
            remarks=_words_at(text, phrases, left),
            bare=bare,
            tells_how=any(clause.keeps_words and clause.sketch.unknown for clause in clauses),
            opens=all(at > clauses[0].first for at in remarks.places),
            passes_over=any(clause.sketch.unknown for clause in clauses),
            reservation=reservation,
            sensible=whole.sensible,
            reordered=_reordered(text, phrases, clauses, remarks)
            if clashes or whole.doubtful or not whole.sensible
            else "",
        )

    def _counted(self, phrases: Sequence[Phrase], clauses: Sequence[Clause], left: list[int]) -> list[int]:
        """ "…, three times" repeats an order where the rules join repeats into one, and is otherwise asked about."""
        for clause in clauses:
            if clause.stop in left and (count := _times(phrases[clause.stop])):
                once = clause.meaning.readings[0]
                is_joined = len(self.situation.interpret(once * 2)) == len(once) and count <= _MOST_TIMES
                if is_joined:
                    clause.meaning.readings = [each * count for each in clause.meaning.readings]
                    left = [at for at in left if at != clause.stop]
                clause.meaning.doubtful |= not (is_joined or clause.sketch.form.tells_how)
        return left

    def _meant(self, phrases: Sequence[Phrase], clauses: list[Clause], may_be_story: bool) -> list[Clause]:
        remarks = Remarks(phrases, clauses, self.vocabulary, self.story)
        clauses = [each for each in clauses if not (each.mood is Mood.ALONE and remarks.follow(each))]
        # In "I need shop E so friend Dev" the first words give a reason.
        reasons = {at for at, phrase in enumerate(phrases) if phrase.link == "so"}
        clauses = [each for each in clauses if not (each.mood is Mood.IN_COMPANY and each.stop in reasons)]
        # So do the last in "Friend Dev, I need shop E".
        clauses = [each for each in clauses if not _is_loose(each, phrases[each.first])]
        is_list = len(clauses) > 1 and not remarks.places and not may_be_story
        is_list &= not all(clause.sketch.form.kind.only_tries for clause in clauses)
        if is_list or any(clause.mood is not Mood.IN_COMPANY for clause in clauses):
            return clauses
        return []

    def _contradicts(self, orders: Sequence[Order]) -> bool:
        """Whether one would replace another, as two errands for one servant do."""
        keyed = {order for order in self.situation.interpret(orders) if not order.whole_list}
        return len({order.key() for order in keyed}) < len(keyed)

    def _mended(self, text: str) -> str | None:
        """With a slip or two of the hand put right. What is read so is only ever suggested."""
        if len(text) > (50 if self.story else 150):
            return None
        known = self.vocabulary
        tokens = (token for phrase in phrases_of(text, known.long_names) for token in phrase.tokens)
        odd = [
            token
            for token in tokens
            if len(token.word) > 2 and token.word.isalpha() and token.word not in _NO_SLIPS
            if token.key not in known.name_words and token.word not in known.verbs
        ]
        mended = text
        for token in reversed(odd if len(odd) <= 2 else []):
            self.effort += 2
            # Another first letter or ending makes another word: "fire", "unfriend", "robbed".
            like = [
                word
                for word in known.spellings.get(token.word[0], ())
                if abs(len(word) - len(token.word)) < 2
            ]
            # "Lisbon" is no slip for "lesson".
            like = [word for word in like if word in known.name_words or not (token.capital and token.start)]
            if not token.word.endswith("ed") and (near := closest(token.word, like, 1)):
                mended = mended[: token.start] + near[0] + mended[token.end :]
        return mended if mended != text else None


def _is_loose(clause: Clause, phrase: Phrase) -> bool:
    is_vague = len(clause.meaning.readings) > 1 and not any(each.exact for each in clause.sketch.mentions)
    return clause.mood is Mood.IN_COMPANY and is_vague and phrase.link != "and"


def _reordered(text: str, phrases: Sequence[Phrase], clauses: Sequence[Clause], remarks: Remarks) -> str:
    """As "Summon her, tapping M1 to pay" needs."""
    late = next((each for each in clauses[1:] if each.sketch.form.kind.goes_first), None)
    if not late or any(phrases[at].link not in ("to", "because") for at in remarks.places):
        return ""
    stop = next(
        (at for at in range(late.stop, len(phrases)) if phrases[at].link not in ("to", "because")),
        len(phrases),
    )
    start, end = phrases[late.first].tokens[0].start, phrases[late.stop - 1].tokens[-1].end
    head, tail = text[: phrases[late.first - 1].tokens[-1].end], text[phrases[stop - 1].tokens[-1].end :]
    return f"{text[start:end]}. {head}{tail}"


def _with_end(text: str, phrases: Sequence[Phrase], clauses: list[Clause]) -> list[Clause]:
    """In "Autopilot, please, I am away until Monday" the absence is only the reason, and says for how long."""
    lasting = next((c for c in clauses if c.sketch.form.text and c.sketch.form.text.marker == "until"), None)
    if not (lasting and (slot := lasting.sketch.form.text)):
        return clauses
    dated = [
        each
        for at, each in enumerate(phrases)
        if each.words & TIMES and not lasting.first <= at < lasting.stop
    ]
    if len(dated) == 1 and dated[0].tokens[0].word == "until" and lasting.sketch.text is None:
        end = dated[0].tokens[1:]
        if 0 < len(end) < 5 and english.SUBJECTS.isdisjoint(dated[0].words):
            values = {slot.name: text[end[0].start : end[-1].end]}
            lasting.meaning.readings = [[with_parts(each[0], values)] for each in lasting.meaning.readings]
            for token in dated[0].tokens:
                token.idiom = True
    fields = ((each, each.sketch.form.text and each.sketch.form.text.field) for each in clauses)
    return [each for each, field in fields if not getattr(field, "checks_itself", False)]


def _times(phrase: Phrase) -> int | None:
    match [token.word for token in phrase.tokens if not token.small and token.word not in ("row", "running")]:
        case [word]:
            return english.TIMES.get(word)
        case [number, "times"]:
            return int(number) if number.isdecimal() and len(number) < 9 else english.NUMBERS.get(number)
    return None


def _keep_words(clauses: Sequence[Clause], sentences: str) -> bool:
    """A deed takes its whole sentence as its words, unless some of them are another order's prose."""
    deeds = [clause for clause in clauses if clause.sketch.form.tells_how or clause.keeps_words]
    if len(deeds) != 1 or not (form := deeds[0].sketch.form).tells_how or not form.prose:
        return False
    if any(clause.sketch.form.is_command and clause.sketch.parts for clause in clauses):
        return False
    meaning, words = deeds[0].meaning, {form.prose.name: sentences}
    meaning.readings = [
        [with_parts(order, words) if isinstance(order, form.kind) else order for order in each]
        for each in meaning.readings
    ]
    return True


def _words_at(text: str, phrases: Sequence[Phrase], places: Sequence[int]) -> str:
    runs = ([at for _, at in run] for _, run in groupby(enumerate(places), lambda entry: entry[1] - entry[0]))
    return " … ".join(text[phrases[run[0]].tokens[0].start : phrases[run[-1]].tokens[-1].end] for run in runs)


def _without_repeats(clauses: Sequence[Clause]) -> list[Clause]:
    """In "I vote for Rimehold, count me in", the second adds nothing to the first."""
    full = {clause.sketch.form for clause in clauses if clause.sketch.parts}
    kept = [
        each for each in clauses if each.sketch.parts or each.meaning.referred or each.sketch.form not in full
    ]
    # Nor does it in "swap Falconer for Riddler but keep Haggler".
    kept = [each for at, each in enumerate(kept) if not (at and _is_within(each, kept[at - 1]))]
    once = {at if _may_differ(each) else each.sketch.form: each for at, each in enumerate(kept)}
    return list(once.values())


def _is_within(clause: Clause, other: Clause) -> bool:
    form = clause.sketch.form
    if form is not other.sketch.form or not form.is_choice:
        return False
    own, others = (getattr(each.meaning.readings[0][0], form.slots[0].name) for each in (clause, other))
    return not form.kind.one_per and (set(own) <= set(others) if isinstance(own, tuple) else own == others)


def _may_differ(clause: Clause) -> bool:
    """A second "hire one" fills another place, but a second "help" asks for the same."""
    form = clause.sketch.form
    return bool(clause.sketch.parts or (form.slots and not form.is_command))


def _start_of_sentence(text: str, phrases: Sequence[Phrase], number: int) -> int:
    word = next((phrase.tokens[0].start for phrase in phrases if phrase.sentence >= number), None)
    if word is None or number == 0:
        return len(text) if word is None else 0
    return max(text.rfind(mark, 0, word) for mark in ".!?;…。！？；") + 1
