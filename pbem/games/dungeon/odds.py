"""Exact chances, for receipts and bots."""

from collections.abc import Sequence
from fractions import Fraction
from math import comb, prod

from pbem.games.dungeon.settings import DungeonSettings


def reaches(faces: Sequence[int], modifier: int, size: int) -> bool:
    """The one test behind every check and every roll of a Scene."""
    return any(face + modifier >= size for face in faces)


def to_reach(dice: Sequence[int], modifier: int, size: int) -> Fraction:
    short = (sum(not reaches([face], modifier, size) for face in range(1, die + 1)) for die in dice)
    return 1 - Fraction(prod(short), prod(dice))


def to_win_all_in(settings: DungeonSettings, dice: int, needed: int) -> Fraction:
    hit = to_reach([settings.all_in.die], 0, settings.all_in.hits_from)
    # A written Scene can add thousands of dice, but the ways to fall short are few.
    short = (comb(dice, n) * hit**n * (1 - hit) ** (dice - n) for n in range(min(needed, dice + 1)))
    return 1 - sum(short, Fraction())


def to_lose_to_lust(settings: DungeonSettings, sexy: int) -> Fraction:
    safe = to_reach([settings.lust.overflow_die], 0, settings.lust.overflow_loses_up_to + 1)
    return 1 - safe**sexy
