"""One game, locked for the length of one transaction."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property, lru_cache
from typing import Any
from zoneinfo import ZoneInfo

from pbem.dates.zones import show_moment
from pbem.engine.codec import from_data, from_json, to_data, to_json
from pbem.engine.dice import mixed_seed
from pbem.engine.game import AnyGame, Ask, Outcome
from pbem.engine.inputs import Input, Start, Turn, Upgrade, input_as_data
from pbem.engine.names import Names, SeatName
from pbem.engine.notices import Notice, Told, told_from_data
from pbem.engine.orders import Order, order_from_data
from pbem.engine.record import Move, Position, advance
from pbem.engine.renaming import renamed
from pbem.engine.words import fold_name
from pbem.errors import Refused, RulesMissing
from pbem.games import KINDS, game_class, why_missing
from pbem.host.core.scope import Scope
from pbem.host.core.sealing import seals_for
from pbem.host.core.time_limit import Overtime
from pbem.reports.renderer import Renderer
from pbem.reports.turn_mail import PrintedRumour
from pbem.store import games
from pbem.store.database import StoreTrouble
from pbem.store.models import FiledBy, GameRow, GameState, LeagueRow, SeatRow, StepRow
from pbem.variants.policy import Policy

_RULES: dict[tuple[type[AnyGame], str], AnyGame] = {}
"""By class and settings: many games share the same values, and validating them is slow."""
_MOST_REMARKS = 30
"""Of one kind that a player's own mail, or a forger's, can bring about."""


def rules_of(row: GameRow | LeagueRow) -> AnyGame:
    """With the game's own values and theme, so ask this for its `title` and whether it is `adult`. Takes no lock."""
    if reason := why_missing(row.kind):
        raise _missing(row, reason)
    kind = game_class(row.kind)
    key = kind, row.settings_digest
    if key not in _RULES:
        if len(_RULES) > 200:
            _RULES.clear()
        with _unfit_as_missing(row, "values"):
            _RULES[key] = kind.from_values(
                json.loads(row.settings), lambda own: kind.settings_type.model_validate_json(json.dumps(own))
            )
    return _RULES[key]


@lru_cache(maxsize=64)
def _policy(values: str) -> Policy:
    return Policy.model_validate(json.loads(values))


_state: Callable[[type, str], Any] = lru_cache(maxsize=16)(from_json)
"""Every mail of a turn needs the same one, and nothing changes a state."""


def rules_if_any(row: GameRow) -> AnyGame | None:
    """For a list of games, which the broken package of one must not spoil."""
    try:
        return rules_of(row)
    except RulesMissing:
        return None


def _missing(row: GameRow | LeagueRow, reason: str) -> RulesMissing:
    return RulesMissing(reason, row.id if isinstance(row, GameRow) else None)


@contextmanager
def _unfit_as_missing(row: GameRow | LeagueRow, what: str) -> Iterator[None]:
    """Another version of a package, or another package, may not understand what was stored."""
    try:
        yield
    except (ValueError, LookupError, TypeError, Refused) as error:
        if row.kind in KINDS or isinstance(error, RulesMissing | StoreTrouble | Overtime):
            raise
        # The error's own text may quote a secret.
        reason = f"The installed rules {row.kind} cannot read the {what} of {row.name}"
        raise _missing(row, f"{reason}; install the version that it was last played with.") from error


@dataclass(frozen=True)
class Unreported:
    """A step of this transaction whose reports are still to be written."""

    move: Move
    before: Any
    """The state that it was taken in."""
    missed: Sequence[SeatName] = ()
    """The awaited seats that had sent nothing."""
    piloted: Sequence[str] = ()


