"""The `pbem` command. A module of commands is imported only when it is needed, so that `--help` stays quick."""

import gc
import sys
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

import typer
from typer.core import TyperGroup

from pbem.cli import options
from pbem.errors import Refused
from pbem.resources import resource

_MODULES = (
    "organizing",
    "hosting",
    "connecting",
    "making",
    "leagues",
    "keeping",
    "moderating",
    "watching",
    "trying",
    "serving",
    "completion",
)
"""Searched in this order, so those that are slow to import come last."""


def _imported(name: str) -> ModuleType:
    """Imports leave no garbage, and looking for some in all that they make takes a third of a command's time."""
    if name not in sys.modules:
        gc.disable()
        try:
            import_module(name)
        finally:
            gc.freeze()
            gc.enable()
    return sys.modules[name]


@cache
def _commands_in(module: str) -> Mapping[str, Any]:
    parent = typer.Typer(add_completion=False, rich_markup_mode=None)
    parent.add_typer(_imported(f"pbem.cli.{module}").app)
    return typer.main.get_group(parent).commands


class _Commands(TyperGroup):
    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        for module in _MODULES:
            if cmd_name not in self.commands:
                self.commands.update(_commands_in(module))
        return self.commands.get(cmd_name)

    def list_commands(self, ctx: Any) -> list[str]:
        self.get_command(ctx, "")
        return list(self.commands)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        formatter.write("\n" + resource("templates/terminal/commands.txt").read_text(encoding="utf-8"))


app = typer.Typer(
    cls=_Commands,
    help="Host games that are played by email.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.callback()(options.before_any_command)


def main() -> None:
    try:
        app()
    except Refused as refused:
        print(refused, file=sys.stderr)
        sys.exit(1)
    except OSError as error:
        print(f"{error.filename or 'A file'} cannot be used: {error.strerror or error}.", file=sys.stderr)
        sys.exit(1)
