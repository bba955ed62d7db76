"""`hushfit shorten`: one of the shorter formulas that a model keeps, as a model of its own."""

from pathlib import Path

import click

from hushfit._core.wording import rounded
from hushfit.cli.terminal import notify


@click.command(short_help="List a model's shorter formulas, or take one.")
@click.argument("source", metavar="MODEL")
@click.option("--pick", type=int, metavar="NUMBER", help="The formula to take, from the list.")
@click.option("--out", type=Path, metavar="DIR", help="Folder for the new model.json.")
@click.option(
    "--target", metavar="RESULT", help="Of a model with several.  [default: the main one]"
)
def command(source: str, pick: int | None, out: Path | None, target: str | None) -> None:
    """List the shorter formulas that a fit found, or save one as a model. Nothing is refitted.

    Each keeps its own held-out errors, so its intervals are its own.

    \b
      hushfit shorten results
      hushfit shorten results --pick 2 --out short
    """
    from hushfit._core.files import MODEL_FILE, write_run
    from hushfit.formula.printing import to_text
    from hushfit.model.file import load, locate, to_json
    from hushfit.model.shortening import shortened, sizes

    if (pick is None) != (out is None):
        raise click.UsageError("Give --pick and --out together, or neither to see the list.")
    model = load(source)
    if pick is None or out is None:
        listed = sizes(model.result(target) if target else model)
        for number, (formula, rmse) in enumerate(listed, start=1):
            name = f"Formula {number}" if number < len(listed) else "In use"
            click.echo(f"{name}, held-out RMSE {rounded(rmse)}:\n{to_text(formula, 6)}\n")
        notify(*([] if listed else ["This model keeps no shorter formula."]))
        return
    model = shortened(model, pick, target)
    if kept := write_run(out, {MODEL_FILE: to_json(model)}, inputs=[locate(source)]):
        notify(f"The earlier model and its report are kept in {kept}")
    click.echo(str((model.result(target) if target else model).formula_))
    notify(*model.all_cautions, f"Model: {out / MODEL_FILE}")
