"""The options of commands that read tables, and the account of what was read."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from hushfit.cli.terminal import notify

if TYPE_CHECKING:
    from hushfit.tables import Dataset, LeftOut, Table

Command = Callable[..., Any]

_SPELLED = {"comma": ",", "point": ".", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " "}
_LISTED = 8


def _character(context: click.Context, option: click.Parameter, value: str | None) -> str | None:
    return value and _SPELLED.get(value.lower(), value)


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
)
_ROLES = (
    click.option(
        "--target", metavar="COLUMN", help="What to predict.  [default: Rw, or the last numbers]"
    ),
    click.option("--inputs", metavar="COLUMNS", multiple=True, help="Use only these: a,b,c."),
    click.option("--ignore", metavar="COLUMNS", multiple=True, help="Do not use these."),
    click.option(
        "--group", metavar="COLUMN", help="Rows that share its value are held out together."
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

        options = ReadOptions(**_take(values, "encoding", "delimiter", "decimal", "sheet"))
        return command(*args, options=options, **values)

    return _with_options(bundled, _READING)


def roles(command: Command) -> Command:
    """Add the options for columns and specimens, and pass them on as `roles: Roles`."""

    @wraps(command)
    def bundled(*args: Any, **values: Any) -> Any:
        from hushfit.tables import Roles

        chosen = Roles(**_take(values, "target", "inputs", "ignore", "group", "exclude"))
        return command(*args, roles=chosen, **values)

    return _with_options(bundled, _ROLES)


def describe_reading(read: "Table | Dataset") -> None:
    """Say how the files were read, and which rows are left out and why."""
    _tell(
        *(f"Read {source.name}: {source.reading}" for source in read.sources),
        *_by_reason("Rows left out", read.rows_left_out),
    )


def describe(dataset: "Dataset") -> None:
    """Say how the files were read, what is used, and what is left out and why."""
    inputs = [
        f"{column.label} [{_shortened(column.levels)}]" if column.levels else column.label
        for column in dataset.inputs
    ]
    describe_reading(dataset)
    _tell(
        f"Target: {dataset.target.label}, in {len(dataset.y):,} rows",
        f"Inputs: {', '.join(inputs)}",
        *_by_reason("Columns left out", dataset.columns_left_out),
        *dataset.notices,
    )


def _tell(*lines: str) -> None:
    from hushfit.formula.symbols import printable

    for line in lines:
        notify(printable(line))


def _take(values: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: values.pop(name) for name in names}


def _with_options(command: Command, options: Sequence[Callable[[Command], Command]]) -> Command:
    for option in reversed(options):
        command = option(command)
    return command


def _by_reason(heading: str, left_out: Sequence["LeftOut"]) -> list[str]:
    groups = defaultdict(list)
    for item in left_out:
        groups[item.reason].append(item.what)
    lines = [f"  {_shortened(names)}: {reason}" for reason, names in groups.items()]
    if len(lines) > 2 * _LISTED:
        lines[2 * _LISTED :] = ["  and others"]
    return [f"{heading} ({len(left_out):,}):", *lines] if lines else []


def _shortened(names: Sequence[str]) -> str:
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(names[:_LISTED]) + more
