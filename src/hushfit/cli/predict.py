"""`hushfit predict`: a model's answers for a table or for one recipe."""

from os.path import exists
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hushfit.cli import options as shared
from hushfit.cli import panel_options
from hushfit.cli.table_options import reading
from hushfit.cli.terminal import mention_kept, notify, print_csv, print_json

if TYPE_CHECKING:
    from hushfit.tables import ReadOptions


@click.command()
@click.argument("source", metavar="MODEL")
@click.argument("words", metavar="TABLE | NAME=VALUE...", nargs=-1, required=True)
@shared.level
@click.option("--extrapolate", is_flag=True, help="Give a marked number where support is lacking.")
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="A .csv or .xlsx file."
)
@click.option(
    "--area",
    "area_m2",
    type=float,
    metavar="M²",
    help="For a spectrum model: scale to panels of this size, by theory.",
)
@panel_options.rating
@panel_options.single_leaf
@shared.as_json
@reading
def command(
    source: str,
    words: tuple[str, ...],
    level: float,
    extrapolate: bool,
    out: Path | None,
    as_json: bool,
    options: "ReadOptions",
    **changes: Any,
) -> None:
    """Predict, with an interval, for a table or for one recipe.

    MODEL is a model file, the folder that holds it, or rubber-pu. A table comes back as CSV
    with the columns predicted, lower, upper and note. If it holds the measured result, the
    error, bias and coverage are reported too. Each further result adds four such columns, and
    a spectrum model adds R in each band.

    \b
      hushfit predict rubber-pu fine=35 density=915 pu=1340
      hushfit predict results new_batch.xlsx --out predicted.csv
    """
    from hushfit.model.acoustic.spectrum import adapted
    from hushfit.model.file import load, locate
    from hushfit.model.predicting import predict_recipe, predict_table
    from hushfit.tables import read_table

    model = adapted(load(source), **changes)
    is_table = len(words) == 1 and ("=" not in words[0] or exists(words[0]))  # noqa: PTH110
    if is_table:
        table = read_table(words[0], options, keep_asides=True)
        predictions = predict_table(model, table, level=level, extrapolate=extrapolate)
    else:
        predictions = predict_recipe(model, words, level=level, extrapolate=extrapolate)
    if out:
        mention_kept(predictions.save(out, inputs=[locate(source), Path(words[0])]))
        notify(f"Wrote {out}")
    if as_json:
        print_json(predictions.records())
    elif not is_table:
        click.echo(predictions.describe())
    elif not out:
        print_csv(predictions.to_csv())
    notify(*predictions.notices)
    for check in predictions.checks:
        notify(*str(check).splitlines())
    notify(*model.all_cautions)
