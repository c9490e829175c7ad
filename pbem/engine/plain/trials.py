"""Find the order in a line that only asks what it would do: "What if I hired S1? Just a dry run"."""

from collections.abc import Sequence

from pbem.engine import english
from pbem.engine.plain.forms import Form, Vocabulary
from pbem.engine.plain.phrases import Phrase, Token


def as_order(text: str, phrases: Sequence[Phrase], vocabulary: Vocabulary) -> tuple[Form, str] | None:
    """The command that makes a trial of the line, and the line with its question made a wish. Nothing of a trial is
    carried out, so this can be bolder than the rest of the reader."""
    trial = next((form for form in vocabulary.forms if form.kind.only_tries), None)
    if not trial or not (marks := [token for phrase in phrases for token in _marks(trial, phrase.tokens)]):
        return None
    parts = []
    for phrase in phrases:
        tokens = [token for token in phrase.tokens if token not in marks and not token.idiom]
        while tokens and _is_frame(tokens[0]):
            del tokens[0]
        while tokens and _is_frame(tokens[-1]):
            del tokens[-1]
        if any(token.key in vocabulary.name_words or token.number for token in tokens):
            link = " and" if phrase.link == "and" else ","
            parts.append(f"{link} {' '.join(_in_present(text, token, vocabulary) for token in tokens)}")
    return (trial, "I will " + "".join(parts).split(" ", 1)[1].removeprefix("and ")) if parts else None


def _marks(trial: Form, tokens: Sequence[Token]) -> list[Token]:
    said = [token for token in tokens if token.word not in ("actually", "really", "a")]
    words = tuple(token.word for token in said)
    return [
        token
        for at, word in enumerate(words)
        for verb in trial.openers.get(word, ())
        if words[at : at + len(verb)] == verb
        for token in said[at : at + len(verb)]
    ]


def _is_frame(token: Token) -> bool:
    return (token.word in english.SUPPOSING or token.small) and not token.number


def _in_present(text: str, token: Token, vocabulary: Vocabulary) -> str:
    word = token.word
    stems = [word[:-cut] for cut in (1, 2, 3)] if word.endswith("ed") else []
    stems += [word[:-3], word[:-4], f"{word[:-3]}e"] if word.endswith("ing") else []
    present = english.PRESENT.get(word) or next((stem for stem in stems if stem in vocabulary.verbs), None)
    return present if present and token.key not in vocabulary.name_words else text[token.start : token.end]
