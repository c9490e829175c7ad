"""Find the runs of a line's phrases that are orders. The other phrases are remarks."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, takewhile

from pbem.engine import english
from pbem.engine.commands import Cancel
from pbem.engine.orders import Order
from pbem.engine.plain.choosing import Chooser, Meaning, Situation
from pbem.engine.plain.forms import Form, Vocabulary
from pbem.engine.plain.matching import LINKS, Matcher, Sketch
from pbem.engine.plain.mood import Mood, Setting, Voice, narrates
from pbem.engine.plain.openings import INDIRECT
from pbem.engine.plain.phrases import Phrase, Token, keys_of, phrases_of

LONGEST = 40
"""Of a clause, in words."""
_MOST_PHRASES, _MOST_UNKNOWN, _MOST_CLAUSES = 8, 4, 40
_LONGEST_GREETING = 3
_BEFORE_A_PURPOSE = ("to", "for", "as", "like", "with")
_BEFORE_ANOTHER = ("with", "in", "at", "on", "called", "named", "after")
_BEFORE_A_TEXT = english.WRITING | english.ASIDES | english.LEADS | {"down"}
_A_NUMBER = "#"
_CAN_I_HAVE = re.compile(r"\w+ I have the ", re.IGNORECASE)
_QUOTED = re.compile('["“]([^"“”]+)["”]')
_DASH = re.compile(r" ?[-–—]+ ")
_OWN_LEADS = english.phrases("i will, let us, i am going, i would like, i want")


@dataclass
class Context:
    """The rest of the mail."""

    before: Sequence[Order] = ()
    elsewhere: Callable[[], Sequence[Order]] = list
    """Its orders in the standard spelling, wherever they stand."""
    names_later: Callable[[str], bool] = lambda word: False
    """Whether a later line has this word."""
    is_all: bool = False
    """It has no other text to speak of, and so no story that this line could be part of."""


@dataclass
class Clause:
    first: int
    stop: int
    sketch: Sketch
    meaning: Meaning
    mood: Mood
    keeps_words: bool


class ClauseFinder:
    def __init__(
        self, text: str, phrases: list[Phrase], vocabulary: Vocabulary, situation: Situation, story: bool
    ) -> None:
        self.text, self.phrases, self.vocabulary = text, phrases, vocabulary
        self.situation, self.story = situation, story
        self.context = Context()
        self.clauses: list[Clause] = []
        self.steps, self.dictated = 0, ""
        self.by_itself = self.in_request = False
        """The sentence opened as "Could you…" does, so its other phrases are no questions either."""

    @property
    def effort(self) -> int:
        return self.steps // 10

    def find(self, context: Context, most_effort: int) -> list[Clause]:
        """It splits phrases as it goes. None are found in a line that has too many, or would take too long."""
        self.context, at = context, 0
        sizes = Counter(phrase.sentence for phrase in self.phrases for _ in phrase.tokens)
        self.by_itself = context.is_all and sum(size > _LONGEST_GREETING for size in sizes.values()) < 2
        self.by_itself &= not any(phrase.words & english.REPORTING for phrase in self.phrases)
        while at < len(self.phrases):
            if clause := self._clause_at(at) if self._may_open(at) else None:
                self._add(self._with_told_parts(clause) or clause)
            if self.effort > most_effort or len(self.clauses) > _MOST_CLAUSES:
                return []
            at = clause.stop if clause else at + 1
        return self.clauses

    def _with_told_parts(self, clause: Clause) -> Clause | None:
        """In "I crack my whip, might against wits" the narration gives a part that the order can do without."""
        at, form, known = clause.first, clause.sketch.form, self.vocabulary
        is_free = at and not (self.clauses and self.clauses[-1].stop == at) and not self._is_later(at, at - 1)
        if not (self.story and is_free and narrates(told := self.phrases[at - 1], known)):
            return None
        indexes = (
            known.indexes.get((form, slot.field)) for slot in clause.sketch.missing if slot.marker == "with"
        )
        names = {key for index in indexes if index for key in (*index.exact, *index.partly)}
        flags = {words[0] for phrases in form.flags.values() for words in phrases}
        flags -= known.verb_words
        things = [token for token in told.tokens if token.key in names]
        lent = [token for token in told.tokens[1:2] if token.key in flags]
        lent += [replace(things[0], word="with"), *things] if things else []
        if not lent or not english.PUTTING_AWAY.isdisjoint(token.key for token in told.tokens):
            return None
        return self._read(at, clause.stop, [*self._joined(at, clause.stop), *lent])

    def _add(self, clause: Clause) -> None:
        """In "The mules are fine, buy them" and "I scale it (climb)", the second clause only repeats the first."""
        last, sketch = self.clauses[-1] if self.clauses else clause, clause.sketch
        repeats = clause.meaning.referred and not sketch.parts
        repeats &= not last.sketch.strong or last.meaning.readings == clause.meaning.readings
        parts = [[each.values for each in one.mentions] for one in (sketch, last.sketch)]
        repeats &= last.stop == clause.first
        repeats |= (
            sketch.form.tells_how and parts[0] == parts[1] and not self._is_later(clause.first, last.first)
        )
        is_alike = last is not clause and last.sketch.form is sketch.form
        # In "I want the mules, S2 can fetch them" it says who goes.
        helpers = [each.name for each in last.sketch.missing if each.name in sketch.form.kind.any_will_do]
        # "Rob Dev and take the mules" buys nothing.
        known = self.vocabulary.small[last.sketch.form] if not is_alike and last is not clause else set()
        is_more = last.stop == clause.first and not sketch.strong and sketch.parts == 1
        if (
            is_more
            and any(name[0] == "{" for name in known)
            and all(each.key in known for each in sketch.said)
        ):
            last.stop = clause.stop
        elif (
            is_alike
            and helpers
            and clause.meaning.referred
            and sketch.parts == 1
            and clause.mood is Mood.ORDER
        ):
            last.meaning, last.mood, last.stop = clause.meaning, clause.mood, clause.stop
            last.sketch.mentions = [*last.sketch.mentions, *sketch.mentions]
        elif repeats and is_alike:
            if clause.mood is Mood.ORDER:
                last.mood, last.meaning.doubtful = clause.mood, clause.meaning.doubtful
            last.stop = clause.stop
        else:
            self.clauses.append(clause)

    def _may_open(self, at: int) -> bool:
        phrase, vocabulary = self.phrases[at], self.vocabulary
        words = [token.word for token in phrase.tokens]
        is_topic = words[0] == "for" and not vocabulary.strong_verbs.isdisjoint(words[1:5])
        if phrase.link == "because" or (words[0] in ("for", "as", "after") and not is_topic):
            # "Since I am short of hands I will hire a servant" has no comma.
            opens_sentence = at == 0 or self.phrases[at - 1].sentence != phrase.sentence
            place = _own_lead(words)
            if (
                opens_sentence
                and place
                and (phrase.link == "because" or english.DOUBTS.isdisjoint(words[:place]))
            ):
                self._split(at, place, "so")
                self.phrases[at].link = "because"
            if self.phrases[at].link == "because":
                return False
        self.in_request &= phrase.link != "."
        start = int(words[0] in ("please", "pls") and len(words) > 1)
        if _is_request(words, start):
            phrase.tokens[start].idiom = phrase.tokens[start + 1].idiom = self.in_request = True
        elif words[0] == "mind" and phrase.question and words[1:2] and words[1].endswith("ing"):
            phrase.tokens[0].idiom = self.in_request = True
        elif (
            ("please" in words or words[-2:] == ["for", "me"])
            and words[start] in english.REQUESTS
            and self._is_own(phrase.tokens[start + 1 :])
        ):
            phrase.tokens[start].idiom = self.in_request = True
        elif self.in_request and phrase.link in LINKS[:2] and not _asks(phrase):
            pass
        elif (phrase.question or _asks(phrase)) and not self._asks_for_paper(phrase):
            return False
        self._mark_helpers(at)
        self._mark_swapped(phrase.tokens)
        self._close_up(at)
        known = (
            t.word in vocabulary.verbs or t.key in vocabulary.name_words or t.number for t in phrase.tokens
        )
        in_list = any(clause.stop == at and clause.sketch.form.text for clause in self.clauses[-1:])
        return len(words) <= LONGEST and (in_list or any(known))

    def _asks_for_paper(self, phrase: Phrase) -> bool:
        """ "What commands are there?" is the verb of a command, as it stands."""
        words = tuple(token.word for token in phrase.tokens if token.word not in english.ASIDES)
        asked = (verb for form in self.vocabulary.forms if form.kind.only_asks for verb in form.verbs)
        is_asked = any(verb[:1] == words[:1] and _end_of(verb, words) for verb in asked)
        is_asked &= words[:1] not in (("have",), ("want",), ("need",), ("get",), ("would",), ("see",))
        return is_asked or any(form.is_command and words in form.verbs for form in self.vocabulary.forms)

    def _mark_helpers(self, at: int) -> None:
        """What one's own pieces can or should do is an order, and so is what "he" does after he was hired."""
        tokens, vocabulary = self.phrases[at].tokens, self.vocabulary
        follows = bool(self.clauses) and self.clauses[-1].stop >= at - 1
        if (
            follows
            and tokens[0].word in ("he", "she")
            and not any(t.word.endswith("ing") for t in tokens[:3])
        ):
            earlier = (
                token for phrase in self.phrases[self.clauses[-1].first : at] for token in phrase.tokens
            )
            if not any(token.key in vocabulary.people for token in earlier):
                tokens[0].word = "him"
        for subject, token in pairwise(tokens[:4]):
            is_own = subject.word == "him" or (
                subject.key in vocabulary.names and subject.key not in vocabulary.people
            )
            token.idiom |= is_own and token.word in ("can", "should")
        if tokens[0].word in ("tell", "ask") and self._is_own(tokens[1:]):
            tokens[0].idiom |= any(each.word == "to" for each in tokens[2:4])

    def _is_own(self, tokens: Sequence[Token]) -> bool:
        """Whether they open with the name of a piece, and not of a person."""
        key = next((token.key for token in tokens[:3] if not token.small), None)
        return key in self.vocabulary.names and key not in self.vocabulary.people

    def _close_up(self, at: int) -> None:
        """ "Keep everyone except Dev as a friend" is read with the exception last."""
        phrase, following = self.phrases[at], self.phrases[at + 1 : at + 2]
        if following and following[0].link == "but" and phrase.tokens[-1].word in english.EVERY:
            tokens = following[0].tokens
            if place := next((n for n, each in enumerate(tokens) if each.word == "as"), None):
                phrase.tokens, following[0].tokens = phrase.tokens + tokens[place:], tokens[:place]

    def _mark_swapped(self, tokens: Sequence[Token]) -> None:
        """In "swap Corsair for Envoy", the first name is not wanted. The chooser keeps the others of its list."""
        for verb, name, marker in zip(tokens, tokens[1:], tokens[2:], strict=False):
            is_swap = verb.word in ("swap", "replace", "switch", "change", "trade") and marker.word in (
                "for",
                "with",
                "to",
            )
            if is_swap and name.key in self.vocabulary.choices:
                name.idiom = marker.idiom = True

    def _split(self, at: int, place: int, link: str) -> None:
        phrase = self.phrases[at]
        self.phrases[at : at + 1] = [
            replace(phrase, tokens=phrase.tokens[:place]),
            replace(phrase, link=link, tokens=phrase.tokens[place:]),
        ]

    def _clause_at(self, at: int) -> Clause | None:
        """The longest run of phrases that is a sensible order; failing that, one that is an order or nearly so."""
        alone = self._read(at, at + 1) or self._before_reported_words(at) or self._round_its_words(at)
        fallback = None
        for stop in range(self._furthest(at), at + 1, -1):
            clause = self._read(at, stop)
            if clause and not (alone and self._swallows(clause, alone)):
                if _is_whole(clause):
                    return clause
                fallback = fallback or clause
        if alone and ((_is_whole(alone) and not alone.meaning.filled) or not fallback):
            return (alone.mood is Mood.IN_COMPANY and self._with_verb_before(at)) or alone
        return (
            fallback
            or self._before_another(at)
            or self._before_purpose(at)
            or self._with_verb_before(at)
            or self._read(at, at + 1, most_unknown=_MOST_UNKNOWN)
            or (self._read(at, at + 2, most_unknown=_MOST_UNKNOWN) if self._may_tell_how(at) else None)
        )

    def _before_reported_words(self, at: int) -> Clause | None:
        """In "spread a rumour that Ben is broke" and "my limits are no ghosts", a word stands for the colon."""
        tokens, forms = self.phrases[at].tokens, self.vocabulary.forms
        words = [token.word for token in tokens]
        verbs = (verb for form in forms for verb in english.phrases(form.kind.before_prose))
        places = [end for verb in verbs if (end := _end_of(verb, words[:-1])) is not None]
        places += [n for n, word in enumerate(words[:-1]) if n and word in ("that", "saying")][:1]
        place = min(places, default=0)
        place += words[place + 1 : place + 2] == ["that"] and place + 2 < len(words)
        head = [token for token in tokens[: place + 1] if token.word != "saying"]
        forms = [form for form in forms if form.prose and form.prose.required]
        if not (places and any(self._sketches(form, head, _words(tokens), 0) for form in forms)):
            return None
        self._split(at, place + 1, ":")
        if not (clause := self._read(at, at + 1, head)):
            self.phrases[at : at + 2] = [replace(self.phrases[at], tokens=tokens)]
        return clause

    def _round_its_words(self, at: int) -> Clause | None:
        """As in "put down no gore as a limit" and "add no leeches to our limits"."""
        tokens = self.phrases[at].tokens
        start = len(list(takewhile(lambda each: each.idiom or each.word in _BEFORE_A_TEXT, tokens)))
        stop = next((n for n in range(len(tokens) - 2, start, -1) if tokens[n].word in ("as", "to")), None)
        is_written = any(each.word in english.WRITING for each in tokens[:start])
        if not (stop and is_written) or all(each.small for each in tokens[start:stop]):
            return None
        self.dictated = self.text[tokens[start].start : tokens[stop - 1].end]
        clause = self._read(at, at + 1, [*tokens[:start], *tokens[stop:]])
        self.dictated = ""
        return (
            clause
            if clause and clause.sketch.form.is_dictated and not clause.sketch.form.is_command
            else None
        )

    def _may_tell_how(self, at: int) -> bool:
        """As in "I search the ruins, with lore"."""
        following = self.phrases[at + 1].tokens if self._furthest(at) > at + 1 else []
        is_name = len(following) == 1 and following[0].key in self.vocabulary.exact
        return is_name or (bool(following) and following[0].word in english.MARKERS)

    def _swallows(self, run: Clause, first: Clause) -> bool:
        """ "Get a servant and have him buy A3" is two orders, though all its words would fit the second."""
        starts = [token.start for token in run.sketch.verb]
        is_later = max(starts, default=-1) > self.phrases[first.first].tokens[-1].start
        if not first.sketch.verb:
            return False
        if run.sketch.form.is_command and run.sketch.text and not first.sketch.form.is_command:
            return _is_whole(first)
        if is_later:
            return _is_whole(first) and first.sketch.form is not run.sketch.form
        second = self._read(first.stop, first.stop + 1) if first.stop < run.stop else None
        if not (second and _is_whole(second)):
            return False
        if second.sketch.form is run.sketch.form:
            return (
                first.sketch.strong and first.sketch.form is not run.sketch.form and second.sketch.parts > 1
            )
        return second.sketch.strong and second.sketch.verb[0].word not in run.sketch.form.markers

    def _furthest(self, at: int) -> int:
        """How far phrases follow that may hold more of its parts."""
        stop, size = at + 1, len(self.phrases[at].tokens)
        for phrase in self.phrases[at + 1 : at + _MOST_PHRASES]:
            size += len(phrase.tokens)
            ends = phrase.words & {"thanks", "cheers"} or (phrase.question and not self.phrases[at].question)
            if phrase.link not in LINKS or ends or size > LONGEST:
                break
            self._mark_helpers(stop)
            stop += 1
        return stop

    def _joined(self, at: int, stop: int) -> list[Token]:
        tokens = list(self.phrases[at].tokens)
        for phrase in self.phrases[at + 1 : stop]:
            tokens += [Token(phrase.link, phrase.tokens[0].start, phrase.tokens[0].start), *phrase.tokens]
        return tokens

    def _before_another(self, at: int) -> Clause | None:
        """ "A Corsair called Hob" and "open the Sphinx in the Library" are two orders each."""
        tokens = self.phrases[at].tokens
        for place in [n for n, each in enumerate(tokens[:-1]) if n and each.word in _BEFORE_ANOTHER][:3]:
            first = self._read(at, at + 1, tokens[:place])
            if not (first and first.sketch.parts and first.meaning.sensible):
                continue
            second = self._read(at, at + 1, tokens[place:], to_try=True)
            if not (second and second.sketch.parts and second.sketch.form is not first.sketch.form):
                continue
            form = second.sketch.form
            is_named = form.text or (form.is_choice and any(each.exact for each in second.sketch.mentions))
            # A scene and its place are often given together.
            kinds = (first.sketch.form.kind, form.kind)
            is_named = is_named or (any(k.goes_first for k in kinds) and any(k.opens_chapter for k in kinds))
            if form.kind.goes_first if tokens[place].word == "after" else is_named:
                self._split(at, place, "and")
                return first
        return None

    def _before_purpose(self, at: int) -> Clause | None:
        """As in "hire a servant to do my shopping", or with a second order, "to spy on Ben"."""
        tokens = self.phrases[at].tokens
        places = [
            n for n, each in enumerate(tokens[:-1]) if n and each.word in _BEFORE_A_PURPOSE and not each.idiom
        ]
        for place in places[:5]:
            word, rest = tokens[place].word, tokens[place + 1 :]
            clause = self._read(at, at + 1, tokens[:place])
            if clause and clause.sketch.form.tells_how and clause.mood is not Mood.ORDER:
                continue
            # "Send somebody to spy on Ben" hires nobody.
            if (
                clause
                and clause.sketch.parts
                and (clause.sketch.verb or clause.sketch.tokens[0].word != "send")
            ):
                # In "to Rook for the singing", "for" is no part of a verb.
                heads = rest[:1] if rest[0].key in self.vocabulary.name_words else rest[:2]
                has_verb = word == "to" and any(token.word in self.vocabulary.verbs for token in heads)

                has_verb &= rest[0].word != "be"
                if has_verb or self._is_purpose(word, rest, clause.sketch):
                    self._split(at, place + 1, "to" if has_verb else "because")
                    return clause
        return None

    def _is_purpose(self, opening: str, rest: Sequence[Token], sketch: Sketch) -> bool:
        """It must not be a part of the order that was misspelt, or a time."""
        if opening == "to":
            first = rest[0]
            is_noun = first.capital or first.number or first.word in english.DETERMINERS | english.SUBJECTS
            # "Teach S1 to be persuasive" asks for one lesson in particular.
            is_noun |= first.word == "be" and any(
                each.key in self.vocabulary.names for each in rest if not each.small
            )
            return len(rest) > 1 and not is_noun
        if any(each.word == "one" for each in rest[:2]):
            return False
        is_wanted = any(slot.marker == opening for slot in sketch.missing)
        flags = {word for phrases in sketch.form.flags.values() for phrase in phrases for word in phrase}
        return (
            not is_wanted
            and not any(
                token.capital or token.number or token.word in english.DOUBTS or token.key in flags
                for token in rest
                if not token.small
            )
            and self.vocabulary.exact.isdisjoint(token.key for token in rest if not token.small)
        )

    def _with_verb_before(self, at: int) -> Clause | None:
        """In "S1 buys A3 and S2 B4", the second order borrows the verb of the first."""
        last, start = self.clauses[-1] if self.clauses else None, self.phrases[at].tokens[0].start
        if not last or last.stop != at or self.phrases[at].link not in LINKS[:2] or not last.sketch.verb:
            return None
        verb = [replace(token, start=start, end=start) for token in last.sketch.verb]
        # In "cooking and lying at D8" the die is that of both.
        own, *later = (each.tokens for each in self.phrases[at : self._furthest(at)])
        is_shared = (
            last.sketch.text and later and later[0][-1].number and not any(each.number for each in own)
        )
        if is_shared and self.phrases[at + 1].link == "and":
            die = replace(later[0][-1], start=own[-1].end, end=own[-1].end)
            return self._read(at, at + 1, [*verb, *own, die])
        for stop in range(self._furthest(at), at, -1):
            clause = self._read(at, stop, [*verb, *self._joined(at, stop)])
            if clause and clause.sketch.parts and (clause.meaning.sensible or self.phrases[at].link == "and"):
                clause.meaning.doubtful |= clause.meaning.filled > 0
                return clause
        return None

    def _around(self, at: int, stop: int) -> set[str]:
        """What the sentence's other phrases lend: a "please", or the "I will" before an "and"."""
        near = [each for each in self.phrases[max(at - 1, 0) : stop + 1] if not each.says_something]
        words = {word for each in near if each.sentence == self.phrases[at].sentence for word in each.words}
        if at and self.phrases[at].link == "and":
            opening = (token.word for token in self.phrases[at - 1].tokens)
            return words & {"please", "pls"} | set(takewhile(english.LEADS.__contains__, opening)) - {
                "my",
                "our",
            }
        return words & {"please", "pls"}

    def _read(
        self, at: int, stop: int, tokens: Sequence[Token] = (), most_unknown: int = 0, to_try: bool = False
    ) -> Clause | None:
        """With `to_try`, the words need only have the shape of an order."""
        tokens = tokens or self._joined(at, stop)
        words = _words(tokens)
        self.steps += 8 + len(tokens)
        setting = Setting(self.text, self.story, self.by_itself, self._around(at, stop))
        sketches = [
            (sketch, mood)
            for form in self.vocabulary.forms
            for sketch in self._sketches(form, tokens, words, most_unknown)
            if self._spans(sketch, at, stop)
            and not (form.prose and form.prose.required and not self._prose(sketch, stop)[0])
            and (mood := Voice(sketch, self.vocabulary, setting).mood()) is not Mood.TALK
        ]
        refused = None
        for _, group in groupby(sorted(sketches, key=_worth), _worth):
            alike, moods = zip(*group, strict=True)
            clause = self._clause(at, stop, alike, moods[0])
            if clause and (clause.meaning.sensible or to_try):
                return clause
            # An order that the rules will refuse is still read, so that its writer is told why.
            if clause and clause.sketch.strong and clause.sketch.parts and not clause.sketch.unknown:
                refused = refused or (clause if words.isdisjoint(clause.sketch.form.markers) else None)
        return refused if self.phrases[at].link != "to" else None

    def _sketches(
        self, form: Form, tokens: Sequence[Token], words: set[str], most_unknown: int
    ) -> list[Sketch]:
        verbs = [verb for token in tokens for verb in form.openers.get(token.word, ())]
        self.steps += len(verbs) // 16
        has_verb = any(words.issuperset(verb[1:]) for verb in verbs)
        needs_none = form.kind.verbless and (form.tells_how or not most_unknown)
        if not (
            has_verb
            or (needs_none and (_A_NUMBER in words or not words.isdisjoint(self.vocabulary.name_words)))
        ):
            return []
        matcher = Matcher(form, tokens, self.text, self.vocabulary)
        takes_any = most_unknown and (form.tells_how or form.kind.only_asks)
        found = matcher.sketches(LONGEST if takes_any else most_unknown)
        self.steps += matcher.steps + 4 + len(tokens) // 2
        return found

    def _spans(self, sketch: Sketch, at: int, stop: int) -> bool:
        """Whether the first and the last of the phrases add anything, and the verb is not said twice."""
        if stop == at + 1:
            return True
        if sketch.form.text and sketch.form.is_command:
            later = (token for phrase in self.phrases[at + 1 : stop] for token in phrase.tokens)
            has_order = any(token.word in self.vocabulary.verbs and not token.small for token in later)
            return not (has_order or self._is_later(stop - 1, at)) and sketch.text is not None
        opening, last = self.phrases[at].tokens, self.phrases[stop - 1].tokens
        starts = [token.start for token in sketch.said]
        verbs = {self._phrase_of(token, at, stop) for token in sketch.verb if not token.small}
        slots = [mention.slot for mention in sketch.mentions if len(mention.slot.atoms) == 1]
        if (len(verbs) > 1 and len(set(slots)) < len(slots)) or (verbs and self._is_later(min(verbs), at)):
            return False
        opens = (
            min([*starts, *(token.start for token in sketch.verb)], default=len(self.text))
            <= opening[-1].start
        )
        ends = max(starts, default=-1) >= last[0].start or verbs == {stop - 1}
        # "Only ask me when I can answer" is one verb.
        ends |= last[0] in sketch.verb and last[0].word in english.CONDITIONS
        return opens and ends

    def _is_later(self, at: int, first: int) -> bool:
        return self.phrases[at].sentence != self.phrases[first].sentence

    def _phrase_of(self, token: Token, at: int, stop: int) -> int:
        return max((n for n in range(at, stop) if self.phrases[n].tokens[0].start <= token.start), default=at)

    def _clause(self, at: int, stop: int, sketches: Sequence[Sketch], mood: Mood) -> Clause | None:
        sketch, phrase = sketches[0], self.phrases[at]
        prose, end = self._prose(sketch, stop)
        end = max(end, self._end_of_exceptions(sketch, stop))
        so_far = [order for clause in self.clauses for order in clause.meaning.readings[0]]
        chooser = Chooser(self.vocabulary, self.situation, [*self.context.before, *so_far])
        chooser.elsewhere, chooser.follows_order = self.context.elsewhere(), bool(so_far)
        chooser.earlier = [
            token for each in self.phrases[max(at - _MOST_PHRASES, 0) : at] for token in each.tokens
        ]
        chooser.excepted = (
            [] if prose else [token for each in self.phrases[stop:end] for token in each.tokens]
        )
        following = self.phrases[end : end + 1]
        if following and following[0].link == "because" and following[0].tokens[0].word in ("of", "than"):
            chooser.excepted += following[0].tokens
        if sketch.words & {"rest", "others", "other"}:
            chooser.excepted += chooser.earlier
        later = {token.word for each in self.phrases[end : end + _MOST_PHRASES] for token in each.tokens}
        chooser.is_spoken_for = lambda word: word in later or self.context.names_later(word)
        meaning = chooser.meaning(sketches, prose)
        self.steps += 10 * chooser.effort
        if meaning is None:
            return None
        sketch = next(each for each in sketches if each.form.kind is type(meaning.readings[0][0]))
        is_vague = not sketch.strong and (mood is not Mood.ORDER or not _says_which(sketch))
        if meaning.filled and (phrase.link == "to" or is_vague):
            return None
        # "Anywhere but the abbey" does not choose it.
        is_wished = sketch.verb or phrase.words & (english.INTENT | english.HELPING)
        if phrase.link == "but" and not is_wished:
            return None
        # "Use them all" says neither what to do nor with what.
        if sketch.form.slots and not (sketch.strong or _says_which(sketch) or meaning.referred):
            return None if sketch.form.slots[0].required else Clause(at, end, sketch, meaning, mood, False)
        # "Offer Ben 900 for A3" is no sale by one who has no A3.
        has_own_verb = any(token.word in sketch.form.own_verbs for token in sketch.verb)
        if sketch.form.kind is Cancel and not (has_own_verb or self._is_ordered(sketch, chooser.before)):
            return None
        meaning.doubtful |= not (meaning.sensible or has_own_verb or sketch.form.kind.whole_list)
        # "I'll get Lorenzo back" may be a boast.
        is_guess = meaning.filled > 0 and "back" in _words(sketch.tokens)
        # And "Kasim can give me an energy" names no card, though only one could be played on him.
        is_guess |= meaning.filled > 0 and not sketch.strong
        meaning.doubtful |= self.situation.at_once and is_guess
        meaning.doubtful |= sketch.form.kind.is_final or bool(meaning.filled and sketch.unknown)
        # "Friend Ben to buy B1" may only say why.
        meaning.doubtful |= phrase.link == "to" and not (
            sketch.form.kind.whole_list or chooser.builds_on_last(meaning)
        )
        meaning.doubtful |= bool(prose) and self._may_be_private(prose, sketch)
        meaning.doubtful |= mood is Mood.PROBABLY or (not sketch.parts and phrase.tokens[0].word == "him")
        meaning.doubtful |= phrase.question and not (sketch.form.is_request or self._is_polite(at))
        return Clause(at, end, sketch, meaning, mood, bool(prose))

    def _may_be_private(self, prose: str, sketch: Sketch) -> bool:
        """Where no colon marks the words that are to be passed on, some may be for the host or for one reader."""
        form, gap = sketch.form, self.text[sketch.tokens[-1].end :].lstrip()
        if not (form.prose and form.prose.required) or gap.startswith((":", "：")) or self.dictated:
            return False
        if not (phrases := phrases_of(prose, {})):
            return True
        words = [token.word for phrase in phrases for token in phrase.tokens]
        if not english.SECRECY.isdisjoint(words) or any(phrase.link == ":" for phrase in phrases):
            return True
        if form.kind.any_key:
            return phrases[-1].sentence > 0 or not self.vocabulary.people.isdisjoint(words)
        is_indirect = words[0] in INDIRECT or not {"you", "your"}.isdisjoint(words)
        # "… and Ben is welcome to him" goes on with the gossip, and "… so that he stays away" does not.
        goes_on = all(
            each.link == "and"
            and each.tokens[0].key in self.vocabulary.people
            and not each.words & english.FIRST_PERSON
            for each in phrases[1:]
        )
        return bool(form.is_command or form.kind.before_prose) and (is_indirect or not goes_on)

    def _is_ordered(self, sketch: Sketch, before: Sequence[Order]) -> bool:
        """Whether there is an order that "drop Eve" or "I drop my whip" could cancel."""
        orders = [*self.situation.on_file, *before, *self.context.elsewhere()]
        said = {key for order in orders for key in keys_of(str(order))}
        people = {token.key for token in sketch.tokens} & self.vocabulary.people
        return (bool(orders) or str(sketch.text).isdecimal()) and people <= said

    def _is_polite(self, at: int) -> bool:
        words = {token.word for phrase in self.phrases[max(at - 1, 0) : at + 3] for token in phrase.tokens}
        first = next(each for each in self.phrases if each.sentence == self.phrases[at].sentence)
        opening = [token.word for token in first.tokens[:2]]
        if (opening[1:] == ["you"] and opening[0] != "can") or _CAN_I_HAVE.match(
            self.text, first.tokens[0].start
        ):
            return True
        return not words.isdisjoint(("please", "pls", "thanks", "cheers", "me"))

    def _end_of_exceptions(self, sketch: Sketch, stop: int) -> int:
        """As in "everyone but Eve and Dev"."""
        if not (
            sketch.words & english.EVERY and stop < len(self.phrases) and self.phrases[stop].link == "but"
        ):
            return stop
        indexes = [index for (form, _), index in self.vocabulary.indexes.items() if form is sketch.form]
        for phrase in self.phrases[stop : stop + _MOST_PHRASES]:
            words = [
                each for each in phrase.tokens if not each.small and each.word not in {"not", *english.EXCEPT}
            ]
            if phrase.link == "." or not all(
                any(each.key in index.exact for index in indexes) for each in words
            ):
                break
            stop += 1
        return stop

    def _prose(self, sketch: Sketch, stop: int) -> tuple[str, int]:
        """What follows its colon; or, where the prose tells how it is done, the words of the order themselves."""
        if self.dictated and sketch.form.is_dictated:
            return self.dictated, stop
        # "Send it back, he needs a skill" can mean nothing else.
        needs_words = not (sketch.form.slots or sketch.form.is_command) and len(sketch.verb) > 1
        links = (":", ",") if sketch.form.prose and sketch.form.prose.required and needs_words else (":",)
        end = self.phrases[stop - 1].tokens[-1].end
        is_heading = sketch.tokens[0] in sketch.verb and not sketch.form.slots and _DASH.match(self.text, end)
        follows = stop < len(self.phrases) and (is_heading or self.phrases[stop].link in links)
        if sketch.form.prose and follows:
            prose = re.sub(r"^\s*(?:[:：,]|[-–—]+ )", "", self.text[end:]).strip()
            quoted = sketch.form.is_dictated and _QUOTED.fullmatch(prose)
            return quoted[1] if quoted else prose, len(self.phrases)
        # "No ghosts, please, that is a limit" refers back to its words.
        refers = (
            any(each.word in ("that", "those", "these") for each in sketch.tokens[:2])
            and stop == len(self.phrases) > 1
        )
        refers &= bool(self.phrases[0].words & english.NEGATIONS)
        if refers and sketch.form.prose and sketch.form.kind.any_key:
            before = re.sub(
                r"(?i)^please,? |,? please$", "", self.text[: sketch.tokens[0].start].strip(" ,.-–—")
            )
            return (before if sketch.form.prose.required else ""), stop
        if sketch.form.tells_how and sketch.unknown:
            return self.text[sketch.tokens[0].start : sketch.tokens[-1].end], stop
        return "", stop


