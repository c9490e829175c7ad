"""One pass of the host: fetch, take in, resolve, remind, send."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from math import inf
from time import monotonic

from sqlalchemy.orm import Session

from pbem.errors import Refused
from pbem.host.core import Host, Transaction, clear_alert, fault_of, transaction
from pbem.host.core.alerts import pause_for_moderator
from pbem.host.core.crashes import KEEPS_DYING, MOST_DEATHS, deaths_at
from pbem.host.turns.deadlines import attend
from pbem.host.turns.missing_rules import wait_for_rules
from pbem.intake.steps import take_in
from pbem.mail.transport import MailTrouble
from pbem.runner import sending
from pbem.runner.clock_jumps import check_clock
from pbem.runner.fetching import fetch
from pbem.runner.leagues import tend_league
from pbem.runner.tidying import tidy
from pbem.runner.watching_rules import watch_rules
from pbem.runner.workers import Job, watched
from pbem.store import games, inbox, leagues
from pbem.store.agenda import Agenda
from pbem.store.database import StoreTrouble
from pbem.store.models import GameRow, GameState, IncomingRow
from pbem.store.tries import Work

SLICE = 0.5
"""Seconds given to each kind of work in turn, so that no receipt waits behind a burst of reports."""
BURST = 20
"""With about this many mails to be written, mail is sent meanwhile."""
_MAILS_OF_A_TURN = 4
WORTH_MORE_CORES = 30
"""Games that are due. Fewer would be done before a helper process was up."""
_MOST_VISITS = 20
"""To one game in one pass, since a game that has only bots left is always due again."""
_MOST_IDLE_ROUNDS = 3


@dataclass
class Tally:
    read: int = 0
    attended: int = 0
    sent: int = 0
    troubles: list[MailTrouble] = field(default_factory=list)

    @property
    def done(self) -> int:
        return self.read + self.attended + self.sent


class Dispatch:
    """The sending of one pass. After trouble with the server, no more is tried."""

    def __init__(self, host: Host, tally: Tally) -> None:
        self._host, self._tally = host, tally
        self.is_open, self._had_its_turn = True, False

    @contextmanager
    def beside(self, waiting: int) -> Iterator[None]:
        """Send during the block, if so much is waiting to be done in it."""
        if not self.is_open or waiting < BURST or self._host.agenda().send_failures:
            yield
            return
        self._had_its_turn = True
        with self._closed_by_trouble():
            with sending.sending_meanwhile(self._host, 2 * SLICE) as left:
                yield
            self._tally.sent += len(left)

    def end_round(self) -> None:
        if self.is_open and not self._had_its_turn:
            with self._closed_by_trouble():
                self._tally.sent += sending.send_some(self._host, 2 * SLICE)
        self._had_its_turn = False

    @contextmanager
    def _closed_by_trouble(self) -> Iterator[None]:
        try:
            yield
        except MailTrouble as trouble:
            self._tally.troubles.append(trouble)
            self.is_open = False


def run_pass(host: Host, may_fetch: bool = True, stopping: Callable[[], bool] = lambda: False) -> Tally:
    """Work until nothing is left that can be done now. Trouble with mail is in the tally, and stops only its part."""
    try:
        return _take_turns(host, may_fetch, stopping)
    finally:
        host.spare_cores.stop()


def _take_turns(host: Host, may_fetch: bool, stopping: Callable[[], bool]) -> Tally:
    tally, idle_rounds = Tally(), 0
    dispatch = Dispatch(host, tally)
    visits: Counter[int] = Counter()

    def visit(game_id: int, deaths: int) -> bool:
        moved = visits[game_id] < _MOST_VISITS and _attend(host, game_id, deaths)
        visits[game_id] += moved
        return moved

    check_clock(host)
    while not stopping() and idle_rounds < _MOST_IDLE_ROUNDS:
        done = tally.done
        read, trouble = read_mail(host, may_fetch, SLICE, dispatch)
        tally.read += read
        if trouble:
            tally.troubles.append(trouble)
            may_fetch = False
        # Asked again after the fetch: a daemon looks at the clock here, before a jump can run a turn.
        if not stopping():
            agenda = host.agenda()
            awake = _awake(host, agenda, games.games_awake)
            if len(awake) >= WORTH_MORE_CORES:
                host.spare_cores.start()
            tally.attended += _work_through(host, GameRow, awake, visit, monotonic() + SLICE, dispatch)
            awake = _awake(host, host.agenda() if awake else agenda, leagues.awake)
            until = monotonic() + SLICE
            tally.attended += sum(tend_league(host, each, until) for each in awake)
        dispatch.end_round()
        idle_rounds = 0 if tally.done > done else idle_rounds + 1
        agenda = host.agenda()
        if not _more_to_do(host, agenda, may_fetch, dispatch.is_open):
            tidy(host, agenda)
            break
    return tally


def read_mail(
    host: Host,
    may_fetch: bool = True,
    seconds: float = inf,
    dispatch: Dispatch | None = None,
    runs_turns: bool = True,
) -> tuple[int, MailTrouble | None]:
    """Fetch, then take in what is pending in order of arrival. One process at a time holds the mailbox."""
    trouble, read = None, 0

    def take(incoming_id: int, deaths: int) -> bool:
        take_in(host, incoming_id, deaths, runs_turns)
        return True

    with host.database.exclusive("mailbox"):
        watch_rules(host)
        try:
            # A move at prompt pace runs its turn at once, which needs a fetch that began after it had arrived.
            if may_fetch and fetch(host):
                fetch(host)
        except MailTrouble as error:
            trouble = error
        until, waits_for_fetch = monotonic() + seconds, may_fetch and trouble is None and seconds < inf
        while batch := _readable(host, waits_for_fetch):
            read += _work_through(host, IncomingRow, batch, take, until, dispatch)
            if monotonic() > until:
                break
    return read, trouble


def _work_through(
    host: Host,
    table: Work,
    ids: Sequence[int],
    work: Callable[[int, int], bool],
    until: float,
    dispatch: Dispatch | None,
) -> int:
    """Go on until that time, but at least until something has come of one. Returns for how many it has."""
    moved = 0
    with ExitStack() as stack:
        for row_id in ids:
            with watched(Job(table, row_id)), deaths_at(host, table, row_id, is_first=not moved) as deaths:
                if not work(row_id, deaths):
                    continue
            if dispatch and not moved:
                # Not beside the first: if that kills each process, each would send the same mail again.
                stack.enter_context(dispatch.beside(len(ids) * (_MAILS_OF_A_TURN if table is GameRow else 1)))
            moved += 1
            if monotonic() > until:
                break
    return moved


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


def _awake(host: Host, agenda: Agenda, find: Callable[[Session, datetime], Sequence[int]]) -> Sequence[int]:
    """Only games or leagues whose time came before the last good fetch: until then, their mail may be unread."""
    by = agenda.fetched_until
    if by and agenda.first_unread:
        by = min(by, agenda.first_unread - timedelta.resolution)
    if not (by and agenda.has_game_awake(by)):
        return []
    with host.database.reading() as session:
        return find(session, by)


def _attend(host: Host, game_id: int, deaths: int) -> bool:
    """Says whether anything came of it."""
    try:
        with transaction(host) as tx:
            game = tx.try_lock(game_id, skip_locked=True)
            if game is None or game.row.wake_at is None or game.row.wake_at > tx.now:
                return False
            if deaths >= MOST_DEATHS:
                raise Refused(KEEPS_DYING)
            # Here too, since whoever waits for the game's lock can keep `deaths_at` from it.
            game.row.open_tries, game.row.trial = 0, None
            before = game.row.step_id, game.row.wake_at
            if game.why_no_rules:
                wait_for_rules(game, game.why_no_rules)
            else:
                attend(game)
        return before != (game.row.step_id, game.row.wake_at)
    except StoreTrouble:
        raise
    except Exception as error:
        pause_after_fault(host, game_id, error)
        return True


def pause_after_fault(host: Host, game_id: int, error: Exception) -> None:
    """The turn was undone. This game waits for its moderator, and the others go on."""
    with host.database.writing() as session:
        game = Transaction(host, session).lock(game_id)
        if game.row.forced_at and game.in_play:
            # The moderator asked for this turn by mail, and must hear of the fault even in a pause.
            game.row.state = GameState.RUNNING
            clear_alert(game, "paused")
        pause_for_moderator(game, "fault", fault_of(error))
        game.row.wake_at, game.row.forced_at, game.row.open_tries = None, None, 0
        game.row.trial = None


def _more_to_do(host: Host, agenda: Agenda, may_fetch: bool, may_send: bool) -> bool:
    by = agenda.now if may_fetch else agenda.fetched_until
    if agenda.first_unread or agenda.has_game_awake(by):
        return True
    return may_send and sending.has_mail_to_send(host, agenda)
