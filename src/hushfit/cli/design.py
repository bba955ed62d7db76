"""`hushfit design`: the best recipe that meets a target."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hushfit.cli import options as shared
from hushfit.cli import panel_options
from hushfit.cli.recipe_options import target_and_limits
from hushfit.cli.terminal import mention_kept, notify, print_json, print_table, progress_bar

if TYPE_CHECKING:
    from hushfit.design.tradeoff import TradeOff


def _picture(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in (".svg", ".png"):
        raise click.BadParameter("end its name in .svg or .png.")
    return path


@click.command(short_help="Find the best recipe that meets a target.")
@click.argument("source", metavar="MODEL")
@click.option("--minimize", metavar="COST", help="An input, or a cost such as 'density*thickness'.")
@click.option("--maximize", metavar="NAME", help="An input, such a product, or the result itself.")
@click.option(
    "--price",
    "prices",
    multiple=True,
    metavar="NAME=PRICE",
    help="The cost of one unit of an input. The total is minimized.",
)
@target_and_limits
@click.option(
    "--require", multiple=True, metavar="'MODEL>=VALUE'", help="Another model's target; also <=."
)
@panel_options.rating
@panel_options.single_leaf
@click.option("--curve", is_flag=True, help="Also list the best recipe for a range of targets.")
@click.option(
    "--figure",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_picture,
    help="Also draw that curve, as .svg or .png.",
)
@shared.level
@shared.seed
@shared.as_json
def command(
    source: str,
    require: tuple[str, ...],
    rating: str | None,
    single_leaf: bool | None,
    curve: bool,
    figure: Path | None,
    as_json: bool,
    **choices: Any,
) -> None:
    """Find the best recipe whose whole interval meets a target.

    MODEL is a model file, the folder that holds it, or rubber-pu. If no recipe that the model
    supports meets the target, the nearest is given and the exit status is 1.

    \b
      hushfit design rubber-pu --at-least 30 --minimize density
      hushfit design rw --at-least 25 --minimize 'density*thickness' \\
          --levels thickness=10,15,20 --require 'strength>=1' --curve
    """
    from hushfit.design.recipes import design
    from hushfit.design.request import DesignRequest, Requirement
    from hushfit.model import load
    from hushfit.model.acoustic.spectrum import adapted

    model = adapted(load(source), rating=rating, single_leaf=single_leaf)
    request = DesignRequest(require=tuple(map(Requirement.parse, require)), **choices)
    best, steps = design(model, request), None
    if curve or figure:
        from hushfit.design.tradeoff import trade_off

        with progress_bar() as progress:
            steps = trade_off(model, request, progress)
    if as_json:
        print_json(best.record() | ({"curve": steps.records()} if steps else {}))
    else:
        click.echo(best.describe())
        if steps and curve:
            _show(steps)
    notify(*best.notices, *([best.summary] if as_json and not best.met else []))
    if steps and figure:
        _draw(steps, figure)
    if not best.met:
        raise SystemExit(1)


def _show(steps: "TradeOff") -> None:
    from hushfit.report.tradeoff import trade_off_table

    print_table(trade_off_table(steps))


def _draw(steps: "TradeOff", path: Path) -> None:
    from hushfit.files import write_keeping
    from hushfit.report.tradeoff import trade_off_chart

    chart = trade_off_chart(steps)
    mention_kept(write_keeping({path: chart.png if path.suffix.lower() == ".png" else chart.svg}))
    notify(f"Wrote {path}")
