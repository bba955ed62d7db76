"""Results go to standard output; progress and notices go to standard error."""

import errno
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hushfit._core.wording import COMPILING, printable

if TYPE_CHECKING:
    from hushfit.parallel import Progress
    from hushfit.report.table import Table


def keep_every_character() -> None:
    """Write UTF-8 to files and pipes, where Windows would choose a code page that lacks − and ≥.

    Where a terminal or PYTHONIOENCODING has no σ, print its code rather than fail after the work.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            is_settled = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if is_settled else "utf-8", errors="backslashreplace")


def is_closed_pipe(error: OSError) -> bool:
    """Windows calls writing to one an invalid argument, and names no file."""
    return error.errno == errno.EPIPE or (error.errno == errno.EINVAL and error.filename is None)


def notify(*lines: str) -> None:
    for line in lines:
        click.echo(printable(line), err=True)


def mention_kept(kept: Path | None) -> None:
    if kept:
        notify(f"What this replaces is kept in {kept}")


def mention_compiling() -> None:
    from hushfit._search.genetic import is_compiled

    if not is_compiled():
        notify(COMPILING)


def print_paragraphs(*paragraphs: str) -> None:
    for paragraph in filter(None, paragraphs):
        click.echo(click.wrap_text(printable(paragraph), 88))
    click.echo()


def print_table(table: "Table", *, spaced: bool = True) -> None:
    # Plain minus signs can be pasted into a spreadsheet.
    body = [[cell.replace("−", "-") for cell in row] for row in table.shown()]
    rows = [list(map(printable, row)) for row in (table.headers, *body)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    click.echo(f"\n{table.title}:")
    for name, *cells in rows:
        click.echo("   ".join([f"  {name:{widths[0]}}", *map(str.rjust, cells, widths[1:])]))
    if spaced:
        click.echo()


def print_csv(text: str) -> None:
    """Always in UTF-8, so that a redirected file reads back whole."""
    if sys.stdout.isatty():  # A terminal would obey any control characters in the cells.
        text = "\n".join(map(printable, text.split("\n")))
    click.echo(text.encode(), nl=False)


def print_json(result: object) -> None:
    """Print strict JSON: a number that is not finite becomes null."""
    finite = json.loads(json.dumps(result), parse_constant=lambda name: None)
    click.echo(json.dumps(finite, indent=2))


@contextmanager
def progress_bar() -> Iterator["Progress"]:
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda stage, done, total: bar.update(
            task, description=stage, completed=done, total=total
        )
