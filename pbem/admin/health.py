"""Tell a daemon that works from one that is dead or stuck. Trouble in one game is not the host's."""

from collections.abc import Iterator
from contextlib import closing
from datetime import timedelta
from http.client import HTTPConnection, HTTPException

from pbem.host.core import Host, read_only
from pbem.host.core.status import PATIENCE, oldest_queued
from pbem.markers import without_addresses

_LATE = timedelta(minutes=10)
"""Longer than a daemon rests after a failed fetch, and than a burst of turns takes."""
_PAGE_SECONDS = 10


def what_ails(host: Host) -> Iterator[str]:
    """Changes nothing, takes no lock, and runs no rules."""
    agenda, late = host.agenda(), _LATE + timedelta(seconds=host.config.mail.poll_seconds)
    with read_only(host) as tx:
        row, queued, now = tx.host_row, oldest_queued(tx), tx.now
    if not row.has_daemon(now):
        yield "No daemon is running, or it is stuck."
    if row.fetched_at is None or now - row.fetched_at > late:
        yield without_addresses(f"The mailbox is not being read. {row.fetch_trouble or ''}".strip())
    elif any(since and now - since > late for since in (agenda.first_unread, agenda.first_wake)):
        yield "Mail or a turn has been waiting too long."
    if row.send_trouble or (queued and now - queued > PATIENCE):
        yield without_addresses(f"Mail is not being sent. {row.send_trouble or ''}".strip())
    if host.config.web.url and (trouble := _page_trouble(host.config.web.listen, host.config.web.port)):
        yield f"The pages do not answer: {trouble}."


def _page_trouble(listen: str, port: int) -> str | None:
    address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(listen, listen)
    try:
        with closing(HTTPConnection(address, port, timeout=_PAGE_SECONDS)) as connection:
            connection.request("GET", "/sign-in", headers={"Host": "localhost"})
            status = connection.getresponse().status
    except (OSError, HTTPException) as error:
        return str(error) or type(error).__name__
    return None if status == 200 else f"status {status}"
