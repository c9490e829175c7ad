"""What the reader of plain words must know of the hunt: what things are called, and which orders make sense."""

from collections.abc import Callable, Sequence

from pbem.engine.orders import Order
from pbem.engine.plain.forms import CURRENT, OTHER
from pbem.games.shoehunt import orders
from pbem.games.shoehunt.filing import as_filed
from pbem.games.shoehunt.legality import place_in, refusals
from pbem.games.shoehunt.settings import HuntSettings
from pbem.games.shoehunt.staff import HENCHMAN, SERVANT, places
from pbem.games.shoehunt.state import SELF
from pbem.games.shoehunt.view import View

_STATS = {
    "PHY": ["physique", "physical", "strength"],
    "INT": ["intelligence", "intellect", "brains", "smarts", "wits"],
    "CHR": ["charisma", "charm", "cha"],
    "PER": ["perception"],
    "DEX": ["dexterity", "agility"],
}
_SKILLS = {
    "persuasion": ["persuasive", "persuading", "persuader", "haggling", "haggler"],
    "seduction": ["seductive", "seducing", "seducer"],
    "discretion": ["discreet", "stealth", "stealthy", "sneaky"],
}
_SERVANTS = (
    *("servant", "guy", "lad", "man", "boy", "minion", "helper", "footman", "manservant", "valet", "lackey"),
    *("someone", "somebody", "staff", "pair of hands", "assistant", "worker", "chap", "fellow", "bloke"),
    *("butler", "errand boy", "runner", "shopper", "flunky", "gofer"),
)
_HENCHMEN = ("henchman", "thug", "goon", "muscle", "heavy", "hitman", "assassin", "bruiser", "enforcer")
_ORDINALS = ("first", "second", "third", "fourth")


def descriptions(settings: HuntSettings, view: View) -> dict[str, list[str]]:
    found = {**_STATS, **_SKILLS, SELF: ["defense", "self defense"], OTHER: ["Sofia"]}
    found |= {"0": ["present", "gift", "free"], str(settings.character.highest): ["max", "maximum", "maxed"]}
    for post, fee, nouns, skill in (
        (SERVANT, settings.servants.hire, _SERVANTS, "discretion"),
        (HENCHMAN, settings.henchmen.hire, _HENCHMEN, "attack"),
    ):
        # "Hire a second servant" asks for one more, whichever place is empty.
        new = [f"new {noun}" for noun in nouns[:3]]
        latest = [f"{word} {each}" for word in ("my", "the") for each in new]
        found[post] = [*nouns[1:], *new, *latest, str(fee), *(f"{each} {post}" for each in _ORDINALS)]
        own = places(settings, post)
        last = max(
            (at for at, place in enumerate(own) if any(each.id == place for each in view.staff)), default=0
        )
        for at, place in enumerate(own):
            numbered = [f"{noun} {word}{at + 1}" for noun in nouns[:2] for word in ("", "number ")]
            numbered += [
                f"{ordinal} {noun}" for ordinal in _ORDINALS[at : at + 1] for noun in (*nouns[:2], "one")
            ]
            found[place] = [
                *nouns,
                skill,
                *_SKILLS.get(skill, ()),
                *numbered,
                *_ORDINALS[at : at + 1],
                str(fee),
                *(latest if at >= last else ()),
                *(new if all(each.id != place for each in view.staff) else ()),
            ]
    found |= {name: ["friend", "friendship", CURRENT, "existing"] for name in view.friends}
    visitor = (
        ["visitor", view.visitor.occupation, view.visitor.occupation.split()[-1]] if view.visitor else []
    )
    for shop in view.shops:
        for pair in (pair for pair in view.pairs.values() if pair.shop == shop.id):
            found[pair.id] = [
                f"shop {shop.id}",
                *(f"{word} {shop.id}" for word in ("from", "in", "at") if shop.id != "A"),
                shop.name,
                *shop.keepers,
                str(pair.price),
                f"{pair.price:,}",
            ]
            found[pair.id] += [] if pair.unique else ["ordinary", "cheap", "basic", *visitor]
            found[pair.id] += [f"{word} my list" for word in ("on", "from", "off") if pair.id in view.wanted]
    return found


def sensible(
    settings: HuntSettings, view: View, before: Sequence[Order], options: Sequence[Order]
) -> list[Order]:
    earlier = as_filed(settings, view, before)
    hired = [order.place for order in earlier if isinstance(order, orders.Hire)]
    gone = {order.employee for order in earlier if isinstance(order, orders.Dismiss)} - set(hired)
    thieves = sorted(view.staff, key=lambda employee: -employee.skills["discretion"])
    is_theft = isinstance(options[0], orders.Rob)
    # Whoever is hired in the same mail is hired for this. Only a theft depends on who goes.
    staff = [
        *reversed(hired),
        *(each.id for each in (thieves if is_theft else view.staff) if each.id not in gone),
    ]
    held = {
        *view.shoes,
        *(pair for order in earlier if isinstance(order, orders.Buy) for pair in order.pairs),
    }
    courted = [*view.friends, *(order.player for order in earlier if isinstance(order, orders.Friend))]

    firsts = [place for post in (SERVANT, HENCHMAN) for place in places(settings, post)[:1]]

    def is_possible(order: Order) -> bool:
        if isinstance(order, orders.Hire) and order.place in staff:
            return False
        if isinstance(order, orders.SellTo) and order.pair not in held:
            return False
        if isinstance(order, orders.BuyFrom) and not view.tradable(order.pair):
            return False
        return not refusals(settings, view, as_filed(settings, view, [order]))

    def is_open(pair: str) -> bool:
        return view.pairs[pair].shop in view.open_shops(courted)

    def buys(test: Callable[[str], bool]) -> Callable[[Order], bool]:
        return lambda order: not isinstance(order, orders.Buy) or all(map(test, order.pairs))

    # These say which pair is meant. If the rules refuse that one, no other may take its place.
    found = list(options)
    for is_meant in (
        lambda order: not isinstance(order, orders.Sell | orders.SellTo) or order.pair in held,
        buys(lambda pair: pair in view.wanted or not view.pairs[pair].unique),
    ):
        found = list(filter(is_meant, found)) or found
    found = list(filter(is_possible, found))
    for is_likelier in (
        lambda order: place_in(order) in (None, *staff),
        lambda order: place_in(order) in (None, *staff, *firsts),
        lambda order: not isinstance(order, orders.Hire) or order.place in (SERVANT, HENCHMAN),
        lambda order: order != orders.Hire(HENCHMAN) or set(firsts[1:]) <= set(staff),
        buys(view.in_stock),
        buys(is_open),
        lambda order: not isinstance(order, orders.Sell) or is_open(order.pair),
    ):
        found = list(filter(is_likelier, found)) or found
    return sorted(found, key=lambda order: staff.index(place) if (place := place_in(order)) in staff else 0)
