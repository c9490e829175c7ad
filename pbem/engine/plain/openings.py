"""Find where a letter opens in plain words, as in "Tell Ben: …", and put that opening into its standard spelling."""

import re
from collections.abc import Iterable
from itertools import pairwise

from pbem.engine import english
from pbem.engine.fields import Name, Several
from pbem.engine.names import Lexicon
from pbem.engine.orders import Order, patterns
from pbem.engine.plain.phrases import phrases_of
from pbem.engine.words import Word, words_of

_LONGEST = 12
_SMALL = (
    (english.ASIDES - english.COURTESY - {"yes"})
    | english.LEADS
    | {
        *("the", "a", "this", "for", "can", "could", "you", "would", "like"),
        *("privately", "private", "secret", "only", "message", "note", "send", "know", "quick", "in", "from"),
    }
)
_EVERYONE = ("everyone", "everybody")
_INTRODUCTION = re.compile(
    r"^(?:know )?(?:privately |in private |out of character,? )?(?:that (?!was |is )|to )?"
)
INDIRECT = english.NEGATIONS | english.ASKING | {"if", "about", "some", "something", "anything", "whatever"}
_HOW = {"be", "out", "ooc", "off", "by", "via", "with", "quietly", "nicely", "politely"}
_OF_ANOTHER = ("as", "without", "just", "he", "she", "him", "her", "his", "hers")
_BEFORE_TO = ("want", "have", "like", "love", "need", "happy", "glad", "welcome", "ready")
_SENTENCE = re.compile(r"(?<=[.!?;,])\s+(?=\w)|\s(?=and\s)")


def respelt(line: str, kinds: Iterable[type[Order]], lexicon: Lexicon) -> str | None:
    """Without a colon, its words are taken for a letter only if a reader's whole name follows the verb."""
    words = words_of(line[:200], _LONGEST)
    colon = next((at + 1 for at, word in enumerate(words) if word.colon), None)
    folded = [word.folded.replace("’", "'").partition("'")[0] for word in words[:colon]]
    verbs = [
        (verb, kind) for kind in kinds for verb in english.phrases(kind.verbs) if set(verb) <= set(folded)
    ]
    for verb, kind in sorted(verbs, key=lambda entry: -len(entry[0])):
        start = min(map(folded.index, verb))
        # "Send Ben a message:" has its reader before the verb.
        start = folded.index("send") if colon == start + 1 and "send" in folded[:start] else start
        if any(word not in _SMALL | english.ASIDES | {"lets", "ill"} for word in folded[:start]):
            continue
        rest = [word for word, key in list(zip(words, folded, strict=False))[start:] if key not in verb]
        readers, others = _readers(rest, kind, lexicon)
        head = f"{patterns(kind)[0].verb} {', '.join(readers)}"
        is_plain = len(verb) > 1 or verb[0] not in english.SMALL
        if colon and readers and not others:
            return f"{head}:{line[words[colon - 1].end :]}"
        if colon and is_plain and len(others) == 1 and others[0].text[0].isupper():
            return f"{head} {others[0].text}:{line[words[colon - 1].end :]}"
        if is_plain and readers and others and (text := _text_after(line, rest, others[0])):
            return f"{head}: {text}"
    return None


def opens_with_colon(line: str) -> bool:
    """Then its writer has marked where the letter starts."""
    return any(word.colon for word in words_of(line[:200], _LONGEST))


def _readers(words: list[Word], kind: type[Order], lexicon: Lexicon) -> tuple[list[str], list[Word]]:
    """The names with which the words open, and all that follows them."""
    part = next(part for _, _, part in patterns(kind)[0].layout() if part)
    atom = part.fields[0] if isinstance(part, Several) else part
    assert isinstance(atom, Name)
    names, readers, at = atom.names(lexicon), list[str](), 0
    while at < len(words):
        spans = range(min(at + names.most_words, len(words)), at, -1)
        typed = ((" ".join(word.folded for word in words[at:stop]), stop) for stop in spans)
        found = next(
            ((name, n) for key, n in typed if (name := names.exactly("all" if key in _EVERYONE else key))),
            None,
        )
        if found:
            readers.append(found[0])
        elif words[at].folded not in _SMALL or words[at].folded in ("me", "us"):
            break
        at = found[1] if found else at + 1
    return readers, words[at:]


def _text_after(line: str, words: list[Word], first_other: Word) -> str:
    """From the end of the last name, since the text may open with small words."""
    names = [word for word in words if word.start < first_other.start and word.folded not in _SMALL]
    return _INTRODUCTION.sub("", line[names[-1].end :].strip(" ,-–—")) if names else ""


def is_direct_speech(text: str) -> bool:
    """Whether words that follow "Tell Ben" with no colon can hold nothing that is meant for the host alone.

    That could be a reason, as in "Tell Ben I am broke so that he leaves me alone", or a way to tell him.
    """
    phrases = phrases_of(text, {})
    words = [token.word for phrase in phrases for token in phrase.tokens]
    purposes = (before for before, word in pairwise(words) if word == "to")
    return (
        0 < len(words) <= 20
        and all(phrase.tokens[0].word == "if" for phrase in phrases[1:])
        and words[0] not in INDIRECT | _HOW
        and not any(word in _OF_ANOTHER or word.startswith(("anon", "secret")) for word in words)
        and all(word.endswith("ing") or word in _BEFORE_TO for word in purposes)
    )


def later_opening(line: str, kinds: Iterable[type[Order]], lexicon: Lexicon) -> tuple[str, str] | None:
    """What stands before a letter that opens in the middle of a line, and that letter."""
    kinds = tuple(kinds)
    for gap in _SENTENCE.finditer(line):
        if letter := respelt(line[gap.end() : gap.end() + 200], kinds, lexicon):
            return line[: gap.start()], letter + line[gap.end() + 200 :]
    return None
