"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

seed = click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    default=0,
    show_default=True,
    help="The same seed gives the same result.",
)
jobs = click.option(
    "--jobs",
    type=click.IntRange(min=1),
    callback=lambda context, option, value: value or -1,
    help="Cores to use; the result does not depend on it.  [default: all]",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
level = click.option(
    "--level",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=0.9,
    show_default=True,
    help="Share of new specimens that the interval should hold.",
)


def scheduler(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add --scheduler to a command that takes `jobs`."""

    @click.option(
        "--scheduler",
        "address",
        metavar="ADDRESS",
        help="Use every core of this Dask cluster, in place of --jobs.",
    )
    @wraps(command)
    def connected(address: str | None, **values: Any) -> Any:
        if not address:
            return command(**values)
        from hushfit.parallel import on_cluster

        with on_cluster(address):
            return command(**values | {"jobs": -1})

    return connected
