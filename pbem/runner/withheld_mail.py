"""Set aside a message that the mail server will not hand over, and name it to the moderator."""

import hashlib
from collections.abc import Sequence

from sqlalchemy import bindparam, select

from pbem.host.core import Scope, Transaction, alert, clear_alert
from pbem.host.core.notices.alerts import MailWithheld
from pbem.mail.transport import Fetched
from pbem.markers import without_addresses
from pbem.store import games, inbox
from pbem.store.models import Fate, GameState, IncomingRow

_WITH_DIGEST = select(IncomingRow).where(IncomingRow.digest.in_(bindparam("digests")))


def set_aside(tx: Transaction, message: Fetched, sender: str) -> None:
    """The sender is empty where not even the headers could be had."""
    if inbox.stored_digests(tx.session, [_digest(message)]):
        return
    seats = [entry for entry in games.seats_at(tx.session, sender) if entry[1].state != GameState.ENDED]
    answer = without_addresses(message.withheld or "")
    row = IncomingRow(
        digest=_digest(message),
        raw=b"",
        whole=False,
        size=min(message.size, 2**31 - 1),
        arrived=message.arrived,
        stored_at=tx.now,
        sender="",
        fate=Fate.SET_ASIDE,
        note=f"the mail server will not hand it over: {answer}",
    )
    scope: Scope = tx
    name = None
    # With seats in several games, a name would show one moderator who plays in another's.
    if len(seats) == 1:
        [(seat, game)] = seats
        scope, name, row.game_id, row.seat_id = tx.lock(game.id), seat.name, game.id, seat.id
    tx.session.add(row)
    tx.session.flush()
    arrived = f"{message.arrived:%Y-%m-%d %H:%M} UTC"
    alert(scope, f"set aside {row.id}", MailWithheld(row.id, name, message.folder, arrived, answer))


def note_handed_over(tx: Transaction, batch: Sequence[Fetched]) -> None:
    """Any of these that was withheld before needs nobody now."""
    for row in tx.session.scalars(_WITH_DIGEST, {"digests": [_digest(message) for message in batch]}).all():
        row.fate = Fate.DISMISSED
        clear_alert(tx.lock(row.game_id) if row.game_id else tx, f"set aside {row.id}")


def _digest(message: Fetched) -> str:
    return hashlib.sha256(f"withheld {message.folder} {message.arrived} {message.size}".encode()).hexdigest()
