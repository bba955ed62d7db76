"""Results go to standard output; progress and notices go to standard error."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from hushfit.parallel import Progress


def notify(message: str) -> None:
    click.echo(message, err=True)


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
