"""What the reader of plain words must know of the duel: what things are called, and which lines can be played."""

from collections.abc import Sequence
from contextlib import suppress

from pbem.engine.english import ORDINALS
from pbem.engine.orders import Order
from pbem.engine.plain.forms import OTHER
from pbem.games.duel.advice import Illegal
from pbem.games.duel.legality import Declaration, split
from pbem.games.duel.orders import Auto, Copies, Deck, Pass, Plan
from pbem.games.duel.review import review_orders
from pbem.games.duel.settings import DuelSettings
from pbem.games.duel.view import View, foreseen, pictured

_FEATS = {
    "counter": ["counter", "counterspell", "cancel", "stop", "negate"],
    "erase": ["erase", "banish"],
    "mesmerize": ["mesmerize", "mesmerise"],
    "shield": ["shield", "protect", "safe"],
}


def descriptions(settings: DuelSettings, view: View) -> dict[str, list[str]]:
    found = {OTHER: [view.rival.name], "AUTO": ["standing", "answer", "automatic"]}
    if view.stage == "decks":
        found |= {name: [deck.about, deck.about.partition(".")[0]] for name, deck in settings.decks.items()}
    for side in (view.you, view.rival):
        least = min((man.loyalty for man in side.men), default=0)
        found |= {
            man.id: ["man", "guy", side.name, *["weakest"] * (man.loyalty == least)] for man in side.men
        }
        found |= {
            servant.id: ["servant", "girl", "lady", servant.card, side.name] for servant in side.servants
        }
    for name in view.hand:
        card = settings.cards[name]
        feats = [*card.abilities, *(["shield"] if card.does.shield else [])]
        found[name] = [word for feat in feats for word in _FEATS.get(feat, ())]
    for step in view.plan:
        place = [each.verb for each in view.plan[: step.number]].count(step.verb)
        ordinals = [word for word, number in ORDINALS.items() if number == place]
        named = [
            step.card,
            step.card.split()[-1],
            step.servant or step.card,
            *(word for each in step.targets for word in (each.id, each.label.split()[-1])),
        ]
        nouns = (step.verb, "spell") if step.verb == "cast" else (step.verb,)
        named += [f"{ordinal} {noun}" for ordinal in ordinals for noun in (*nouns, "one")]
        found[str(step.number)] = [*named, view.rival.name, *nouns]
    return found


def sensible(
    settings: DuelSettings, view: View, before: Sequence[Order], options: Sequence[Order]
) -> list[Order]:
    if isinstance(options[0], Auto):
        return [
            order
            for order in options
            if len(before) not in review_orders(settings, view, [*before, order]).errors
        ]
    if not view.your_move or view.stage == "decks":
        return [order for order in options if view.your_move and isinstance(order, Deck | Copies | Pass)]
    move, next_plan = split(view.stage, before)
    declaration = Declaration(pictured(settings, view), view.you.name)
    for order in move:
        with suppress(Illegal):
            declaration.megami.energy = settings.energy.most
            declaration.add(order)
    if next_plan is not None:
        return sensible(settings, foreseen(declaration), next_plan, options)

    # A card that is too dear is meant all the same, and the receipt says what it lacks.
    declaration.megami.energy = settings.energy.most
    # V1 and "Doorkeeper" may be one Servant, so orders are told apart by the step that they make.
    steps: dict[str, Order] = {}
    for order in options:
        with suppress(Illegal):
            is_plan = isinstance(order, Plan) and view.stage == "answer"
            steps.setdefault(repr(order if is_plan else declaration.draft(order) or order), order)
    return [order for order in steps.values() if view.stage == "answer" or not isinstance(order, Plan)]
