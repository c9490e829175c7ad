"""What each order may be made of in plain words: its declaration, with the names that one seat can use."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import pairwise

from pbem.engine import english
from pbem.engine.commands import Command
from pbem.engine.fields import Block, Field, Name, Number, Prose, Several, Text
from pbem.engine.names import Lexicon, Names
from pbem.engine.orders import Order, patterns
from pbem.engine.plain.phrases import keys_of
from pbem.engine.theme import PLAIN, Theme
from pbem.engine.words import closest

Descriptions = Mapping[str, Sequence[str]]
"""What else the report says of each name. Under `WRITER` is whom the seat plays, under `OTHER` their foe, and
under `HERE` what is said of the place or the danger that they face."""
WRITER, OTHER, HERE = "I", "you", "here and now"
CURRENT = "current"
"""Describes what the seat has now, which is what "keep them all" means. A description in digits is a price."""
Words = tuple[str, ...]
_SHORTEST_BLURB = 5
"""In words. A thing can be meant by any word of a description so long."""


@dataclass(frozen=True, eq=False)
class Slot:
    name: str
    field: Field
    marker: str | None
    """The fixed word before it, as `english.MARKERS` has it."""
    required: bool

    @property
    def atoms(self) -> Sequence[Field]:
        return self.field.fields if isinstance(self.field, Several) else (self.field,)


@dataclass(eq=False)
class Form:
    """All the forms of one order, with their parts in no particular order."""

    kind: type[Order]
    verbs: list[Words] = field(default_factory=list)
    slots: list[Slot] = field(default_factory=list)
    flags: dict[str, list[Words]] = field(default_factory=dict)
    small: set[str] = field(default_factory=set)
    markers: dict[str, str] = field(default_factory=dict)
    """Its own other words for the fixed word before a part."""
    text: Slot | None = None
    prose: Slot | None = None
    openers: dict[str, list[Words]] = field(default_factory=dict)
    """Each verb, under every form of its first word."""
    theme: Theme = PLAIN

    @property
    def tells_how(self) -> bool:
        return self.prose is not None and isinstance(self.prose.field, Prose) and self.prose.field.tells_how

    @property
    def is_dictated(self) -> bool:
        """It is a text, and no more."""
        return bool(self.prose and self.prose.required and not self.slots)

    @property
    def has_amount(self) -> bool:
        return any(isinstance(slot.field, Number) and slot.field.units for slot in self.slots)

    @property
    def is_choice(self) -> bool:
        """It names one thing, or a few of a sort, and no more."""
        return self.kind.verbless and len(self.slots) == 1 and not self.prose

    @property
    def own_verbs(self) -> set[str]:
        """The forms of the verb that its standard spelling has."""
        verbs = (verb for form in patterns(self.kind) for verb in (form.verb, self.theme.word(form.verb)))
        return {word for verb in verbs for word in english.inflected(verb.casefold())}

    @cached_property
    def strong_verbs(self) -> set[str]:
        """The forms of those that are one word."""
        openers = self.openers.items()
        return {word for word, verbs in openers if any(len(verb) == 1 and is_strong(verb) for verb in verbs)}

    @property
    def is_request(self) -> bool:
        """It is addressed to the host, as no line of a story is."""
        return self.is_command or self.kind.any_key

    @property
    def is_command(self) -> bool:
        return issubclass(self.kind, Command)


_CHOOSE = "take, choose, pick, go with, go for, give me, use, have, want, fancy, stick with, settle on, that one please"
_FORMS: dict[tuple[type[Order], bool], Form | None] = {}


def form_of(kind: type[Order], expected: bool = True) -> Form | None:
    """None for an order that must be written in its standard spelling."""
    if (kind, expected) not in _FORMS:
        _FORMS[kind, expected] = _form_of(kind) if expected else _unprompted(form_of(kind))
    return _FORMS[kind, expected]


def _unprompted(form: Form | None) -> Form | None:
    # A text needs a colon or a word that stands for one, which no sentence of story has in that place.
    if not form or form.is_dictated:
        return form
    verbs = list(english.phrases(form.kind.unprompted))
    return _with_openers(replace(form, verbs=verbs, openers={})) if verbs else None


def _form_of(kind: type[Order]) -> Form | None:
    verbs = [
        *english.phrases(kind.verbs),
        *english.phrases(kind.before_prose),
        *english.phrases(kind.unprompted),
    ]
    form = Form(kind, verbs, small=set(kind.small_words.split()))
    for pattern in patterns(kind):
        if pattern.tail and isinstance(pattern.tail.field, Block):
            return None
        # WAIT, HELP and CHECK open too many sentences, so a command has only the verbs that it lists.
        form.verbs += [] if form.is_command else [pattern.opening]
        for words, name, part in pattern.layout():
            if part is None:
                form.flags[name] = [words, *english.phrases(kind.synonyms.get(" ".join(words).upper(), ""))]
            elif part.needs_spelling:
                return None
            elif name not in (slot.name for slot in form.slots):
                marker = english.MARKERS.get(words[-1], words[-1]) if words else None
                if form.text and isinstance(part, Text) and form.text.name != name and not form.is_command:
                    return None  # Free words could be either, and one may mean the opposite of the other.
                _add(form, Slot(name, part, marker, pattern.is_required(name)))
                others = kind.synonyms.get(" ".join(words).upper(), "").replace(",", " ").split()
                form.markers |= dict.fromkeys(others, marker or "")
                form.small.update(words, others)
    form.small |= english.WRITING if form.is_dictated else set()
    form.verbs += english.phrases(_CHOOSE) if form.is_choice else ()
    return _with_openers(form) if form.verbs and not kind.guarded else None


def _with_openers(form: Form) -> Form:
    for verb in form.verbs:
        for word in english.inflected(verb[0]) if not form.is_command else verb[:1]:
            form.openers.setdefault(word, []).append(verb)
    return form


@lru_cache(maxsize=1024)
def _themed(form: Form, theme: Theme) -> Form:
    """The theme's words serve wherever the standard ones do."""

    def also(phrases: list[Words]) -> list[Words]:
        ours = (english.phrases(theme.text(" ".join(words)).casefold()) for words in phrases)
        return list(dict.fromkeys([*phrases, *(words for each in ours for words in each)]))

    if form.is_command or not theme.words:
        return form
    small = {key for old, new in theme.words if form.small.issuperset(keys_of(old)) for key in keys_of(new)}
    flags = {name: also(phrases) for name, phrases in form.flags.items()}
    return _with_openers(
        replace(form, verbs=also(form.verbs), flags=flags, small=form.small | small, openers={}, theme=theme)
    )


