"""Tables as datasets, with what acoustics adds: bands rated, and each specimen's surface mass."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from hushfit import tables
from hushfit.acoustics.band_columns import BandColumns, band_positions, read_bands
from hushfit.acoustics.bands import band_frequency, listed
from hushfit.acoustics.conditions import read_conditions
from hushfit.acoustics.curves import RW_OCTAVES
from hushfit.acoustics.diagnosis import Diagnosis, diagnose
from hushfit.acoustics.figures import RW, Figure, find_figure
from hushfit.acoustics.surface_mass import SurfaceMass, find_surface_mass
from hushfit.arrays import Flags, Floats, Integers
from hushfit.errors import TableError
from hushfit.limits import MAX_ROWS_TO_FIT
from hushfit.tables import Dataset, LeftOut, ReadOptions, Roles, Table, is_rw
from hushfit.tables.grid import DETECT
from hushfit.tables.roles import AUTOMATIC, _find_all, _without_excluded
from hushfit.tables.table import Field

_MOST_NAMED = 8


@dataclass(frozen=True, kw_only=True, eq=False)
class Panels(Dataset):
    """A dataset whose target is Rw."""

    area_m2: float
    """Of the test window."""
    mass_kg_m2: Floats
    """Each row's surface mass, NaN where the table does not give it."""
    mass_of_inputs: SurfaceMass | None
    """How the surface mass of a new recipe follows from the inputs, if it does."""
    bands: BandColumns | None

    def take(self, rows: Integers) -> Dataset:
        """A plain dataset: folds and resampling need none of the acoustics."""
        return Dataset(**_as_dataset(self)).take(rows)

    def diagnosis(self) -> Diagnosis | None:
        curves = self.bands.rating() if self.bands else None
        return diagnose(self.specimens, self.mass_kg_m2, self.y, self.area_m2, curves)


def load_dataset(
    paths: Iterable[str | Path],
    roles: Roles = AUTOMATIC,
    options: ReadOptions = DETECT,
    *,
    area_m2: float | None = None,
    spectrum: bool = False,
) -> Dataset:
    """`make_dataset` of the files, stacked or joined; with `spectrum`, its `whole_spectra`."""
    read = [tables.read_table(path, options, max_rows=MAX_ROWS_TO_FIT) for path in paths]
    dataset = make_dataset(tables.combine(read), roles, area_m2=area_m2)
    return whole_spectra(dataset) if spectrum else dataset


def make_dataset(
    table: Table, roles: Roles = AUTOMATIC, *, area_m2: float | None = None
) -> Dataset:
    """Like that of `hushfit.tables`, but bands are rated, and a target of Rw gives `Panels`.

    The test window's area defaults to the table's own, as `reduce` writes it, or to 0.8 m².
    """
    table, roles = _without_excluded(table, roles.exclude), replace(roles, exclude=())
    table, roles, ignored = _without_ignored_results(table, roles)
    figure = _figure_to_add(table, roles)
    if figure:
        table, roles = _with_figure(table, figure), replace(roles, target=figure.column.label)
    dataset = tables.make_dataset(table, roles)
    dataset = replace(dataset, columns_left_out=dataset.columns_left_out + ignored)
    if not (figure or is_rw(dataset.target.label)):
        return dataset
    used = table.take(_rows_of(dataset, table))
    bands = read_bands(used) if band_positions(used) else None
    notices = [*dataset.notices, *(_on_bands(dataset, bands, figure) if bands else ())]
    if not is_rw(dataset.target.label):
        return replace(dataset, notices=tuple(notices))
    test = read_conditions(used.labels, _numbers(used), area_m2)
    dataset = replace(dataset, notices=(*notices, *test.notices))
    return Panels(
        **_as_dataset(dataset),
        area_m2=test.area_m2,
        mass_kg_m2=test.mass_kg_m2,
        mass_of_inputs=_mass_of_inputs(dataset, used),
        bands=bands,
    )


def whole_spectra(dataset: Dataset) -> Panels:
    """The dataset with only the bands that every specimen has, and their Rw as its target."""
    if not (isinstance(dataset, Panels) and dataset.bands):
        raise TableError(
            "--spectrum needs a column of R for each band, such as 100, 125 … 3150, and no "
            "--target but Rw. The bands may be in a second table, such as the output of `reduce`."
        )
    bands, rating = dataset.bands, dataset.bands.rating()
    for row in np.flatnonzero(np.isnan(RW.of(rating))):
        measured = np.compress(np.isfinite(bands.values[row]), bands.frequencies_hz)
        raise TableError(
            f"{dataset.specimens[row]!r} has no value at "
            f"{listed(set(rating.bands_of('rw')) - set(measured))}, so its curve cannot be "
            "modelled. Fill that in, or leave the specimen out with --exclude."
        )
    whole = np.isfinite(bands.values).all(axis=0)
    notices = dataset.notices
    if not whole.all():
        gaps = listed(np.compress(~whole, bands.frequencies_hz))
        notices += (f"Not every specimen has {gaps}, so the spectrum model leaves that out.",)
    kept = replace(
        bands,
        frequencies_hz=tuple(np.compress(whole, bands.frequencies_hz).tolist()),
        values=bands.values[:, whole],
        at_limit=bands.at_limit[:, whole],
    )
    if kept.at_limit.any():
        limited = listed(np.compress(kept.at_limit.any(axis=0), kept.frequencies_hz))
        notices += (f"Lower bounds at {limited} are modelled as they stand, so R may be higher.",)
    notices = tuple(dict.fromkeys(notices))  # A dataset may pass through here twice.
    return replace(dataset, target=RW.column, y=RW.of(rating), bands=kept, notices=notices)


