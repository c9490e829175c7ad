"""Everything that is true of a Shoe Hunt between two turns."""

from dataclasses import dataclass
from operator import not_
from typing import Annotated, Literal

from pydantic import Field

from pbem.engine.names import SeatName

STATS = ("PHY", "INT", "CHR", "PER", "DEX")
SELF = "SELF"


@dataclass(frozen=True, slots=True)
class Pair:
    """A unique pair, or an ordinary model."""

    id: str
    name: str
    shop: str
    price: int
    unique: bool


@dataclass(frozen=True, slots=True)
class Shop:
    id: str
    name: str
    keepers: tuple[SeatName, ...]
    """The players to whom it was allotted, living or not."""
    pairs: tuple[str, ...]
    """All that belong to it. A unique one is in stock whenever no player holds it."""


@dataclass(frozen=True, slots=True)
class Employee:
    id: str
    stats: dict[str, int]
    skills: dict[str, int]
    life: int


@dataclass(frozen=True, slots=True)
class Visitor:
    occupation: str
    level: int


@dataclass(frozen=True, slots=True)
class Dossier:
    """What a spy last saw in a rival's house."""

    name: SeatName
    turn: int
    shoes: tuple[str, ...]
    friends: tuple[SeatName, ...]
    enemies: tuple[SeatName, ...]


@dataclass(frozen=True, slots=True)
class Memo:
    """An entry of a diary. The house took `pair` from `name`, lost `pair` to a thief, or was betrayed by `name`."""

    turn: int
    what: Literal["took", "lost", "betrayed"]
    name: SeatName | None
    pair: str | None


@dataclass
class Player:
    """Its values are replaced and never changed in place, so a shallow copy is a safe one."""

    name: SeatName
    money: int
    stats: dict[str, int]
    skills: dict[str, int]
    talent: str
    life: int
    wanted: tuple[str, ...]
    visitor: Visitor | None
    shoes: tuple[str, ...] = ()
    staff: tuple[Employee, ...] = ()
    """Longest-serving first."""
    friends: tuple[SeatName, ...] = ()
    enemies: tuple[SeatName, ...] = ()
    suitors: tuple[SeatName, ...] = ()
    """Those whose friendship was offered last turn, and not returned."""
    dossiers: tuple[Dossier, ...] = ()
    out: Literal["killed", "resigned"] | None = None
    diary: Annotated[tuple[Memo, ...], Field(exclude_if=not_)] = ()
    """Not stored while it is empty, so that the states of games that keep none still have their recorded hashes."""

    @property
    def found(self) -> int:
        return sum(pair in self.shoes for pair in self.wanted)

    def employee(self, place: str) -> Employee | None:
        return next((employee for employee in self.staff if employee.id == place), None)

    def let_go(self, place: str) -> None:
        self.staff = tuple(employee for employee in self.staff if employee.id != place)

    def update(self, changed: Employee) -> None:
        self.staff = tuple(changed if employee.id == changed.id else employee for employee in self.staff)

    def gain(self, *pairs: str) -> None:
        self.shoes = in_order(*self.shoes, *pairs)

    def lose(self, *pairs: str) -> None:
        shoes = list(self.shoes)
        for pair in pairs:
            shoes.remove(pair)
        self.shoes = tuple(shoes)


@dataclass
class State:
    turn: int
    """The open turn."""
    pairs: dict[str, Pair]
    """Shared by every state and view of a game, and so never changed in place."""
    shops: tuple[Shop, ...]
    players: dict[SeatName, Player]

    def copy(self) -> "State":
        """One that a step may change, with its players in the order of their names."""
        players = {name: Player(**vars(self.players[name])) for name in sorted(self.players)}
        return State(self.turn, self.pairs, self.shops, players)

    def living(self) -> list[Player]:
        return [player for player in self.players.values() if not player.out]

    def sold_out(self) -> set[str]:
        """The unique pairs that are in players' hands."""
        pairs, held = self.pairs, set[str]().union(*[player.shoes for player in self.players.values()])
        return {pair for pair in held if pairs[pair].unique}

    def unique_pairs(self, player: Player) -> list[str]:
        return [pair for pair in player.shoes if self.pairs[pair].unique]

    def remove(self, player: Player, how: Literal["killed", "resigned"]) -> None:
        """The player is out: the shoes go back to their shops, the staff leave, and all ties end."""
        player.out, player.money, player.life, player.visitor = how, 0, 0, None
        player.shoes = player.staff = player.friends = player.enemies = player.suitors = player.dossiers = ()
        player.diary = ()
        for other in self.living():
            other.friends = tuple(name for name in other.friends if name != player.name)
            other.enemies = tuple(name for name in other.enemies if name != player.name)
            other.suitors = tuple(name for name in other.suitors if name != player.name)
            other.dossiers = tuple(dossier for dossier in other.dossiers if dossier.name != player.name)


def in_order(*pairs: str) -> tuple[str, ...]:
    """Ids as a shop lists them: A2, A10, AX1, B1."""
    return tuple(sorted(pairs, key=lambda pair: (pair[0], pair[1] == "X", len(pair), pair)))
