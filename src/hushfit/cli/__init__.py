"""The `hushfit` command. Each subcommand is the `command` of the module that bears its name."""

from importlib import import_module
from typing import Any

import click

from hushfit import __version__
from hushfit.cli.naming import as_option
from hushfit.cli.terminal import survive_any_encoding
from hushfit.errors import HushfitError
from hushfit.garbage import collect_garbage_seldom
from hushfit.wording import printable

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
    def main(self, *args: Any, **kwargs: Any) -> Any:
        survive_any_encoding()
        collect_garbage_seldom()
        return super().main(*args, **kwargs)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"hushfit.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except HushfitError as error:
            raise _BadInput(printable(error.worded(as_option))) from error
        except BrokenPipeError:
            raise  # The reader has had enough, as `head` does. Click ends quietly.
        except OSError as error:
            raise _BadInput(printable(f"{error}. Files written earlier are whole.")) from error
        except MemoryError as error:
            raise _BadInput("Out of memory. Use fewer rows, inputs or --jobs.") from error
        except KeyboardInterrupt:
            click.echo("Interrupted. Files written earlier are whole.", err=True)
            ctx.exit(130)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="hushfit")
def main() -> None:
    """Turn a laboratory's table into a short formula, an honest error and the next recipe."""
