"""Weigh the phrases of a line that are no orders. Reasons and chat do no harm, but some remarks change an order."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from pbem.engine import english
from pbem.engine.fields import Name
from pbem.engine.plain.clauses import Clause
from pbem.engine.plain.forms import Vocabulary, is_strong
from pbem.engine.plain.matching import LINKS
from pbem.engine.plain.mood import narrates
from pbem.engine.plain.phrases import Phrase, Token
from pbem.engine.problems import Reservation

_OTHERS = english.SUBJECTS - {"i", "we", "it", "that"}
_IN_RESERVE = {"home", "back", "later", "reserve", "rest"}
TIMES = {"next", "from", "until", "tomorrow", "starting"}


class Remarks:
    def __init__(
        self, phrases: Sequence[Phrase], clauses: Sequence[Clause], vocabulary: Vocabulary, story: bool
    ):
        self.phrases, self.clauses, self.vocabulary, self.story = phrases, clauses, vocabulary, story
        taken = {at for clause in clauses for at in range(clause.first, clause.stop)}
        small = {word for clause in clauses for word in clause.sketch.form.small} - english.DOUBTS
        self.places = {
            at
            for at, phrase in enumerate(phrases)
            if at not in taken and not all(each.small or each.key in small for each in phrase.tokens)
        }
        self.sentences = {phrases[at].sentence for at in taken}

    def follow(self, clause: Clause) -> bool:
        """Whether its sentence goes on to something else."""
        sentence = self.phrases[clause.first].sentence
        later = (self.phrases[at] for at in self.places if at >= clause.stop)
        own = () if clause.sketch.form.is_command else ("i",)
        later = (each for each in later if each.tokens[0].word not in own or each.words & english.HEDGES)
        return any(each.sentence == sentence and each.link not in ("so", "because") for each in later)

    def make_it_talk(self) -> bool:
        return any(map(self._takes_back, self.places)) or any(map(self._reach_into, self.clauses))

    def qualify_it(self) -> bool:
        """Whether words that were not understood head a move or go on from it. They may change it."""
        heads = {clause.first - 1 for clause in self.clauses if self.phrases[clause.first].link == ":"}
        heads = {at for at in heads & self.places if not self._only_narrates(self.phrases[at])}
        links = ("but",) if self.story else ("but", "and")
        return any(
            at in heads or (self.phrases[at].link in links and self.phrases[at].sentence in self.sentences)
            for at in self.places
            if not self._abstains(self.phrases[at])
        )

    def _abstains(self, phrase: Phrase) -> bool:
        """As "keep the Duellist at home" does in a plan, if no order names her or could mean her."""
        words = [token.word for token in phrase.tokens if token.word not in english.ASIDES | english.LEADS]
        is_kept = words[:1] in (["keep"], ["hold"], ["save"]) and not _IN_RESERVE.isdisjoint(words)
        said = {token.key for clause in self.clauses for token in clause.sketch.said}
        is_clear = all(each.sketch.form.kind.whole_list and not each.meaning.filled for each in self.clauses)
        return (
            is_kept and is_clear and not self.story and said.isdisjoint(token.key for token in phrase.tokens)
        )

    def _only_narrates(self, phrase: Phrase) -> bool:
        """As the first words do in "I bat my eyelashes: charm against wits"."""
        known, said = self.vocabulary, {token.key for clause in self.clauses for token in clause.sketch.said}
        words = {each.key for each in phrase.tokens if not each.small} - known.writer - known.others - said
        return self.story and narrates(phrase, known) and words.isdisjoint(known.name_words | known.verbs)

    def hold_more_orders(self) -> bool:
        return any(self._changes_its_neighbour(at) or self._adds_to_order(at) for at in self.places)

    def reservation(self) -> Reservation | None:
        """What the orders that were found would leave out, if they were offered as they are."""
        if any(map(self._is_dated_elsewhere, self.clauses)):
            return "dates"
        for at in filter(self._takes_back, sorted(self.places)):
            words = [token.word for token in self.phrases[at].tokens]
            if any(_has(words, retraction) for retraction in english.RETRACTIONS):
                return "correction"
            if words[0] in ("if", "unless", "when", "once", "provided"):
                return "condition"
        return None

    def _is_dated_elsewhere(self, clause: Clause) -> bool:
        """As the autopilot is in "I am away next week, so have the autopilot play"."""
        slot = clause.sketch.form.text
        others = [each for at, each in enumerate(self.phrases) if not clause.first <= at < clause.stop]
        return bool(slot and slot.marker == "until") and any(each.words & TIMES for each in others)

    def _reach_into(self, clause: Clause) -> bool:
        """As the first words do in "Ben told me to hire a servant and rob Anna"."""
        phrase = self.phrases[clause.first]
        if clause.first - 1 not in self.places or phrase.link in (".", "so", "to"):
            return False
        remark, lead = self.phrases[clause.first - 1], {token.word for token in phrase.tokens[:2]}
        people = [token.key in self.vocabulary.people for token in remark.tokens]
        is_own = not lead.isdisjoint(("i", "we", "let"))
        if remark.link == "because" and is_own:
            return False
        if remark.words & english.REPORTING or (all(people) and not is_own):
            return True
        if self.story and phrase.link == "and" and not clause.sketch.parts and len(self.clauses) == 1:
            return True  # "Fail a second time and we go home."
        if is_own or "please" in lead or self._abstains(remark):
            return False
        is_instead = [token.word for token in remark.tokens[:2]] == ["do", "not"] or "instead" in phrase.words
        if is_instead and phrase.link == "," and clause.sketch.verb and not remark.words & english.CONDITIONS:
            return False
        # "I have nothing to block with, pass" gives a reason.
        is_last = clause.stop == len(self.phrases) and phrase.link == "," and not clause.sketch.parts
        if (
            is_last
            and remark.words & english.DOUBTS <= english.NEGATIONS
            and not (remark.words & _OTHERS or any(people))
        ):
            return False
        is_doubted = bool(remark.words & (english.DOUBTS - {"turn"} | _OTHERS))
        if phrase.link == ":":
            return is_doubted or any(people)
        has_verb = any(token.word in self.vocabulary.strong_verbs for token in remark.tokens)
        is_about_other = people[0] or is_doubted
        return (has_verb and is_about_other) or (phrase.link == "and" and is_about_other)

    def _takes_back(self, at: int) -> bool:
        """Or makes an order depend on something, or puts it off."""
        phrase = self.phrases[at]
        words, doubts = [token.word for token in phrase.tokens], phrase.words & english.DOUBTS
        is_near, follows = phrase.sentence in self.sentences, self.clauses[0].first < at
        if follows and any(_has(words, retraction) for retraction in english.RETRACTIONS):
            return True
        is_bare = all(each.small or each.word in doubts or each.word == "think" for each in phrase.tokens)
        is_bare &= follows or len(words) < 5
        if doubts and is_bare and (is_near or follows) and words[0] not in english.SUBJECTS - {"i", "we"}:
            return phrase.link != "because" and (follows or doubts != {"no"})
        if words[0] in english.CONDITIONS and not phrase.tokens[0].idiom:
            return is_near or (follows and phrase.link == "." and words[0] in ("or", "unless", "otherwise"))
        if not (is_near and follows and phrase.link == "but"):
            return False
        if words[0] == "not" and len(words) == 2 and self._is_another_name(phrase.tokens[1]):
            return False
        is_faint = not any(clause.sketch.parts for clause in self.clauses)
        is_faint |= not any(clause.sketch.verb or clause.sketch.parts > 1 for clause in self.clauses)
        is_own = words[0] in english.INVERTED or words[0] in ("i", "we", "only")
        return is_faint or bool(doubts and (is_own or len(words) < 3))

    def _is_another_name(self, token: Token) -> bool:
        """As in "friend Eve but not Clara"."""
        sketches = [clause.sketch for clause in self.clauses]
        is_used = any(each.key == token.key for sketch in sketches for each in sketch.tokens)
        is_whole = all(mention.exact for sketch in sketches for mention in sketch.mentions)
        return token.key in self.vocabulary.people and is_whole and not is_used

    def _changes_its_neighbour(self, at: int) -> bool:
        """Whether it bears on an order, even if it is a reason or has a doubt in it."""
        phrase, vocabulary = self.phrases[at], self.vocabulary
        # "I crack the whip, might against wits" may or may not use the whip.
        following = next((clause for clause in self.clauses if clause.first > at), None)
        if following and self.story and not following.meaning.referred:
            is_near = self.phrases[following.first].sentence == phrase.sentence
            # So may "Crack the whip! Might against wits."
            is_near |= following.first == at + 1 and not following.sketch.verb and len(phrase.tokens) < 6
            if is_near and self._names_missing_part(following, replace(phrase, link=",")):
                return True
            if following.first == at + 1 and _names_unset_flag(following, phrase):
                return True
        # "I am away next week, so the autopilot had better step in" asks for no days off.
        lasting = (form for form in vocabulary.forms if form.text and form.text.marker == "until")
        if any((word,) in form.verbs for form in lasting for word in phrase.words):
            return any(each.sketch.form.is_command and each.sketch.text for each in self.clauses)
        if self._has_rival_verb(phrase):
            return True
        # In "friend Eve and Dev like Ben said" the list goes on.
        first, *rest = phrase.tokens
        goes_on = phrase.link == "and" and any(clause.stop == at for clause in self.clauses)
        is_named = first.key in vocabulary.exact
        return goes_on and is_named and any(each.word in ("like", "as", "for", "to") for each in rest[:1])

    def _has_rival_verb(self, phrase: Phrase) -> bool:
        """As "… and look round for clues" has, after a deed of another kind."""
        deeds = [each.sketch.form for each in self.clauses if each.sketch.form.tells_how]
        rivals = (form for form in self.vocabulary.forms if deeds and form.tells_how and form not in deeds)
        is_near = phrase.sentence in self.sentences and phrase.link != "because"
        return is_near and any(
            phrase.words.issuperset(verb) for form in rivals for verb in form.verbs if is_strong(verb)
        )

    def _adds_to_order(self, at: int) -> bool:
        """Whether it seems to be another order, or more of the one before, in words that could not be read."""
        phrase, vocabulary = self.phrases[at], self.vocabulary
        if phrase.link in ("because", "to", "so") or phrase.question or phrase.words & english.DOUBTS:
            return False
        if self._abstains(phrase) or [token.word for token in phrase.tokens[:2]] == ["over", "to"]:
            return False
        last = next((clause for clause in reversed(self.clauses) if clause.stop <= at), None)
        content = [token for token in phrase.tokens if not token.small]
        things = [
            each for each in content if each.key in vocabulary.exact and each.key not in vocabulary.people
        ]
        verbs = [
            each for each in content if each.word in vocabulary.strong_verbs and not each.word.endswith("ing")
        ]
        nouns = [word for before, word in pairwise(phrase.tokens) if before.word in english.DETERMINERS]
        verbs = [each for each in verbs if each not in nouns]
        if last and at - last.stop < 2 and self._names_missing_part(last, phrase):
            return True
        continues = last is not None and last.stop == at and phrase.link in LINKS[:2]
        if phrase.words & {"is", "are"} or self.phrases[at - 1].link == "because":
            # In "friend Ben, Clara and Dev are snakes" the list may have ended sooner.
            is_list = last is not None and last.stop - last.first > 1
            return continues and is_list and phrase.link == "and" and phrase.tokens[0].key in vocabulary.exact
        if self.story and phrase.sentence not in self.sentences:
            return False
        if content[0].word in english.SUBJECTS | english.COURTESY or (
            phrase.tokens[0].word == "i" and not things
        ):
            return bool(things and verbs)
        if continues and phrase.link == "and" and last and last.sketch.text and len(content) < 3:
            return True
        if continues and len(content) == 1:
            return content[0].capital or content[0].key in vocabulary.name_words or content[0].number
        has_names = any(each.key in vocabulary.name_words or each.number for each in content[1:])
        has_verb = any(each.word in vocabulary.strong_verbs for each in content)
        if (
            continues
            and phrase.link == "and"
            and has_verb
            and (has_names or content[0].key in vocabulary.name_words)
        ):
            return True
        if verbs and verbs[0] is content[0]:
            is_bidden = not self.story and phrase.sentence in self.sentences and len(content) > 1
            return has_names or is_bidden or (continues and phrase.link == "and")
        leads_on = (
            at + 1 < len(self.phrases) and at + 1 not in self.places and self.phrases[at + 1].link == "and"
        )
        return bool(things) and ((continues and phrase.link == "and") or leads_on)

    def _names_missing_part(self, clause: Clause, phrase: Phrase) -> bool:
        """Without it the order would be another, and may be played at once."""
        sketch, form = clause.sketch, clause.sketch.form
        is_own = phrase.link != "." or bool(
            phrase.words & english.FIRST_PERSON and phrase.words & english.INTENT
        )
        keys = {token.key for token in phrase.tokens if not token.small}
        for slot in (slot for slot in sketch.missing if isinstance(slot.atoms[0], Name)):
            if slot.marker and english.MARKERS.get(phrase.tokens[0].word) == slot.marker:
                return True
            index = self.vocabulary.indexes[form, slot.atoms[0]]
            names = {*index.exact, *(() if slot.required or slot.marker == "on" else index.partly)}
            if slot.name in form.kind.any_will_do:
                # "…, S2 to do the legwork" says who goes, and "…, S2 is busy" who does not.
                names = set() if phrase.words & english.BEING or phrase.link == "." else names
            # "I pick the lock" may mean the lockpicks.
            is_in_name = self.story and any(
                len(key) > 3 and key in name for key in keys for name in names if " " not in name
            )
            if is_own and (is_in_name or not keys.isdisjoint(names)):
                return True
        return is_own and _names_unset_flag(clause, phrase)


def _names_unset_flag(clause: Clause, phrase: Phrase) -> bool:
    keys = {token.key for token in phrase.tokens if not token.small}
    unset = (each for name, each in clause.sketch.form.flags.items() if name not in clause.sketch.flags)
    return any(keys & english.inflected(words[-1]) for phrases in unset for words in phrases)


def _has(words: Sequence[str], phrase: Sequence[str]) -> bool:
    return any(
        tuple(words[at : at + len(phrase)]) == phrase for at, word in enumerate(words) if word == phrase[0]
    )
