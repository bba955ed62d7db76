"""The pages of rated spectra: an overview, and a sheet for each specimen."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from hushfit.acoustics.rating import title
from hushfit.errors import HushfitError
from hushfit.limits import MAX_SHEETS
from hushfit.measurements.conditions import diagnose_spectra
from hushfit.measurements.fields import AREA
from hushfit.measurements.results import RatedSpectra
from hushfit.measurements.sizes import refuse_conflict
from hushfit.report.acoustics.charts import overlay_chart
from hushfit.report.acoustics.diagnosis import mass_law_section
from hushfit.report.acoustics.sheet import make_sheet
from hushfit.report.page import render
from hushfit.report.table import Table, number
from hushfit.tables.cells import plain

OVERVIEW = "ratings.html"


def rating_pages(
    rated: RatedSpectra, details: Mapping[str, str] | None = None, area_m2: float | None = None
) -> dict[str, str]:
    """HTML by file name: `OVERVIEW`, which ends with every sheet, then each sheet alone.

    `details`, such as the laboratory's name, and `area_m2` go on every sheet whose file is silent
    on them. If it gives surface masses, the overview sets them against the mass law.
    """
    spectra = rated.spectra
    if len(spectra.names) > MAX_SHEETS:
        raise HushfitError(
            f"{spectra.source.name} holds {len(spectra.names):,} specimens, over the limit of "
            f"{MAX_SHEETS} sheets at a time. Split the file, or rate it without sheets."
        )
    if area_m2 is not None:
        each = {name: [series] for series, name in enumerate(spectra.names)}
        refuse_conflict(spectra, AREA, each, area_m2)
    given = {AREA: plain(area_m2) if area_m2 else "", **(details or {})}
    sheets = [make_sheet(rated, series, given) for series in range(len(spectra.names))]
    common = {"source": spectra.source, "in_octaves": rated.rating.in_octaves}
    diagnosis, notices = diagnose_spectra(rated, area_m2)
    overview = render(
        "acoustics/ratings.html",
        sheets=sheets,
        summary=_summary(rated),
        overlay=overlay_chart(spectra),
        physics=diagnosis and mass_law_section(diagnosis),
        notices=(*spectra.notices, *notices),
        cautions=list(rated.notices()),
        **common,
    )
    singles = (render("acoustics/sheet.html", sheets=[sheet], **common) for sheet in sheets)
    return {OVERVIEW: overview, **dict(zip(_file_names(spectra.names), singles, strict=True))}


def _summary(rated: RatedSpectra) -> Table:
    keys = ("rw", "c", "ctr", "stc", "oitc")
    rows = []
    for series, name in enumerate(rated.spectra.names):
        numbers = rated.numbers_of(series)
        bounds = rated.lower_bounds[series]
        cells = [f"≥ {number(numbers[key])}" if key in bounds else numbers[key] for key in keys]
        rows.append([name, *cells])
    return Table(
        title="Ratings in dB",
        headers=["Specimen", *map(title, keys)],
        rows=rows,
        note="≥ marks a rating that rests on a band at the limit of measurement, and – one that "
        "lacks a band. STC and OITC are calculated from the same spectra.",
    )


def _file_names(specimens: Sequence[str]) -> Iterator[str]:
    """Names that every file system allows, and tells apart."""
    taken = set()
    for specimen in specimens:
        stem = "-".join(["sheet", *re.findall(r"[^\W_]+", specimen[:50])])
        numbered = (f"{stem}_{copy}" if copy > 1 else stem for copy in count(1))
        stem = next(name for name in numbered if name.casefold() not in taken)
        taken.add(stem.casefold())
        yield f"{stem}.html"
