"""One pass of the host: fetch, take in, resolve, remind, send."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from time import monotonic

from pbem.errors import Refused
from pbem.host import sending
from pbem.host.alerts import clear_alert, fault_of, pause_for_moderator
from pbem.host.clock_jumps import check_clock
from pbem.host.deadlines import attend
from pbem.host.desk import Desk
from pbem.host.fetching import fetch
from pbem.host.intake.steps import take_in
from pbem.host.runaways import KEEPS_DYING, MOST_DEATHS, deaths_at, time_limit
from pbem.host.transactions import working
from pbem.host.wiring import Host
from pbem.mail.transport import MailTrouble
from pbem.store import games, inbox
from pbem.store.agenda import Agenda
from pbem.store.database import StoreTrouble
from pbem.store.models import GameRow, GameState, IncomingRow

SLICE = 0.5
"""Seconds given to each kind of work in turn, so that no receipt waits behind a burst of reports."""
BURST = 20
"""With this many games due, mail is sent while turns are resolved. A crash can then repeat a whole batch."""
_MOST_VISITS = 20
"""To one game in one pass, since a game that has only bots left is always due again."""
_MOST_IDLE_ROUNDS = 3


@dataclass
class Tally:
    read: int = 0
    attended: int = 0
    sent: int = 0
    troubles: list[MailTrouble] = field(default_factory=list)


def run_pass(host: Host, may_fetch: bool = True, stopping: Callable[[], bool] = lambda: False) -> Tally:
    """Work until nothing is left that can be done now. Trouble with mail is in the tally, and stops only its part."""
    tally, may_send, idle_rounds = Tally(), True, 0
    visits: Counter[int] = Counter()
    check_clock(host)
    while not stopping() and idle_rounds < _MOST_IDLE_ROUNDS:
        read, trouble = read_mail(host, may_fetch, SLICE)
        if trouble:
            tally.troubles.append(trouble)
            may_fetch = False
        # Asked again after the fetch: a daemon looks at the clock here, before a jump can run a turn.
        is_stopping, agenda = stopping(), host.agenda()
        awake, attended, sent = [] if is_stopping else _awake(host, agenda), 0, 0
        try:
            if may_send and len(awake) >= BURST and not agenda.send_failures:
                with sending.sending_meanwhile(host, 2 * SLICE) as left:
                    attended = _attend_some(host, awake, visits)
                sent = len(left)
            elif awake or agenda.has_sendable:
                attended = _attend_some(host, awake, visits)
                sent = sending.send_some(host, 2 * SLICE) if may_send else 0
        except MailTrouble as trouble:
            tally.troubles.append(trouble)
            may_send = False
        tally.read, tally.attended, tally.sent = (
            tally.read + read,
            tally.attended + attended,
            tally.sent + sent,
        )
        idle_rounds = 0 if read or attended or sent else idle_rounds + 1
        if not _more_to_do(host, may_fetch, may_send):
            break
    return tally


def read_mail(
    host: Host, may_fetch: bool = True, seconds: float | None = None
) -> tuple[int, MailTrouble | None]:
    """Fetch, then take in what is pending in order of arrival. One process at a time holds the mailbox."""
    trouble, read = None, 0
    with host.database.exclusive("mailbox"):
        try:
            # A move at prompt pace runs its turn at once, which needs a fetch that began after it had arrived.
            if may_fetch and fetch(host):
                fetch(host)
        except MailTrouble as error:
            trouble = error
        until = None if seconds is None else monotonic() + seconds
        while batch := _readable(host, waits_for_fetch=may_fetch and trouble is None and seconds is not None):
            for incoming_id in batch:
                with deaths_at(host, IncomingRow, incoming_id, is_first=not read) as deaths:
                    take_in(host, incoming_id, deaths)
                read += 1
                if until is not None and monotonic() > until:
                    return read, trouble
    return read, trouble


def _readable(host: Host, waits_for_fetch: bool) -> list[int]:
    agenda = host.agenda()
    if agenda.first_unread is None:
        return []
    with host.database.reading() as session:
        fetched_at, ids = agenda.fetched_at, []
        for incoming_id, stored_at in inbox.pending(session, 100):
            if waits_for_fetch and fetched_at and fetched_at < stored_at <= host.clock():
                break
            ids.append(incoming_id)
        return ids


def _awake(host: Host, agenda: Agenda) -> Sequence[int]:
    """Only games whose time came before the last good fetch: until then, their mail may be unread."""
    by = agenda.fetched_at and min(agenda.fetched_at, agenda.now)
    if by and agenda.first_unread:
        by = min(by, agenda.first_unread - timedelta.resolution)
    if not (by and agenda.has_game_awake(by)):
        return []
    with host.database.reading() as session:
        return games.games_awake(session, by)


def _attend_some(host: Host, awake: Sequence[int], visits: Counter[int]) -> int:
    moved, until = 0, monotonic() + SLICE
    for game_id in awake:
        if visits[game_id] < _MOST_VISITS:
            with deaths_at(host, GameRow, game_id, is_first=not moved) as deaths:
                if _attend(host, game_id, deaths):
                    visits[game_id] += 1
                    moved += 1
        if moved and monotonic() > until:
            break
    return moved


def _attend(host: Host, game_id: int, deaths: int) -> bool:
    """Says whether anything came of it."""
    try:
        with time_limit(host), working(host) as desk:
            sitting = desk.try_to_sit(game_id, skip_locked=True)
            if sitting is None or sitting.game.wake_at is None or sitting.game.wake_at > desk.now:
                return False
            if deaths >= MOST_DEATHS:
                raise Refused(KEEPS_DYING)
            before = sitting.game.step_id, sitting.game.wake_at
            attend(sitting)
        return before != (sitting.game.step_id, sitting.game.wake_at)
    except StoreTrouble:
        raise
    except Exception as error:
        pause_after_fault(host, game_id, error)
        return True


def pause_after_fault(host: Host, game_id: int, error: Exception) -> None:
    """The turn was undone. This game waits for its moderator, and the others go on."""
    with host.database.writing() as session:
        sitting = Desk(host, session).sit(game_id)
        if sitting.game.forced_at and sitting.in_play:
            # The moderator asked for this turn by mail, and must hear of the fault even in a pause.
            sitting.game.state = GameState.RUNNING
            clear_alert(sitting.desk, sitting, "paused")
        pause_for_moderator(sitting, "fault", fault_of(error))
        sitting.game.wake_at = sitting.game.forced_at = None


def _more_to_do(host: Host, may_fetch: bool, may_send: bool) -> bool:
    agenda = host.agenda()
    by = agenda.now if may_fetch else agenda.fetched_at and min(agenda.now, agenda.fetched_at)
    if agenda.first_unread or agenda.has_game_awake(by):
        return True
    return may_send and sending.has_mail_to_send(host, agenda)
