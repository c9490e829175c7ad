"""Options that many commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from pbem.host.organizing.variants import Variant

Home = Annotated[
    Path | None,
    typer.Option(
        "--home", metavar="DIR", help="The folder with pbem.toml; otherwise PBEM_HOME, or this one."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
GameName = Annotated[str, typer.Argument(metavar="GAME", help="The game's name.")]
PlayerName = Annotated[str, typer.Argument(metavar="PLAYER", help="The player's name.")]
NewVariant = Annotated[Path | None, typer.Option(metavar="FILE", help="Values that differ from standard.")]
Schedule = Annotated[str | None, typer.Option(metavar="TEXT", help='Such as "mon,thu 20:00".')]
Timezone = Annotated[str | None, typer.Option(metavar="ZONE", help="Otherwise this machine's.")]
Moderator = Annotated[str | None, typer.Option(metavar="ADDR", help="Who gets digests and alerts.")]
TestSeed = Annotated[int | None, typer.Option(metavar="N", help="For a test game, with predictable dice.")]


def before_any_command(context: typer.Context, home: Home = None) -> None:
    context.obj = home


def variant_for_new_game(
    rules: str | None, file: Path | None, schedule: str | None, timezone: str | None
) -> "Variant":
    """An organizer's own templates are tried first, so that a fault in one stops no running game."""
    from pbem.host.forming import with_schedule
    from pbem.host.organizing.trial import try_out
    from pbem.host.organizing.variants import load_variant

    variant = with_schedule(load_variant(rules, file), schedule, timezone)
    if variant.templates:
        try_out(variant)
    return variant
