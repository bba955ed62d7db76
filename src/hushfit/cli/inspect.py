"""`hushfit inspect`: what a table is taken to mean."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from hushfit._core.wording import printable
from hushfit.cli import options as shared
from hushfit.cli import table_options
from hushfit.cli.terminal import print_json

if TYPE_CHECKING:
    from hushfit.tables import ReadOptions, Roles


@click.command("inspect", short_help="Show how a table is understood, and fit nothing.")
@table_options.tables
@table_options.roles
@table_options.reading
@shared.as_json
def command(
    tables: tuple[Path, ...], roles: "Roles", options: "ReadOptions", as_json: bool
) -> None:
    """Show which columns are inputs and results, and which rows and columns are left out.

    With the same options, fit and study read the tables in just this way.
    """
    from hushfit.measurements.panels import load_dataset
    from hushfit.tables.account import describe_dataset, description_record

    dataset = load_dataset(tables, roles, options)
    if as_json:
        print_json(description_record(dataset))
    else:
        click.echo("\n".join(map(printable, describe_dataset(dataset))))
