"""Sealed Bids: a tiny game at prompt pace, for testing the engine and the host."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from pydantic import Field

from pbem import games, resources
from pbem.engine.fields import Number, Prose
from pbem.engine.game import Ask, Game, Outcome, Pace, Phase, Step
from pbem.engine.notices import News, Notice
from pbem.engine.orders import Order, Timing
from pbem.engine.review import Review, Suggestion
from pbem.engine.settings import Settings


class TinySettings(Settings):
    coins: int = Field(ge=1, le=1000)
    rounds: int = Field(ge=1, le=100)


class Bid(Order):
    """Offer coins for this round's prize. You pay, win or lose."""

    syntax = ("BID {coins}",)
    examples = ("BID 3",)
    coins: Annotated[int, Number()]


class Shout(Order):
    """Say something to the whole table, at once."""

    syntax = ("SHOUT {text}",)
    examples = ("SHOUT: Mine!",)
    timing = Timing.AT_ONCE
    text: Annotated[str, Prose()]


class Fact(Notice, phrases="tiny/notices.html"):
    pass


class PrizeWon(Fact):
    winner: str


class Paid(Fact):
    coins: int


class Shouted(Fact):
    seat: str
    text: str


class TooPoor(Fact):
    coins: int


@dataclass(frozen=True)
class State:
    round: int
    coins: dict[str, int]
    prizes: dict[str, int]
    gone: tuple[str, ...] = ()


@dataclass(frozen=True)
class View:
    coins: int
    prizes: dict[str, int]


class Tiny(Game[TinySettings, State, View]):
    kind = "tiny"
    title = "Sealed Bids"
    pace = Pace.PROMPT
    orders = (Bid, Shout)
    usual_players = 2
    takes_newcomers = True
    settings_type = TinySettings
    state_type = State

    def player_range(self):
        return 2, 4

    def start(self, seats, dice):
        names = sorted(seat.name for seat in seats)
        return Step(State(1, dict.fromkeys(names, self.settings.coins), dict.fromkeys(names, 0)), (), names)

    def asks(self, state):
        return [Ask(f"round {state.round}", seat) for seat in state.coins if seat not in state.gone]

    def play_turn(self, state, turn, dice):
        news = News()
        bids = {ask.seat: 0 for ask in self.asks(state)}
        for seat in bids:
            for order in turn.orders.get(seat, ()):
                bids[seat] = min(order.coins, state.coins[seat])
            news.tell(seat, Paid(bids[seat]))
        winner = dice.pick([seat for seat in bids if bids[seat] == max(bids.values())], "tie")
        news.announce(PrizeWon(winner))
        coins = {seat: held - bids.get(seat, 0) for seat, held in state.coins.items()}
        after = State(state.round + 1, coins, state.prizes | {winner: state.prizes[winner] + 1}, state.gone)
        over = state.round >= self.settings.rounds
        return Step(after, news, list(coins), self._outcome(after, "rounds") if over else None)

    def take_aside(self, state, aside, dice):
        news = News()
        for order in aside.orders:
            news.announce(Shouted(aside.seat, order.text))
        return Step(state, news, [seat for seat in state.coins if seat != aside.seat])

    def admit(self, state, seat, dice):
        coins, prizes = state.coins | {seat.name: self.settings.coins}, state.prizes | {seat.name: 0}
        gone = tuple(name for name in state.gone if name != seat.name)
        return Step(replace(state, coins=coins, prizes=prizes, gone=gone), (), [seat.name])

    def release(self, state, seat, dice):
        after = replace(state, gone=(*state.gone, seat))
        left = tuple(ask.seat for ask in self.asks(after))
        return Step(after, (), list(state.coins), Outcome("survivor", left) if len(left) < 2 else None)

    def end_early(self, state, dice):
        return Step(state, (), list(state.coins), self._outcome(state, "ended"))

    def _outcome(self, state, reason):
        most = max(state.prizes.values())
        return Outcome(reason, tuple(seat for seat, prizes in state.prizes.items() if prizes == most))

    def view(self, state, seat):
        return View(state.coins[seat], dict(state.prizes))

    def lexicon(self, view):
        return {}

    def review(self, view, orders):
        dear = [at for at, order in enumerate(orders) if isinstance(order, Bid) and order.coins > view.coins]
        return Review(errors=dict.fromkeys(dear, TooPoor(view.coins)))

    def template(self, view):
        return [Suggestion(Bid(min(view.coins, 1)))]

    def bot(self, view, dice, style):
        bid = Bid(dice.between(0, view.coins, "bid"))
        return [bid, Shout("Mine!")] if dice.roll(4, "mood") == 1 else [bid]

    def phases(self):
        return [Phase("bids", "Bids")]

    def standings(self, state):
        return {"Prizes": state.prizes}


# At import, so that a helper process that is not forked has the templates too.
resources.ROOTS.append(Path(__file__).parent)


def register():
    games.KINDS["tiny"] = f"{__name__}:Tiny"
