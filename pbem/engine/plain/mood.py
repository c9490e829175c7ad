"""Tell whether words that fit an order are put as one, or as a statement, a cry or a piece of story."""

from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise, takewhile

from pbem.engine import english
from pbem.engine.fields import Name
from pbem.engine.plain.forms import Vocabulary
from pbem.engine.plain.matching import LINKS, Sketch
from pbem.engine.plain.phrases import Phrase, Token

_NEAR = 200
"""In characters: as far back as a clause's own sentence is looked at."""
_ROUND_A_TEXT = {"for", "in", "to", "down", "it", "as", "new"}


class Mood(Enum):
    ORDER = auto()
    PROBABLY = auto()
    """Its writer is asked."""
    IN_COMPANY = auto()
    """An order beside other orders, and otherwise talk: "Coquette." or "Give up!"."""
    ALONE = auto()
    """An order unless its sentence goes on to something else: "Velvet" or "Ready"."""
    TALK = auto()


@dataclass
class Setting:
    """Where a clause stands."""

    line: str
    story: bool
    by_itself: bool
    """Its sentence is all that the mail says. One who owes a move and sends only that means it as the move."""
    lent: set[str]
    """Words of its sentence that hold for it too."""


def narrates(phrase: Phrase, vocabulary: Vocabulary) -> bool:
    """Whether it tells what the writer's character does now."""
    first, words = phrase.tokens[0], phrase.words
    is_past = words & english.PAST or any(word.endswith("ed") for word in words)
    is_own = first.word == "i" or first.key in vocabulary.writer
    return is_own and not (is_past or words & english.DOUBTS or words & english.TURNING or phrase.question)


