"""Turn a sketch into orders: fill in what was left out, and keep the readings that are sensible."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, islice, product
from math import prod
from typing import Any

from pbem.engine import english
from pbem.engine.fields import Name, Number, Several
from pbem.engine.orders import Order
from pbem.engine.plain.forms import CURRENT, Descriptions, Slot, Vocabulary
from pbem.engine.plain.matching import Mention, Multiple, Sketch
from pbem.engine.plain.phrases import Token

MOST_CHOICES = 6
_MOST_OPTIONS = 600
_Domains = dict[Slot, list[Any]]
"""The values that each part may have in one order."""


@dataclass
class Situation:
    """What the reader may know of a game, all of it from one seat's view. See `Game` for each."""

    descriptions: Callable[[], Descriptions] = dict
    sensible: Callable[[Sequence[Order], Sequence[Order]], Sequence[Order]] = lambda before, options: options
    interpret: Callable[[Sequence[Order]], Sequence[Order]] = list
    ready: Callable[[], Sequence[Order]] = list
    suggested: Callable[[], Sequence[Order]] = list
    at_once: bool = False
    """A move is played as soon as it is whole."""
    on_file: Sequence[Order] = ()


@dataclass
class Meaning:
    """The orders that some words stand for. With several readings, or in doubt, the writer must be asked."""

    readings: list[list[Order]] = field(default_factory=lambda: [[]])
    sensible: bool = True
    doubtful: bool = False
    filled: int = 0
    """How many parts that make a difference were left out."""
    referred: bool = False
    """A pronoun stood for a part."""

    def then(self, other: "Meaning") -> "Meaning":
        pairs = islice(product(self.readings, other.readings), MOST_CHOICES)
        readings = [
            first + (_referring_to(first, self.readings[0], second) if other.referred else second)
            for first, second in pairs
        ]
        sensible, doubtful = self.sensible and other.sensible, self.doubtful or other.doubtful
        return Meaning(
            readings, sensible, doubtful, self.filled + other.filled, self.referred or other.referred
        )


