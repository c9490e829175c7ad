"""Notice when the package with a game's rules goes, breaks or comes back."""

from contextlib import suppress
from datetime import timedelta

from sqlalchemy import select, union

from pbem.errors import RulesMissing
from pbem.games import KINDS, why_missing
from pbem.host.core import Host, fault_of, transaction
from pbem.host.leagues.league import League
from pbem.host.turns.missing_rules import go_on_with_rules, wait_for_rules
from pbem.plugins import plugins
from pbem.store import inbox
from pbem.store.database import StoreTrouble
from pbem.store.models import NO_RULES, AlertRow, Fate, GameRow, GameState, IncomingRow, LeagueRow

_EVERY = timedelta(seconds=15)
_OF_OTHER_PACKAGES = select(GameRow.id, GameRow.kind).where(
    GameRow.kind.not_in(KINDS), GameRow.state != GameState.ENDED
)
_LEAGUES_WAITING = select(LeagueRow.id).filter_by(paused_because=NO_RULES)
_WAITING = union(
    select(AlertRow.game_id).filter_by(topic=NO_RULES, open=True),
    select(IncomingRow.game_id).filter_by(fate=Fate.PENDING, trial=NO_RULES),
)


def watch_rules(host: Host) -> None:
    """The caller holds the mailbox's lock, so the mail that was kept is read before any that is newer."""
    now = host.clock()
    if host.rules_watched_at and abs(now - host.rules_watched_at) < _EVERY:
        return
    host.rules_watched_at = now
    plugins.look_again()
    with host.database.one_statement() as connection:
        going, waiting = connection.execute(_OF_OTHER_PACKAGES).all(), set(connection.scalars(_WAITING))
        leagues = connection.scalars(_LEAGUES_WAITING).all()
    if None in waiting:
        # Mail about a league is simply tried again.
        with host.database.writing() as session:
            inbox.stop_keeping(session, None)
    for league_id in leagues:
        with suppress(RulesMissing), transaction(host) as tx:
            league = League(tx, league_id)
            if league.rules and league.row.paused_because == NO_RULES:
                league.row.paused_because, league.row.wake_at = None, league.row.created_at
                league.log("host", "found its rules again")
    for game_id in sorted(
        {*filter(None, waiting)} | {game_id for game_id, kind in going if why_missing(kind)}
    ):
        try:
            _look_at(host, game_id)
        except StoreTrouble:
            raise
        except Exception as error:
            with transaction(host) as tx:
                game = tx.lock(game_id)
                game.why_no_rules = f"Its rules are installed, but fail with {fault_of(error)}."
                wait_for_rules(game, game.why_no_rules)


def _look_at(host: Host, game_id: int) -> None:
    with transaction(host) as tx:
        game = tx.try_lock(game_id)
        if game and game.why_no_rules:
            wait_for_rules(game, game.why_no_rules)
        elif game:
            go_on_with_rules(game)
