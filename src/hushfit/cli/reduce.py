"""`hushfit reduce`: room levels to spectra of the sound reduction index."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from hushfit.cli.options import as_json
from hushfit.cli.panel_options import as_given
from hushfit.cli.table_options import reading
from hushfit.cli.terminal import mention_kept, notify, print_csv, print_json

if TYPE_CHECKING:
    from hushfit.tables import ReadOptions


@click.command()
@click.argument("levels", type=click.Path(path_type=Path))
@click.option(
    "--area", metavar="S", type=float, help="Of the test opening, in m².  [default: the file's]"
)
@click.option(
    "--volume", metavar="V", type=float, help="Of the receiving room, in m³.  [default: the file's]"
)
@click.option(
    "--out",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the spectra to this .csv or .xlsx file.",
)
@as_given
@as_json
@reading
def command(
    levels: Path,
    area: float | None,
    volume: float | None,
    out: Path | None,
    as_given: bool,
    as_json: bool,
    options: "ReadOptions",
) -> None:
    """Turn room levels into spectra of R.

    LEVELS holds, for each band, the levels in the source room (L1) and the receiving room
    (L2), the background and the reverberation time (T). `hushfit example` writes a template.
    The spectra are printed as CSV, for `hushfit rate` and `hushfit fit`.
    """
    from hushfit._core.files import write_keeping
    from hushfit.measurements.band_files import read_spectra
    from hushfit.measurements.levels import reduce_levels

    measured = read_spectra(levels, options)
    spectra = reduce_levels(measured, area_m2=area, volume_m3=volume, as_given=as_given)
    notify(measured.summary, *spectra.notices)
    if out:
        mention_kept(write_keeping({out: spectra.file(out)}, inputs=[levels]))
        notify(f"Wrote {out}.")
    if as_json:
        print_json(spectra.records())
    elif not out:
        print_csv(spectra.to_csv())
