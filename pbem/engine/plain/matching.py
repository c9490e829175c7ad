"""Fit a clause to the form of an order, with its parts in any order, so that every word is accounted for."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple

from pbem.engine import english
from pbem.engine.fields import Choice, Line, Name, Number, Several
from pbem.engine.plain.forms import Form, Index, Slot, Vocabulary, Words, is_strong
from pbem.engine.plain.phrases import Token
from pbem.engine.words import Word, words_of

LINKS = (",", "and", ":", ".")
"""The words of the tokens that stand between the phrases of a clause."""
_MOST_STEPS = 600
_SHAPES = {"with": "w", "using": "w", "to": "t", "i": "i", "will": "l"}
_ANY_VERB = re.compile(r"(?:il?)?(?:VNwN|w?NtVN$)")
_RANGE = ("-", "–", "to", "through", "thru")
_PARTY = ("from", "to", "for", "with")
"""Before a person, these change the meaning: buying for Ben is not buying from him."""


@dataclass(frozen=True)
class Multiple:
    """An amount of so many times the price of the thing that the order names."""

    times: Fraction


@dataclass(frozen=True)
class Mention:
    """What some words say of one part. Of the values, any is meant that turns out to be sensible."""

    slot: Slot
    atom: int
    at: int
    phrase: int
    exact: frozenset[Any] = frozenset()
    values: frozenset[Any] = frozenset()
    named: bool = True
    """If not, there is only a detail, such as a price."""
    partly: bool = False
    plural: bool = False
    count: int = 0


@dataclass
class Sketch:
    """One way to read a clause, which may still lack parts."""

    form: Form
    tokens: Sequence[Token]
    mentions: Sequence[Mention]
    flags: Sequence[str]
    verb: Sequence[Token]
    strong: bool
    unknown: Sequence[Token]
    cost: int
    text: str | None = None
    doubtful: bool = False
    times: int = 1
    words: set[str] = field(default_factory=set)
    """The small words that stood in it."""
    said: list[Token] = field(default_factory=list)
    """The words that gave its parts."""

    @property
    def missing(self) -> list[Slot]:
        return [
            slot for slot in self.form.slots if all(mention.slot is not slot for mention in self.mentions)
        ]

    @property
    def parts(self) -> int:
        return sum(mention.named for mention in self.mentions) + (self.text is not None)


class _State(NamedTuple):
    mentions: tuple[Mention, ...] = ()
    unknown: tuple[int, ...] = ()
    used: tuple[int, ...] = ()
    number: int = 0
    """A count that waits for its noun."""
    cost: int = 0


class Matcher:
    def __init__(self, form: Form, tokens: Sequence[Token], text: str, vocabulary: Vocabulary) -> None:
        self.form, self.tokens, self.text, self.vocabulary = form, tokens, text, vocabulary
        self.steps, self.small = 0, vocabulary.small[form]
        self.verbs = [
            (verb, places)
            for at, token in enumerate(tokens)
            for verb in form.openers.get(token.word, ())
            if not (token.quoted or (len(verb) == 1 and (token.idiom or self._is_no_verb(at))))
            if (places := self._find(verb, at))
        ]
        flags = [
            (name, places)
            for name, phrases in form.flags.items()
            for phrase in phrases
            for at, token in enumerate(tokens)
            if token.word == phrase[0] or token.key in english.inflected(phrase[0])
            if (places := self._find(phrase, at)) and not self._is_done_to_someone(at)
        ]
        self.flags, self.links = dict(flags), [at for at, token in enumerate(tokens) if token.word in LINKS]
        self.verb_places = {at for _, places in self.verbs for at in places}
        self.flag_places = {at for _, places in flags for at in places}

    def _is_no_verb(self, at: int) -> bool:
        """In "S1 for the boots" nobody is booted, and "stop answering for me" stops no step."""
        if self.tokens[at].word == "stop":
            return any(
                each.word.endswith("ing") and not each.capital for each in self.tokens[at + 1 : at + 2]
            )
        token, is_own = (
            self.tokens[at],
            self.form.kind.verbless or self.tokens[at].word in self.form.own_verbs,
        )
        is_own |= token.key in self.vocabulary.names
        return (
            at > 0
            and self.tokens[at - 1].word == "the"
            and token.key in self.vocabulary.name_words
            and not is_own
        )

    def _is_done_to_someone(self, at: int) -> bool:
        """In "I tease her" the word is no stake."""
        has_object = any(each.word in ("her", "him", "them") for each in self.tokens[at + 1 : at + 2])
        return has_object and self.tokens[at].key in self.vocabulary.verb_words

    def _find(self, phrase: Words, at: int) -> list[int] | None:
        """Its words may have a few others between them, as in "let S1 go"."""
        places = [at]
        for word in phrase[1:]:
            reach = 2 if self.tokens[places[-1]].word in english.NEGATIONS else 6
            reach += (self.tokens[places[-1]].word == "stop") + 3 * (reach > 2 and self.form.kind.only_asks)
            near = range(places[-1] + 1, min(places[-1] + reach, len(self.tokens)))
            if (
                place := next((n for n in near if word in (self.tokens[n].word, self.tokens[n].key)), None)
            ) is None:
                return None
            places.append(place)
        return places

    def sketches(self, most_unknown: int) -> list[Sketch]:
        """The best ways to read the clause. None has a word that makes it talk."""
        if not (self.verbs or self.form.kind.verbless):
            return []
        self.most_unknown = 12 if self.form.text else most_unknown
        found = [sketch for sketch in map(self._sketch, self._walk(0, _State())) if sketch]
        found = [sketch for sketch in found if len(sketch.unknown) <= most_unknown]
        best = min(((len(sketch.unknown), sketch.cost) for sketch in found), default=None)
        if self.steps > _MOST_STEPS:
            return []
        return [sketch for sketch in found if (len(sketch.unknown), sketch.cost) == best]

    def _walk(self, at: int, state: _State) -> Iterator[_State]:
        self.steps += 1
        if at == len(self.tokens):
            yield state
        elif self.steps <= _MOST_STEPS:
            for following in self._readings_of(at, state):
                yield from self._walk(at + 1, following)

    def _readings_of(self, at: int, state: _State) -> Iterator[_State]:
        token = self.tokens[at]
        if token.idiom or token.word in LINKS or at in self.flag_places:
            yield state
            return
        mentions = list(self._mentions(at, state))
        if (at in self.verb_places or token.small) and self.form.is_command:
            mentions = [each for each in mentions if isinstance(each.slot.field, Choice)]
        if at in self.verb_places and any(map(self._is_its_own_noun, mentions)):
            mentions = list(filter(self._is_its_own_noun, mentions))
        is_known = token.small or at in self.verb_places or not self.small.isdisjoint((token.key, token.word))
        # "The 8 suggested orders" are no more than the suggested orders.
        counts = at + 1 in self.verb_places or any(
            each.key in self.small for each in self.tokens[at + 1 : at + 2]
        )
        is_known |= token.number and counts and not (self.form.slots or self.form.text)
        is_known |= token.word == "you" and any(
            each.word in english.READY_MADE for each in self.tokens[at + 1 : at + 2]
        )
        # In "renew my friendships" the word names people, and in "be friends with Ben" it is the verb.
        is_noun = at > 0 and self.tokens[at - 1].word in (
            "my",
            "all",
            "both",
            "current",
            "same",
            "existing",
            "old",
        )
        is_noun |= at in self.verb_places and at > 0 and self.tokens[at - 1].word in english.NUMBERS
        is_noun |= token.key in self.form.small and self.tokens[at - 1].word in english.OTHERS and at > 0
        is_noun |= token.word in english.ORDINALS and self._is_subject(at)
        # "Kill" is the verb, and says which role is meant too.
        is_noun |= at in self.verb_places and any(
            isinstance(each.slot.field, Choice) or self._is_its_own_noun(each) for each in mentions
        )
        is_exact = any(mention.exact for mention in mentions)
        for mention in mentions:
            if (following := self._with(mention, state)) is not None:
                yield following._replace(cost=following.cost + (is_known and not (is_noun or is_exact)))
        if token.word == "both" and not state.number:
            yield state._replace(number=2)
        elif is_known or self._is_scenery(at, state):
            cost = int(is_exact or bool(mentions and is_noun)) if is_known else 2 * bool(mentions)
            yield state._replace(cost=state.cost + cost)
        elif (count := self._count(token)) and not state.number:
            # "For 2 more energy" only says what comes of it.
            noun = next((each.word for each in self.tokens[at + 1 : at + 3] if not each.small), "")
            is_amount = noun in self.form.small or noun in self.form.own_verbs
            is_amount &= not self.form.kind.any_will_do and token.word not in english.TIMES
            is_amount |= at > 0 and self.tokens[at - 1].word in ("spend", "spending", "pay", "paying")
            if is_amount or self._counts_what_follows(at):
                yield state._replace(number=0 if is_amount else count, cost=state.cost + 2 * is_exact)
            elif len(state.unknown) < self.most_unknown:
                yield state._replace(unknown=(*state.unknown, at))
        elif (
            token.word in english.READY_MADE
            or token.word in english.EXTREMES
            or (not mentions and (self._is_adjective(at) or self._is_any_verb(at)))
        ):
            yield state
        elif len(state.unknown) < self.most_unknown and (self.form.text or not self._is_doubt(token)):
            yield state._replace(unknown=(*state.unknown, at))

    def _is_doubt(self, token: Token) -> bool:
        """Not in "send me all the orders that I may give"."""
        is_idle = self.form.kind.only_asks and token.word in ("may", "could", "should", "turn")
        return token.word in english.DOUBTS and not (is_idle and token.start > self.tokens[1].start)

    def _is_its_own_noun(self, mention: Mention) -> bool:
        """To counter is to play a counter."""
        return mention.slot.required and not (mention.exact or mention.partly or self.form.kind.one_per)

    def _is_subject(self, at: int) -> bool:
        """As in "the first buys A3"."""
        return at + 1 in self.verb_places and self.tokens[at + 1].word.endswith("s")

    def _is_scenery(self, at: int, state: _State) -> bool:
        """The writer's own character may stand anywhere, and the foe anywhere but as the one who acts."""
        key, has_begun = self.tokens[at].key, bool(state.used) or min(self.verb_places, default=at) < at
        acts = at + 1 in self.verb_places and self.tokens[at + 1].word.endswith("s")
        acts |= self._neighbours(at) in (("get", "to"), ("ask", "to"))
        return key in self.vocabulary.writer or (key in self.vocabulary.others and has_begun and not acts)

    def _neighbours(self, at: int) -> tuple[str, ...]:
        return tuple(each.word for each in self.tokens[at - 1 : at + 2 : 2])

    def _is_any_verb(self, at: int) -> bool:
        """The parts say it all in "shield Felix with Whip Lash" and "use Whip Lash to shield Felix"."""
        word, known = self.tokens[at].word, self.vocabulary
        is_aimed = any(slot.marker == "on" for slot in self.form.slots)
        is_other = (
            word in english.DOUBTS or word in english.TURNING or word in english.PAST | english.SUBJECTS
        )
        is_other |= word.endswith(("ed", "ing", "s")) or (word in known.verbs and not is_aimed)
        if is_other or not self.form.kind.verbless or self.tokens[at].key in known.names:
            return False
        names = known.name_words if is_aimed else known.exact
        shapes = [_SHAPES.get(each.word, "" if each.small else "?") for each in self.tokens]
        shapes = [
            "N" if each.key in names and not each.small else shapes[n] for n, each in enumerate(self.tokens)
        ]
        shape = "".join([*shapes[:at], "V", *shapes[at + 1 :]])
        return bool(_ANY_VERB.match(shape)) and (is_aimed or shape.startswith("V"))

    def _count(self, token: Token) -> int:
        count = english.TIMES.get(token.word) or _number(token)
        can_count = self.form.slots and (not self.form.text or token.word.isalpha())
        return count if count and 0 < count < 10 and can_count else 0

    def _counts_what_follows(self, at: int) -> bool:
        """Not in "2 on a Bodyguard" or "tap two: Percy and Hiro"."""
        following = [each.word for each in self.tokens[at + 1 : at + 2] if each.word != "of"]
        is_apart = any(word in LINKS or word in english.MARKERS for word in following)
        return self.tokens[at].word in english.TIMES or not is_apart

    def _is_adjective(self, at: int) -> bool:
        """As in "those lovely Silk Slippers". Before half a name it could be the other half, misremembered."""
        if not 0 < at < len(self.tokens) - 1 or (self.form.text and at + 1 not in self.verb_places):
            return False
        before, token, after = self.tokens[at - 1 : at + 2]
        opens = before.word in english.DETERMINERS or before.word in english.MARKERS
        is_plain = token.word.isalpha() and not (token.capital or token.owner or token.word in english.DOUBTS)
        # "The sneakier servant" is one in particular.
        is_plain &= not token.word.endswith(("er", "est"))
        is_free = token.key not in self.vocabulary.names and token.word not in self.vocabulary.strong_verbs
        return (
            opens
            and is_plain
            and is_free
            and (after.key in self.vocabulary.names or at + 1 in self.verb_places)
        )

    def _mentions(self, at: int, state: _State) -> Iterator[Mention]:
        token, key = self.tokens[at], self.tokens[at].key
        phrase = bisect_left(self.links, at)
        # Where the order has a price of its own, a number is that, though some other thing costs as much.
        is_price = key[0].isdigit() and self.form.has_amount
        if token.number and self._is_no_part(at):
            return
        only_exact = is_price or token.word in self.vocabulary.papers
        for slot in self.form.slots:
            for place, atom in enumerate(slot.atoms):
                has_units = isinstance(atom, Number) and bool(atom.units)
                if isinstance(atom, Name):
                    index = self.vocabulary.indexes[self.form, atom]
                    if (theirs := self._said_of_partner(at, state)) and theirs in index.described:
                        values = frozenset(index.described[theirs])
                        yield Mention(slot, place, at, phrase, values, values)
                        continue
                    exact = index.exact.get(key) or self._numbered(at, index)
                    if values := frozenset(exact if only_exact else exact | index.others(key)):
                        is_detail = not exact and (
                            key in self.vocabulary.people or key.replace(",", "").isdigit()
                        )
                        described = key in index.described
                        yield Mention(
                            *(slot, place, at, phrase, frozenset(exact), values),
                            named=not is_detail,
                            partly=not exact and not described,
                            plural=described and key != token.word and self.tokens[at - 1].word != "any",
                            count=state.number,
                        )
                elif slot.required and key in self.vocabulary.numbers.described:
                    numbers = frozenset(map(int, self.vocabulary.numbers.described[key]))
                    # "A present" is an amount, but "the maximum" of some other scale is none.
                    if numbers == {0} or not has_units:
                        yield Mention(slot, place, at, phrase, values=numbers, count=state.number)
                elif key.startswith(english.MULTIPLE):
                    if has_units:
                        amount = frozenset([Multiple(Fraction(key[1:]))])
                        yield Mention(slot, place, at, phrase, amount, amount)
                elif token.number or key[0].isdigit():
                    typed = str(english.NUMBERS.get(token.word, key))
                    line = Line(typed, [Word(typed, typed, 0, len(typed))], {})
                    for value, _ in atom.read(line, 0):
                        yield Mention(slot, place, at, phrase, frozenset([value]), frozenset([value]))

    def _is_no_part(self, at: int) -> bool:
        """As the number is not in "that one" and in "spend my 3 energy"."""
        before = [each.word for each in self.tokens[max(at - 2, 0) : at]]
        is_last = at == len(self.tokens) - 1 and self.tokens[max(at - 3, 0)].word == "the"
        if self.tokens[at].word == "one" and (is_last or not {"the", "that", "this"}.isdisjoint(before)):
            return True
        is_spent = any(word.startswith(("spend", "use", "using")) for word in before)
        has_noun = any(each.key in self.small and not each.small for each in self.tokens[at + 1 : at + 2])
        return is_spent and has_noun and not self.form.has_amount

    def _numbered(self, at: int, index: Index) -> set[str]:
        """In "tap 6, 7 and 8" the numbers are those of M6, M7 and M8. One alone may be a count."""
        word, near = self.tokens[at].word, self.tokens[max(at - 2, 0) : at + 3]
        if word in english.NUMBERS:
            return index.exact.get(str(english.NUMBERS[word]), set())
        if not (word.isdecimal() and len(self.form.slots) == 1 == len(self.form.slots[0].atoms)):
            return set()
        names = {name for name in index.all if name[1:] == word}
        return names if len(names) == 1 and sum(each.word.isdecimal() for each in near) > 1 else set()

    def _said_of_partner(self, at: int, state: _State) -> str | None:
        """In "with Bob as lookout" the role is Bob's. The order's synonyms have it as "partner lookout"."""
        last = state.mentions[-1] if state.mentions else None
        if last is None or not last.slot.marker or self.tokens[last.at].key not in self.vocabulary.people:
            return None
        between = {token.word for token in self.tokens[last.at + 1 : at]}
        is_about = between <= {"as", "the", "my", "is", "our", "acting"}
        return f"{last.slot.name} {self.tokens[at].key}" if is_about else None

    def _with(self, new: Mention, state: _State) -> _State | None:
        """Two mentions of a part narrow each other, unless a comma or an "and" makes them a list."""
        since = self.tokens[state.used[-1] + 1 if state.used else 0 : new.at]
        last = state.mentions[-1] if state.mentions else None
        is_linked = (
            last is not None and last.slot is new.slot and any(each.word in LINKS[:2] for each in since)
        )
        same = next((m for m in reversed(state.mentions) if (m.slot, m.atom) == (new.slot, new.atom)), None)
        is_grouped = len(new.slot.atoms) > 1 and last is not None and last.slot is new.slot
        marker = self._marker(new, since)
        cost = self._cost_of_marker(new, marker, is_linked or is_grouped or same is not None)
        if cost is None or self._is_someone_else(new, marker):
            return None
        # Of two parts that are alike, the first that is named is the first of the order.
        others = (m for m in state.mentions if m.slot is not new.slot and m.slot.marker is None)
        later = (m for m in others if self._place(m) > self._place(new))
        cost += new.slot.marker is None and any(self._is_alike(mention, new) for mention in later)
        cost += not new.named and self.tokens[new.at].key in self.vocabulary.people
        state = state._replace(used=(*state.used, new.at), number=0, cost=state.cost + cost)
        # "Go to shop E and get the clogs" is one purchase, and "the one with counters and shields" one deck.
        is_whole = (
            same is not None
            and (same.exact or same.plural)
            and not (same.values == new.values and new.partly)
        )
        is_vague = same is not None and not is_whole and (len(same.values) == 1 or bool(new.exact))
        is_vague &= not any(each.word == "another" for each in since) and (
            new.partly or any(map(self._is_verb, since))
        )
        both = (
            same.values & new.values
            if same and (is_vague or not (is_linked and _is_another(since)))
            else None
        )
        if both and not (is_grouped and (new.atom or same is not last)):
            return state._replace(
                mentions=tuple(_narrowed(m, new, both) if m is same else m for m in state.mentions)
            )
        in_list = (
            is_linked and new.named and not any(each.word == "." or not _is_filler(each) for each in since)
        )
        is_several = isinstance(new.slot.field, Several) and last is not None and last.slot is new.slot
        is_several |= len(self.form.slots) == 1
        if same and (between := self._range(same, new)):
            return state._replace(mentions=(*state.mentions, *between, new))
        if same and not (in_list or is_grouped or (is_several and not since and new.exact and same.exact)):
            return None
        return state._replace(mentions=(*state.mentions, new))

    def _is_verb(self, token: Token) -> bool:
        return token.word in self.form.openers

    def _range(self, first: Mention, last: Mention) -> list[Mention]:
        """What "M1-M5" leaves out."""
        one, other, atom = self.tokens[first.at], self.tokens[last.at], last.slot.atoms[last.atom]
        is_range = (
            self.text[one.end : other.start].strip().casefold() in _RANGE and one.number and other.number
        )
        if not (is_range and first.exact and last.exact and isinstance(atom, Name)):
            return []
        names = self.vocabulary.indexes[self.form, atom].all
        between = names[names.index(min(first.exact)) + 1 : names.index(min(last.exact))]
        return [replace(last, exact=frozenset([name]), values=frozenset([name])) for name in between]

    def _place(self, mention: Mention) -> int:
        return self.form.slots.index(mention.slot)

    def _is_alike(self, one: Mention, other: Mention) -> bool:
        token = self.tokens[other.at]
        return self._fits(one.slot, token) if isinstance(other.slot.field, Name) else token.number

    def _marker(self, new: Mention, since: Sequence[Token]) -> str | None:
        own = {slot.marker for slot in self.form.slots} - {"then"}
        after = self.tokens[new.at + 1].word if new.at + 1 < len(self.tokens) else ""
        if after in own and after not in english.MARKERS and new.at + 2 >= len(self.tokens):
            return after
        if (
            since
            and self.vocabulary.others
            and "on" in own
            and (since[-1].owner or (since[-1].word in english.OTHERS and not self._names_foe()))
            and since[-1].key not in self.vocabulary.writer
        ):
            # "With her charm" is still the writer's character's.
            return "with" if len(since) > 1 and english.MARKERS.get(since[-2].word) == "with" else "on?"
        for token in reversed(since):
            if token.word in LINKS:
                break
            if token.word in self.form.markers:
                return self.form.markers[token.word]
            if token.word in own or (token.word in english.MARKERS and not token.idiom):
                return english.MARKERS.get(token.word, token.word)
            if not token.small and not token.word.isalpha():
                break
            if token.word in self.form.openers and token.word not in english.HELPING and "on" not in own:
                break
        return None

    def _names_foe(self) -> bool:
        """In "her charm against the rival's wits" she is not the rival."""
        return any(each.owner and each.key in self.vocabulary.others for each in self.tokens)

    def _cost_of_marker(self, new: Mention, marker: str | None, follows: bool) -> int | None:
        """None where the word before it says that it is another part."""
        slot, token = new.slot, self.tokens[new.at]
        if marker == "on?":
            return 0 if slot.marker == "on" else 1
        if marker != slot.marker and slot.marker and not slot.required and token.word in english.NUMBERS:
            return None  # "For scene two" sets no die.
        if marker is None or (marker == slot.marker and new.named):
            return int(marker is None and slot.marker is not None and not follows and new.named)
        if token.key in self.vocabulary.people and not token.owner:
            if not new.named:
                return None if marker in _PARTY[1:] else 0
            if marker in _PARTY and marker not in self.form.small - {each.marker for each in self.form.slots}:
                return None
        if not new.named or (follows and (marker, slot.marker) != ("with", "on")):
            return 0
        is_anothers = any(each.marker == marker and self._fits(each, token) for each in self.form.slots)
        if is_anothers or (marker == "with" and slot.marker == "on"):
            return None
        return int(slot.marker is not None)

    def _fits(self, slot: Slot, token: Token) -> bool:
        atom = slot.atoms[0]
        if isinstance(atom, Name):
            return token.key in self.vocabulary.indexes[self.form, atom].exact
        return token.word.replace(",", "").isdigit() and (slot.required or slot.marker not in english.MARKERS)

    def _is_someone_else(self, new: Mention, marker: str | None) -> bool:
        """ "Ben robs Anna" is no order, but "keep Ben as a friend" is."""
        token, verb = self.tokens[new.at], min(self._strong_places(), default=None)
        if token.key not in self.vocabulary.people or marker:
            return False
        if self._neighbours(new.at) == ("let", "have") and not new.named:
            return True
        if verb is None or new.at > verb:
            return False
        before = self.tokens[verb - 1].word
        is_noun = before in english.DETERMINERS or before in ("as", ":")
        # "Ask Eve to be my friend" and "accept Eve's friendship" open with another verb of the order's.
        opens = new.at > 0 and self.tokens[new.at - 1].word in self.form.small - english.SMALL
        is_noun |= opens and (
            token.owner or before == "be" or self.tokens[new.at - 1].word.startswith("offer")
        )
        return not is_noun and not (
            token.owner and verb > new.at + 1 and not new.named and before in self.form.small
        )

    def _strong_places(self) -> list[int]:
        return [places[0] for verb, places in self.verbs if is_strong(verb)] or [p[0] for _, p in self.verbs]

    def _sketch(self, state: _State) -> Sketch | None:
        form, tokens, used = self.form, self.tokens, set(state.used)
        verbs = [(verb, places) for verb, places in self.verbs if not self._are_names(places, state)]
        if not verbs and not (form.kind.verbless and state.mentions):
            return None
        # A number that counts nothing is not accounted for.
        if state.number and not any(token.word in english.TIMES or token.word == "both" for token in tokens):
            return None
        spoken = {at for _, places in verbs for at in places}
        strong = any(is_strong(verb) for verb, _ in verbs)
        sketch = Sketch(
            *(form, tokens, state.mentions, list(self.flags), [tokens[at] for at in sorted(spoken)], strong),
            unknown=[tokens[at] for at in state.unknown],
            cost=state.cost + 3 * (not verbs),
            times=max(english.TIMES.get(token.word, 1) for token in tokens) if state.number else 1,
        )
        others = used | spoken | self.flag_places | set(state.unknown)
        sketch.words = {token.word for at, token in enumerate(tokens) if at not in others}
        sketch.said = [tokens[at] for at in (*used, *self.flag_places, *(state.unknown if form.text else ()))]
        if form.text and not self._take_text(sketch, state, max(spoken, default=-1)):
            return None
        return None if any(map(self._is_doubt, sketch.unknown)) else sketch

    def _are_names(self, places: Sequence[int], state: _State) -> bool:
        """A verb may describe a part as well, as "kill" does a killer, but cannot be its name or follow "my"."""
        named = {at for at in state.used if at and self.tokens[at - 1].word in english.DETERMINERS}
        named &= {places[0]} if len(places) == 1 and self.form.kind.verbless else set()
        exact = (self.tokens[each.at] for each in state.mentions if each.exact and each.at in places)
        return bool(named) or any(
            self.form.is_command or token.key in self.vocabulary.exact for token in exact
        )

    def _take_text(self, sketch: Sketch, state: _State, verb: int) -> bool:
        """A name of the writer's own: in capitals, or else beside another part, as a Skill is beside its die."""
        assert self.form.text
        tokens, part = self.tokens, self.form.text.field
        if self.form.is_command:
            return self._take_rest(sketch, state, verb)
        capitals = [at for at in state.unknown if tokens[at].capital and at > 0]
        places = list(state.unknown) if state.mentions or not capitals else capitals
        if not places or any(places[0] < at < places[-1] for at in (*state.used, *self.verb_places)):
            return False
        first, last = places[0], places[-1]
        if any(token.word in LINKS or token.word == "than" for token in tokens[first:last]):
            return False
        # A new name may share words with the old one.
        shared = english.SMALL - english.LEADS | self.vocabulary.writer - self.form.openers.keys()
        shared |= english.ALSO_NAMES
        while first > 1 and tokens[first - 1].capital and tokens[first - 1].key in shared:
            first -= 1
        while any(
            each.capital and each.key in self.vocabulary.writer for each in tokens[last + 1 : last + 2]
        ):
            last += 1
        if state.mentions and first and tokens[first - 1].word in ("a", "an") and first - 1 not in state.used:
            first -= 1
        sketch.text = self.text[tokens[first].start : tokens[last].end]
        sketch.unknown = [tokens[at] for at in state.unknown if not first <= at <= last]
        # "I want to be an Archivist with Polyglot" gives no name.
        words = [each for each in tokens[first : last + 1] if not each.small]
        if all(each.key in self.vocabulary.exact for each in words) and not state.mentions:
            return False
        if not self._is_given(sketch, first, last):
            return False
        sketch.doubtful = not (capitals or state.mentions)
        if not capitals and any(token.word in english.DOUBTS for token in tokens[first : last + 1]):
            return False
        return len(sketch.text) <= getattr(part, "most", 0) and (bool(capitals) or last - first < 4)

    def _is_given(self, sketch: Sketch, first: int, last: int) -> bool:
        """Not in "a D10 skill sounds strong", "I want the D10 in charm", "give me 10 minutes" or "I'll be in Rome"."""
        words, before = self.tokens[first : last + 1], self.tokens[first - 1]
        if any(token.number or token.word in english.TURNING for token in words if not token.capital):
            return False
        if sketch.strong:
            is_subject = first > 2 and before in sketch.verb and self.tokens[0].word in english.DETERMINERS
            return not (is_subject and words[0].word.endswith("s") and not words[0].capital)
        if not self.form.slots:
            return before.word not in english.MARKERS or before in sketch.verb
        parts = [self.tokens[each.at].word for each in sketch.mentions]
        is_plain = bool(parts) and not any(word.isdecimal() or word.isalpha() for word in parts)
        return (
            is_plain and before.word != "my" and self.vocabulary.exact.isdisjoint(each.key for each in words)
        )

    def _take_rest(self, sketch: Sketch, state: _State, verb: int) -> bool:
        """A command's text is all that follows its verb, or its own fixed word."""
        slot, tokens = self.form.text, self.tokens
        assert slot
        if slot.marker:
            places = (at for at, token in enumerate(tokens) if token.word == slot.marker and not token.idiom)
            verb = next(places, len(tokens) - 1)
        sketch.unknown = [tokens[at] for at in state.unknown if at < verb or verb == len(tokens) - 1]
        rest = self.text[tokens[verb].end : tokens[-1].end]
        if not words_of(rest) or not (slot.required or slot.marker or any(at > verb for at in state.unknown)):
            return not slot.required
        # Any words at all would fit, so "cancel the wedding" must name something of the game's.
        words = [each for each in tokens[verb + 1 :] if not each.small or each.word in english.ORDINALS]
        words = [each for each in words if each.word not in self.small]
        is_named = bool(words) and all(map(self._is_name, words))
        value = next(slot.field.read(Line(rest, words_of(rest), {}), 0), None)
        sketch.text = value[0] if value else None
        return value is not None and (is_named or getattr(slot.field, "checks_itself", False))

    def _is_name(self, token: Token) -> bool:
        is_known = token.word in self.vocabulary.strong_verbs or token.key in self.vocabulary.name_words
        return is_known or token.number or token.capital or token.word in english.ORDINALS


def _number(token: Token) -> int | None:
    return (
        int(token.word) if token.word.isdecimal() and len(token.word) < 3 else english.NUMBERS.get(token.word)
    )


def _is_filler(token: Token) -> bool:
    return token.word in LINKS or token.small or bool(_number(token))


def _is_another(since: Sequence[Token]) -> bool:
    return any(token.word in ("and", "another") for token in since)


def _narrowed(old: Mention, new: Mention, both: frozenset[Any]) -> Mention:
    return replace(
        old,
        exact=(old.exact | new.exact) & both,
        values=both,
        named=old.named or new.named,
        partly=all(each.partly or not each.named for each in (old, new)),
        plural=old.plural or new.plural,
        count=old.count or new.count,
    )
