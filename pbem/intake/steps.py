"""The steps that every message goes through, in order, in one transaction."""

import hashlib
from collections.abc import Callable

from pbem.errors import RulesMissing
from pbem.host.core import Host, fault_of, transaction
from pbem.host.core.crashes import KEEPS_DYING, MOST_DEATHS
from pbem.host.turns.missing_rules import wait_for_rules
from pbem.intake.bounces import from_mail_system
from pbem.intake.incoming_mail import IncomingMail
from pbem.intake.leagues import from_member
from pbem.intake.lobby.applicants import from_applicant
from pbem.intake.lobby.organizers import confirming_game, proposing_game
from pbem.intake.lobby.volunteers import answering_offer, making_wishes
from pbem.intake.moderator.sender import from_moderator
from pbem.intake.new_address import from_new_address
from pbem.intake.senders import from_seat_with_key, from_seat_without_key, naming_its_game
from pbem.intake.set_aside import set_aside
from pbem.intake.strangers import asking_for_games, from_other_address, from_stranger
from pbem.intake.trimming import trim
from pbem.intake.vouching import vouching_for_mail
from pbem.mail.incoming import Kind
from pbem.store import inbox
from pbem.store.database import StoreTrouble
from pbem.store.models import NO_RULES, Fate


def our_own(incoming: IncomingMail) -> bool:
    return incoming.is_ours and incoming.discard("our own")


def automatic(incoming: IncomingMail) -> bool:
    return incoming.envelope.kind is Kind.AUTOMATIC and incoming.discard("automatic")


def delivered_again(incoming: IncomingMail) -> bool:
    envelope, body = incoming.envelope, incoming.body
    parts = (envelope.sender, envelope.message_id, envelope.date, body.digest if body else incoming.row.size)
    incoming.digest = identity = hashlib.sha256(repr(parts).encode()).hexdigest()
    return inbox.was_seen(incoming.tx.session, identity, incoming.row.id) and incoming.discard("duplicate")


def confirming_sender(incoming: IncomingMail) -> bool:
    return vouching_for_mail(incoming, run_steps)


STEPS: tuple[Callable[[IncomingMail], bool], ...] = (
    our_own,
    from_mail_system,
    automatic,
    delivered_again,
    confirming_sender,
    from_new_address,
    naming_its_game,
    answering_offer,
    making_wishes,
    from_applicant,
    from_member,
    proposing_game,
    confirming_game,
    from_moderator,
    from_other_address,
    asking_for_games,
    from_seat_with_key,
    from_seat_without_key,
    from_stranger,
)
"""Each says whether it has dealt with the message."""


def run_steps(incoming: IncomingMail) -> None:
    incoming.name_sender()
    any(step(incoming) for step in STEPS)
    # Set last, so that it is written together with the mail's fate.
    incoming.row.identity = incoming.digest or incoming.row.identity
    trim(incoming)


def take_in(host: Host, incoming_id: int, deaths: int, runs_turns: bool = True) -> None:
    """A message that raises is set aside, and the rest go on. Trouble with the database leaves it pending.

    `deaths` is how many processes in a row have died on it.
    """
    # If running the turn at once is what failed, the orders are still filed, and the game then pauses itself.
    fault = KEEPS_DYING
    for may_resolve, most_deaths in ((True, MOST_DEATHS // 2), (False, MOST_DEATHS)):
        if deaths >= most_deaths:
            continue
        try:
            # The message is on the disk, and would be read again. No mail leaves before a commit that is synced.
            with transaction(host, synced=False) as tx:
                row = inbox.locked(tx.session, incoming_id)
                if row.fate == Fate.PENDING:
                    run_steps(IncomingMail(tx, row, may_resolve and runs_turns))
                for game in tx.locked.values():
                    if game.lacked_rules:
                        raise game.lacked_rules
            return
        except StoreTrouble:
            raise
        except Exception as error:
            if isinstance(error, RulesMissing):
                _keep_for_rules(host, incoming_id, error.game_id, str(error))
                return
            fault = fault_of(error)
    set_aside(host, incoming_id, fault, tell_sender=deaths <= MOST_DEATHS)


def _keep_for_rules(host: Host, incoming_id: int, game_id: int | None, reason: str) -> None:
    """It stays unread and whole, and holds up no other game."""
    with transaction(host) as tx:
        row = inbox.locked(tx.session, incoming_id)
        row.trial, row.game_id, row.note = NO_RULES, game_id, "kept until its rules are back"
        if game_id:
            wait_for_rules(tx.lock(game_id), reason)
