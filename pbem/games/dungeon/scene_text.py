"""Read a Scene that the GM has written in a mail."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from pbem.engine.words import WRAPPED, fold, is_blank, is_comment
from pbem.games.dungeon.cards import MOST_RESULTS, check_card
from pbem.games.dungeon.notation import BadNotation, read_entry, read_rule
from pbem.games.dungeon.spoilers import gives_away
from pbem.games.dungeon.vocabulary import DIFFICULTY, STATS, Card, Entry, Kind, Rule

MOST_LINES = 80

_PAIR = re.compile(rf"({'|'.join(STATS)}|{DIFFICULTY}|danger)[\s:=]*(?:d?(\d\d?)\b|(none))[\s,;.]*(?:and )?")
_KIND = re.compile(rf"(?:kind[\s:]+)?({'|'.join(Kind)})(?: scene)?")
_FEATURE = re.compile(r"feature\b[\s:]*(.*)", re.IGNORECASE)
_FEAR = re.compile(r"fear(?: ability)?\b(?! (?:roll|up|down)\b)[\s:]*(.*)", re.IGNORECASE)
_RESULT = re.compile(r"(\d\d?)(?: ?[-–] ?(\d\d?))?[\s.:)]+(.*)")
_UNFINISHED = re.compile(r"(?:[,;:]|\b(?:and|or|to|at|way|later))$", re.IGNORECASE)


class BadLine(BadNotation):
    def __init__(self, line: str, reason: str) -> None:
        super().__init__(reason)
        self.line = line


def read_scene(name: str, lines: Sequence[str], ladder: Sequence[int], fate: int) -> Card:
    """Raises `BadNotation`, as a `BadLine` where one line is to blame."""
    if len(lines) > MOST_LINES:
        raise BadNotation(f"A Scene may have at most {MOST_LINES} lines.")
    if gives_away(name):
        raise BadNotation("The Player sees the name, so put the stats on the lines below it.")
    draft = _Draft()
    for line in _unwrapped(lines):
        try:
            draft.take(line)
        except BadNotation as error:
            raise BadLine(line, str(error)) from None
    card = draft.card(name)
    check_card(card, ladder, fate)
    return card


def _unwrapped(lines: Sequence[str]) -> list[str]:
    """A rule may run on, whether its writer or the mail client broke it."""
    joined: list[str] = []
    last = ""
    for typed in lines:
        if is_blank(typed) or is_comment(typed):
            continue
        line = re.sub(r"^[-*•–]\s+", "", " ".join(typed.partition("#")[0].split()))
        follows_rule = bool(joined) and _is_rule(joined[-1]) and not _is_rule(line)
        is_dice = _PAIR.match(fold(line)) or _KIND.fullmatch(fold(line))
        if follows_rule and (_UNFINISHED.search(last) or (len(last) >= WRAPPED and not is_dice)):
            joined[-1] += f" {line}"
        else:
            joined.append(line)
        last = line
    return joined


def _is_rule(line: str) -> bool:
    return any(form.fullmatch(line) for form in (_FEATURE, _FEAR, _RESULT))


@dataclass
class _Draft:
    kind: Kind | None = None
    dice: dict[str, int] = field(default_factory=dict)
    features: list[Rule] = field(default_factory=list)
    fear: Entry | None = None
    table: dict[int, Entry] = field(default_factory=dict)

    def take(self, line: str) -> None:
        if found := _KIND.fullmatch(fold(line)):
            self.kind = Kind(found[1])
        elif found := _FEATURE.fullmatch(line):
            name, _, rule = found[1].partition(":")
            if ":" not in rule:
                raise BadNotation("Write a feature as “feature name: trigger: effects”.")
            self.features.append(read_rule(name, rule))
        elif found := _FEAR.fullmatch(line):
            if self.fear:
                raise BadNotation("A Scene has only one Fear ability.")
            self.fear = read_entry(found[1], "Terror")
        elif found := _RESULT.fullmatch(line):
            self._take_result(int(found[1]), int(found[2] or found[1]), read_entry(found[3], "A mishap"))
        else:
            self._take_dice(re.sub(r"^stats[\s:]*", "", fold(line)))

    def _take_result(self, low: int, high: int, entry: Entry) -> None:
        if not 1 <= low <= high <= MOST_RESULTS:
            raise BadNotation(f"Results are numbered upwards from 1, to {MOST_RESULTS} at most.")
        for number in range(low, high + 1):
            if self.table.setdefault(number, entry) is not entry:
                raise BadNotation(f"Result {number} is there twice.")

    def _take_dice(self, text: str) -> None:
        if rest := _PAIR.sub("", text).strip():
            raise BadNotation(
                f"“{rest[:60]}” is not understood. A line holds the kind, stats such as “might D8”, "
                "a feature, the Fear ability or a numbered result. Story goes outside NEW SCENE and END."
            )
        for stat, size, _ in _PAIR.findall(text):
            if stat in self.dice:
                raise BadNotation(f"{stat.title()} is there twice.")
            if not size and stat != "danger":
                raise BadNotation(f"{stat.title()} needs a die.")
            self.dice[stat] = int(size or 0)

    def card(self, name: str) -> Card:
        if gaps := [number for number in range(1, max(self.table, default=0)) if number not in self.table]:
            raise BadNotation(f"The table has no result {gaps[0]}.")
        stats = {stat: self.dice[stat] for stat in (*STATS, DIFFICULTY) if stat in self.dice}
        table = tuple(self.table[number] for number in sorted(self.table))
        kind = self.kind or self._evident_kind()
        return Card(name, kind, stats, tuple(self.features), self.dice.get("danger", 0), self.fear, table)

    def _evident_kind(self) -> Kind:
        if DIFFICULTY in self.dice or self.table:
            return Kind.SELF
        return Kind.DANGEROUS if self.fear or "danger" in self.dice else Kind.ORDINARY
