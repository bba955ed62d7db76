"""`hushfit suggest`: the specimens to make next, or the first ones."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hushfit.cli import options as shared
from hushfit.cli.plan_options import plan_choices, show_evaluation
from hushfit.cli.recipe_options import target_and_limits
from hushfit.cli.table_options import reading
from hushfit.cli.terminal import notify, print_csv, print_json

if TYPE_CHECKING:
    from hushfit.design.batch import Batch
    from hushfit.design.plan import Plan
    from hushfit.tables import ReadOptions


@click.command(short_help="Choose the specimens to make next.")
@click.argument("source", metavar="[MODEL]", required=False)
@click.option(
    "--count",
    type=click.IntRange(min=1),
    metavar="N",
    help="[default: 5; in a first plan, what its design needs]",
)
@click.option("--maximize", is_flag=True, help="Seek the highest result.")
@click.option("--minimize", is_flag=True, help="Seek the lowest result.")
@target_and_limits
@click.option("--candidates", type=Path, metavar="TABLE", help="Choose among this table's rows.")
@plan_choices
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="A .csv or .xlsx file."
)
@shared.level
@shared.seed
@shared.as_json
@reading
def command(
    source: str | None,
    count: int | None,
    candidates: Path | None,
    plan: dict[str, Any],
    evaluate: bool,
    out: Path | None,
    as_json: bool,
    options: "ReadOptions",
    **choices: Any,
) -> None:
    """Choose the specimens to make next, as a sheet to fill in and pass to fit.

    With limits, a cost or a direction, they are those most likely to improve on the best so far.
    Otherwise they teach the model most. Without a MODEL, they are a first plan over the ranges.

    \b
      hushfit suggest results --maximize --count 4 --out batch2.csv
      hushfit suggest results --require 'Rw>=25' --cost 'thickness*density'
      hushfit fit panels.xlsx batch2.csv --out results
      hushfit suggest --range 'Density (kg/m³)=600..1100' \\
          --levels 'Thickness (mm)=10,15,20' --target 'Rw (dB)'
    """

    if source is None:
        aims = ("maximize", "minimize", "target", "require", "cost", "prices")
        if candidates or any(choices[aim] for aim in aims):
            raise click.UsageError("A target, a cost, a direction and --candidates need a MODEL.")
        first = _plan(count, plan, choices)
        show_evaluation(first.evaluation, in_full=evaluate, as_json=as_json)
        if evaluate and not out:
            return
        batch: Batch = first
    else:
        for name in [*plan, *["evaluate"] * evaluate]:
            hint = "Did you mean --at-least?" if name == "target" else "Leave out the MODEL."
            raise click.UsageError(f"--{name.replace('_', '-')} is for a first plan. {hint}")
        batch = _next(source, count, candidates, options, choices)
    if out:
        batch.save(out)
        notify(f"Wrote {out}. Enter the results in it, and pass it to fit with any earlier tables.")
    if as_json and not evaluate:
        print_json(batch.records())
    elif not out:
        print_csv(batch.to_csv())
    notify(*batch.notices, *batch.cautions)


def _plan(count: int | None, plan: dict[str, Any], choices: dict[str, Any]) -> "Plan":
    from hushfit.design.plan import PlanRequest, first_plan

    return first_plan(
        PlanRequest(limits=choices["limits"], count=count, seed=choices["seed"], **plan)
    )


def _next(
    source: str,
    count: int | None,
    candidates: Path | None,
    options: "ReadOptions",
    choices: dict[str, Any],
) -> "Batch":
    from hushfit.design.suggestions import suggest
    from hushfit.model import load
    from hushfit.tables import describe_reading, read_table

    model, table = load(source), None
    if candidates:
        table = read_table(candidates, options)
        notify(*describe_reading(table))
    return suggest(model, count=count, candidates=table, **choices)
