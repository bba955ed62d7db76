"""The options that `design` and `suggest` share, which make a specification."""

from functools import wraps
from typing import Any

import click

from hushfit.cli.bundling import Command, take, with_options

_OPTIONS = (
    click.option("--at-least", type=float, metavar="VALUE", help="The lowest result that will do."),
    click.option("--at-most", type=float, metavar="VALUE", help="The highest result that will do."),
    click.option(
        "--require",
        multiple=True,
        metavar="'RESULT>=VALUE'",
        help="A limit on any of the model's results, or on another model's; also <=.",
    ),
    click.option("--cost", metavar="EXPRESSION", help="What to minimize, from the inputs."),
    click.option(
        "--price",
        "prices",
        multiple=True,
        metavar="NAME=PRICE",
        help="Add to the cost for each unit of an input, or as binder=PU=3 for one level.",
    ),
    click.option("--fix", multiple=True, metavar="NAME=VALUE", help="Hold an input at this value."),
    click.option(
        "--range",
        "ranges",
        multiple=True,
        metavar="NAME=LOW..HIGH",
        help="Keep an input within this.  [default: its measured range]",
    ),
    click.option("--levels", multiple=True, metavar="NAME=A,B,C", help="Allow only these values."),
    click.option(
        "--mixture",
        "mixtures",
        multiple=True,
        metavar="A+B+C=TOTAL",
        help="Shares that keep their sum.  [default: as in the specimens]",
    ),
    click.option(
        "--limit",
        "constraints",
        multiple=True,
        metavar="'A+B<=VALUE'",
        help="Any comparison of inputs that a recipe must keep.",
    ),
    click.option(
        "--step",
        "steps",
        multiple=True,
        metavar="NAME=STEP",
        help="The finest setting that can be made.  [default: as in the specimens]",
    ),
)


def target_and_limits(command: Command) -> Command:
    """Add the options, and pass them on as the fields of a `Specification`."""

    @wraps(command)
    def bundled(*args: Any, **values: Any) -> Any:
        from hushfit.design.limits import Limits
        from hushfit.design.request import Target

        target = Target(**take(values, "at_least", "at_most"))
        limits = Limits(
            **take(values, "fix", "ranges", "levels", "mixtures", "constraints", "steps")
        )
        return command(*args, target=target, limits=limits, **values)

    return with_options(bundled, _OPTIONS)
