"""Cut a line into tokens, and those into phrases and sentences."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from pbem.engine import english
from pbem.engine.words import fold

_TOKEN = re.compile(
    r"\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:[.:]\d+)+|(?<!\w)-\d+|\b(?:w/|vs\.)|\w[\w\u0300-\u036f]*(?:['’]\w+)*"
    r"|->|(?<!\w)-+|-+(?!\w)|[.!?…;,:()&+@/\"“”„«»–—。！？；，：、（）]"
)
_LINKS = {"(": ",", ")": ",", "、": ",", "-": ",", "。": ".", "!": ".", ";": ".", "/": "or"}
_AFTER_A_NOUN = {*english.MARKERS, *english.BEING, *english.ASIDES, "gets"} - {
    "use",
    "target",
    "just",
    "also",
    "well",
}
_AMOUNT = re.compile(r"(?:[na]S){1,2}(?:&?Tn?)?|Tn?")
_FRACTION = re.compile(r"[0-9]\.[0-9]{1,2}")
_AFTER_A_NUMBER = re.compile(r"\b\d\d? ?$")
_VERDICT = re.compile(r" (?:(?:fine|approved|ok|okay)\b|in[.!,])")
_BEFORE_ELSE = ("one", "body", "thing")
_ASIDE_OPENINGS = english.phrases("in case, instead of, rather than, even though")
_IDIOMS: dict[str, list[tuple[str, ...]]] = {}
for _idiom in english.IDIOMS:
    _IDIOMS.setdefault(_idiom[0], []).append(_idiom)
_SAYINGS: dict[str, list[tuple[str, ...]]] = {}
for _saying in english.SAYINGS:
    _SAYINGS.setdefault(_saying[0], []).append(_saying)
_FINDING_OUT = ("see", "check", "out", "learn", "discover")


@dataclass(slots=True)
class Token:
    word: str
    """Folded. A name of several words is one token."""
    start: int
    end: int
    capital: bool = False
    owner: bool = False
    """It was typed with 's."""
    quoted: bool = False
    idiom: bool = False

    @property
    def key(self) -> str:
        return self.word if " " in self.word else english.singular(self.word)

    @property
    def number(self) -> bool:
        """Whether it is one, or an id such as S1."""
        return self.key[-1].isdigit() or self.word in english.NUMBERS

    @property
    def small(self) -> bool:
        return self.idiom or self.word in english.SMALL


@dataclass
class Phrase:
    link: str
    """What joins it to the one before: a comma, a colon, "and", "but", "so", "to", "because" or a full stop."""
    sentence: int
    tokens: list[Token] = field(default_factory=list)
    question: bool = False

    @property
    def says_something(self) -> bool:
        return not all(token.small for token in self.tokens)

    @property
    def words(self) -> set[str]:
        """Those outside idioms."""
        return {token.word for token in self.tokens if not token.idiom}


def _tokens(text: str) -> Iterator[Token]:
    quoted = False
    for found in _TOKEN.finditer(text):
        typed, (start, end) = found.group(), found.span()
        if typed == "->":
            yield Token("on", start, end)
            continue
        if typed == "/" and _AFTER_A_NUMBER.search(text[max(start - 5, 0) : start]):
            continue
        if typed in '"“”„«»':
            quoted = not quoted
            continue
        if not (typed[0].isalnum() or typed[-1].isdigit()):
            mark = "-" if typed[0] in "-–—" else unicodedata.normalize("NFKC", typed)[0]
            yield Token(english.CONTRACTIONS.get(mark) or _LINKS.get(mark, mark), start, end)
            continue
        word, owner = fold(typed), False
        word = english.CONTRACTIONS.get(word, word)
        word = f"{word[:-2]} is" if word.endswith("'s") and _VERDICT.match(text, end) else word
        if "'" in word:
            ending = next((each for each in english.ENDINGS if word.endswith(each)), None)
            owner = word.endswith("'s")
            word = (
                f"{word.removesuffix(ending)} {english.ENDINGS[ending]}"
                if ending
                else word.removesuffix("'s")
            )
        for part in word.split():
            yield Token(part, start, end, typed[0].isupper(), owner, quoted)