class Voice:
    """Who speaks in a clause, and how."""

    def __init__(self, sketch: Sketch, vocabulary: Vocabulary, setting: Setting) -> None:
        self.sketch, self.vocabulary, self.story, self.line = sketch, vocabulary, setting.story, setting.line
        self.lent, first, last = setting.lent, sketch.tokens[0], sketch.tokens[-1]
        self.before = self.line[max(first.start - _NEAR, 0) : first.start].strip()
        self.after = self.line[last.end : last.end + 1]
        # "Give up!" is a cry all the same.
        is_cried = self.after == "!" and first.capital and first in sketch.verb and not sketch.parts
        self.by_itself = setting.by_itself and not (is_cried or any(each.quoted for each in sketch.tokens))
        self.words = words = [token.word for token in sketch.tokens]
        named = any(token.key in vocabulary.writer for token in sketch.tokens[:3] if token not in sketch.verb)
        self.own = named or not english.FIRST_PERSON.isdisjoint(words)
        self.intends = not english.INTENT.isdisjoint((*words, *self.lent))
        self.chooses = not english.CHOOSING.isdisjoint(words) or words[-2:] == ["it", "is"] or "me" in words
        self.chooses |= words[0] == "the" and "one" in words[2:4]
        self.exact = len({(each.slot, each.atom) for each in sketch.mentions if each.exact})
        self.exact += sketch.text is not None
        said = (token for token in sketch.tokens if token.word not in english.ASIDES)
        lead = next((token for token in said if not token.idiom or token in sketch.verb), None)
        self.commands = bool(sketch.verb) and lead is sketch.verb[0] and not lead.word.endswith("ing")
        self.bids = lead is not None and lead.word in english.HELPING and not lead.word.endswith(("ing", "s"))
        """It opens as "send" or "put" does."""

    def mood(self) -> Mood:
        sketch, form = self.sketch, self.sketch.form
        if self._has_already() or self._keeps() or self._tells_of_it() or self._undoes() or self._is_cry():
            return Mood.TALK
        if self._is_about_oneself() or self._only_counts() or self._only_praises():
            return Mood.TALK
        if form.kind.only_asks and self._asks_for_paper():
            return Mood.ORDER
        if form.kind.only_tries:
            return Mood.TALK if sketch.unknown else Mood.IN_COMPANY
        if not sketch.parts and (form.is_command or not form.slots):
            return self._without_parts()
        states = self._states()
        if states and not (self.own or sketch.strong or "him" in self.words[:1]):
            return Mood.TALK
        # "It will be a long climb" and "Born Flirt is so me" choose nothing.
        is_impersonal = self.words[0] in ("it", "that", "this") and self.words[1:2] in (["is"], ["will"])
        is_likeness = states and self.words[-1] == "me" and "for" not in self.words
        if not sketch.strong and ((is_impersonal and not self.own) or is_likeness):
            return Mood.TALK
        is_remark = states and sketch.unknown and not self.own
        if is_remark or self._only_names() or (self.story and sketch.doubtful and not self.own):
            return Mood.TALK
        if sketch.unknown:
            return self._with_words_over()
        if not sketch.parts:
            return self._with_parts_left_out()
        only_names = all(isinstance(each.slot.field, Name) or not each.exact for each in sketch.mentions)
        if states and only_names and not (form.kind.verbless or form.text) and form.slots[0].required:
            return Mood.PROBABLY
        if not sketch.strong:
            is_wish = form.is_choice or sketch.verb or not states
            return self._without_plain_verb() if is_wish else Mood.TALK
        is_plain = self.own or self.intends or self.exact or (self.commands and sketch.flags)
        return (
            Mood.ORDER
            if not self.story or is_plain or (self.by_itself and (self.commands or self.bids))
            else Mood.IN_COMPANY
        )

    def _asks_for_paper(self) -> bool:
        """A request that changes nothing may say what it likes of the paper, so long as it names nothing else."""
        sketch, known = self.sketch, self.vocabulary
        if len(sketch.verb) < 2 or (self.story and not self.by_itself) or self._early_words():
            return False
        is_put = (
            self.commands or self.intends or sketch.verb[0].word in ("need", "want") or sketch.tokens[0].idiom
        )
        # "I want to check the rules" asks for nothing.
        second = sketch.tokens[sketch.tokens.index(sketch.verb[0]) + 1]
        is_put &= second.word != "to" or second in sketch.verb
        is_own = english.LEADS.union(english.ASIDES).issuperset(
            token.word for token in sketch.tokens if token.start < sketch.verb[0].start and not token.idiom
        )
        between = [token for token in sketch.unknown if token.start < sketch.verb[-1].start]
        is_whole = len(between) < 3 and known.people.isdisjoint(token.key for token in sketch.unknown)
        # Nor does "I need the help of a servant".
        is_whole &= self.words[sketch.tokens.index(sketch.verb[-1]) + 1 :][:2] != ["of", "a"]
        return is_put and is_own and is_whole and not any(token.owner for token in between)

    def _has_already(self) -> bool:
        """ "I have a spy on Ben" orders nothing, and nor does "I get the rules now"."""
        verbs = ("have", "get", "see") if self.sketch.form.is_request else ("have",)
        # But "scrap what I have on file" does.
        openings = ("what", "whatever", "when", "whenever", "everything")
        said = takewhile(lambda each: not (self.commands and each.word in openings), self.sketch.tokens)
        return any(
            a.word in ("i", "we") and b.word in verbs and not (a.idiom or b.idiom) for a, b in pairwise(said)
        )

    def _tells_of_it(self) -> bool:
        """As "Someone is spying on Ben" and "Paying 900 for that hurts" do, and in a story "Vera carries on"."""
        sketch, first = self.sketch, self.sketch.tokens[0]
        if first.word in english.INDEFINITE and any(w.endswith("s") or w == "will" for w in self.words[1:2]):
            return True
        if first.word.endswith("ing") and first in sketch.verb and not sketch.form.tells_how:
            return any(token.word.endswith("s") for token in sketch.unknown)
        if not (self.story and sketch.verb) or sketch.form.slots or sketch.form.text or first in sketch.verb:
            return False
        if sketch.form.is_request or sketch.form.prose:
            return sketch.form.is_command and first.key in self.vocabulary.writer
        verb = [token.word for token in sketch.verb]
        is_verdict = verb[0] == "is" or verb[-1] in english.COURTESY | english.ASIDES
        return verb[0].endswith("s") and not is_verdict

    def _undoes(self) -> bool:
        """As "end my friendship with Eve" and "take Eve off my friends" do. "Hold on" is not "hold"."""
        sketch, last = self.sketch, self.sketch.tokens[-1]
        if not sketch.parts and last.word in ("on", "off") and last not in (*sketch.verb, *sketch.said):
            return True
        ends = not english.ENDING.isdisjoint(token.word for token in sketch.unknown)
        before = [word for word in self._before_verb() if word not in english.DETERMINERS]
        is_out = before[-2:] == ["out", "of"] or (before[-1:] == ["off"] and self._before_verb()[-1] == "my")
        return (ends and not sketch.form.tells_how) or is_out

    def _only_praises(self) -> bool:
        """As "Velvet sounds fun" does, with no "I will take it"."""
        is_praise = any(a == "sounds" and b in english.PRAISE for a, b in pairwise(self.words))
        return is_praise and not self.sketch.verb

    def _only_counts(self) -> bool:
        """As "Five friends!" and "one energy for a counter" do, whose verbs are nouns."""
        sketch = self.sketch
        if self._before_verb()[-2:] == ["for", "a"] and sketch.form.kind.verbless and not self.exact:
            return True
        is_noun = bool(sketch.verb) and all(token in sketch.said for token in sketch.verb)
        return is_noun and sketch.tokens[0].number and not self.intends

    def _is_about_oneself(self) -> bool:
        """ "Make me a bruiser" hires none, and "I take cold showers myself" chooses nothing."""
        sketch = self.sketch
        becomes = any(self.words[at : at + 2] == ["make", "me"] for at in range(2))
        if becomes and sketch.form.kind.one_per and not (self.exact or sketch.strong):
            return True
        return self.words[0] == "i" and self.words[-1] == "myself" and not (self.intends or sketch.strong)

    def _is_cry(self) -> bool:
        """As "Stop it, Ben!" and "Great hit on Felix" are, and in a story "I give up"."""
        sketch, before = self.sketch, self._before_verb()
        verb = [token.word for token in sketch.verb]
        if sketch.form.is_command:
            return self.story and verb[:1] == ["i"]
        named = (sketch.tokens[each.at] for each in sketch.mentions)
        is_plea = verb in (["stop"], ["cancel"]) and bool(sketch.form.slots)
        is_plea &= all(token in sketch.verb or token.key in self.vocabulary.people for token in named)
        return is_plea or before[-1:] in (["great"], ["cool"]) or before[-2:] == ["only", "one"]

    def _before_verb(self) -> list[str]:
        verb = self.sketch.verb
        return [each.word for each in takewhile(lambda each: verb and each not in verb, self.sketch.tokens)]

    def _keeps(self) -> bool:
        """To keep a calling is to choose it, but to keep a card is not to play it."""
        sketch = self.sketch
        is_thing = sketch.form.kind.verbless and not (sketch.form.is_choice or sketch.form.tells_how)
        is_thing &= all(
            isinstance(each.slot.atoms[0], Name) and each.slot.required for each in sketch.mentions
        )
        is_thing &= 0 < len(sketch.mentions) < 3 and not sketch.strong
        return is_thing and not sketch.words.isdisjoint(("keep", "keeping", "keeps"))

    def _only_names(self) -> bool:
        """As "my friend Ben" does, whatever is then said of him."""
        verb, words = self.sketch.verb, [word for word in self.words if word not in english.ASIDES]
        is_noun = (
            bool(verb)
            and verb[0].word in words[1:2]
            and words[0] in english.DETERMINERS - {"a", "an", "another"}
        )
        is_person = len(words) > 2 and english.singular(words[2]) in self.vocabulary.people
        return is_noun and is_person and (len(words) == 3 or bool(self.sketch.unknown))

    def _states(self) -> bool:
        tokens = [token for token in self.sketch.tokens if token.word != "not"]
        for token, following in zip(tokens, [*(each.word for each in tokens[1:]), ""], strict=False):
            if token.word == "if":
                break
            is_under_way = following.endswith("ing") or following in ("to", "gonna", "got")
            if token.word in english.BEING and not (token.idiom or is_under_way):
                return self.words[-2:] != ["it", "is"]
        return False

    def _without_parts(self) -> Mood:
        """ "I will pass" is an order, and neither "pass it on" nor "wait, I have a question" is."""
        sketch, form = self.sketch, self.sketch.form
        loose = {token.word for token in sketch.tokens if not (token.idiom or token.word.isdecimal())}
        loose &= sketch.words - set(LINKS)
        loose -= (
            self.vocabulary.writer | self.vocabulary.others | english.ASIDES | english.LEADS | {"the", "a"}
        )
        # One can be done with anything.
        if sketch.verb[-1].word in ("done", "finished") and "with" in loose and "orders" not in self.words:
            return Mood.TALK
        is_statement = self._states() and english.BEING.isdisjoint(token.word for token in sketch.verb)
        is_denial = sketch.verb[0].word == "no"
        if (is_statement and sketch.flags) or ((is_statement or is_denial) and sketch.unknown):
            return Mood.TALK
        loose -= set() if form.is_command else english.HELPING | {"with", "for", "this", "on", "to"}
        loose -= english.DETERMINERS if form.prose else set()
        loose -= english.HELPING | _ROUND_A_TEXT if form.is_dictated else set()
        if sketch.unknown or not {english.singular(word) for word in loose} <= form.small:
            return self._with_long_verb(loose)
        if self.own or self.intends or form.prose or sketch.verb[0].word.endswith("ed"):
            # "I press on, heart pounding" is story.
            is_told = self.story and self.words[:1] == ["i"] and not (self.intends or form.is_request)
            return (
                Mood.ALONE
                if is_told and sketch.verb[0].word not in form.own_verbs | english.SMALL
                else Mood.ORDER
            )
        if self.story:
            is_long = (len(sketch.verb) > 1 and not self.commands) or (
                form.is_request and len(self.words) > 1
            )
            if loose or is_long:
                return Mood.ORDER
            return Mood.ALONE if self.by_itself and not form.is_command else Mood.IN_COMPANY
        return Mood.ALONE if form.is_command and sketch.strong and len(sketch.verb) == 1 else Mood.ORDER

    def _with_long_verb(self, loose: set[str]) -> Mood:
        """A verb of several words says enough, whatever follows it: "send me the full rules of the game"."""
        sketch = self.sketch
        may_be_story = self.story and not (sketch.form.is_request or (self.by_itself and not sketch.unknown))
        if len(sketch.verb) < 2 or not sketch.strong or may_be_story:
            return Mood.TALK
        early = {token.word for token in sketch.tokens if token.start < sketch.verb[0].start}
        if early & (loose - english.HELPING - english.DETERMINERS - english.EVERY) or self._early_words():
            return Mood.TALK
        if any(token.start < sketch.verb[-1].start for token in sketch.unknown):
            return Mood.TALK
        is_harmless = sketch.form.kind.only_asks and not self.story and (self.commands or self.intends)
        return Mood.ORDER if is_harmless or self._words_over_are_idle() else Mood.TALK

    def _early_words(self) -> list[Token]:
        """Those that it does not know, before its verb or its first part. They may govern it: "I refuse to"."""
        sketch = self.sketch
        opening = min(t.start for t in (*sketch.verb, *(sketch.tokens[m.at] for m in sketch.mentions)))
        return [token for token in sketch.unknown if token.start < opening]

    def _words_over_are_idle(self) -> bool:
        """Whether none of the words that it does not know could be a part, another order or a reservation."""
        sketch, known, tokens = self.sketch, self.vocabulary, self.sketch.tokens
        halves = {mention.at for mention in sketch.mentions if not mention.exact}
        wanted = {slot.marker for slot in sketch.missing} - {None}
        marker = None
        for at, token in enumerate(tokens):
            marker = english.MARKERS.get(token.word, marker)
            if token not in sketch.unknown:
                continue
            is_named = token.capital or token.number or token.quoted or token.key in known.exact
            is_verb = token.word in known.verbs and tokens[at - 1].word not in english.DETERMINERS
            is_verb &= not (sketch.form.is_request and marker == "with")
            # "…talked me into it" makes a subject of what stands before it, and "…that I wanted" does not.
            is_past = token.word in english.PAST or token.word.endswith("ed")
            is_past &= tokens[at - 1].word not in english.SUBJECTS | english.DETERMINERS | {"have"}
            if is_named or is_verb or is_past or token.word in english.TURNING:
                return False
            if marker in wanted or tokens[at - 1].owner or halves & {at - 1, at + 1}:
                return False
            is_governing = tokens[at - 1].word == "to" and token.start < sketch.verb[-1].start
            if is_governing or known.is_near_a_name(token.word):
                return False
        return not (sketch.unknown and sketch.parts and sketch.words & english.EVERY)

    def _with_parts_left_out(self) -> Mood:
        sketch = self.sketch
        refers = bool(sketch.words & (english.PRONOUNS | english.EVERY | english.READY_MADE) or sketch.flags)
        is_wished = (self.own and self.intends) or (self.commands and not self.story)
        is_wished |= (self.commands or self.bids) and bool(sketch.words & english.READY_MADE)
        if (self.commands or self.own) and self.by_itself and not any(s.required for s in sketch.form.slots):
            is_wished = True
            refers |= any(token.word in english.FIRST_PERSON for token in sketch.verb)
        is_wished |= self.commands and self.by_itself and refers and sketch.form.is_choice
        if self._states() and self.words[0] != "i" and sketch.words & english.EVERY:
            return Mood.TALK
        if sketch.strong and (
            is_wished or self.own or len(sketch.verb) > 1 or sketch.flags or (refers and not self.story)
        ):
            return Mood.ORDER
        return Mood.ORDER if is_wished and refers else Mood.TALK

    def _without_plain_verb(self) -> Mood:
        """Only its parts, and perhaps a "take" or a "use", show which order it is."""
        sketch = self.sketch
        is_choice = len(sketch.form.slots) == 1 and not sketch.form.prose
        if not sketch.verb and all(token.small for token in sketch.said):
            return Mood.TALK  # "First go at this."
        # "She is over the wall in a moment (climb)" marks its deed.
        is_marked = sketch.form.tells_how and self.before.endswith("(") and self.after == ")"
        is_marked &= english.BEING.isdisjoint(self.before.split())
        if sketch.form.tells_how and not self.exact and not sketch.verb:
            return Mood.PROBABLY if self.own and self.intends else Mood.IN_COMPANY
        if self.exact > 1 or is_marked or (self.intends and (self.exact or is_choice or not self.story)):
            return Mood.ORDER
        is_list = sum(bool(each.exact) for each in sketch.mentions) > 1
        if is_list and not (sketch.verb or self.chooses):
            return Mood.ALONE
        if not self.story:
            # "Kiss Bruno" has a word of the card's name for its verb.
            has_verb = self.exact and any(each.at == 0 and not each.exact for each in sketch.mentions)
            is_bidden = self.bids or "with" in self.words or has_verb
            if sketch.verb or self.chooses or (sketch.parts > 1 and is_bidden):
                return Mood.ORDER
            return Mood.ALONE if is_choice and self.exact else Mood.IN_COMPANY
        return self._amid_story(is_choice or not any(slot.required for slot in sketch.form.slots))

    def _amid_story(self, is_choice: bool) -> Mood:
        """With no plain verb, and where the same words could be story."""
        sketch, words = self.sketch, self.words
        one_part, is_deed = sum(slot.required for slot in sketch.form.slots) == 1, sketch.form.tells_how
        is_chosen = self.commands or self.bids or (self.own and self.intends)
        is_chosen &= bool((is_choice or one_part) and (self.exact or self.intends or sketch.verb))
        if is_chosen and self.by_itself:
            return Mood.ORDER
        if not self.exact:
            return Mood.IN_COMPANY
        is_terse = is_deed and (words[:-1] == ["i"] or words[1:] == ["it", "is"])
        if self.commands or (self.chooses and is_choice) or is_terse:
            return Mood.ORDER
        opens = (
            is_deed and english.ASIDES.issuperset(words[: sketch.mentions[0].at]) and self.before[-1:] in ".!"
        )
        if opens and self.by_itself and not words[0].endswith("ing"):
            return Mood.ALONE
        if not (one_part and words[0] in ("i", "we")):
            return Mood.IN_COMPANY
        # "I am a Wayfinder" chooses, and "I am a born flirt" boasts.
        is_role = words[:3] in (["i", "am", "a"], ["i", "am", "an"]) and sketch.tokens[-1].capital
        is_meant = is_role if self._states() else sketch.verb or is_deed
        return Mood.ORDER if is_meant and self.by_itself else Mood.PROBABLY

    def _with_words_over(self) -> Mood:
        """They make it a question to ask, unless the order keeps them as its prose."""
        sketch, unknown = self.sketch, self.sketch.unknown
        early = self._early_words()
        for token in early:
            is_name = (token.capital and token is not sketch.tokens[0]) or token.key in self.vocabulary.people
            is_past = token.word in english.PAST or token.word.endswith("ed")
            if is_name or is_past or token.owner or token.word in english.SUBJECTS | english.TURNING:
                return Mood.TALK
        if sketch.form.tells_how:
            is_named = any(not mention.partly for mention in sketch.mentions)
            # "…, for impact" and "… to get us across" say that it is a deed, whatever the sentence opens with.
            is_told = self._states() or "you" in self.words
            if len(sketch.verb) + sketch.strong > 2 and is_named and self.by_itself and not is_told:
                return Mood.ORDER if self._is_literal() and not self._names_another() else Mood.PROBABLY
            return Mood.TALK if early or not is_named else self._telling_how()
        if not (sketch.strong and sketch.parts) or any(token.word == "you" for token in unknown):
            return Mood.TALK
        if sketch.form.is_command and not sketch.form.text:
            return Mood.TALK if early or self._states() else Mood.PROBABLY
        is_put_as_order = self.commands or (self.own and self.intends) or not self.story
        if not early and is_put_as_order and not self._states() and self._words_over_are_idle():
            return Mood.PROBABLY if self.story and not self.exact else Mood.ORDER
        if self.story:
            is_near = not early and len(unknown) < sketch.parts + (self.own and self.intends)
            return Mood.PROBABLY if is_near else Mood.TALK
        return Mood.PROBABLY if len(early) < 2 or self.own else Mood.TALK

    def _is_literal(self) -> bool:
        return english.FIGURATIVE.isdisjoint(token.key for token in self.sketch.tokens)

    def _meets_the_scene(self) -> bool:
        """Whether a deed names what the party faces, or says where it goes. "I swim like a brick" does not."""
        mention, *others = self.sketch.mentions
        verb, *rest = [word for word in self.words[mention.at :] if word != "us"][:3]
        goes = not english.DIRECTIONS.isdisjoint(rest) or (rest[:1] == ["the"] and not verb.endswith("ing"))
        is_here = any(token.key in self.vocabulary.scene for token in self.sketch.unknown)
        return not others and self._is_literal() and (goes or is_here)

    def _names_another(self) -> bool:
        known, unknown = self.vocabulary, self.sketch.unknown
        proper = (each.key for each in unknown if each.capital and each.key not in known.scene)
        return any(each.key in known.exact for each in unknown) or not known.name_words.isdisjoint(proper)

    def _telling_how(self) -> Mood:
        sketch, named = self.sketch, self._names_another()
        tries = sketch.strong or any(token.word in ("try", "tries", "trying") for token in sketch.verb)
        is_the_deed = self.by_itself and not named and self._meets_the_scene()
        if not (tries or (sketch.verb and (self.intends or self.commands))):
            # "I sneak across the dunes" has the name of an approach for its verb.
            lead = {*self.words[: sketch.mentions[0].at], *self.lent} - english.ASIDES
            is_bidden = (
                not lead
                and self.after not in ("!", ",")
                and not self.words[sketch.mentions[0].at].endswith(("s", "ing"))
            )
            if is_bidden or (lead and lead <= self.vocabulary.writer):
                return Mood.ORDER if is_the_deed else Mood.TALK
            if not (lead & {"i", "we", "us"} and english.LEADS | {"would", "like"} >= lead):
                return Mood.TALK
            is_meant = is_the_deed or (self.intends and self.exact == 1 and self._is_literal())
            return Mood.ORDER if is_meant else Mood.PROBABLY
        if not (self.own or sketch.strong or self.commands):
            return Mood.TALK
        shouted = any(self.line[token.start : token.end].isupper() for token in sketch.verb)
        optional = any(not mention.slot.required for mention in sketch.mentions)
        is_plain = self.exact or sketch.strong or is_the_deed
        return Mood.PROBABLY if shouted or named or optional or not is_plain else Mood.ORDER