def _as_dataset(dataset: Dataset) -> dict[str, Any]:
    return {field.name: getattr(dataset, field.name) for field in fields(Dataset)}


def _without_ignored_results(
    table: Table, roles: Roles
) -> tuple[Table, Roles, tuple[LeftOut, ...]]:
    """An ignored band is not rated or modelled, and an ignored Rw gives way to the bands."""
    if not (bands := band_positions(table)):
        return table, roles, ()
    ignored = _find_all(table, roles.ignore)
    gone = sorted(at for at in ignored if at in bands or is_rw(table.labels[at]))
    return (
        replace(table, fields=tuple(f for at, f in enumerate(table.fields) if at not in gone)),
        replace(roles, ignore=tuple(table.labels[at] for at in ignored.difference(gone))),
        tuple(LeftOut(table.labels[at], "ignored, as asked") for at in gone),
    )


def _figure_to_add(table: Table, roles: Roles) -> Figure | None:
    """The rating to work out from the bands, unless the table already holds the target."""
    bands = band_positions(table)
    figure = find_figure(roles.target) if roles.target else RW
    if not bands or figure is None:
        return None
    if any(_holds(field, figure) and not field.missing.all() for field in table.fields):
        return None
    # A few sieve sizes or temperatures can look like bands, and then the result comes last.
    is_spectrum = len(bands) >= len(RW_OCTAVES.bands_hz)
    return figure if is_spectrum or roles.target or len(table.labels) - 1 in bands else None


def _holds(field: Field, figure: Figure) -> bool:
    return is_rw(field.label) if figure == RW else figure.is_named_by(field.label)


def _with_figure(table: Table, figure: Figure) -> Table:
    """The rating goes before the bands, so that what follows them counts as another result."""
    rating = read_bands(table).rating()
    values = figure.of(rating)
    if np.isnan(values).all():
        gaps = np.isnan(rating.values_db)
        fullest = np.compress(~gaps[gaps.sum(axis=1).argmin()], rating.frequencies_hz)
        raise TableError(
            f"The bands in {table.name} cannot be rated: {figure.title} also needs "
            f"{listed(set(rating.bands_of(figure.name)) - set(fullest))}. Add what is missing, or "
            "name another --target."
        )
    *others, rated = table.with_column(figure.column.label, values).fields
    others.insert(min(band_positions(table)), rated)
    return replace(table, fields=tuple(f for f in others if f is rated or not _holds(f, figure)))


def _rows_of(dataset: Dataset, table: Table) -> Integers:
    """The dataset's rows are the table's in order, less those that are incomplete."""
    columns = [table.labels.index(column.label) for column in (*dataset.inputs, dataset.target)]
    complete = ~np.any([table.fields[at].missing for at in columns], axis=0)
    numeric = [not column.levels for column in (*dataset.inputs, dataset.target)]
    offered = _numbers(table)[:, columns][:, numeric].tolist()
    remaining = iter(np.flatnonzero(complete).tolist())
    wanted = np.column_stack([dataset.X, dataset.y])[:, numeric].tolist()
    return np.array([next(row for row in remaining if offered[row] == its) for its in wanted])


def _numbers(table: Table) -> Floats:
    return np.column_stack([field.values for field in table.fields])


def _mass_of_inputs(dataset: Dataset, table: Table) -> SurfaceMass | None:
    """A column that is the same for every specimen is no input, and goes into the factor."""
    inputs = [column.label for column in dataset.inputs]
    constants = [f for f in table.fields if f.label not in inputs and _is_one_number(f.values)]
    mass = find_surface_mass(inputs) or find_surface_mass([*inputs, *(f.label for f in constants)])
    if mass is None:
        return None
    fixed = [
        np.nanmax(constants[at - len(inputs)].values) for at in mass.columns if at >= len(inputs)
    ]
    varying = tuple(at for at in mass.columns if at < len(inputs))
    mass = SurfaceMass(varying, mass.factor * float(np.prod(fixed)))
    is_usable = set(varying).isdisjoint(dataset.categories) and np.all(mass.of(dataset.X) > 0)
    return mass if is_usable else None


def _is_one_number(values: Floats) -> bool:
    return len(np.unique(values[np.isfinite(values)])) == 1


def _on_bands(dataset: Dataset, bands: BandColumns, added: Figure | None) -> Iterator[str]:
    for column in dataset.inputs:
        if band_frequency(column.label):
            raise TableError(
                f"{column.label!r} is a measured band, so it cannot be an input for "
                f"{dataset.target.name}. Leave it out of --inputs."
            )
    figure, rating = added or RW, bands.rating()
    if added:
        yield f"{figure.title} is rated from the bands and is the target."
    elif (differs := np.abs(figure.of(rating) - dataset.y) >= 1).any():
        yield (
            f"{dataset.target.label!r} is 1 dB or more from the rating of the bands for "
            f"{_named(dataset, differs)}. Correct it, or delete the column to use the bands."
        )
    needed = np.isin(bands.frequencies_hz, rating.bands_of(figure.name))
    if (limited := np.logical_or.reduce(bands.at_limit[:, needed], axis=1)).any():
        yield (
            f"{figure.title} is only a lower bound for {_named(dataset, limited)}, which reached "
            "the limit of measurement. It is used as it stands."
        )


def _named(dataset: Dataset, flags: Flags) -> str:
    names = [dataset.specimens[row] for row in np.flatnonzero(flags)]
    more = f" and {len(names) - _MOST_NAMED:,} more" if names[_MOST_NAMED:] else ""
    return ", ".join(names[:_MOST_NAMED]) + more