@lru_cache(maxsize=8192)
def keys_of(name: str) -> tuple[str, ...]:
    """The words by which a name is looked up."""
    return tuple(token.key for token in _tokens(name) if token.word not in ".,:?")


def phrases_of(text: str, long_names: Mapping[str, Sequence[tuple[str, ...]]]) -> list[Phrase]:
    """`long_names` are those of several words, longest first, under their first word."""
    tokens = list(_with_names(list(_with_amounts(list(_tokens(text)))), long_names))
    _mark_idioms(tokens)
    found = [Phrase(".", 0)]
    for at, token in enumerate(tokens):
        last, link = found[-1], _link(tokens, at)
        if token.word == "?" and not _is_tag(found):
            _mark_question(found)
        if link and last.tokens:
            found.append(Phrase(link, last.sentence + (link == ".")))
        elif link and last.link != ".":
            last.link, last.sentence = link, last.sentence + (link == ".")
        elif link == "because":
            last.link = link
        if not link or token.word in english.EXCEPT | english.CONDITIONS:
            found[-1].tokens.append(token)
    for phrase in found:
        _mark_approval(phrase.tokens)
    return [phrase for phrase in found if phrase.tokens]


def _mark_idioms(tokens: Sequence[Token]) -> None:
    words = [token.word for token in tokens]
    for at, word in enumerate(words):
        if word == "might" and _is_hedge(tokens, at):
            tokens[at].word = "maybe"
        tokens[at].idiom |= _adds_nothing(tokens, at)
        if word in english.PRAISE and words[at - 1 : at] == ["sounds"]:
            tokens[at - 1].idiom = tokens[at].idiom = True
        sizes = [len(idiom) for idiom in _IDIOMS.get(word, ()) if tuple(words[at : at + len(idiom)]) == idiom]
        for token in tokens[at : at + max([*sizes, 3 * _asks_someone(words, at)])]:
            token.idiom = True


def _asks_someone(words: Sequence[str], at: int) -> bool:
    """In "ask Eve if she will be my friend" the "if" sets no condition."""
    is_asked = words[at] in ("if", "whether") and list(words[at + 2 : at + 4]) == ["will", "be"]
    return is_asked and "ask" in words[max(at - 4, 0) : at]


def _mark_approval(tokens: Sequence[Token]) -> None:
    said = [each for each in tokens if not each.idiom or each.word in ("for", "me")]
    words = tuple(each.word for each in said)
    while words[-1:] in (("thanks",), ("please",), ("me",), ("for",)) and words[-3:-2] != ("works",):
        words = words[:-1]
    for approval in (each for each in english.APPROVALS if words[-len(each) :] == each):
        for token in said[len(words) - len(approval) :]:
            token.idiom = True


def _adds_nothing(tokens: Sequence[Token], at: int) -> bool:
    """As the middle word does in "all five men", "friend both Ben and Eve" and "see if Ben"."""
    word, before = tokens[at].word, tokens[at - 1].word if at else ""
    if word == "there":
        return at > 2 and all(not each.word.isalpha() for each in tokens[at + 1 : at + 2])
    if word == "both":
        following = [each for each in tokens[at + 1 : at + 5] if each.word != "the"]
        return any(each.word == "and" for each in following[1:3]) and following[0].word == following[0].key
    if before == "all":
        is_count = any(each.word != each.key for each in tokens[at + 1 : at + 2])
        return not is_count and (word.isdecimal() or (word in english.NUMBERS and not word.endswith("s")))
    return (
        word in ("if", "whether")
        and before in _FINDING_OUT
        and at > 0
        and _is_errand(tokens[max(at - 3, 0) : at])
    )


def _is_errand(before: Sequence[Token]) -> bool:
    """ "Go and see if" is, and "drop out if" is not."""
    verb = [each.word for each in before if each.word != "out"]
    is_bidden = verb[-2:-1] in (["to"], ["go"], ["and"]) or verb == ["find"]
    return is_bidden and verb[-1] in (*_FINDING_OUT, "find")


