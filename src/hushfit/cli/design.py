"""`hushfit design`: the cheapest recipe that meets a specification."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hushfit.cli import options as shared
from hushfit.cli import panel_options
from hushfit.cli.recipe_options import target_and_limits
from hushfit.cli.terminal import mention_kept, notify, print_json, print_table
from hushfit.errors import NoSkillError

if TYPE_CHECKING:
    from hushfit.design.recipes import Design


def _picture(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in (".svg", ".png"):
        raise click.BadParameter("end its name in .svg or .png.")
    return path


def _page(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter("end its name in .html.")
    return path


@click.command(short_help="Find the cheapest recipe that meets a specification.")
@click.argument("source", metavar="MODEL")
@click.option("--minimize", metavar="NAME", help="An input, an expression of them, or a result.")
@click.option("--maximize", metavar="NAME", help="The same, to have most of it.")
@target_and_limits
@panel_options.rating
@panel_options.single_leaf
@click.option("--curve", is_flag=True, help="Also list the best recipe for a range of targets.")
@click.option(
    "--figure",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_picture,
    help="Also draw that curve, as .svg or .png.",
)
@click.option(
    "--report",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_page,
    help="Also write an .html report, with a map of where every limit holds.",
)
@click.option(
    "--level",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=0.9,
    show_default=True,
    help="The chance of passing that the recipe must have.",
)
@shared.seed
@shared.as_json
def command(
    source: str,
    rating: str | None,
    single_leaf: bool | None,
    curve: bool,
    figure: Path | None,
    report: Path | None,
    as_json: bool,
    **choices: Any,
) -> None:
    """Find the cheapest recipe that has a good enough chance of meeting every limit.

    MODEL is a model file, the folder that holds it, or rubber-pu. If no recipe is sure enough,
    the likeliest is given with the specimens that would settle it, and the exit status is 1.

    \b
      hushfit design rubber-pu --at-least 30 --minimize density
      hushfit design results --require 'Rw>=25' --require 'Strength>=1' \\
          --cost 'thickness*(0.4*density + 20)' --report design.html
    """
    from hushfit.design.recipes import design
    from hushfit.design.request import Specification
    from hushfit.design.tradeoff import trade_off
    from hushfit.model import load
    from hushfit.model.acoustic.spectrum import adapted

    model = adapted(load(source), rating=rating, single_leaf=single_leaf)
    specification = Specification(**choices)
    try:
        best = design(model, specification)
    except NoSkillError as error:
        if as_json:
            refusal = {"recipe": None, "met": False, "note": str(error)}
            print_json(refusal | {"cautions": model.all_cautions})
        notify(str(error))
        raise SystemExit(1) from None
    if curve or figure:
        best = replace(best, trade_off=trade_off(model, specification))
    if as_json:
        print_json(best.record())
    else:
        _show(best)
    notify(*best.notices, *best.cautions, *([best.summary] if as_json and not best.met else []))
    if figure and best.trade_off:
        from hushfit.report.tradeoff import trade_off_chart

        chart = trade_off_chart(best.trade_off)
        _write(figure, chart.png if figure.suffix.lower() == ".png" else chart.svg)
    if report:
        from hushfit.report.specification import design_report

        _write(report, design_report(best))
    if not best.met:
        raise SystemExit(1)


def _show(best: "Design") -> None:
    from hushfit.report.design_tables import design_tables

    click.echo(best.describe())
    for table in design_tables(best):
        print_table(table, spaced=False)


def _write(path: Path, content: str | bytes) -> None:
    from hushfit._core.files import write_keeping

    mention_kept(write_keeping({path: content}))
    notify(f"Wrote {path}")
