"""`hushfit export`: a model's formula for other programs."""

from pathlib import Path

import click

from hushfit.cli.terminal import mention_kept, notify

# Listed here too, so that --help need not import NumPy.
_FORMATS = ("python", "excel", "matlab", "c", "latex", "mathml", "text")


@click.command()
@click.argument("source", metavar="MODEL")
@click.option(
    "--to", type=click.Choice(_FORMATS, case_sensitive=False), default="text", show_default=True
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    help="The file to write, or a folder for it. A workbook needs one.",
)
@click.option(
    "--target", metavar="RESULT", help="Of a model with several.  [default: the main one]"
)
def command(source: str, to: str, target: str | None, out: Path | None) -> None:
    """Write a model's formula as code, a workbook or typeset text.

    MODEL is a model file, the folder that holds it, or rubber-pu. Numbers keep every digit,
    and inputs are in the units of your table.

    \b
      hushfit export results --to excel --out formula.xlsx
      hushfit export rubber-pu --to python
    """
    from hushfit._core.files import write_keeping
    from hushfit.export import export
    from hushfit.export.wording import bounds
    from hushfit.model.file import load, locate

    whole = load(source)
    model = whole.result(target) if target else whole
    is_named = out is not None and not out.is_dir()
    name, content = export(model, to, name=out.stem if out and is_named else "")
    notify(*model.cautions)
    if whole.others and not target:
        notify(f"This is the formula of {model.target.label}. Name another with --target.")
    if to == "mathml" and bounds(model):
        notify("MathML is the formula alone, without this:", *bounds(model))
    if out:
        path = out if is_named else out / name
        mention_kept(write_keeping({path: content}, inputs=[locate(source)]))
        notify(f"Wrote {path}")
        if to == "matlab" and path.name != name:
            notify(f"MATLAB cannot call a file of that name. Rename it {name}.")
    elif isinstance(content, str):
        click.echo(content.encode(), nl=False)
    else:
        raise click.UsageError(f"A workbook cannot be printed. Add --out {name}.")
