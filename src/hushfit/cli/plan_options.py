"""The options of `suggest` that only a first plan has, and what it says of that plan."""

from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from hushfit.cli.bundling import Command, take, with_options
from hushfit.cli.terminal import notify, print_json, print_paragraphs, print_table

if TYPE_CHECKING:
    from hushfit.design.plans.evaluation import Evaluation

_OPTIONS = (
    click.option(
        "--design",
        metavar="KIND",
        help="A first plan of this kind: space-filling, factorial, fractional, central-composite, "
        "box-behnken, mixture or optimal.  [default: space-filling]",
    ),
    click.option(
        "--target",
        "results",
        multiple=True,
        metavar="LABEL",
        help="A result's header in a first plan.",
    ),
    click.option("--centre-points", type=int, metavar="N", help="Runs in the middle of a plan."),
    click.option("--replicates", type=int, metavar="N", help="Make each other run this often."),
    click.option("--blocks", type=int, metavar="N", help="Divide a plan into days or batches."),
    click.option("--resolution", type=int, metavar="N", help="The least that a fraction may have."),
    click.option(
        "--alpha", type=float, metavar="VALUE", help="A central composite's axial distance."
    ),
    click.option(
        "--model",
        metavar="NAME",
        help="What an optimal plan is for: linear, interaction or quadratic.  [default: quadratic]",
    ),
    click.option(
        "--evaluate", is_flag=True, help="Print how precise a plan is, in place of its sheet."
    ),
)
_NAMES = ("design", "centre_points", "replicates", "blocks", "resolution", "alpha", "model")


def plan_choices(command: Command) -> Command:
    """Add the options, and pass on those that were given as `plan`, named as in `PlanRequest`."""

    @wraps(command)
    def bundled(*args: Any, **values: Any) -> Any:
        given = take(values, *_NAMES) | {"target": values.pop("results") or None}
        plan = {name: value for name, value in given.items() if value is not None}
        return command(*args, plan=plan, **values)

    return with_options(bundled, _OPTIONS)


def show_evaluation(evaluation: "Evaluation", *, in_full: bool, as_json: bool) -> None:
    """As notices beside the sheet, or else `in_full` as the command's result."""
    from hushfit.report.plan import precision_table

    chains = [f"  {chain}" for chain in evaluation.aliases]
    lines = [*evaluation.sentences, *["It cannot tell these apart:"] * bool(chains), *chains]
    if not in_full:
        notify(*lines)
    elif as_json:
        print_json(evaluation.record())
    else:
        print_paragraphs(*lines)
        print_table(table := precision_table(evaluation))
        print_paragraphs(table.note)