class LockedGame(Scope):
    """Get one from `Transaction.lock`. Nobody else can change the game until that transaction ends."""

    row: GameRow

    def __init__(self, scope: Scope, row: GameRow) -> None:
        super().__init__(scope.host, scope.session, scope.now)
        self.row, self.id, self.name = row, row.id, row.name
        self.reload()

    def reload(self) -> None:
        """Forget all that was worked out from the database, as is needed after a savepoint is rolled back."""
        for cached in ("seats", "policy", "step", "position"):
            vars(self).pop(cached, None)
        self.unreported: list[Unreported] = []
        self.paper: tuple[Sequence[Notice], Sequence[PrintedRumour]] | None = None
        """The gazette and the rumours of the unreported steps, which are the same in every report."""
        self.newly_empty: set[int] = set()
        """The seats that this transaction has put on offer, of which the moderator is still to be told."""
        self.calendar_file: int | None = None
        self.closing_files: list[int] | None = None
        self._views: dict[str, Any] = {}
        self.lacked_rules: RulesMissing | None = None
        """Set if they were needed in vain, even if whoever needed them made do with the refusal."""

    def reload_position(self) -> None:
        """After the state of the present step has been rewritten."""
        vars(self).pop("position", None)
        self._views = {}

    @cached_property
    def seats(self) -> list[SeatRow]:
        return list(games.seats_of(self.session, self.id))

    @cached_property
    def policy(self) -> Policy:
        return _policy(json.dumps(self.row.policy))

    @cached_property
    def rules(self) -> AnyGame:
        try:
            return rules_of(self.row)
        except RulesMissing as missing:
            self.lacked_rules = missing
            raise

    @cached_property
    def why_no_rules(self) -> str | None:
        """What keeps the rules from playing this game, if they come from another package."""
        if self.row.kind not in KINDS:
            try:
                rules_of(self.row)
                _ = self.position
            except RulesMissing as missing:
                return str(missing)
        return None

    @cached_property
    def renderer(self) -> Renderer:
        return Renderer() if self.why_no_rules else Renderer(self.rules, self.row.templates)

    @property
    def colour(self) -> str | None:
        return None if self.why_no_rules else self.rules.theme.colour

    @property
    def seed(self) -> bytes:
        return mixed_seed(self.row.host_seed, self.row.acceptances)

    @property
    def running(self) -> bool:
        return self.row.state == GameState.RUNNING

    @property
    def in_play(self) -> bool:
        return self.row.state in (GameState.RUNNING, GameState.PAUSED)

    @property
    def bots(self) -> tuple[str, ...]:
        return tuple(seat.name for seat in self.seats if seat.bot)

    @property
    def former_names(self) -> dict[str, str]:
        """Each with the name that its seat has now."""
        return {name: seat.name for seat in self.seats for name in seat.former_names}

    @property
    def open_turn(self) -> int:
        return self.row.turn + 1

    def check_not_over(self) -> None:
        if self.row.state == GameState.ENDED:
            raise Refused(f"{self.name} is over.")

    def check_in_play(self) -> None:
        self.check_not_over()
        if not self.in_play:
            raise Refused(f"{self.name} has not started; `pbem start` starts it.")

    @cached_property
    def step(self) -> StepRow | None:
        return None if self.row.step_id is None else games.step(self.session, self.row.step_id)

    @cached_property
    def position(self) -> Position:
        with _unfit_as_missing(self.row, "position"):
            return Position() if self.step is None else self.position_after(self.step)

    @property
    def outcome(self) -> Outcome | None:
        return from_data(Outcome, self.step.outcome) if self.step and self.step.outcome else None

    def position_after(self, step: StepRow) -> Position:
        if step.revision > self.rules.revision:
            raise Refused(f"{self.name} was last played by a newer pbem; upgrade pbem to go on with it.")
        text = step.state
        if step.revision < self.rules.revision:
            text = json.dumps(self.rules.upgrade(json.loads(text), step.revision))
        return Position(_state(self.rules.state_type, text), step.turn, step.aside, step.fingerprint)

    def stand_on(self, step: StepRow, position: Position | None = None) -> None:
        """Make this step the present one, and bring the seats' asks into line with it."""
        self.step, self.position, self._views = step, position or self.position_after(step), {}
        self.row.step_id, self.row.turn = step.id, step.turn
        interlude = None if step.outcome else self.rules.interlude(self.position.state)
        begun = self.row.interlude_until if step.aside else None
        self.row.interlude_until = (
            (begun or step.at + timedelta(hours=interlude.hours)) if interlude else None
        )
        asks = {} if step.outcome else {ask.seat: ask for ask in self.rules.asks(self.position.state)}
        for seat in self.seats:
            ask = asks.get(seat.name)
            if seat.ask_id != (ask and ask.id):
                self.new_ask(seat)
            seat.ask_id = ask.id if ask else None
            seat.awaited, seat.timeout_resolves = (
                (ask.awaited, ask.timeout_resolves) if ask else (False, True)
            )

    def new_ask(self, seat: SeatRow) -> None:
        """Close the seat's present key, and drop what was filed under it."""
        # An ask that no mail has told of needs no number, so the previous ask stays the last that the player saw.
        if seat.key is not None:
            seat.ask_number, seat.key = seat.ask_number + 1, None
        self.clear_orders(seat)

    def clear_orders(self, seat: SeatRow) -> None:
        seat.orders, seat.ready, seat.late_answer_id, seat.last_dated = [], False, None, None
        seat.filed_by = None

    def advance(
        self, given: Input, missed: Sequence[str] = (), attendance: dict[str, Any] | None = None
    ) -> Move:
        """Resolve one input and add it to the record. `pbem.host.turns.steps.take_step` also keeps the deadline."""
        if self.step and self.step.revision < self.rules.revision and not isinstance(given, Upgrade):
            self.advance(Upgrade(self.rules.revision))
        data = input_as_data(given)
        seals = seals_for(self, self.seats, self.rules.orders, data)
        move = advance(self.rules, self.seed, self.position, given, seals)
        step = StepRow(
            game_id=self.id,
            turn=move.position.turn,
            aside=move.position.aside,
            attempt=self.row.attempt,
            revision=self.rules.revision,
            input=data,
            seals=[to_data(seal) for seal in seals],
            notices=json.dumps([told.as_data() for told in move.step.notices]),
            report_to=list(move.step.report_to),
            attendance=attendance,
            state=to_json(move.position.state),
            outcome=move.step.outcome and to_data(move.step.outcome),
            fingerprint=move.position.fingerprint,
            at=self.now,
        )
        self.session.add(step)
        self.session.flush()
        piloted = [seat.name for seat in self.seats if seat.filed_by == FiledBy.AUTOPILOT]
        if isinstance(given, Start | Turn):
            for seat in self.seats:
                self.clear_orders(seat)
        self.paper = None
        self.unreported.append(Unreported(move, self.position.state, missed, piloted))
        self.stand_on(step, move.position)
        return move

    def seat(self, name: str) -> SeatRow:
        """The seat with this name, or the only one whose name starts so."""
        by_name = {seat.name: seat for seat in self.seats}
        names, folded = Names(list(by_name)).with_former(self.former_names), fold_name(name) or "?"
        found = [exact] if (exact := names.exactly(folded)) else names.starting(folded)
        if len(found) == 1:
            return by_name[found[0]]
        choices = found or names.near(folded)
        hint = (
            f"did you mean {' or '.join(choices)}?" if choices else f"its players are {', '.join(by_name)}."
        )
        raise Refused(f"{self.name} has no player called {name}; {hint}")

    def seat_by_id(self, seat_id: int) -> SeatRow:
        return next(seat for seat in self.seats if seat.id == seat_id)

    def view(self, seat: SeatRow) -> Any:
        if seat.name not in self._views:
            self._views[seat.name] = self.rules.view(self.position.state, seat.name)
        return self._views[seat.name]

    def past_state(self, step: StepRow) -> Any:
        """As that step left it, but with today's names."""
        return renamed(self.position_after(step).state, self.former_names)

    def news_of(self, steps: Sequence[StepRow]) -> list[Told]:
        """With today's names."""
        news = [told_from_data(self.rules.kind, told) for step in steps for told in json.loads(step.notices)]
        return renamed(news, self.former_names)

    def ask(self, seat: SeatRow) -> Ask | None:
        return (
            None if seat.ask_id is None else Ask(seat.ask_id, seat.name, seat.awaited, seat.timeout_resolves)
        )

    def orders(self, seat: SeatRow) -> list[Order]:
        return [order_from_data(self.rules.orders, data) for data in seat.orders]

    def file(self, seat: SeatRow, orders: Sequence[Order]) -> None:
        seat.orders = [order.as_data() for order in orders]

    def remark(self, seat: SeatRow, notice: Notice) -> None:
        """Put something into the seat's next receipt or report. Its class must be in `notices/remarks.py`."""
        if not seat.bot and notice.as_data() not in seat.remarks:
            same_kind = sum(earlier["kind"] == notice.kind for earlier in seat.remarks)
            if same_kind < _MOST_REMARKS or getattr(notice, "waits_for_report", False):
                seat.remarks = [*seat.remarks, notice.as_data()]

    def zone(self, seat: SeatRow | None = None) -> ZoneInfo:
        return ZoneInfo((seat and seat.preference("timezone")) or self.policy.timezone or "UTC")

    def show(self, moment: datetime, seat: SeatRow | None = None) -> str:
        """A time as this seat reads it, or else in the game's zone."""
        return show_moment(moment, self.zone(seat))
