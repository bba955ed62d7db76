"""`hushfit rate`: spectra to single-number ratings and report sheets."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from hushfit.cli.options import as_json
from hushfit.cli.panel_options import area, as_given
from hushfit.cli.table_options import reading
from hushfit.cli.terminal import mention_kept, notify, print_csv, print_json

if TYPE_CHECKING:
    from hushfit.tables import ReadOptions


def _details(context: click.Context, option: click.Parameter, given: list[str]) -> dict[str, str]:
    if not all("=" in detail for detail in given):
        raise click.BadParameter("write it as NAME=TEXT, such as 'Client=Panel works'.")
    return dict(detail.split("=", 1) for detail in given)


@click.command()
@click.argument("spectra", type=click.Path(path_type=Path))
@click.option(
    "--out",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also write a one-page sheet for each specimen, and a chart of them all.",
)
@click.option(
    "--detail",
    "details",
    metavar="NAME=TEXT",
    multiple=True,
    callback=_details,
    help="Put this on every sheet, such as Laboratory=… or Client=…. Repeat it for more.",
)
@click.option(
    "--situation",
    type=click.Choice(["A", "B", "C"]),
    default="A",
    show_default=True,
    help="For the uncertainty: between laboratories, between teams, or repeatability.",
)
@click.option("--name", metavar="TEXT", help="Of the specimen, if the file holds only one.")
@area
@as_given
@as_json
@reading
def command(
    spectra: Path,
    out: Path | None,
    details: dict[str, str],
    situation: str,
    name: str | None,
    area_m2: float | None,
    as_given: bool,
    as_json: bool,
    options: "ReadOptions",
) -> None:
    """Rate spectra: Rw, C, Ctr, STC and OITC.

    SPECTRA is a CSV file or a workbook of the sound reduction index R in third-octave or
    octave bands, which may run across or down. The ratings are printed as CSV.
    """
    from hushfit._core.files import write_keeping
    from hushfit.measurements.band_files import read_spectra
    from hushfit.measurements.results import rate_spectra

    rated = rate_spectra(read_spectra(spectra, options), situation, name=name, as_given=as_given)
    notify(rated.spectra.summary, *rated.spectra.notices, *rated.notices())
    if out:
        from hushfit.report.acoustics import OVERVIEW, rating_pages

        pages = rating_pages(rated, details, area_m2)
        mention_kept(
            write_keeping({out / file: page for file, page in pages.items()}, inputs=[spectra])
        )
        notify(f"Wrote {out / OVERVIEW}, and beside it a sheet for each specimen.")
    if as_json:
        print_json(rated.records())
    else:
        print_csv(rated.to_csv())