def _words(tokens: Sequence[Token]) -> set[str]:
    return {word for token in tokens for word in (token.word, token.key, _A_NUMBER * token.number)}


def _end_of(verb: Sequence[str], words: Sequence[str]) -> int | None:
    """The place of its last word, if all of them come in their order."""
    places = iter(range(len(words)))
    found = [next((at for at in places if words[at] == word), None) for word in verb]
    return found[-1]


def _is_whole(clause: Clause) -> bool:
    return clause.meaning.sensible and not clause.meaning.doubtful


def _says_which(sketch: Sketch) -> bool:
    return bool(sketch.mentions or sketch.words & english.READY_MADE)


def _asks(phrase: Phrase) -> bool:
    """Many a question is typed without its mark."""
    first, *rest = (token.word for token in phrase.tokens[:2])
    is_inverted = first in english.INVERTED and rest in (["i"], ["we"], ["you"])
    return not phrase.tokens[0].idiom and (
        is_inverted or first in english.ASKING or first in ("is", "are", "does")
    )


def _is_request(words: Sequence[str], start: int) -> bool:
    """ "Could you hire me a servant?" and "Can I have Velvet, please?" ask for it to be done."""
    if len(words) < start + 3 or words[start] not in english.REQUESTS:
        return False
    subject, verb = words[start + 1 : start + 3]
    return subject in ("you", "we") or (
        subject == "i" and (verb in ("have", "get", "see", "read", "be") or "please" in words)
    )


def _worth(entry: tuple[Sketch, Mood]) -> tuple[int, ...]:
    """Of two orders that fit, the one that leaves less over, and then the one whose verb and parts are plainer."""
    sketch, mood = entry
    is_command, is_exact = sketch.form.is_command, any(mention.exact for mention in sketch.mentions)
    plainness = (not sketch.strong, not sketch.verb, mood.value, not (is_exact or sketch.strong))
    has_prose = bool(sketch.form.prose and sketch.form.prose.required)
    has_text = sketch.text is not None and not is_command
    return (
        len(sketch.unknown),
        *plainness,
        has_text,
        is_command,
        -len(sketch.verb) * is_command,
        not has_prose,
    )


def _own_lead(words: Sequence[str]) -> int | None:
    places = range(2, len(words))
    return next(
        (at for at in places if any(tuple(words[at : at + len(each)]) == each for each in _OWN_LEADS)), None
    )
