"""Choose a drawing for a name, so that whatever a variant or a GM invents has one."""

import re
import zlib
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

T = TypeVar("T")
_WORD = re.compile(r"[\w-]+")


def one_of(text: str, options: Sequence[T]) -> T:
    """Always the same one for the same text, in any process."""
    return options[zlib.crc32(text.encode(errors="replace")) % len(options)]


def look(text: str, cues: Mapping[str, str], otherwise: str | None = None) -> str:
    """The look for the first word of the text that calls for one. `cues` gives each look's words."""
    return _look(text, tuple(cues), tuple(cues.values()), otherwise)


@lru_cache(maxsize=4096)
def _look(text: str, looks: tuple[str, ...], cues: tuple[str, ...], otherwise: str | None) -> str:
    known = _by_word(looks, cues)
    found = (known[stem] for stem in _stems(text) if stem in known)
    return next(found, None) or otherwise or one_of(text, looks)


@lru_cache(maxsize=32)
def _by_word(looks: tuple[str, ...], cues: tuple[str, ...]) -> dict[str, str]:
    return {stem: name for name, words in zip(looks, cues, strict=True) for stem in _stems(words)}


def _stems(text: str) -> list[str]:
    return [word.removesuffix("s") for word in _WORD.findall(text.casefold())]
