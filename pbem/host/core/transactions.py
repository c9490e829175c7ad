"""One transaction of the host, and the games that it has locked."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from sqlalchemy.orm import Session

from pbem.errors import Refused
from pbem.host.core.locked_game import LockedGame
from pbem.host.core.scope import Scope
from pbem.host.core.time_limit import time_limit
from pbem.host.core.timing import next_wake
from pbem.host.core.wiring import Host
from pbem.store import games
from pbem.store.models import GameRow


class Transaction(Scope):
    """All that is done in it commits together, or not at all."""

    def __init__(self, host: Host, session: Session, locking: bool = True) -> None:
        super().__init__(host, session, host.clock())
        self._locking = locking
        self.locked: dict[int, LockedGame] = {}

    def try_lock(self, game_id: int, skip_locked: bool = False) -> LockedGame | None:
        if game_id not in self.locked:
            if self._locking:
                row = games.locked_game(self.session, game_id, skip_locked)
            else:
                row = self.session.get(GameRow, game_id)
            if row is None:
                return None
            self.locked[game_id] = LockedGame(self, row)
        return self.locked[game_id]

    def lock(self, id_or_name: int | str) -> LockedGame:
        game_id = id_or_name if isinstance(id_or_name, int) else games.game_id(self.session, id_or_name)
        if (game := self.try_lock(game_id)) is None:
            raise Refused("That game is no longer here.")
        return game


@contextmanager
def transaction(host: Host, limited: bool = True, synced: bool = True) -> Iterator[Transaction]:
    """Before it commits, each locked game notes when it next needs attention.

    Only work that grows with a whole home or a whole record goes without the limit on computing time.
    """
    with time_limit(host) if limited else nullcontext(), host.database.writing(synced) as session:
        tx = Transaction(host, session)
        yield tx
        for game in tx.locked.values():
            assert not game.unreported, "A use case that takes a step must end with play_on."
            # Even to set the same value would cost another flush.
            if not game.why_no_rules and (wake_at := next_wake(game)) != game.row.wake_at:
                game.row.wake_at = wake_at


@contextmanager
def read_only(host: Host) -> Iterator[Transaction]:
    """Takes no lock and changes nothing."""
    with host.database.reading() as session:
        yield Transaction(host, session, locking=False)
