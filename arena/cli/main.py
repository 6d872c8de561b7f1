"""The entry point: it finds the commands, and turns mistakes into one line and a status."""

import errno
import importlib
import pkgutil
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

import arena
from arena.cli import commands
from arena.cli.output import warn
from arena_envs.errors import InputError

MISTAKE, FAILURE = 2, 1


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"holdem-arena {arena.__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Simulate and judge no-limit hold'em agents, and study real hands.

    \b
    Example:
      arena run demo --out runs/demo
      arena report runs/demo --out demo.html
    """


def _build_app(wanted: str | None) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_root)
    # A module's name may end in an underscore, since `import` is a keyword.
    modules = {each.name.rstrip("_"): each.name for each in pkgutil.iter_modules(commands.__path__)}
    for name in [wanted] if wanted in modules else modules:
        app.command(name)(importlib.import_module(f"{commands.__name__}.{modules[name]}").command)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        _build_app(words[0] if words else None)(words, prog_name="arena")
    except InputError as mistake:
        warn(f"arena: {mistake}")
        sys.exit(MISTAKE)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        warn(
            " ".join(
                [f"arena: {place}{error.strerror or error}.", *getattr(error, "__notes__", [])]
            )
        )
        sys.exit(FAILURE if error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT) else MISTAKE)
