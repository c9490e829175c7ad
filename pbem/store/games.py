"""Queries about games, seats and steps."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session, undefer_group

from pbem.engine.words import closest, fold_name
from pbem.errors import Refused
from pbem.store.models import GameRow, GameState, PersonRow, SeatRow, StepRow

# Queries that every message needs are built once: building one takes longer than running it.
_FRESH_GAME = select(GameRow).where(GameRow.id == bindparam("game")).execution_options(populate_existing=True)
_LOCKED = {skip: _FRESH_GAME.with_for_update(key_share=True, skip_locked=skip) for skip in (False, True)}
_SEATS_AT = (
    select(SeatRow, GameRow)
    .join(GameRow)
    .join(PersonRow)
    .where(PersonRow.address == bindparam("address"))
    .order_by(GameRow.id)
)
_MODERATED = select(GameRow).where(GameRow.moderator == bindparam("address")).order_by(GameRow.id)
_STEP = select(StepRow).where(StepRow.id == bindparam("step")).execution_options(autoflush=False)
_SEATS = (
    select(SeatRow)
    .where(SeatRow.game_id == bindparam("game"))
    .order_by(SeatRow.id)
    .execution_options(populate_existing=True)
)


def game_id(session: Session, name: str) -> int:
    found = session.scalar(select(GameRow.id).where(GameRow.folded == fold_name(name)))
    if found is None:
        near = closest(name, session.scalars(select(GameRow.name)), limit=1)
        hint = f"did you mean {near[0]}?" if near else "`pbem status` lists the games."
        raise Refused(f"There is no game called {name}; {hint}")
    return found


def is_taken(session: Session, name: str) -> bool:
    return session.scalar(select(GameRow.id).where(GameRow.folded == fold_name(name))) is not None


def locked_game(session: Session, game_id: int, skip_locked: bool = False) -> GameRow | None:
    """The game as it is now, locked until the transaction ends."""
    return session.scalar(_LOCKED[skip_locked], {"game": game_id})


def lock_all(session: Session) -> None:
    """In the order of their ids, as everyone must who locks several."""
    session.execute(select(GameRow.id).order_by(GameRow.id).with_for_update(key_share=True))


def all_games(session: Session) -> Sequence[GameRow]:
    return session.scalars(select(GameRow).order_by(GameRow.folded)).all()


def games_awake(session: Session, by: datetime) -> Sequence[int]:
    return session.scalars(select(GameRow.id).where(GameRow.wake_at <= by).order_by(GameRow.wake_at)).all()


def seats_of(session: Session, game_id: int) -> Sequence[SeatRow]:
    return session.scalars(_SEATS, {"game": game_id}).all()


def seats_at(session: Session, address: str) -> Sequence[tuple[SeatRow, GameRow]]:
    return [(seat, game) for seat, game in session.execute(_SEATS_AT, {"address": address})]


def games_moderated_by(session: Session, address: str) -> Sequence[GameRow]:
    return session.scalars(_MODERATED, {"address": address}).all()


def moderators_of_running_games(session: Session) -> list[str]:
    query = select(GameRow.moderator).where(GameRow.state == GameState.RUNNING).distinct()
    return [address for address in session.scalars(query) if address]


def step(session: Session, step_id: int) -> StepRow:
    """A step is flushed as it is made, so other changes need not be written out for this."""
    return session.scalars(_STEP, {"step": step_id}).one()


def record_of(session: Session, game_id: int) -> Sequence[StepRow]:
    """The steps that stand, oldest first."""
    query = select(StepRow).where(StepRow.game_id == game_id, ~StepRow.replaced).order_by(StepRow.id)
    return session.scalars(query.options(undefer_group("story"))).all()


def steps_of_turn(session: Session, game_id: int, turn: int) -> Sequence[StepRow]:
    """The turn itself, and the steps that followed it before the next."""
    query = select(StepRow).where(StepRow.game_id == game_id, StepRow.turn == turn, ~StepRow.replaced)
    return session.scalars(query.order_by(StepRow.id).options(undefer_group("story"))).all()


def joining_step(session: Session, seat: SeatRow) -> int | None:
    """The step in which a seat first joined, unless it was there from the start."""
    step_id, move = next(_comings_and_goings(session, seat), (None, None))
    return step_id if move == "join" else None


def has_ever_left(session: Session, seat: SeatRow) -> bool:
    return any(move == "leave" for _, move in _comings_and_goings(session, seat))


def _comings_and_goings(session: Session, seat: SeatRow) -> Iterator[tuple[int, str]]:
    query = select(StepRow.id, StepRow.input).where(
        StepRow.game_id == seat.game_id, StepRow.aside > 0, ~StepRow.replaced
    )
    for step_id, given in session.execute(query.order_by(StepRow.id)).all():
        if given["input"] in ("join", "leave") and given["seat"] in seat.names:
            yield step_id, given["input"]
