"""Lost Worlds as the host sees it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pbem.engine.dice import Dice
from pbem.engine.english import inflected
from pbem.engine.game import Ask, Game, History, Interlude, Pace, Phase, Step
from pbem.engine.inputs import Aside, Seat, Turn
from pbem.engine.measures import Measure
from pbem.engine.names import Lexicon
from pbem.engine.notices import Notice
from pbem.engine.orders import Order
from pbem.engine.plain.forms import CURRENT, HERE, WRITER
from pbem.engine.review import Review, Suggestion
from pbem.engine.story.orders import Circle
from pbem.engine.theme import Terms
from pbem.errors import Refused
from pbem.games.lostworlds import asides, bot, ending, signups, talk, telling
from pbem.games.lostworlds.advice import Advice, NotMustering, NotNow, PushIdle, TalentHeld
from pbem.games.lostworlds.edit_checks import check_state
from pbem.games.lostworlds.gm_orders import AT_THE_KEEP, GM_ORDERS, Announce, Epilogue, Narrate
from pbem.games.lostworlds.gm_review import GmReview
from pbem.games.lostworlds.grammar import HeroGrammar
from pbem.games.lostworlds.heroes import enrol
from pbem.games.lostworlds.measures import measures
from pbem.games.lostworlds.notices import HeroJoined, Homecoming, PartyReturned, TroveFound, TroveRefilled
from pbem.games.lostworlds.orders import (
    HERO_ORDERS,
    AskQuestion,
    Fail,
    FileReport,
    NameHero,
    Push,
    Records,
    Signup,
)
from pbem.games.lostworlds.ready_orders import plainest_move, ready_orders
from pbem.games.lostworlds.resolution import Resolution
from pbem.games.lostworlds.review import AT_KEEP, ON_QUEST, HeroReview
from pbem.games.lostworlds.ruling_orders import Resume
from pbem.games.lostworlds.settings import LostWorldsSettings
from pbem.games.lostworlds.state import Campaign
from pbem.games.lostworlds.turn import PHASES, play_phases
from pbem.games.lostworlds.view import lexicon_of, view_of
from pbem.games.lostworlds.view_types import View
from pbem.games.lostworlds.world_map import first_sites


class LostWorlds(Game[LostWorldsSettings, Campaign, View]):
    kind = "lostworlds"
    title = "Lost Worlds"
    pace = Pace.DEADLINE
    revision = 2
    also_replays = (1,)
    orders = HERO_ORDERS + GM_ORDERS
    keeps_story = True
    bot_styles = bot.STYLES
    usual_players = 8
    has_gm = True
    takes_newcomers = True
    terms = Terms(nouns=("artifact", "hero/heroes", "quest", "trove", "obstacle", "world"))
    settings_type = LostWorldsSettings
    state_type = Campaign
    grammar_type = HeroGrammar

    def player_range(self) -> tuple[int, int]:
        return 1, self.settings.campaign.most_players

    def _play(self, state: Campaign, dice: Dice) -> Resolution:
        return Resolution(self.settings.with_content(state.own), state.copy(), dice, self.playing)

    def start(self, seats: Sequence[Seat], dice: Dice) -> Step[Campaign]:
        gm = next(seat.name for seat in seats if seat.role == "gm")
        state = Campaign(gm, first_sites(self.settings, dice), self.settings.muster.automatic)
        play = Resolution(self.settings, state, dice, self.playing)
        for name in sorted(seat.name for seat in seats if seat.name != gm):
            enrol(play, name)
        for _ in range(self.settings.muster.opening_quests):
            signups.announce(play, Announce())
        return Step(state, play.news, sorted(seat.name for seat in seats))

    def asks(self, state: Campaign) -> Sequence[Ask]:
        out = {seat: quest for quest in state.out() for seat in quest.party}
        asks = [
            # A party's next turn opens only when it has heard of the last.
            Ask(f"turn {state.turn + (not quest.telling)}", hero.seat, not (quest.telling or quest.lull))
            if (quest := out.get(hero.seat))
            else Ask(f"keep {hero.quests}", hero.seat, awaited=False)
            for hero in state.present()
        ]
        if state.gm:
            asks.append(Ask(f"digest {state.digest}", state.gm, awaited=state.awaits_gm and bool(out)))
        return asks

    def play_turn(self, state: Campaign, turn: Turn, dice: Dice) -> Step[Campaign]:
        play = self._play(state, dice)
        play.orders = turn.orders
        play_phases(play)
        return play.step()

    def take_aside(self, state: Campaign, aside: Aside, dice: Dice) -> Step[Campaign]:
        play = self._play(state, dice)
        asides.take(play, aside.seat, aside.orders)
        telling.close_told(play, aside.goes_on)
        return play.step()

    def interlude(self, state: Campaign) -> Interlude | None:
        untold = [Resume(quest.id) for quest in state.quests if quest.telling]
        return Interlude(state.telling_hours, Aside(state.gm, untold)) if untold and state.gm else None

    def admit(self, state: Campaign, seat: Seat, dice: Dice) -> Step[Campaign]:
        present, most = [hero.seat for hero in state.present()], self.settings.campaign.most_players
        if seat.name in (*present, state.gm):
            raise Refused(f"{seat.name} is in this campaign already; choose another name.")
        play = self._play(state, dice)
        if seat.role == "gm":
            if state.gm:
                raise Refused(f"This campaign has a GM, {state.gm}; hand that seat over instead.")
            play.state.gm = seat.name
        elif len(present) >= most:
            raise Refused(f"This campaign is full, at {most} players; someone must leave first.")
        else:
            enrol(play, seat.name)
        play.news.tell(seat.name, HeroJoined(seat.name))
        return play.step()

    def release(self, state: Campaign, seat: str, dice: Dice) -> Step[Campaign]:
        play = self._play(state, dice)
        ending.let_go(play, seat)
        return play.step()

    def end_early(self, state: Campaign, dice: Dice) -> Step[Campaign]:
        play = self._play(state, dice)
        ending.finish(play, "ended")
        return play.step()

    @classmethod
    def upgrade_settings(cls, settings: dict[str, Any]) -> dict[str, Any]:
        """An older campaign cannot be lost, and its helpers only add their dice."""
        added: dict[str, dict[str, Any]] = {
            "campaign": {"lost_at": 0},
            "dice": {"helpers_count": False},
            "gm": {"telling_hours": 10, "hold_turns": 3},
            "records": {"longest_talk": 4000},
        }
        return settings | {table: values | settings.get(table, {}) for table, values in added.items()}

    def check_state(self, state: Campaign) -> None:
        check_state(self.settings.with_content(state.own), state)

    def view(self, state: Campaign, seat: str) -> View:
        return view_of(self.settings.with_content(state.own), state, seat)

    def settings_seen(self, view: View) -> LostWorldsSettings:
        return self.settings.with_content(view.own)

    def lexicon(self, view: View) -> Lexicon:
        return lexicon_of(self.settings_seen(view), view)

    def review(self, view: View, orders: Sequence[Order]) -> Review:
        if view.screen:
            return GmReview(self.settings_seen(view), view, view.screen, orders).review()
        if view.hero:
            return HeroReview(self.settings_seen(view), view, view.hero, orders).review()
        return Review(errors=dict.fromkeys(range(len(orders)), NotNow("present")))

    def descriptions(self, view: View) -> Mapping[str, Sequence[str]]:
        found = {name: sorted(inflected(name)) for name in self.settings.approaches}
        found |= {
            place.name: [place.world, place.world.removeprefix("the "), place.text] for place in view.atlas
        }
        scene = view.party.scene if view.party else None
        found[HERE] = [scene.title, scene.text] if scene else []
        for name in view.hero.talents if view.hero else ():
            found[name] = [CURRENT]
            found[self.settings.talents[name].approach] += [name] if view.is_out else []
        return found | ({WRITER: [view.hero.name, *view.hero.name.split(), "hero"]} if view.hero else {})

    def sensible(self, view: View, before: Sequence[Order], options: Sequence[Order]) -> Sequence[Order]:
        """With one quest mustering, a sign-up names it, as the report's does."""
        is_plain = len(view.musters) == 1
        named = [each for each in options if not (is_plain and isinstance(each, Signup) and not each.quest)]
        # As for exploring, the cost is a price unless trouble is asked for.
        return super().sensible(view, before, named[:1] if isinstance(options[0], Push) else named)

    def expects(self, view: View, kind: type[Order]) -> bool:
        """A verb that takes any words after it needs capitals or a colon; the rest, only the right moment."""
        if kind in (AskQuestion, FileReport, Epilogue):
            return False
        if view.hero is None:
            return kind in (*GM_ORDERS, Fail, Records)
        if kind is NameHero:
            return not view.is_out and not view.hero.quests and view.hero.name == view.seat
        return kind not in GM_ORDERS and kind not in (AT_KEEP if view.is_out else ON_QUEST)

    def press_groups(self, view: View) -> Mapping[str, Sequence[str]]:
        if view.screen:
            parties = {run.party.id: [hero.seat for hero in run.party.heroes] for run in view.screen.runs}
            only = {"PARTY": next(iter(parties.values()))} if len(parties) == 1 else {}
            return {**view.screen.home, **parties, **only}
        return (
            {"PARTY": [hero.seat for hero in view.party.heroes if hero.seat != view.seat]}
            if view.party
            else {}
        )

    def circles(self, state: Campaign, seat: str) -> Sequence[Circle]:
        gm = [state.gm] if state.gm else []
        digest = talk.is_digest_only(self.settings, state)
        parties = [Circle(each.id, (*each.party, *gm), gathers=digest) for each in state.quests if each.party]
        at_keep = [hero.seat for hero in state.present() if not (hero.resting or state.quest_of(hero.seat))]
        own = [party for party in parties if seat in party.seats]
        keep = Circle("KEEP", (*at_keep, *gm), usual=not own, gathers=True)
        if seat != state.gm:
            return own or [keep]
        home = [Circle(quest, (*seats, seat), usual=False) for quest, seats in state.home().items()]
        return [*own, *home, keep]

    def ways_to_tell(self, view: View, text: str) -> Sequence[Order]:
        """The GM's loose text may be a secret, or meant for another party."""
        if not view.screen:
            return ()
        return [Narrate(name, text) for name in (*(run.party.id for run in view.screen.runs), AT_THE_KEEP)]

    def template(self, view: View) -> Sequence[Suggestion]:
        return ready_orders(self.settings_seen(view), view)

    def suggested(self, view: View, ready: Sequence[Order]) -> Sequence[Order]:
        return plainest_move(view, ready)

    def gazette(self, before: Campaign, after: Campaign, announced: Sequence[Notice]) -> Sequence[Notice]:
        homecomings = [Homecoming(each.summary) for each in announced if isinstance(each, PartyReturned)]
        return [*homecomings, *(each for each in announced if isinstance(each, TroveFound | TroveRefilled))]

    def bot(self, view: View, dice: Dice, style: str) -> Sequence[Order]:
        settings = self.settings_seen(view)
        if view.screen:
            return bot.gm_orders(settings, view, view.screen)
        return bot.HeroBot(settings, view, view.hero, dice, style, self.theme).orders() if view.hero else []

    def facts(self, view: View, seat: str) -> Mapping[str, int | None]:
        party = view.party if view.is_out else None
        names = ("supply", "trouble", "progress", "step")
        return {name: getattr(party, name, None) for name in names} | {"musters": len(view.musters)}

    def hinders(self, warning: Notice) -> bool:
        return isinstance(warning, PushIdle)

    def may_pass(self, obstacle: Notice) -> bool:
        if isinstance(obstacle, NotNow):
            return obstacle.only in ("keep", "out", "sally", "told")
        has_left = isinstance(obstacle, NotMustering) and obstacle.quest is not None
        return isinstance(obstacle, Advice) and not (has_left or isinstance(obstacle, TalentHeld))

    def phases(self) -> Sequence[Phase]:
        return [phase for phase, _ in PHASES]

    def measures(self, history: History[Campaign]) -> Iterable[Measure]:
        return measures(history)

    def standings(self, state: Campaign) -> Mapping[str, Mapping[str, float]]:
        known = sum(site.known for site in state.sites.values())
        return {"The order's fortunes": {"Artifacts recovered": state.recovered, "Troves on the map": known}}

    def traits(self, state: Campaign) -> Mapping[str, Mapping[str, str]]:
        return {"calling": {seat: hero.calling for seat, hero in sorted(state.heroes.items())}}
