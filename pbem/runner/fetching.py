"""Store what has arrived, and only then move the mailbox's cursors."""

import hashlib
import logging
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from sqlalchemy import bindparam, select, update
from sqlalchemy.orm import Session

from pbem.host.core import Host, Transaction, alert, clear_alert, keys, transaction
from pbem.host.core.notices.alerts import MailboxDown
from pbem.host.core.time_limit import time_limit
from pbem.mail.incoming import Envelope, read_envelope
from pbem.mail.transport import LONGEST_THROTTLE, Fetched, MailTrouble, Throttled
from pbem.runner import withheld_mail
from pbem.runner.clock_jumps import ask_server_the_time
from pbem.runner.lapsing_login import WARNED_AT, next_lapse, warn_of_lapse
from pbem.store import games, inbox
from pbem.store.erasing import headers_of
from pbem.store.models import Fate, HostRow, IncomingRow

log = logging.getLogger(__name__)

_PATIENCE = timedelta(minutes=15)
"""How long the mailbox may be out of reach before moderators are told."""
_PUT_BY = "\n"
"""No folder's name begins so."""
_BEFOREHAND = select(
    HostRow.fetch_trouble, HostRow.fetch_again_at, HostRow.clock_in_doubt, HostRow.mailbox, HostRow.cursors
).add_columns(WARNED_AT.scalar_subquery())
_FETCHED = update(HostRow).values(
    fetched_at=bindparam("began"), fetch_trouble=None, fetch_trouble_since=None, fetch_again_at=None
)


def fetch(host: Host) -> int:
    """Returns how many messages were new. The caller holds the mailbox's lock."""
    began, stored = host.clock(), 0

    def keep(batch: Sequence[Fetched], cursors: Mapping[str, str]) -> None:
        nonlocal stored
        with host.database.writing() as session:
            # A restart of PostgreSQL frees the mailbox's lock, so two processes may be here for a moment.
            row = session.get_one(HostRow, 1, with_for_update=True)
            handed_over = [message for message in batch if not message.withheld]
            stored += len(store(host, session, handed_over))
            if batch:
                _keep_withheld(Transaction(host, session), batch)
            row.cursors = dict(cursors)

    with host.database.one_statement() as connection:
        last_trouble, again_at, clock_in_doubt, mailbox, cursors, warned_at = connection.execute(
            _BEFOREHAND
        ).one()
    try:
        # A time further ahead than we ever set one means that the clock has been put back since.
        if last_trouble and again_at and began < again_at <= began + timedelta(seconds=LONGEST_THROTTLE):
            raise MailTrouble(last_trouble)
        if mailbox != host.mailbox_name:
            cursors = _change_mailbox(host)
        if clock_in_doubt:
            ask_server_the_time(host, cursors)
        host.mailbox.fetch(cursors, host.config.limits.message_bytes, keep)
    except MailTrouble as trouble:
        _note_trouble(host, trouble)
        raise
    if last_trouble or warned_at or next_lapse(host):
        with transaction(host) as tx:
            if last_trouble:
                log.info("The mailbox can be read again.")
                clear_alert(tx, "mailbox")
            warn_of_lapse(tx)
    with host.database.connection() as connection:
        connection.execute(_FETCHED, {"began": began})
    return stored


def store(host: Host, session: Session, batch: Sequence[Fetched]) -> list[IncomingRow]:
    """Keep each message that is for us and not here already. The mailbox may be someone's own."""
    by_digest = {hashlib.sha256(message.raw).hexdigest(): message for message in reversed(batch)}
    known, now = inbox.stored_digests(session, by_digest), host.clock()
    rows = [
        _row(digest, message, sender, now)
        for digest, message in reversed(by_digest.items())
        if digest not in known and (sender := _sender_if_for_us(host, session, message.raw)) is not None
    ]
    session.add_all(rows)
    return rows


def _keep_withheld(tx: Transaction, batch: Sequence[Fetched]) -> None:
    withheld_mail.note_handed_over(tx, [message for message in batch if not message.withheld])
    for message in batch:
        if message.withheld:
            sender = _sender_if_for_us(tx.host, tx.session, message.raw) if message.raw else ""
            if sender is not None:
                withheld_mail.set_aside(tx, message, sender)


def _sender_if_for_us(host: Host, session: Session, raw: bytes) -> str | None:
    try:
        with time_limit(host):
            envelope = read_envelope(headers_of(raw))
    except Exception:
        # Intake sets it aside. Raising here would keep the cursor from ever passing it.
        return ""
    return envelope.sender if _is_for_us(host, session, envelope) else None


def _row(digest: str, message: Fetched, sender: str, now: datetime) -> IncomingRow:
    return IncomingRow(
        digest=digest,
        raw=message.raw,
        whole=message.whole,
        size=min(message.size, 2**31 - 1),
        arrived=message.arrived,
        stored_at=now,
        sender=sender,
        fate=Fate.PENDING,
    )


def _is_for_us(host: Host, session: Session, envelope: Envelope) -> bool:
    ours = host.config.mail.address
    local, _, domain = ours.rpartition("@")
    if any(
        to == ours or (to.startswith(f"{local}+") and to.endswith(f"@{domain}")) for to in envelope.recipients
    ):
        return True
    return bool(inbox.keys_among(session, keys.tokens_in(envelope)))


def _change_mailbox(host: Host) -> dict[str, str]:
    """Gives the cursors for the mailbox that is now configured."""
    with host.database.writing() as session:
        row = session.get_one(HostRow, 1)
        # IMAP cursors are kept when only the server's name changes; their UIDVALIDITY shows if they still hold.
        if (row.mailbox == "maildir") != (host.mailbox_name == "maildir"):
            row.cursors, row.fetched_at = {_swapped(name): at for name, at in row.cursors.items()}, None
        row.mailbox = host.mailbox_name
        return row.cursors


def _swapped(folder: str) -> str:
    """The other kind of mailbox keeps its place, so that after a slip in pbem.toml no mail is passed over."""
    return folder.removeprefix(_PUT_BY) if folder.startswith(_PUT_BY) else _PUT_BY + folder


def _note_trouble(host: Host, trouble: MailTrouble) -> None:
    with transaction(host) as tx:
        row = tx.host_row
        row.fetch_trouble, row.fetch_trouble_since = str(trouble), row.fetch_trouble_since or tx.now
        if isinstance(trouble, Throttled):
            row.fetch_again_at = tx.now + timedelta(seconds=trouble.seconds)
        lasting = tx.now - row.fetch_trouble_since >= _PATIENCE
        if row.fetched_at and (
            trouble.needs_person or lasting or games.games_awake(tx.session, tx.now - _PATIENCE)
        ):
            alert(tx, "mailbox", MailboxDown(str(trouble)), logged=True)
