"""The `hushfit` command. Each subcommand is the `command` of the module that bears its name."""

import errno
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from hushfit import __version__
from hushfit._core.garbage import collect_garbage_seldom
from hushfit._core.wording import printable
from hushfit.cli.naming import as_option
from hushfit.cli.terminal import is_closed_pipe, keep_every_character
from hushfit.errors import HushfitError

COMMANDS = (
    "inspect",
    "fit",
    "predict",
    "export",
    "shorten",
    "design",
    "suggest",
    "study",
    "rate",
    "reduce",
    "example",
    "app",
)


class _BadInput(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def main(self, args: Sequence[str] | None = None, *rest: Any, **kwargs: Any) -> Any:
        keep_every_character()
        collect_garbage_seldom()
        # Left to fetch the words itself, Click on Windows takes mix[1].csv and a*b for patterns.
        words = map(_with_home_folder, sys.argv[1:] if args is None else args)
        return super().main(list(words), *rest, **kwargs)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"hushfit.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except HushfitError as error:
            raise _BadInput(printable(error.worded(as_option))) from error
        except OSError as error:
            if is_closed_pipe(error):  # The reader has had enough. Click then ends quietly.
                raise BrokenPipeError(errno.EPIPE, error.strerror) from error
            raise _BadInput(printable(f"{error}. Files written earlier are whole.")) from error
        except MemoryError as error:
            raise _BadInput("Out of memory. Use fewer rows, inputs or --jobs.") from error
        except KeyboardInterrupt:
            click.echo("Interrupted. Files written earlier are whole.", err=True)
            ctx.exit(130)


def _with_home_folder(word: str) -> str:
    """Windows' shells leave ~ to the program."""
    return str(Path(word).expanduser()) if str(word).startswith(("~/", f"~{os.sep}")) else word


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="hushfit")
def main() -> None:
    """Turn a laboratory's table into a short formula, an honest error and the next recipe."""
