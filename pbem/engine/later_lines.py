"""Tell the commands for later from talk and story, and read the orders that they carry.

Their verbs open many a sentence: "If you dare", "Stop!", "Next turn I'll get you". So they have a grammar apart, and a
line is such a command only if what it carries is an order, or if it is written as no sentence would be.
"""

import re
from dataclasses import replace
from itertools import takewhile

from pbem.engine.commands import Command, Ready
from pbem.engine.grammar import Grammar, Match, Mistake
from pbem.engine.later_commands import (
    LATER_COMMANDS,
    LONGEST,
    PROPOSER,
    Again,
    Agree,
    Answering,
    Autopilot,
    AutopilotOff,
    Carrying,
    EveryTurn,
    OnTurn,
    Propose,
    Refuse,
    Stop,
)
from pbem.engine.later_reasons import CannotWait
from pbem.engine.later_sentences import (
    CLAUSE_BREAK,
    carrying_each,
    is_about_something_else,
    sentences,
    which_of,
)
from pbem.engine.names import Lexicon
from pbem.engine.orders import Story, patterns, prose_of
from pbem.engine.problems import Unsure
from pbem.engine.reading import Reading, read_orders
from pbem.engine.words import fold_name, opens_with_quotation, words_of

_Found = Match | Mistake | None
_VERBS = {form.verb for kind in LATER_COMMANDS for form in patterns(kind)}
_ELSE = re.compile(r"[\s,;](?:(?:or )?else|otherwise)[\s,:]", re.IGNORECASE)
_FOR_GOOD = (
    "(?:from now on|forever|permanently|indefinitely|until further notice|for the (?:rest of the|whole) game)"
)
_FOR_GOOD_FIRST = re.compile(
    rf"^(?:{_FOR_GOOD},? (?:always )?(.*?)|make (.*?) a standing order)[.!]?$", re.IGNORECASE
)
_TIME_LAST = re.compile(
    rf"[\s,](?:(?:{_FOR_GOOD},? )?(?:every|each)(?: single)? (turn(?: until turn \d+)?)|{_FOR_GOOD}"
    r"|(?<!the )(next turn)"
    r"|(?:on|in|for) (turn \d+)|(until turn \d+))"
    r"(?:,? from now on|,? (?:until|till|unless) I (?:say|tell you) (?:otherwise|so|(?:to )?stop))?"
    r"(?:,? (?:(?:so|because|since) (?:that )?I[ '’]|without (?:me )?having to )[^,.;!]*)?([.!]?)\s*$",
    re.IGNORECASE,
)
_REFERS_BACK = re.compile(r"(?:and|do|doing|that|this|it|the|same|repeat|keep|again|please| )*")
_NOW = re.compile(r"\b(?:now|this turn|this time|today)\b(,? and(?: again| also| then)?\W*$)?", re.IGNORECASE)
_UNLIKE_TALK = re.compile(r"autopilot\b|if \S+(?: \S+)? (?:over|under|above|below) \d")
_OF_A_TURN = re.compile(r"(?:every|each|next) turn\b|turn \d")
HEADING = re.compile(
    r"(?:(?:my )?orders )?(?:(?:for|in|on) )?(?:(every|each|next) turn|turn ([0-9]{1,6}))(?: orders)?"
)
_TITLE = re.compile(r"(?:\w+ )?turn \d+(?: orders?| report| receipt)?")
_PLEASE = re.compile(r"^please,? |,? (?:please|thanks)[.!]?$", re.IGNORECASE)
_SWITCH = re.compile(
    r"^(?:turn|switch) (?:(on|off) (?:the )?autopilot|(?:the )?autopilot (on|off))", re.IGNORECASE
)
_PUNCTUATED = re.compile(r"[,;.!…](?!\d)")
_SIGNS = {">=": "at least", "<=": "at most", ">": "over", "<": "under"}
_SIGN = re.compile(r"\s?([<>]=?)\s?(?=\$?\d)")
EVERYTHING = ("all", "everything", "all orders")


def alternatives(text: str) -> list[str]:
    return [part.strip(" ,;") for part in _ELSE.split(f"{text} ")]


def read_carried(grammar: Grammar, text: str) -> Reading:
    """As the ordinary reader reads it, with its verb in capitals so that it is never story."""
    words = words_of(text, 1)
    if words and (grammar.is_verb(words[0]) or words[0].folded == "if"):
        text = words[0].text.upper() + text[words[0].start + len(words[0].text) :]
    reading = read_orders([text], grammar)
    reading.written = [each for each in reading.written if not isinstance(each.order, Story)]
    return reading


