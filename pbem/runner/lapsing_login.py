"""Warn the moderators before an OAuth2 login lapses, since afterwards no mail can tell them."""

from datetime import datetime, timedelta

from sqlalchemy import select

from pbem.host.core import Host, Transaction, alert, clear_alert
from pbem.host.core.notices.alerts import LoginLapses
from pbem.mail.tokens import lapse_of
from pbem.store.models import AlertRow

_TOPIC = "login"
_NOTICE, _AGAIN_AFTER = timedelta(days=3), timedelta(days=1)
WARNED_AT = select(AlertRow.at).filter_by(game_id=None, topic=_TOPIC, open=True).limit(1)


def next_lapse(host: Host) -> datetime | None:
    lapses = (lapse_of(account, host.home) for account in (host.config.imap, host.config.smtp))
    return min(filter(None, lapses), default=None)


def warn_of_lapse(tx: Transaction) -> None:
    """Once a day, which also reaches the moderator of a game that has begun since."""
    lapse = next_lapse(tx.host)
    soon = lapse if lapse and lapse - tx.now < _NOTICE else None
    said_at = tx.session.scalar(WARNED_AT)
    if said_at and (not soon or tx.now - said_at >= _AGAIN_AFTER):
        clear_alert(tx, _TOPIC)
    if soon:
        alert(tx, _TOPIC, LoginLapses(f"{soon:%Y-%m-%d at %H:%M} UTC"))