def _add(form: Form, slot: Slot) -> None:
    if isinstance(slot.field, Prose):
        form.prose = slot
    elif isinstance(slot.field, Text):
        form.text = slot
    else:
        form.slots.append(slot)
        if isinstance(slot.field, Number):
            form.small.update(unit.casefold() for unit in slot.field.units)
            form.small.update(english.MONEY if slot.field.units else ())


class Index:
    """The names of one sort, under each word or phrase by which they may be meant."""

    def __init__(
        self, names: Words, spellings: Iterable[tuple[str, str]], descriptions: Iterable[tuple[str, Words]]
    ) -> None:
        self.all = names
        self.exact: dict[str, set[str]] = defaultdict(set)
        self.described: dict[str, set[str]] = defaultdict(set)
        self.partly: dict[str, set[str]] = defaultdict(set)
        for spelling, name in spellings:
            keys = keys_of(spelling)
            self.exact[" ".join(keys)].add(name)
            # People write "laceups" and "whiplash".
            self.exact["".join(keys)].add(name)
            for key in (
                (*keys, *(english.singular(a + b) for a, b in pairwise(keys))) if len(keys) > 1 else ()
            ):
                if key not in english.SMALL and key not in english.DOUBTS and key not in english.ORDINALS:
                    self.partly[key].add(name)
            if len(keys) > 1 and keys[0] not in english.SMALL:
                self.partly[f"{keys[0]}ing"].add(name)
        for name, phrases in descriptions:
            for phrase in phrases:
                if len(keys := keys_of(phrase)) == 1 and keys[0] in english.inflected(name.casefold()):
                    self.exact[keys[0]].add(name)
                elif len(keys) < _SHORTEST_BLURB:
                    self.described[" ".join(keys)].add(name)
                for key in keys if len(keys) >= _SHORTEST_BLURB else ():
                    if len(key) > 2 and key not in english.COMMON:
                        self.partly[key].add(name)

    def price(self, name: str) -> int | None:
        return next(
            (int(key) for key, names in self.described.items() if key.isdecimal() and name in names), None
        )

    def others(self, key: str) -> set[str]:
        return self.described.get(key, set()) | self.partly.get(key, set())


_shared_index = lru_cache(maxsize=128)(Index)
"""Most sorts of name are the same for every seat and turn, so nothing may change an index."""


def _index(names: Names, descriptions: Iterable[tuple[str, Iterable[str]]] = ()) -> Index:
    known = set(names.all)
    described = tuple((name, tuple(phrases)) for name, phrases in descriptions if name in known)
    return _shared_index(names.all, tuple(names.items()), described)


