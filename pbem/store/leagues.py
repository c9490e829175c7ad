"""Queries about leagues."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import bindparam, case, exists, func, or_, select, update
from sqlalchemy.orm import Session

from pbem.engine.words import closest, fold_name
from pbem.errors import Refused
from pbem.store.models import FixtureRow, GameRow, GameState, LeagueRow, MemberRow, SeatRow

RESTORED = "restored"
"""The cause of a pause in which a league's own mail waits too."""

_GOES_ON = exists().where(GameRow.id == FixtureRow.game, GameRow.state != GameState.ENDED)
_IS_OVER = ~FixtureRow.settled & FixtureRow.game.is_not(None) & ~_GOES_ON
# A league looks for its games' ends itself, so no way of ending one can forget to tell it.
_WAKE = case(
    (exists().where(FixtureRow.league_id == LeagueRow.id, _IS_OVER), LeagueRow.created_at),
    else_=LeagueRow.wake_at,
)
_IS_LIVE = LeagueRow.state.in_((GameState.FORMING, GameState.RUNNING)) & LeagueRow.paused_because.is_(None)
FIRST_WAKE = select(func.min(_WAKE)).select_from(LeagueRow).where(_IS_LIVE)
_ENTERED = select(MemberRow.league_id).where(MemberRow.address == bindparam("address"), MemberRow.entered)
_OPEN_TO = (
    select(LeagueRow)
    .where(or_(LeagueRow.moderator == bindparam("address"), LeagueRow.id.in_(_ENTERED)))
    .order_by(LeagueRow.id.desc())
)


def awake(session: Session, by: datetime) -> Sequence[int]:
    return session.scalars(select(LeagueRow.id).where(_IS_LIVE, by >= _WAKE).order_by(LeagueRow.id)).all()


def find(session: Session, name: str) -> int | None:
    return session.scalar(select(LeagueRow.id).filter_by(folded=fold_name(name)))


def league_id(session: Session, name: str) -> int:
    if (found := find(session, name)) is None:
        near = closest(name, session.scalars(select(LeagueRow.name)), limit=1)
        hint = f"did you mean {near[0]}?" if near else "`pbem league list` lists them."
        raise Refused(f"There is no league called {name}; {hint}")
    return found


def all_leagues(session: Session) -> Sequence[LeagueRow]:
    return session.scalars(select(LeagueRow).order_by(LeagueRow.folded)).all()


def lock_all(session: Session) -> None:
    session.execute(select(LeagueRow.id).order_by(LeagueRow.id).with_for_update(key_share=True))


def open_to(session: Session, address: str) -> Sequence[LeagueRow]:
    """Those that this address moderates, or was in at the start."""
    return session.scalars(_OPEN_TO, {"address": address}).all()


def memberships(session: Session, addresses: Sequence[str]) -> Sequence[tuple[MemberRow, LeagueRow]]:
    query = select(MemberRow, LeagueRow).join(LeagueRow).where(MemberRow.address.in_(addresses))
    return [(member, league) for member, league in session.execute(query.order_by(LeagueRow.id))]


def first_over(session: Session, league_id: int) -> FixtureRow | None:
    """One whose game has ended or is gone, and whose result is still to be taken."""
    return session.scalar(select(FixtureRow).filter_by(league_id=league_id).where(_IS_OVER).limit(1))


def follow_seat(session: Session, seat: SeatRow, address: str) -> None:
    """Before a seat moves to a new address, so that its member's later games go there too."""
    if seat.address:
        session.execute(
            update(MemberRow).filter_by(last_seat=seat.id, address=seat.address).values(address=address)
        )


def release_with(session: Session, game_id: int) -> None:
    """Whoever resumes a restored game has said that this home is the live one, for its league as well."""
    own = LeagueRow.id.in_(select(FixtureRow.league_id).filter_by(game=game_id))
    session.execute(
        update(LeagueRow).filter_by(paused_because=RESTORED).where(own).values(paused_because=None)
    )
