"""The public news of a turn: what anyone can tell from the shop windows and the list of the living."""

from functools import cached_property

from pbem.engine.notices import Notice
from pbem.games.shoehunt.shops import living_keepers
from pbem.games.shoehunt.state import Pair, State, in_order


class Item(Notice, phrases="shoehunt/gazette.html"): ...


class Departure(Item):
    player: str
    how: str


class ShopOpened(Item):
    shop: str
    name: str


class Sales(Item):
    pairs: tuple[Pair, ...]
    left: int

    @cached_property
    def dearest(self) -> Pair:
        return max(self.pairs, key=lambda pair: pair.price)

    @cached_property
    def others(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.id != self.dearest.id]

    @cached_property
    def other_ids(self) -> str:
        """Worked out once, as a large table buys many pairs and has many readers."""
        return ", ".join(pair.id for pair in self.others)


class Restocked(Item):
    pairs: tuple[Pair, ...]


def gazette(before: State, after: State) -> list[Notice]:
    items: list[Notice] = [
        Departure(name, player.out)
        for name, player in sorted(after.players.items())
        if player.out and not before.players[name].out
    ]
    items += [
        ShopOpened(shop.id, shop.name)
        for shop in after.shops
        if living_keepers(before, shop) and not living_keepers(after, shop)
    ]
    then, now = before.sold_out(), after.sold_out()
    sold, back = (tuple(after.pairs[pair] for pair in in_order(*ids)) for ids in (now - then, then - now))
    if sold or after.turn > before.turn:
        items.append(Sales(sold, sum(pair.unique for pair in after.pairs.values()) - len(now)))
    return [*items, Restocked(back)] if back else items