class Vocabulary:
    """The forms that one seat can use, and an index for each of their parts that is a name."""

    def __init__(
        self,
        forms: Iterable[Form],
        lexicon: Lexicon,
        people: Iterable[str],
        descriptions: Descriptions,
        theme: Theme = PLAIN,
    ) -> None:
        self.forms = [_themed(form, theme) for form in forms]
        self.lexicon = lexicon
        self.people = {
            " ".join(keys_of(name)) for sort in people if sort in lexicon for name, _ in lexicon[sort].items()
        }
        self.writer, self.others = (
            {" ".join(keys_of(name)) for name in descriptions.get(who, ())} - english.SMALL - {""}
            for who in (WRITER, OTHER)
        )
        self.scene = {key for text in descriptions.get(HERE, ()) for key in keys_of(text)} - english.COMMON
        if theme.words:
            descriptions = {
                name: _in_both(phrases, theme, self.people) for name, phrases in descriptions.items()
            }
        self.indexes: dict[tuple[Form, Field], Index] = {}
        shared: dict[Names, Index] = {}
        for form in self.forms:
            for atom in (atom for slot in form.slots for atom in slot.atoms if isinstance(atom, Name)):
                names = atom.names(lexicon)
                own = [
                    (name, text.split(",")) for name, text in form.kind.synonyms.items() if name in names.all
                ]
                if form.tells_how:
                    own = [(name, [*each, *_under_way(each)]) for name, each in own]
                if form.kind.only_asks:
                    own += [(name, _under_way([name.casefold()])) for name in names.all]
                if own or names not in shared:
                    shared[names] = _index(atom.spellings(lexicon, theme), [*descriptions.items(), *own])
                self.indexes[form, atom] = shared[names]
        numbers = [name for name in descriptions if name.isdecimal()]
        self.numbers = _index(Names(numbers), descriptions.items())
        """Those that stand for something, as the number of a step does."""
        self.small = {form: form.small | self._small_names(form) for form in self.forms}
        # HELP names the verbs, which are no things of the game.
        indexes = {index for (form, _), index in self.indexes.items() if not form.is_command}
        self.exact = self.people | {key for index in indexes for key in index.exact}
        self.choices = {
            key for (form, _), index in self.indexes.items() if form.is_choice for key in index.exact
        }
        self.names = self.exact.union(self.writer, self.others, *(index.described for index in indexes))
        self.names.update(name for name in self.numbers.described if " " in name)
        self.name_words = self.names.union(*(index.partly for index in indexes))
        self.verbs = {word for form in self.forms for word in form.openers}
        self.verb_words = {word for form in self.forms for verb in form.verbs for word in verb}
        self.papers = {verb[-1] for form in self.forms if form.kind.only_asks for verb in form.verbs}
        """So "send me the rules" does not name the card House Rules."""
        self.strong_verbs = {word for form in self.forms if not form.is_command for word in form.strong_verbs}
        self.long_names: dict[str, list[Words]] = {}
        for words in sorted(
            (tuple(name.split()) for name in self.names if " " in name), key=len, reverse=True
        ):
            self.long_names.setdefault(words[0], []).append(words)

    @cached_property
    def spellings(self) -> dict[str, list[str]]:
        """The single words that may be mistyped, under their first letter."""
        found: dict[str, list[str]] = {}
        for word in sorted(filter(str.isalpha, self.name_words | self.strong_verbs | {"against"})):
            found.setdefault(word[0], []).append(word)
        return found

    def is_near_a_name(self, word: str) -> bool:
        """A name that is mistyped, or not whole."""
        return word in self.name_words or bool(
            len(word) > 4 and closest(word, self.spellings.get(word[0], ()), 1)
        )

    def _small_names(self, form: Form) -> set[str]:
        """A small word such as `{pair}` stands for every name of that sort."""
        sorts = (word[1:-1] for word in form.small if word.startswith("{"))
        indexes = [_index(self.lexicon[sort]) for sort in sorts if sort in self.lexicon]
        return {key for index in indexes for key in (*index.exact, *index.partly)}


def _under_way(verbs: Iterable[str]) -> list[str]:
    """ "Talking" for "talk"."""
    return sorted(word for verb in verbs for word in english.inflected(verb.strip()) if word.endswith("ing"))


def _in_both(phrases: Sequence[str], theme: Theme, people: set[str]) -> list[str]:
    """Our plural is named too, as it may be irregular."""
    things = [each for each in phrases if " ".join(keys_of(each)) not in people]
    plurals = [new for old, new in theme.words if english.singular(old) in things]
    return list(dict.fromkeys([*phrases, *map(theme.text, things), *plurals]))


def is_strong(verb: Words) -> bool:
    """Whether it says what is to be done, as "take" and "go with" do not."""
    return any(word not in english.SMALL and word not in english.CHOOSING for word in verb)
