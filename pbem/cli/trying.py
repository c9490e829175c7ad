"""Commands for trying a game out, which need no home."""

import secrets
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from pbem.admin.demo.pages import check_folder, write_pages
from pbem.admin.demo.playing import demo_variant, play_demo
from pbem.cli.options import UnusedHome
from pbem.cli.organizing import Kind, Players, Rules, VariantFile, check_writable, print_document, write_page
from pbem.cli.terminal import show
from pbem.garbage import collect_seldom
from pbem.practice.conversation import Conversation
from pbem.practice.game import practice_game
from pbem.reports.filters import counted
from pbem.variants.variant import load_variant

app = typer.Typer()


@app.command()
def demo(
    rules: Annotated[
        str | None, typer.Option(metavar="KIND", help="Which game; otherwise the Shoe Hunt.")
    ] = None,
    variant: VariantFile = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="The same seed plays the same game.")] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the pages.")] = Path("pbem-demo"),
    home: UnusedHome = None,
) -> None:
    """Watch bots play a whole game by mail, then browse every mailbox."""
    chosen, seed = demo_variant(rules, variant), secrets.randbelow(10_000) if seed is None else seed
    check_folder(out)
    collect_seldom()
    with Console(stderr=True).status("Inviting the players") as spinner:
        played = play_demo(chosen, seed, lambda turn: spinner.update(f"Playing turn {turn + 1}"))
        index = write_pages(played, out)
    mails = counted(sum(len(player.mailbox) for player in played.players), "mail")
    winners = f", won by {', '.join(played.outcome.winners)}" if played.outcome.winners else ""
    show(f"{played.title}, seed {seed}: {counted(played.turns, 'turn')} and {mails}{winners}.")
    show(f"Open {index.resolve()} to read every mailbox.")


@app.command()
def practice(
    kind: Kind = None,
    rules: Rules = None,
    variant: VariantFile = None,
    players: Players = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="The same seed gives the same dice.")] = None,
    gm: Annotated[bool, typer.Option("--gm", help="Take the GM's seat.")] = False,
    level: Annotated[str | None, typer.Option(metavar="easy|hard", help="How well the bots play.")] = None,
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="Your name in the game.")] = "Robin",
    chronicle: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the game's story here when you leave.")
    ] = None,
    home: UnusedHome = None,
) -> None:
    """Play against bots here, with real receipts and reports."""
    if kind and rules and kind != rules:
        raise typer.BadParameter(f"{kind} and --rules {rules} disagree: give one of them.")
    chosen = load_variant(kind or rules, variant)
    check_writable(chronicle)
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401 - importing it gives input() history and line editing
    if hasattr(sys.stdin, "reconfigure"):
        sys.stdin.reconfigure(errors="replace")
    with practice_game(chosen, name, players, seed, gm, level) as game:
        Conversation(game, _read, _show).play()
        if chronicle:
            write_page(chronicle, game.chronicle())


def _show(text: str) -> None:
    print_document(f"\n{text}")
    print()


def _read(prompt: str) -> str | None:
    try:
        if sys.stdin.isatty():
            return input(prompt)
        line = input().removeprefix("\ufeff").rstrip("\r")
    except EOFError:
        return None
    # Piped lines are shown as if typed, so that the output reads as a whole.
    print(prompt + line)
    return line
