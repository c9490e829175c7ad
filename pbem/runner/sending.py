"""Hand the outbox to the mail server."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from time import monotonic

from sqlalchemy.orm import Session

from pbem.errors import Refused
from pbem.host.core import Host
from pbem.host.core.outages import LONGEST_REST
from pbem.mail.transport import Deferred, Unanswered
from pbem.runner.composing import composed
from pbem.runner.deliveries import note_failure, note_outage, note_recovery, note_sent
from pbem.runner.marking import Mark, marking, take_over_marks
from pbem.runner.sending_limits import limits_of, within_limits
from pbem.store import outbox
from pbem.store.agenda import Agenda
from pbem.store.models import FileRow, HostRow, OutgoingRow

_BATCH, _BURST_BATCH = 25, 80
_QUICK_SWITCH = 0.0002
_SLOTS = 8
_OUTAGES_BEFORE_DOUBT = 3


def send_some(host: Host, seconds: float) -> int:
    """Send for about this long, and say how many were dealt with. Raises `Deferred` if no mail can leave."""
    done, until = 0, monotonic() + seconds
    if not has_mail_to_send(host, host.agenda()):
        return 0
    with _slot(host) as slot:
        while slot is not None and monotonic() < until:
            with host.database.writing() as session:
                outages = session.get_one(HostRow, 1).send_failures
                rows = _claim(host, session, slot, outage=outages > 0)
                files = outbox.files(session, {file for row in rows for file in row.files})
            if not rows:
                break
            suspect = rows[0] if outages >= _OUTAGES_BEFORE_DOUBT else None
            done += _send_batch(host, rows, files, until, suspect)
            if outages:
                note_recovery(host)
            elif len(rows) < _BATCH:
                break
    return done


@contextmanager
def sending_meanwhile(host: Host, seconds: float) -> Iterator[Sequence[OutgoingRow]]:
    """Send one batch from a thread while the block works, so that waiting for the server costs no time.

    When the block is over, what was sent is in what is given. The thread stops at the first trouble of any kind,
    which is dealt with as `send_some` would. Only that ends an outage.
    """
    sent: list[OutgoingRow] = []
    until, has_mail = monotonic() + seconds, has_mail_to_send(host, host.agenda())
    with _slot(host) as slot:
        if slot is None or not has_mail:
            yield sent
            return
        with host.database.writing() as session:
            rows = _claim(host, session, slot, _BURST_BATCH)
            files = outbox.files(session, {file for row in rows for file in row.files})

        def send_all(mark: Mark) -> Refused | None:
            for row in rows:
                try:
                    providers_id = _hand_over(host, row, files)
                except Refused as trouble:
                    return trouble
                mark(row, providers_id)
                sent.append(row)
                if monotonic() > until:
                    break
            return None

        usual = sys.getswitchinterval()
        # Each of the server's answers would otherwise wait 5 ms for its turn at the interpreter.
        sys.setswitchinterval(_QUICK_SWITCH)
        try:
            with marking(host) as mark, ThreadPoolExecutor(1) as thread:
                outcome = thread.submit(send_all, mark)
                yield sent
        finally:
            sys.setswitchinterval(usual)
        failure = outcome.result()
        _release(host, rows[len(sent) + isinstance(failure, Unanswered) :])
        try:
            if failure:
                _fail(host, rows[len(sent)], failure)
        except Deferred as trouble:
            note_outage(host, trouble)
            raise


def has_mail_to_send(host: Host, agenda: Agenda) -> bool:
    now, again_at = agenda.now, agenda.send_again_at
    resting = again_at is not None and now < again_at <= now + LONGEST_REST
    # A mailbox is read from first contact on, so a reply to mail that left before then would be missed.
    never_read = host.config.imap and (agenda.fetched_at is None or agenda.mailbox != host.mailbox_name)
    if resting or never_read or not agenda.has_sendable:
        return False
    if not limits_of(host):
        return True
    with host.database.reading() as session:
        return bool(within_limits(host, session, now))


def try_again_now(host: Host) -> None:
    """Cut short the waits after a failure, as someone who runs a pass by hand expects."""
    with host.database.writing() as session:
        row = session.get_one(HostRow, 1)
        row.send_again_at = None
        outbox.hurry_retries(session, most_attempts=2)
        if row.send_failures:
            outbox.hurry_refused(session)


@contextmanager
def _slot(host: Host) -> Iterator[int | None]:
    # Two senders would each fill the room that a sending limit leaves.
    slots = [0]
    if not (host.database.path or limits_of(host)):
        with host.database.reading() as session:
            claimed = outbox.slots_with_claims(session)
        # A slot that is free and still has claims was left by a process that died.
        slots = sorted(range(_SLOTS), key=lambda slot: slot not in claimed)
    for slot in slots:
        with host.database.exclusive(f"sender{slot}", wait=False) as held:
            if held:
                take_over_marks(host)
                yield slot
                return
    yield None


def _claim(
    host: Host, session: Session, slot: int, most: int = _BATCH, outage: bool = False
) -> Sequence[OutgoingRow]:
    now = host.clock()
    return outbox.claim(session, now, slot, most, within_limits(host, session, now), outage)


def _send_batch(
    host: Host,
    rows: Sequence[OutgoingRow],
    files: Mapping[int, FileRow],
    until: float,
    suspect: OutgoingRow | None,
) -> int:
    """The `suspect` was first in line at every try of a lasting outage, and may be its cause."""
    probe = next((row for row in rows if row.recipient != suspect.recipient), None) if suspect else None
    rows = [probe, *(row for row in rows if row is not probe)] if probe else rows
    done = 0

    def mark_on_disk(row: OutgoingRow, providers_id: str | None) -> None:
        note_sent(host, {row: providers_id})

    try:
        with ExitStack() as marks:
            # A full batch is the tail of a burst. Fewer mails can each wait for the disk.
            mark: Mark = marks.enter_context(marking(host)) if len(rows) == _BATCH else mark_on_disk
            for row in rows:
                try:
                    providers_id = _hand_over(host, row, files)
                except Refused as trouble:
                    # What a refusal means depends on what has left before it.
                    marks.close()
                    mark = mark_on_disk
                    _fail(host, row, trouble, to_blame=probe is not None and row is suspect)
                else:
                    mark(row, providers_id)
                done += 1
                if monotonic() > until + 1 and row is not probe:
                    break
    except Deferred as trouble:
        note_outage(host, trouble)
        _release(host, rows[done:])
        raise
    _release(host, rows[done:])
    return done


def _release(host: Host, rows: Sequence[OutgoingRow]) -> None:
    """After any other error the claims stay, as after a crash, and the next to hold the slot takes them over."""
    if rows:
        with host.database.connection() as connection:
            outbox.release(connection, [row.id for row in rows])


def _hand_over(host: Host, row: OutgoingRow, files: Mapping[int, FileRow]) -> str | None:
    return host.sender.send(host.config.mail.address, row.recipient, composed(host, row, files))


def _fail(host: Host, row: OutgoingRow, trouble: Refused, to_blame: bool = False) -> None:
    """Raises whatever is not about this one mail. It is `to_blame` for an outage that another has just got past."""
    if isinstance(trouble, Deferred) and trouble.everyone and not to_blame:
        raise trouble
    note_failure(host, row, trouble)
