"""Commands that show how the games and their mail stand, for one game or for the whole host."""

from collections.abc import Sequence
from typing import Annotated

import typer

from pbem.cli.home import mention_queued_mail, open_home
from pbem.cli.options import AsJson, Home
from pbem.cli.terminal import show, show_json, show_notices
from pbem.dates.zones import local_zone, show_moment
from pbem.engine.codec import to_data
from pbem.errors import Refused
from pbem.games import game_class
from pbem.host.core import Host, read_only, transaction
from pbem.host.core.notices.club import Standings
from pbem.host.core.standings import standings, standings_csv
from pbem.host.core.status import GameStatus, host_status
from pbem.host.leagues.table import all_tables
from pbem.host.moderation import stuck_mail
from pbem.host.moderation.control import Actor, Control
from pbem.reports.letter import as_text, page
from pbem.reports.renderer import Renderer
from pbem.store import stuck

app = typer.Typer()
mail = typer.Typer(help="Mail that is held, unanswered, set aside or undelivered.", no_args_is_help=True)
app.add_typer(mail, name="mail")

AnyGame = Annotated[str | None, typer.Argument(metavar="GAME", help="Otherwise all games.")]
Message = Annotated[list[str], typer.Argument(metavar="[GAME] NUMBER", help="As `pbem mail list` gives it.")]


@app.command()
def status(game: AnyGame = None, as_json: AsJson = False, home: Home = None) -> None:
    """Show where the games stand. Without GAME, the exit status is 1 if the host is unhealthy."""
    with open_home(home) as host, read_only(host) as tx:
        found = host_status(tx if game is None else tx.lock(game))
        leagues = [] if game or as_json else all_tables(tx, with_ended=False)
    if as_json:
        data = to_data(found)
        of_host = {key: data[key] for key in ("problems", "daemon_running", "last_fetch")}
        show_json(data if game is None else data["games"][0] | of_host)
    else:
        last_fetch = found.last_fetch and show_moment(found.last_fetch, local_zone())
        renderer = Renderer()
        above = (
            _table(found.games)
            if game is None
            else as_text(renderer.fragment("host/status.html", status=found.games[0]))
        )
        if leagues:
            above = (
                f"{above.rstrip()}\n\n{as_text(renderer.fragment('host/league_list.html', tables=leagues))}"
            )
        below = renderer.fragment("host/health.html", host=found, last_fetch=last_fetch, whole=game is None)
        show(f"{above.rstrip()}\n\n{as_text(below)}")
    raise typer.Exit(int(game is None and not found.healthy))


@app.command("standings")
def show_standings(
    rules: Annotated[str | None, typer.Option(metavar="KIND", help="Count only games of this kind.")] = None,
    as_json: AsJson = False,
    csv: Annotated[bool, typer.Option("--csv", help="Print CSV, for a spreadsheet.")] = False,
    html: Annotated[bool, typer.Option("--html", help="Print a web page, of the public table.")] = False,
    public: Annotated[bool, typer.Option("--public", help="Only what anyone may be shown.")] = False,
    home: Home = None,
) -> None:
    """Show each person's games, wins, rating and deadlines met."""
    if as_json + csv + html > 1:
        raise Refused("Give only one of --json, --csv and --html.")
    with open_home(home) as host, read_only(host) as tx:
        kind = None if rules is None else game_class(rules).kind
        entries = standings(tx, None, kind, for_keeper=not (public or html))
    table = Standings(tuple(entries))
    if as_json:
        show_json([to_data(entry) for entry in entries])
    elif csv:
        typer.echo(standings_csv(entries), nl=False)
    elif html:
        typer.echo(
            page(
                "Standings", Renderer().fragment("host/note.html", title="Standings", remarks=[table])
            ).encode()
        )
    else:
        show_notices([table])
        show(
            "A game for adults counts only for those of its players who have sent SET STANDINGS all."
            if public
            else "This table has every game. For one that you can pass on, add --public."
        )


def _table(games: Sequence[GameStatus]) -> str:
    if not games:
        return "There are no games yet; `pbem new` makes one."
    rows = [("Game", "Rules", "State", "Turn", "Deadline", "Owing", "Needs you")]
    for game in games:
        held = ["resume, to let its mail out"] * game.outbox_held
        needs = ", ".join([*held, *(f"{what}: {count}" for what, count in game.needs.items())])
        owing = ", ".join(game.owing) if len(game.owing) <= 3 else f"{len(game.owing)} players"
        rows.append(
            (game.game, game.rules, game.state, str(game.turn), game.shown_deadline or "", owing, needs)
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


@mail.command("list")
def list_mail(name: AnyGame = None, as_json: AsJson = False, home: Home = None) -> None:
    """List the messages, without what they say."""
    with open_home(home) as host, read_only(host) as tx:
        game = None if name is None else tx.lock(name)
        found = stuck.stuck_mail(tx.session, game.id if game else None)
        zone = game.zone() if game else local_zone()
    show_json([to_data(each) for each in found]) if as_json else show_notices(
        [stuck_mail.listed(found, zone)]
    )


@mail.command()
def retry(message: Message, home: Home = None) -> None:
    """Try a message again. One that came in keeps its arrival time."""
    with open_home(home) as host:
        _deal_with(host, message, stuck_mail.mail_retry)
        mention_queued_mail(host)


@mail.command()
def dismiss(message: Message, home: Home = None) -> None:
    """Take a message off the list for good."""
    with open_home(home) as host:
        _deal_with(host, message, stuck_mail.mail_dismiss)


def _deal_with(host: Host, message: list[str], control: Control) -> None:
    *game, number = message
    with transaction(host) as tx:
        scope = tx.lock(" ".join(game)) if game else stuck_mail.scope_of(tx, number)
        results = control.function(scope, Actor.TERMINAL, number)
    show_notices(results)