def _with_amounts(tokens: list[Token]) -> Iterator[Token]:
    """ "Four hundred and fifty" is one number."""
    shapes = "".join(map(_shape, tokens))
    at = 0
    for found in _AMOUNT.finditer(shapes):
        yield from tokens[at : found.start()]
        own, total, last = tokens[found.start() : (at := found.end())], 0, 0
        for word in (token.word for token in own):
            if word in english.SCALES:
                total, last = total + (last or 1) * english.SCALES[word], 0
            else:
                last += english.AMOUNTS.get(word) or english.NUMBERS.get(word, 0)
        yield Token(str(total + last), own[0].start, own[-1].end)
    yield from tokens[at:]


def _shape(token: Token) -> str:
    word = token.word
    if word in english.SCALES or word in english.AMOUNTS:
        return "S" if word in english.SCALES else "T"
    return "n" if word in english.NUMBERS else {"a": "a", "and": "&"}.get(word, ".")


def _is_hedge(tokens: Sequence[Token], at: int) -> bool:
    """The word is a noun too, which a game may use: "I might roll charm", but "roll might against charm"."""
    before = next(
        (each.word for each in reversed(tokens[max(at - 3, 0) : at]) if each.word not in english.ASIDES), "."
    )
    after = tokens[at + 1] if at + 1 < len(tokens) else None
    if before in english.SUBJECTS:
        return True
    is_noun = before in english.DETERMINERS or before in english.MARKERS or not after or after.number
    return not is_noun and after is not None and after.word.isalpha() and after.word not in _AFTER_A_NOUN


def _with_names(tokens: list[Token], long_names: Mapping[str, Sequence[tuple[str, ...]]]) -> Iterator[Token]:
    keys, at = [token.key for token in tokens], 0
    while at < len(tokens):
        first = tokens[at]
        known = long_names.get(keys[at])
        name = next((n for n in known if tuple(keys[at : at + len(n)]) == n), None) if known else None
        # "2.5 times the price" is said as "2 times the price" is.
        opening = "2" if _FRACTION.fullmatch(first.word) else first.word
        if not name and opening in _SAYINGS:
            said = (
                n for n in _SAYINGS[opening] if tuple(t.word for t in tokens[at + 1 : at + len(n)]) == n[1:]
            )
            name = next(said, None)
        last = tokens[at + len(name) - 1] if name else first
        word = english.SAYINGS.get(name, " ".join(name)) if name else ""
        if opening != first.word and word.startswith(english.MULTIPLE):
            word = english.MULTIPLE + first.word
        yield Token(word, first.start, last.end, first.capital, last.owner, first.quoted) if name else first
        at += len(name) if name else 1


def _link(tokens: Sequence[Token], at: int) -> str | None:
    token, word = tokens[at], tokens[at].word
    if word in (".", "?", ",", ":"):
        return "." if word == "?" else word
    following = tokens[at + 1].word if at + 1 < len(tokens) else ""
    if token.idiom:
        return None
    if word == "and" and any(each.word == "between" for each in tokens[max(at - 3, 0) : at]):
        return None
    if word in ("and", "but", "so"):
        return word
    if word in ("then", "plus", "followed") or (
        word in ("while", "whilst") and following not in english.SUBJECTS
    ):
        return "and"
    if word in english.EXCEPT:
        return "but"
    if word in english.CONDITIONS and not (word == "else" and tokens[at - 1].word.endswith(_BEFORE_ELSE)):
        return ","
    if word == "than" and any(each.word == "rather" for each in tokens[max(at - 8, 0) : max(at - 1, 0)]):
        return "because"
    is_reason = (word == "as" and following in english.SUBJECTS) or (word, following) in _ASIDE_OPENINGS
    return "because" if word in english.REASONS or is_reason else None


def _is_tag(found: Sequence[Phrase]) -> bool:
    """As in "Hire a servant, would you?"."""
    last = found[-1]
    if last.link != "," or tuple(token.word for token in last.tokens) not in english.TAGS:
        return False
    for token in last.tokens:
        token.idiom = True
    return True


def _mark_question(found: Sequence[Phrase]) -> None:
    for phrase in reversed(found):
        if phrase.sentence != found[-1].sentence:
            break
        phrase.question = True
