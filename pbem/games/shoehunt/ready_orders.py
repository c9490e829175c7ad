"""The ready orders of a report: a sensible turn that the player can afford as a whole."""

from collections.abc import Iterator, Sequence

from pbem.engine.review import Suggestion
from pbem.games.shoehunt import advice
from pbem.games.shoehunt.orders import Buy, Friend, Hire, Sell, Spy, Stats, Talent
from pbem.games.shoehunt.settings import HuntSettings
from pbem.games.shoehunt.shops import may_use
from pbem.games.shoehunt.staff import SERVANT, places, post_of
from pbem.games.shoehunt.state import STATS, Pair
from pbem.games.shoehunt.view import View
from pbem.games.shoehunt.visitor import Haggle

_MOST_FRIENDS = 12
_PATIENCE = 3
"""The visitors to whom stock may have to be offered."""


def ready_orders(settings: HuntSettings, view: View) -> list[Suggestion]:
    if not view.alive:
        return []
    ready = []
    if view.turn == 1:
        ready.append(Suggestion(Stats(even_split(view)), advice.SplitHint()))
        ready.append(Suggestion(Talent(view.talent), advice.TalentHint()))
    return [*ready, *_friendships(view), *_errands(settings, view)]


def even_split(view: View) -> tuple[tuple[str, int], ...]:
    return tuple((name, view.stats[name]) for name in STATS)


def _friendships(view: View) -> Iterator[Suggestion]:
    closed = [shop for shop in view.shops if view.name not in shop.keepers]

    def opens(name: str) -> tuple[str, ...]:
        return tuple([shop.id for shop in closed if name in shop.keepers])

    known = [*view.friends, *(name for name in view.suitors if name not in view.enemies)][:_MOST_FRIENDS]
    for name in known:
        yield Suggestion(
            Friend(name), advice.FriendHint("renew" if name in view.friends else "answer", opens(name))
        )
    # An offer can only be answered in the turn after it, so it is lost unless it is made again.
    repeated = [name for name in view.courted if name not in view.enemies][: _MOST_FRIENDS - len(known)]
    for name in repeated:
        yield Suggestion(Friend(name), advice.FriendHint("repeat", opens(name)))
    for name in keepers_to_court(view, known):
        if name not in repeated:
            yield Suggestion(Friend(name), advice.FriendHint("court", opens(name)))


def keepers_to_court(view: View, friends: list[str]) -> list[str]:
    """One for each shop that has a wanted pair and that these friends do not open; another one each turn."""
    needed, courted = {pair.shop for pair in view.to_buy}, list[str]()
    for shop in view.shops:
        if shop.id in needed and not may_use(shop.keepers, view.name, friends + courted):
            keepers = [name for name in shop.keepers if name not in view.enemies] or shop.keepers
            courted.append(keepers[(view.turn + view.living.index(view.name)) % len(keepers)])
    return courted


def _errands(settings: HuntSettings, view: View) -> Iterator[Suggestion]:
    budget = view.money - sum(post_of(settings, employee.id).wage for employee in view.staff)
    open_shops = view.open_shops(view.friends)
    wishes = sorted((pair for pair in view.to_buy if pair.shop in open_shops), key=lambda pair: pair.price)
    wares = [view.pairs[pair] for pair in view.shoes if not view.pairs[pair].unique]
    if not wares:
        models = [pair for shop in view.shops if shop.id in open_shops for pair in shop.models]
        wishes += sorted(models, key=lambda pair: -pair.price)[:1]
    # What a spy sees in the last turn comes too late to use.
    unseen = [pair for pair in view.with_rivals if not view.last_seen(pair)]
    may_hire, may_spy = True, bool(unseen and view.rivals) and view.turn < settings.victory.last_turn
    for place in sorted(places(settings, SERVANT), key=lambda place: not view.employee(place)):
        fee = 0 if view.employee(place) else settings.servants.hire + settings.servants.wage
        affordable = (pair for pair in wishes if pair.price + fee <= budget)
        wish = next((pair for pair in affordable if pair.unique or _pays(settings, view, pair, fee)), None)
        if wish and (view.employee(place) or may_hire):
            if not view.employee(place):
                may_hire = False
                yield Suggestion(Hire(place), advice.HireHint())
            wishes.remove(wish)
            if not wish.unique:
                wares.append(wish)
            budget -= wish.price + fee
            yield Suggestion(Buy(place, (wish.id,)), advice.BuyHint(wish.id))
        elif may_spy and view.employee(place) and settings.spying.price <= budget:
            may_spy = False
            budget -= settings.spying.price
            yield Suggestion(Spy(place, least_known(view)), advice.SpyHint())
    if wares and (sale := best_offer(settings, view, max(wares, key=lambda pair: pair.price))):
        yield Suggestion(sale[0], advice.SellHint(sale[1]))


def _pays(settings: HuntSettings, view: View, ware: Pair, fee: int) -> bool:
    """Whether stock is likely to earn more than it costs, if the next few visitors are like this one."""
    sale = best_offer(settings, view, ware)
    tries = min(_PATIENCE, settings.victory.last_turn - view.turn + 1)
    return sale is not None and (1 - (1 - sale[1]) ** tries) * sale[0].price > ware.price + fee


def least_known(view: View, watched: Sequence[str] = ()) -> str:
    """The rival who has gone longest without being spied on."""
    seen = {dossier.name: dossier.turn for dossier in view.dossiers} | dict.fromkeys(watched, view.turn)
    at = view.living.index(view.name)
    return min(view.living[at + 1 :] + view.living[:at], key=lambda name: seen.get(name, 0))


def best_offer(settings: HuntSettings, view: View, pair: Pair) -> tuple[Sell, float] | None:
    """The offer that brings most on average, and its odds. None if the visitor cannot be sold it at a profit."""
    if view.visitor is None:
        return None
    haggle, persuasion = (
        Haggle(settings, view.visitor.level, pair.price),
        view.skills["persuasion"] - view.penalty,
    )
    price = haggle.best_price(persuasion)
    odds = float(haggle.odds(price, persuasion))
    return (Sell(pair.id, price), odds) if odds and price > pair.price else None
