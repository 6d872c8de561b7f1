"""The entry point: it finds the commands, and turns mistakes into one line and a status."""

import atexit
import contextlib
import functools
import gc
import importlib
import inspect
import io
import pkgutil
import sys
from collections.abc import Callable, Sequence
from typing import Annotated, Any

import typer

from arena.cli import commands
from arena.cli.options import Command
from arena.cli.output import STANDARD_OUTPUT, warn
from arena.version import VERSION
from arena_envs.errors import InputError, is_disk_full
from arena_envs.files import naming

# Exit statuses.
FAILURE = 1
MISTAKE = 2
INTERRUPTED = 130


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"holdem-arena {VERSION}")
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
        module = importlib.import_module(f"{commands.__name__}.{modules[name]}")
        summary = " ".join((inspect.getdoc(module.command) or "").partition("\n\n")[0].split())
        app.command(name, cls=Command, short_help=summary)(_reporting(module.command))
    return app


def _reporting(command: Callable[..., None]) -> Callable[..., None]:
    """Wrap a command so that what stops it comes out as one line and a status."""

    @functools.wraps(command)
    def reporting(**values: Any) -> None:
        try:
            command(**values)
            with naming(STANDARD_OUTPUT):
                sys.stdout.flush()
        except InputError as mistake:
            _stop(mistake, str(mistake), MISTAKE)
        except KeyboardInterrupt as interrupt:
            _stop(interrupt, "interrupted", INTERRUPTED)
        except BrokenPipeError:
            raise
        except OSError as error:
            if error.filename == STANDARD_OUTPUT:
                with contextlib.suppress(OSError):
                    sys.stdout.close()  # or Python would try again on its way out
            place = f"{error.filename}: " if error.filename else ""
            status = FAILURE if is_disk_full(error) else MISTAKE
            _stop(error, f"{place}{error.strerror or error}", status)

    return reporting


def _stop(error: BaseException, message: str, status: int) -> None:
    warn(". ".join([f"arena: {message}", *getattr(error, "__notes__", [])]))
    raise typer.Exit(status)


def main(arguments: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # its encoding may lack a name's letters
    if arguments is None:
        # Importing and compiling make millions of lasting objects, so look at old ones seldom.
        gc.set_threshold(2000, 100, 100)
        atexit.register(gc.freeze)
    words = list(sys.argv[1:] if arguments is None else arguments)
    _build_app(words[0] if words else None)(words, prog_name="arena")