def add_later_commands(grammar: Grammar, names: Lexicon) -> None:
    grammar.lexicon = {**grammar.lexicon, **names}
    # "Yes" and "no thanks" answer a proposal only while there is one.
    answers = (Agree, Refuse) if PROPOSER.names(names).all else ()
    grammar.in_plain_words += [Again, AutopilotOff, Autopilot, Propose, *answers]
    grammar.first_look = _LaterLines(grammar, names).classify


class _LaterLines:
    def __init__(self, grammar: Grammar, names: Lexicon) -> None:
        self.grammar, self.own = grammar, Grammar(LATER_COMMANDS, names)
        self.has_proposals = bool(PROPOSER.names(names).all)

    def classify(self, text: str) -> _Found:
        if len(text) < LONGEST:
            text = _SWITCH.sub(r"autopilot \1\2", _PLEASE.sub("", text))
        words = words_of(text, 2)
        if not words or opens_with_quotation(text) or "?" in re.split("[#:]", text, maxsplit=1)[0]:
            return None
        if text.rstrip().endswith(":") and HEADING.fullmatch(fold_name(text[:LONGEST])):
            return None
        first = words[0]
        may_be_slip = first.text.isupper() or words[-1].folded == "turn" or len(words) == 1
        if first.folded in _VERBS:
            return self._command(text)
        slip = self._command(text) if may_be_slip and not self.grammar.is_verb(first) else None
        return slip or self._with_verb_first(text)

    def _with_verb_first(self, text: str) -> _Found:
        """`BUY S1 B2 ELSE BUY S1 C5` and `FRIEND bob every turn` are read as the commands that they stand for."""
        if len(text := text.partition("#")[0]) > LONGEST:
            return None
        text = _FOR_GOOD_FIRST.sub(r"\1\2 from now on", text)
        time, word = _TIME_LAST.search(text), _ELSE.search(text)
        if not (mark := time or word):
            return None
        words = words_of(text)
        if words[0].start >= mark.start() or any(each.colon for each in words):
            return None
        head = text[words[0].start : mark.start()]
        remark = self._last_remark(head)
        if remark and (len(sentences(head)) > 1 or is_about_something_else(remark)):
            return None
        first = read_carried(self.grammar, alternatives(head)[0]).orders
        if not first or any(isinstance(order, Command) and order != Ready() for order in first):
            return None
        # Prose or a title may well hold these words.
        has_text = prose_of(first[0]) or any(form.texts for form in patterns(type(first[0])))
        if not mark[0].isupper() and has_text:
            return None
        if not time:
            parts = [read_carried(self.grammar, part) for part in alternatives(text[words[0].start :])]
            # "…before someone else does" has no second order.
            is_list = mark[0].isupper() or all(
                part.orders or part.mistakes or part.attempts for part in parts
            )
            return self._command(f"either {text[words[0].start :]}") if is_list else None
        every, following, numbered, until, end = time.groups()
        # "Pass from now on" may be an order of the game's own.
        own = None if any((every, following, numbered, until)) else self.grammar.read_plainly(text)
        if (own and type(own.readings[0][0]) is not type(first[0])) or (self.grammar.story and own):
            return None
        if self.grammar.situation.at_once and not any((every, following, numbered, until)):
            return Mistake(text, Unsure(False), f"EVERY TURN {head}", kind=EveryTurn)
        if following or numbered:
            found = self._command(f"{following or numbered} {head}{end}")
        else:
            found = self._command(
                f"every turn {head} {until or (every or '')[len('turn') :]}".rstrip() + end.strip(".")
            )
        says_now = _NOW.search(head) if following or numbered else None
        if not isinstance(found, Match) or word or not (remark or says_now or len(set(map(type, first))) > 1):
            return found
        # In "Hire a servant and friend Ben every turn" the time may be that of the last order alone.
        each = carrying_each(found.kind(**found.values), first)
        if says_now and says_now[1]:
            return which_of(text, [*first, *each])
        now = first if remark else list(takewhile(lambda order: type(order) is not type(first[-1]), first))
        now = now or (first[:-1] if says_now else [])
        return which_of(text, [*now, *each[len(now) :]], each)

    def _last_remark(self, head: str) -> str:
        """Its last clause, if that gives no order. In "Rob Ben, see you next turn" the time is that clause's."""
        if not (breaks := list(CLAUSE_BREAK.finditer(head := head.rstrip(" ,")))):
            return ""
        before, last = head[: breaks[-1].start()], head[breaks[-1].start() :]
        if _REFERS_BACK.fullmatch(fold_name(last)):
            return ""
        if len(sentences(head)) > 1:
            return last
        whole, less = (read_carried(self.grammar, each) for each in (head, before))
        return last if whole.orders and whole.orders == less.orders and not less.mistakes else ""

    def _command(self, text: str) -> _Found:
        before = self.own.effort
        text = _SIGN.sub(lambda sign: f" {_SIGNS[sign[1]]} ", text)
        found = self.own.classify(text)
        self.grammar.effort += self.own.effort - before
        if found is None or found.kind is None:
            return None
        words, folded, story = words_of(text), fold_name(text[:LONGEST]), self.grammar.story
        shouted, unlike_talk = words[0].text.isupper(), bool(_UNLIKE_TALK.match(folded))
        # In a story, even capitals are often a cry.
        plainly = shouted and (not story or unlike_talk or bool(_OF_A_TURN.match(folded)))
        if _TITLE.fullmatch(folded) or folded in ("stop", "stop it", "stop that"):
            return None
        if issubclass(found.kind, Answering) and not (plainly or self.has_proposals):
            return None
        if isinstance(found, Match):
            return self._if_meant(text, found, plainly)
        if words[0].folded in _VERBS:
            is_command = plainly and (
                words[0].folded not in ("if", "in", "on", "next", "turn") or unlike_talk
            )
            is_command |= (shouted and bool(_OF_A_TURN.match(folded))) or (plainly and " then " in folded)
            return found if is_command or (unlike_talk and not story) else None
        is_near = found.suggestion and (shouted or not story) and self.grammar.is_order(found.suggestion)
        return found if is_near and (shouted or found.kind is not Again) else None

    def _if_meant(self, text: str, found: Match, plainly: bool) -> _Found:
        grammar, carried = self.grammar, str(found.values.get("what", ""))
        deliberate = words_of(text, 1)[0].text.isupper() or any(
            word.text.isupper() and grammar.is_verb(word) for word in words_of(carried, 1)
        )
        if grammar.story and not issubclass(found.kind, Autopilot):
            if not deliberate and (found.kind in (Again, Stop) or _PUNCTUATED.search(text)):
                return None
            if text.rstrip().endswith(("!", "…")) and not plainly:
                return None
        found = replace(found, deliberate=deliberate)
        # "Stop the Muse with V3" is a move.
        if found.kind is Stop and not deliberate and (move := grammar.read_plainly(text)) and move.sure:
            return None if move.opens else found
        if not issubclass(found.kind, Carrying) or (found.kind is Stop and self._names_orders(carried)):
            return found
        # "Next turn that Muse is getting a dressing down" only threatens.
        if not deliberate and fold_name(carried).startswith(("that ", "this ", "those ", "these ")):
            return None
        # In "Next turn will be hard, so hire a servant" the order is for now.
        plain = None if deliberate else grammar.read_plainly(alternatives(carried)[0])
        if plain and not plain.opens and fold_name(carried).split()[0] not in _VERBS:
            return None
        readings = [read_carried(grammar, part) for part in alternatives(carried)]
        kinds = [type(order) for each in readings for order in each.orders]
        kinds += [mistake.kind for each in readings for mistake in each.mistakes if mistake.kind]
        if press := next((kind for kind in kinds if kind.guarded), None):
            # As press that is refused, it takes the rest of its letter with it.
            return Mistake(text, CannotWait(text, "prose"), kind=press)
        if all(reading.orders and not reading.mistakes for reading in readings):
            return found
        slip = next((mistake for reading in readings for mistake in reading.mistakes), None)
        if slip and (deliberate or not grammar.story):
            at = text.lower().rfind(slip.line.lower())
            head, tail = text[:at], text[at + len(slip.line) :]
            suggestion = f"{head}{slip.suggestion}{tail}".strip() if slip.suggestion and at >= 0 else None
            choices = tuple(tuple(f"{head}{line}{tail}" for line in each) for each in slip.choices if at >= 0)
            return Mistake(text, slip.problem, suggestion, kind=found.kind, choices=choices)
        is_remark = found.kind is OnTurn and not any(reading.attempts for reading in readings)
        return found if (plainly and not is_remark) or readings[0].orders else None

    def _names_orders(self, text: str) -> bool:
        """ALL, or the first words of an order."""
        words = words_of(text)
        if fold_name(text) in (*EVERYTHING, "autopilot", "the autopilot"):
            return True
        has_verb = bool(words) and (self.grammar.is_verb(words[0]) or words[0].folded in _VERBS)
        return has_verb and (words[0].text.isupper() or len(words) < 3)
