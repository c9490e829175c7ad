"""The game as the host sees it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from pbem.engine.dice import Dice
from pbem.engine.game import Ask, Game, History, Pace, Phase, Step
from pbem.engine.inputs import Aside, Seat, Turn
from pbem.engine.measures import Measure
from pbem.engine.names import Lexicon, Names
from pbem.engine.notices import Notice
from pbem.engine.orders import Order
from pbem.engine.plain.forms import OTHER, WRITER
from pbem.engine.review import Review, Suggestion
from pbem.engine.theme import Terms
from pbem.games.dungeon import advice, duties, grammar, legality, ready_orders, review, seating, turn
from pbem.games.dungeon.bot import Bot
from pbem.games.dungeon.edit_checks import check_state
from pbem.games.dungeon.measures import measures
from pbem.games.dungeon.notices import SceneEnded, SceneReviewed
from pbem.games.dungeon.orders import ORDERS, Award, Dock, Epilogue
from pbem.games.dungeon.resolution import Resolution
from pbem.games.dungeon.settings import NOWHERE, DungeonSettings, upgraded
from pbem.games.dungeon.state import Hero, State
from pbem.games.dungeon.turn import play_turn
from pbem.games.dungeon.view import View, view_of


class Dungeon(Game[DungeonSettings, State, View]):
    kind = "dungeon"
    title = "Lost in a Sexy Dungeon"
    pace = Pace.PROMPT
    revision = 2
    also_replays = (1,)
    adult = True
    orders = ORDERS
    keeps_story = True
    usual_players = usual_places = 1
    has_gm = True
    terms = Terms(nouns=("dungeon", "scene", "benefit", "skill"))
    settings_type = DungeonSettings
    state_type = State
    grammar_type = grammar.StoryGrammar

    @classmethod
    def upgrade_settings(cls, settings: dict[str, Any]) -> dict[str, Any]:
        return upgraded(settings)

    def player_range(self) -> tuple[int, int]:
        return 1, len(self.settings.party.falls)

    def start(self, seats: Sequence[Seat], dice: Dice) -> Step[State]:
        values, gm = self.settings, next(seat.name for seat in seats if seat.role == "gm")
        players = sorted(seat.name for seat in seats if seat.role != "gm")
        heroes = [Hero(name, values.lust.start, values.sexy.start, values.tokens.teases) for name in players]
        return _step(Resolution(values, State(heroes, gm, values.tokens.tricks), dice))

    def asks(self, state: State) -> Sequence[Ask]:
        return duties.asks(state)

    def play_turn(self, state: State, turn: Turn, dice: Dice) -> Step[State]:
        accepted = {
            ask.seat: legality.legal(self.settings, self.view(state, ask.seat), turn.orders[ask.seat])
            for ask in self.asks(state)
            if ask.seat in turn.orders
        }
        play = Resolution(self.settings, state, dice, accepted, self.playing)
        play_turn(play)
        return _step(play)

    def take_aside(self, state: State, aside: Aside, dice: Dice) -> Step[State]:
        play = Resolution(self.settings, state, dice)
        turn.take_aside(play, aside.seat, aside.orders)
        step, asks = _step(play), self.asks(play.state)
        # Story is news only to its readers, but a FADE or a ruling can change what its writer is asked.
        readers = {ask.seat for ask in {*asks} ^ {*self.asks(state)}}
        if play.state.ask != state.ask:
            readers.add(aside.seat)
        if any(told.reaches(hero.player) for told in play.news for hero in state.heroes):
            readers |= {*step.report_to} - {aside.seat}
        return replace(step, report_to=sorted(readers))

    def release(self, state: State, seat: str, dice: Dice) -> Step[State]:
        play = Resolution(self.settings, state, dice)
        if (hero := play.state.hero_of(seat)) and len(state.present) > 1:
            seating.leave(play, hero)
        else:
            turn.end_story(play, "left", seat)
        return _step(play)

    def admit(self, state: State, seat: Seat, dice: Dice) -> Step[State]:
        play = Resolution(self.settings, state, dice)
        seating.come_back(play, seat)
        return _step(play)

    def end_early(self, state: State, dice: Dice) -> Step[State]:
        play = Resolution(self.settings, state, dice)
        turn.end_story(play, "ended")
        return _step(play)

    def check_state(self, state: State) -> None:
        check_state(self.settings, state)

    def view(self, state: State, seat: str) -> View:
        return view_of(self.settings, state, seat)

    def lexicon(self, view: View) -> Lexicon:
        named = [hero for hero in view.party if hero.name and not hero.left]
        sheets = [hero.sheet for hero in named] if view.is_gm else [view.sheet]
        sheets += [view.own.proposal] if view.own and view.own.proposal else []
        return {
            "Benefit": Names([*self.settings.benefit_rules, *(each.name for each in view.benefits)]),
            "Setting": Names([*legality.places_of(self.settings, view), NOWHERE]),
            "Skill": Names(skill.name for sheet in sheets for skill in sheet.skills),
            "Scene": Names(list(legality.cards_of(self.settings, view))),
            "feature": Names([feature.name for feature in view.card.features] if view.card else []),
            "character": Names({name: hero.name for hero in named for name in (hero.player, hero.name)}),
        }

    def descriptions(self, view: View) -> Mapping[str, Sequence[str]]:
        # Among several characters, the GM's "you" is nobody in particular.
        hero = "" if view.is_gm and view.party[1:] else view.sheet.name
        names = [hero, view.scene.name if view.scene else ""]
        own, other = reversed(names) if view.is_gm else names
        found = {WRITER: [own, *own.split()], OTHER: [other, *other.split()]}
        found[WRITER if view.is_gm else OTHER].append("scene")
        if not view.is_gm and view.scene:
            skills = {skill.name: skill.size for skill in view.sheet.skills}
            for noun, dice in (("stat", view.sheet.stats), ("skill", skills)):
                found |= {name: [f"best {noun}"] for name, size in dice.items() if size == max(dice.values())}
        low, *_, high = map(str, self.settings.ladder)
        found |= {low: ["lowest", "smallest", "minimum"], high: ["max", "maximum", "highest", "biggest"]}
        found[OTHER].append(view.player if view.is_gm else view.gm)
        return found

    def expects(self, view: View, kind: type[Order]) -> bool:
        return grammar.expects(view, kind)

    def interpret(self, view: View, orders: Sequence[Order]) -> Sequence[Order]:
        return list(review.interpret(view, orders))

    def sensible(self, view: View, before: Sequence[Order], options: Sequence[Order]) -> Sequence[Order]:
        """TEASE and TEASES are one choice."""
        fitting = [
            each
            for each in options
            if not isinstance(each, Award | Dock) or each.token.endswith("S") == (each.count > 1)
        ]
        return super().sensible(view, before, fitting or options)

    def review(self, view: View, orders: Sequence[Order]) -> Review:
        return review.review_orders(self.settings, view, orders)

    def completes(self, view: View, orders: Sequence[Order]) -> bool:
        return legality.is_whole(self.settings, view, legality.legal(self.settings, view, orders))

    def template(self, view: View) -> Sequence[Suggestion]:
        return ready_orders.ready_orders(self.settings, view)

    def suggested(self, view: View, ready: Sequence[Order]) -> Sequence[Order]:
        return ready_orders.plainest_move(view, ready)

    def gazette(self, before: State, after: State, announced: Sequence[Notice]) -> Sequence[Notice]:
        ended = [each for each in announced if isinstance(each, SceneEnded)]
        return [SceneReviewed(each.hero, each.name, each.result, each.party) for each in ended]

    def bot(self, view: View, dice: Dice, style: str) -> Sequence[Order]:
        return Bot(self.settings, view, dice, self.theme).orders()

    def autopilot(self, view: View, dice: Dice, style: str) -> Sequence[Order]:
        """Ending the story is left to the GM."""
        return [order for order in self.bot(view, dice, style) if not isinstance(order, Epilogue)]

    def facts(self, view: View, seat: str) -> Mapping[str, int | None]:
        own = {"lust": view.lust, "sexy": view.sexy, "teases": view.teases, "tricks": view.tricks}
        return own | {name: getattr(view.scene, name, None) for name in ("round", "fear")}

    def may_pass(self, obstacle: Notice) -> bool:
        for_good = advice.NotYourOrder | advice.SexyIsThePlayers | advice.NoSuchDie | advice.BadName
        return isinstance(obstacle, advice.Remark) and not isinstance(obstacle, for_good)

    def phases(self) -> Sequence[Phase]:
        return [phase for phase, _ in turn.PHASES]

    def measures(self, history: History[State]) -> Iterable[Measure]:
        return measures(history)

    def standings(self, state: State) -> Mapping[str, Mapping[str, float]]:
        heroes, several = state.heroes, state.is_party
        teases = {f"{hero.player}'s Teases" if several else "Teases": hero.teases for hero in heroes}
        return {
            "Scenes": {"won": state.tally["won"], "lost": state.tally["lost"]},
            "Lust die": {hero.player if several else "sides": hero.lust for hero in heroes},
            "Tokens": teases | {"Tricks": state.tricks},
        }


def _step(play: Resolution) -> Step[State]:
    state = play.state
    players = [hero.player for hero in (state.heroes if play.outcome else state.present)]
    return Step(state, play.news, sorted([*players, state.gm]), play.outcome)