@dataclass
class Chooser:
    vocabulary: Vocabulary
    situation: Situation
    before: Sequence[Order]
    """The mail's orders so far."""
    elsewhere: Sequence[Order] = ()
    """Those that it has in the standard spelling, wherever they stand."""
    earlier: list[Token] = field(default_factory=list)
    """The words before the clause, to which a pronoun may refer."""
    follows_order: bool = False
    """An order stands before it in the same line."""
    excepted: list[Token] = field(default_factory=list)
    is_spoken_for: Callable[[str], bool] = lambda word: False
    """Whether later words name this thing, which is then not the one to send now."""
    effort: int = 0
    in_list: bool = False
    """It is choosing for several orders at once, which take their helpers in the order of their names."""

    def meaning(self, sketches: Sequence[Sketch], prose: str) -> Meaning | None:
        """Sketches of equal worth are one wish if each is for one order, and otherwise rival readings."""
        wishes = [(sketch, wish) for sketch in sketches if (wish := self._wishes(sketch, prose))]
        meanings = [meaning for sketch, wish in wishes if (meaning := self._chosen(sketch, wish, prose))]
        best = min((self._rank(meaning) for meaning in meanings), default=None)
        meanings = [meaning for meaning in meanings if self._rank(meaning) == best]
        readings = list({tuple(reading): reading for each in meanings for reading in each.readings}.values())
        if not readings or len(readings) > 2 * MOST_CHOICES:
            return None
        doubtful = any(meaning.doubtful for meaning in meanings)
        return replace(meanings[0], readings=readings[:MOST_CHOICES], doubtful=doubtful)

    def builds_on_last(self, meaning: Meaning) -> bool:
        """As an errand does on the servant who was just hired."""
        return any(value in self._last_parts() for value in vars(meaning.readings[0][0]).values())

    def _last_parts(self) -> list[Any]:
        return _parts_of(self.situation.interpret(self.before)[-1:] if self.follows_order else [])

    def _rank(self, meaning: Meaning) -> tuple[bool, int, bool]:
        return not meaning.sensible, meaning.filled, meaning.doubtful

    def _chosen(self, sketch: Sketch, wishes: Sequence[_Domains], prose: str) -> Meaning | None:
        whole, self.in_list = Meaning(doubtful=sketch.doubtful), len(wishes) > 1
        for wish in wishes:
            if (one := self._one(sketch, wish, prose, whole.readings[0])) is None:
                return None
            whole = whole.then(one)
        return whole

    def _wishes(self, sketch: Sketch, prose: str) -> list[_Domains]:
        """One for each order that is meant: a list of names is several, and so are "everyone" and "two servants"."""
        lists: dict[Slot, list[list[Any]]] = {}
        has_list = any(sum(m.slot is slot for m in sketch.mentions) > 1 for slot in sketch.form.slots)
        every = bool(sketch.words & english.EVERY)
        for slot in sketch.form.slots:
            mentions = [mention for mention in sketch.mentions if mention.slot is slot]
            if len(slot.atoms) > 1:
                lists |= {slot: [self._groups(sketch, slot, mentions)]} if mentions else {}
                continue
            is_all = every and not has_list and slot is self._slot_for_all(sketch)
            if not mentions and is_all:
                mentions = [Mention(slot, 0, 0, 0, values=frozenset(self._every_value(sketch, slot)))]
            entries = [entry for m in mentions for entry in self._entries(sketch, m, is_all, has_list, prose)]
            if isinstance(slot.field, Several) and entries:
                entries = [*self._not_swapped(sketch, slot, entries), *entries]
                entries = (
                    self._together(entries) if sketch.form.kind.whole_list else [_tuples(e) for e in entries]
                )
            if mentions:
                lists[slot] = entries
        sizes = {len(entries) for entries in lists.values()} - {1}
        if len(sizes) > 1 or 0 in sizes or any(not entry for entries in lists.values() for entry in entries):
            return []
        size = max(sizes, default=1)
        return [
            {slot: each[at % len(each)] for slot, each in lists.items()} for at in range(size)
        ] * sketch.times

    def _not_swapped(self, sketch: Sketch, slot: Slot, new: Sequence[list[Any]]) -> list[list[Any]]:
        if not (index := self.vocabulary.indexes.get((sketch.form, slot.atoms[0]))):
            return []
        unwanted = [*(token for token in sketch.tokens if token.idiom), *self.excepted]
        old = {name for token in unwanted for name in index.exact.get(token.key, ())}
        current = index.described.get(CURRENT, set())
        said = {name for token in self.earlier for name in index.exact.get(token.key, ())}
        kept = sorted(current - old - said) if old and old <= current and not self.situation.on_file else []
        return [[name] for name in kept if [name] not in new]

    def _slot_for_all(self, sketch: Sketch) -> Slot | None:
        named = {mention.slot: mention for mention in sketch.mentions}
        vague = [slot for slot, mention in named.items() if len(mention.values) > 1 and not mention.exact]
        missing = [slot for slot in sketch.form.slots if slot.required and slot not in named]
        missing = [slot for slot in missing if slot.name not in sketch.form.kind.any_will_do]
        return next(iter([slot for slot in vague if named[slot].plural] + missing + vague), None)

    def _entries(
        self, sketch: Sketch, mention: Mention, is_all: bool, has_list: bool, prose: str
    ) -> list[list[Any]]:
        slot, values = mention.slot, self._in_order(sketch, mention.slot, mention.values)
        if len(values) == 1 and mention.count:
            # In "two servants: the first buys A3" they are not counted for this order.
            is_apart = any(token.word == ":" for token in sketch.tokens)
            sketch.doubtful |= mention.count > 1 and is_apart and not has_list
            return [values] * mention.count
        if len(values) == mention.count and not isinstance(slot.atoms[0], Name):
            return [[value] for value in sorted(values)]
        if mention.exact and (mention.count or not is_all):
            return [self._exact_first(sketch, mention, prose)] * (mention.count or 1)
        is_plural = is_all or mention.count or (mention.plural and not has_list)
        if not (is_plural and isinstance(slot.atoms[0], Name)):
            sketch.doubtful |= (not mention.named and slot.required) or (
                mention.partly and not (sketch.strong or "the" in sketch.words or sketch.parts > 1)
            )
            return [values]
        index = self.vocabulary.indexes[sketch.form, slot.atoms[0]]
        excepted = {name for token in self.excepted for name in index.exact.get(token.key, ())}
        # "Stay friends with everyone" means those who are friends.
        is_kept = bool(sketch.words & english.KEEPING) and len(mention.values) == len(index.all)
        kept = index.described.get(CURRENT, ()) if is_kept else ()
        values = [value for value in values if value not in excepted and value in (kept or index.all)]
        values = self._possible(sketch, slot, values, prose)
        if mention.count and len(values) == 1 and not isinstance(slot.field, Several):
            return [values] * mention.count
        if mention.count:
            sketch.doubtful |= len(values) < mention.count or (
                len(values) > mention.count and not sketch.words & {"first", "any"}
            )
        sketch.doubtful |= is_kept and not kept
        return [[value] for value in values[: mention.count or None]]

    def _exact_first(self, sketch: Sketch, mention: Mention, prose: str) -> list[Any]:
        exact = self._in_order(sketch, mention.slot, mention.exact)
        others = self._in_order(sketch, mention.slot, mention.values - mention.exact)
        if not others or self._possible(sketch, mention.slot, exact, prose):
            return exact
        return self._possible(sketch, mention.slot, others, prose) or exact

    def _possible(self, sketch: Sketch, slot: Slot, values: list[Any], prose: str) -> list[Any]:
        """Those of the values with which the order is sensible, given what was said of its other parts."""
        said = {m.slot: _shaped(m.slot, sorted(m.values)) for m in sketch.mentions if len(m.slot.atoms) == 1}
        shaped = _shaped(slot, values)
        options = self._options(sketch, self._filled(sketch, said | {slot: shaped}), prose)
        good = {getattr(order, slot.name) for order in self._sensible(options, [])}
        return [value for value, each in zip(values, shaped, strict=False) if each in good]

    def _together(self, entries: Sequence[list[Any]]) -> list[list[Any]]:
        return [list(islice(product(*entries), _MOST_OPTIONS))]

    def _groups(self, sketch: Sketch, slot: Slot, mentions: Sequence[Mention]) -> list[Any]:
        """Names with their numbers, either way round: "charm D12, D10 for speed and wits, the rest D8"."""
        assert isinstance(slot.field, Several)
        pairs: list[tuple[Mention, Any]] = []
        names: list[Mention] = []
        number, spare = None, None
        number_first, every = mentions[0].atom == 1, self._every_value(sketch, slot)
        if sketch.strong and [each.atom for each in mentions] == [1] * len(every):
            # "Stats 5/8/8/4/5" gives them in their own order.
            return [tuple(zip(every, (min(each.values) for each in mentions), strict=True))]
        for _, phrase in groupby(mentions, lambda mention: mention.phrase):
            found = list(phrase)
            own, numbers = [m for m in found if not m.atom], [min(m.values) for m in found if m.atom]
            if len(own) == len(numbers) > 1:
                pairs += zip(own, numbers, strict=True)
            elif len(numbers) > 1 or (numbers and not own and spare is not None):
                return []
            elif numbers and (own or names):
                number_first = found[0].atom == 1 and not names
                pairs, names, number = pairs + [(name, numbers[0]) for name in names + own], [], numbers[0]
            elif numbers:
                spare = numbers[0]
            elif number_first and number is not None:
                pairs += [(name, number) for name in own]
            else:
                names += own
        if (names and slot.field.needed > 1) or (spare is not None and not sketch.words & english.EVERY):
            return []
        pairs += [(name, None) for name in names]
        pairs.sort(key=lambda pair: pair[0].at)
        entries = [[(name, number) for name in self._in_order(sketch, slot, m.values)] for m, number in pairs]
        given = {name for mention, _ in pairs for name in mention.values}
        if spare is not None:
            entries += [[(name, spare)] for name in every if name not in given]
        return self._together(entries)[0]

    def _every_value(self, sketch: Sketch, slot: Slot) -> list[Any]:
        atom = slot.atoms[0]
        if isinstance(atom, Name):
            return list(self.vocabulary.indexes[sketch.form, atom].all)
        is_count = isinstance(atom, Number) and not atom.units
        return (
            list(range(atom.low, min(atom.high + 1, atom.low + 20)))
            if isinstance(atom, Number) and is_count
            else []
        )

    def _in_order(self, sketch: Sketch, slot: Slot, values: frozenset[Any]) -> list[Any]:
        if len(values) < 2 or not isinstance(slot.atoms[0], Name):
            return list(values)
        return [value for value in self._every_value(sketch, slot) if value in values]

    def _filled(self, sketch: Sketch, given: _Domains, more: Slot | None = None) -> _Domains:
        missing = [
            slot for slot in sketch.form.slots if slot not in given and (slot.required or slot is more)
        ]
        return given | {slot: _shaped(slot, self._every_value(sketch, slot)) for slot in missing}

    def _referred_to(self, sketch: Sketch, wish: _Domains) -> _Domains:
        """What "him" or "them" stands for: a part of the order before, or else a name in the words before."""
        # "How does robbing work? Send the help" has no pronoun.
        is_topic = sketch.form.kind.only_asks and [token.word for token in self.earlier[:1]] == ["how"]
        if not (sketch.words & english.PRONOUNS or is_topic) or not self.earlier:
            return {}
        missing = [slot for slot in sketch.form.slots if slot not in wish and isinstance(slot.atoms[0], Name)]
        parts = self._last_parts()
        for slot in sorted(
            missing, key=lambda slot: (slot.name in sketch.form.kind.any_will_do, not slot.required)
        ):
            index = self.vocabulary.indexes[sketch.form, slot.atoms[0]]
            keys = [token.key for token in self.earlier if not token.small]
            named = [name for key in keys for name in sorted(index.exact.get(key, ()))]
            # "The saffron ones" names a pair by a part of its name.
            parts_of = [index.partly[key] for key in keys if key in index.partly]
            parts_of += [index.described[key] for key in keys if key in index.described and is_topic]
            named = [] if is_topic and parts_of else named
            named = named or (sorted(set.intersection(*parts_of)) if parts_of and sketch.strong else [])
            values = [value for value in parts if value in index.all] or list(dict.fromkeys(reversed(named)))
            given = {value for each in wish.values() for value in each}
            values = [value for value in values if value not in given]
            is_needed = slot.required or len(sketch.form.slots) == 1
            if values and (is_needed or slot.marker == "on" or slot.marker in sketch.words):
                return {slot: _shaped(slot, values)}
        return {}

    def _options(self, sketch: Sketch, domains: _Domains, prose: str) -> list[Order]:
        if prod(map(len, domains.values())) > _MOST_OPTIONS:
            return []
        form = sketch.form
        fixed: dict[str, Any] = dict.fromkeys(sketch.flags, True)
        fixed |= {form.text.name: sketch.text} if form.text and sketch.text is not None else {}
        fixed |= {form.prose.name: prose} if form.prose else {}
        names = [slot.name for slot in domains]
        ways = (
            self._priced(sketch, dict(zip(names, values, strict=True)))
            for values in product(*domains.values())
        )
        return [form.kind(**fixed, **parts) for parts in ways if parts is not None]

    def _priced(self, sketch: Sketch, parts: dict[str, Any]) -> dict[str, Any] | None:
        """With the amount in place of "three times the price". None if no part has a price."""
        name = next((name for name, value in parts.items() if isinstance(value, Multiple)), None)
        if name is None:
            return parts
        things = (
            slot for slot in sketch.form.slots if slot.name in parts.keys() - sketch.form.kind.any_will_do
        )
        indexes = ((self.vocabulary.indexes.get((sketch.form, slot.field)), slot.name) for slot in things)
        price = next(filter(None, (index.price(parts[part]) for index, part in indexes if index)), None)
        return parts | {name: int(price * parts[name].times)} if price else None

    def _sensible(self, options: Sequence[Order], so_far: Sequence[Order]) -> list[Order]:
        self.effort += 8 + len(options) // 2 + len(self.before) // 2
        return list(self.situation.sensible([*self.before, *so_far], options)) if options else []

    def _one(self, sketch: Sketch, wish: _Domains, prose: str, so_far: Sequence[Order]) -> Meaning | None:
        referred = self._referred_to(sketch, wish)
        kind, wish = sketch.form.kind, wish | referred
        missing = [slot for slot in sketch.form.slots if slot not in wish]
        filled = sum(slot.required and slot.name not in kind.any_will_do for slot in missing)
        options = self._options(sketch, self._filled(sketch, wish), prose)
        if filled and (not options or sketch.words & english.READY_MADE):
            return self._ready_made(sketch, wish)
        is_as_suggested = missing and "suggested" in sketch.words
        if is_as_suggested and (ready := self._ready_made(sketch, wish)):
            return ready
        good = self._sensible(options, so_far)
        if not good or (not referred and _is_aimed(sketch)):
            more = self._with_one_more(sketch, wish, prose, so_far, not good)
            good, filled = more or good, filled + (len(more) > 1)
        if extremes := sketch.words & english.EXTREMES.keys():
            if not (good := self._by_price(sketch, good, min(extremes))):
                return None
            filled = 0
        if not good and (filled or not options):
            return None
        chosen, clashes = self._without_equals(sketch, wish, good or options, so_far)
        if len(chosen) == 1 and (further := self._beyond_file(sketch, chosen[0], so_far)):
            chosen, clashes = [further], True
        # "For that one" stands for something that could not be found.
        is_lost = (
            not referred and sketch.words & {"that", "one"} and any(s.marker in sketch.words for s in missing)
        )
        return Meaning(
            [[order] for order in chosen], bool(good), clashes or bool(is_lost), filled, bool(referred)
        )

    def _beyond_file(self, sketch: Sketch, order: Order, so_far: Sequence[Order]) -> Order | None:
        """With a hire on file, "hire another" may ask for the next place, or be that same line sent again."""
        words = {word for token in sketch.tokens for word in token.word.split()}
        on_file, interpret = self.situation.on_file, self.situation.interpret
        if not (words & english.FURTHER and on_file) or sketch.form.is_command:
            return None
        is_mails_own = any(type(each) is type(order) for each in (*self.before, *so_far))
        if is_mails_own or interpret([order])[-1] not in on_file:
            return None
        further = interpret([*on_file, order])[-1]
        return further if type(further) is type(order) and further not in on_file else None

    def _by_price(self, sketch: Sketch, options: Sequence[Order], word: str) -> list[Order]:
        """The cheapest, or the dearest."""
        for slot in sketch.form.slots:
            if isinstance(slot.atoms[0], Name) and slot.name not in sketch.form.kind.any_will_do:
                index = self.vocabulary.indexes[sketch.form, slot.atoms[0]]
                parts = (getattr(order, slot.name) for order in options)
                prices = [index.price(part[0] if type(part) is tuple and part else part) for part in parts]
                best = english.EXTREMES[word](filter(None, prices), default=0)
                return [order for order, price in zip(options, prices, strict=True) if price == best]
        return []

    def _with_one_more(
        self, sketch: Sketch, wish: _Domains, prose: str, so_far: Sequence[Order], any_part: bool
    ) -> list[Order]:
        """A part that the order can do without may be needed this time. Else only its target is looked for."""
        flagged = (replace(sketch, flags=[*sketch.flags, flag]) for flag in sketch.form.flags if any_part)
        optional = (slot for slot in sketch.form.slots if slot not in wish and not slot.required)
        optional = (slot for slot in optional if any_part or slot.marker == "on")
        tries = [*((each, None) for each in flagged), *((sketch, slot) for slot in optional)]
        found = (
            self._sensible(self._options(s, self._filled(s, wish, more), prose), so_far) for s, more in tries
        )
        return next(filter(None, found), [])

    def _ready_made(self, sketch: Sketch, wish: _Domains) -> Meaning | None:
        """A price cannot be guessed, but the report's own can be offered."""
        is_asked_for = bool(sketch.words & english.READY_MADE)
        offered = self.situation.suggested() if is_asked_for else self.situation.ready()
        ready = [
            order
            for order in offered
            if type(order) is sketch.form.kind
            and all(getattr(order, slot.name) in wish[slot] for slot in wish)
        ]
        ready = [with_parts(order, dict.fromkeys(sketch.flags, True)) for order in ready]
        readings = [ready] if is_asked_for else [[order] for order in ready]
        return Meaning(readings, doubtful=not is_asked_for, filled=len(sketch.missing)) if ready else None

    def _without_equals(
        self, sketch: Sketch, wish: _Domains, options: Sequence[Order], so_far: Sequence[Order]
    ) -> tuple[list[Order], bool]:
        """Where any will do, the first that is free. Also says whether one would replace what was just ordered."""
        free = [name for name in sketch.form.kind.any_will_do if len(options) > 1 or name not in _given(wish)]
        standing = [*self.situation.on_file, *self.elsewhere]
        recent = [*self.before, *so_far]
        if not free:
            return list(options), False
        taken = {order.key(): order for order in (*standing, *recent)}
        chosen, clashes = list[Order](), False
        for alike in _by(options, lambda order: tuple(v for k, v in vars(order).items() if k not in free)):
            usable = [order for order in alike if taken.get(order.key()) == order]
            idle = [order for order in alike if order.key() not in taken]
            idle = sorted(idle, key=str) if self.in_list else idle
            usable += sorted(
                idle, key=lambda order: self.is_spoken_for(str(getattr(order, free[0])).casefold())
            )
            chosen += usable[:1] or alike
            clashes |= not usable
        return chosen, clashes


