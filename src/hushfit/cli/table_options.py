"""The options of commands that read tables."""

import glob
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from hushfit.cli.bundling import Command, take, with_options

_SPELLED = {"comma": ",", "point": ".", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " "}


def _character(context: click.Context, option: click.Parameter, value: str | None) -> str | None:
    return value and _SPELLED.get(value.lower(), value)


def _matching(
    context: click.Context, argument: click.Parameter, names: tuple[str, ...]
) -> tuple[Path, ...]:
    """Windows' shells leave * and ? to the program. Brackets are only ever part of a name."""

    def matches(name: str) -> list[str]:
        found = [] if Path(name).exists() else glob.glob(name.replace("[", "[[]"))  # noqa: PTH207
        # Excel keeps ~$name.xlsx beside a workbook that is open.
        return sorted(it for it in found if not Path(it).name.startswith("~$")) or [name]

    return tuple(Path(match) for name in names for match in matches(name))


tables = click.argument("tables", nargs=-1, required=True, metavar="TABLE...", callback=_matching)

_READING = (
    click.option("--encoding", metavar="NAME", help="Of a text file, such as utf-8 or cp1250."),
    click.option(
        "--delimiter",
        metavar="MARK",
        callback=_character,
        help="Between cells: comma, semicolon, tab or any character.",
    ),
    click.option(
        "--decimal", metavar="MARK", callback=_character, help="In numbers: point or comma."
    ),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook, by name or number."),
    click.option(
        "--transpose/--no-transpose",
        default=None,
        help="Each specimen is a column, or a row.  [default: as the cells show]",
    ),
)
_ROLES = (
    click.option(
        "--target",
        metavar="COLUMN",
        multiple=True,
        help="What to predict; repeat it for several.  [default: every result]",
    ),
    click.option("--inputs", metavar="COLUMNS", multiple=True, help="Use only these: a,b,c."),
    click.option("--ignore", metavar="COLUMNS", multiple=True, help="Do not use these."),
    click.option(
        "--derive",
        metavar="NAME=EXPRESSION",
        multiple=True,
        help='An input computed from others: "m=thickness*density/1000".',
    ),
    click.option(
        "--symbol",
        metavar="SYMBOL=COLUMN",
        multiple=True,
        help='A short name for formulas: "m=Surface mass".',
    ),
    click.option(
        "--group",
        metavar="COLUMN",
        help="Rows that share its value are held out together; or none.",
    ),
    click.option("--block", metavar="COLUMN", help="The blocks of a designed experiment."),
    click.option(
        "--blank",
        metavar="[COLUMN=]MEANING",
        multiple=True,
        help="What an empty input means: zero, above or missing.",
    ),
    click.option(
        "--confirm", metavar="COLUMNS", multiple=True, help="Their far-out values are no slips."
    ),
    click.option(
        "--bounds",
        metavar="RESULT=LOW..HIGH",
        multiple=True,
        help="What a result can be; either end may be left out.",
    ),
    click.option(
        "--exclude", metavar="SPECIMENS", multiple=True, help="Leave these out: S03,'row 7'."
    ),
)


def reading(command: Command) -> Command:
    """Add the options for reading files, and pass them on as `options: ReadOptions`."""

    @wraps(command)
    def bundled(*args: Any, **values: Any) -> Any:
        from hushfit.tables import ReadOptions

        options = ReadOptions(**take(values, *(it.name for it in fields(ReadOptions))))
        return command(*args, options=options, **values)

    return with_options(bundled, _READING)


def roles(command: Command) -> Command:
    """Add the options for columns and specimens, and pass them on as `roles: Roles`."""

    @wraps(command)
    def bundled(*args: Any, **values: Any) -> Any:
        from hushfit.tables import Roles

        chosen = Roles(**take(values, *(it.name for it in fields(Roles))))
        return command(*args, roles=chosen, **values)

    return with_options(bundled, _ROLES)