def with_parts(order: Any, values: Mapping[str, object]) -> Any:
    return replace(order, **values)


def _referring_to(reading: Sequence[Order], first: Sequence[Order], orders: list[Order]) -> list[Order]:
    """In "buy the clogs and sell them", "them" was found in the `first` reading, and differs in each."""
    if not reading or type(reading[-1]) is not type(first[-1]):
        return orders
    instead = dict(zip(_parts_of(first[-1:]), _parts_of(reading[-1:]), strict=False))
    names = (
        {name: instead[part] for name, part in vars(each).items() if type(part) is str and part in instead}
        for each in orders
    )
    return [with_parts(order, own) for order, own in zip(orders, names, strict=True)]


def _parts_of(orders: Sequence[Order]) -> list[Any]:
    parts = (part for order in orders for part in vars(order).values())
    entries = (entry for part in parts for entry in (part if type(part) is tuple else [part]))
    return [entry[0] if type(entry) is tuple else entry for entry in entries]


def _is_aimed(sketch: Sketch) -> bool:
    """As in "attach the Bodyguard to her"."""
    words = [token.word for token in sketch.tokens if token.word not in english.ASIDES]
    return words[-1:] in (["her"], ["him"]) and words[-2:-1] in (["on"], ["onto"], ["to"])


def _given(wish: _Domains) -> set[str]:
    return {slot.name for slot, values in wish.items() if len(values) == 1}


def _by(orders: Sequence[Order], key: Callable[[Order], object]) -> Iterator[list[Order]]:
    groups: dict[object, list[Order]] = {}
    for order in orders:
        groups.setdefault(key(order), []).append(order)
    yield from groups.values()


def _tuples(values: Sequence[Any]) -> list[Any]:
    return [(value,) for value in values]


def _shaped(slot: Slot, values: Sequence[Any]) -> list[Any]:
    """Single values, as the part holds them."""
    if not isinstance(slot.field, Several):
        return list(values)
    if len(slot.atoms) == 1:
        return _tuples(values)
    return _tuples([(value, None) for value in values]) if slot.field.needed == 1 else []
