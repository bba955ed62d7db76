"""Tables as datasets, with what acoustics adds: bands rated, and each specimen's surface mass."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from hushfit import tables
from hushfit.acoustics.bands import band_frequency, listed
from hushfit.acoustics.curves import RW_OCTAVES
from hushfit.acoustics.diagnosis import Diagnosis, diagnose
from hushfit.acoustics.figures import RW, Figure, find_figure
from hushfit.acoustics.surface_mass import SurfaceMass, find_surface_mass
from hushfit.arrays import Floats, Integers
from hushfit.errors import TableError
from hushfit.measurements.band_columns import BandColumns, band_positions, read_bands
from hushfit.measurements.conditions import read_conditions
from hushfit.measurements.level_tables import refuse_room_levels
from hushfit.tables import Dataset, LeftOut, ReadOptions, Roles, Table, is_rw
from hushfit.tables.grid import DETECT
from hushfit.tables.naming import excluded_rows, find_columns
from hushfit.tables.roles import AUTOMATIC
from hushfit.tables.table import Field
from hushfit.wording import abridged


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
    """Any table's files, stacked or joined, as a dataset; with `spectrum`, its `whole_spectra`."""
    dataset = make_dataset(tables.read_tables(paths, options), roles, area_m2=area_m2)
    return whole_spectra(dataset) if spectrum else dataset


def make_dataset(
    table: Table, roles: Roles = AUTOMATIC, *, area_m2: float | None = None
) -> Dataset:
    """Like that of `hushfit.tables`, but bands are rated, and a target of Rw gives `Panels`.

    The test window's area defaults to the table's own, as `reduce` writes it, or to 0.8 m².
    """
    refuse_room_levels(table)
    # A specimen is often excluded for its unreadable bands, so it goes before they are rated.
    excluded = excluded_rows(table, roles.exclude)
    rows, table = np.delete(np.arange(len(table)), list(excluded)), table.without(excluded)
    table, roles, ignored = _without_ignored_results(table, replace(roles, exclude=()))
    figure = _figure_to_add(table, roles)
    if figure:
        table, roles = _with_figure(table, figure), replace(roles, target=figure.column.label)
    dataset = tables.make_dataset(table, roles)
    assert dataset.rows is not None
    used, left_out = table.take(dataset.rows), dataset.columns_left_out + ignored
    dataset = replace(dataset, rows=rows[dataset.rows], columns_left_out=left_out)
    return _with_acoustics(dataset, used, figure, area_m2)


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


def _with_acoustics(
    dataset: Dataset, used: Table, figure: Figure | None, area_m2: float | None
) -> Dataset:
    """`used` holds the dataset's rows, and `figure` is the rating that was added as its target."""
    if not (figure or is_rw(dataset.target.label)):
        return dataset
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


def _as_dataset(dataset: Dataset) -> dict[str, Any]:
    return {field.name: getattr(dataset, field.name) for field in fields(Dataset)}


def _without_ignored_results(
    table: Table, roles: Roles
) -> tuple[Table, Roles, tuple[LeftOut, ...]]:
    """An ignored band is not rated or modelled, and an ignored Rw gives way to the bands."""
    if not (bands := band_positions(table)):
        return table, roles, ()
    ignored = find_columns(table, roles.ignore)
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
        names = abridged(list(compress(dataset.specimens, differs)))
        yield (
            f"{dataset.target.label!r} is 1 dB or more from the rating of the bands for "
            f"{names}. Correct it, or delete the column to use the bands."
        )
    needed = np.isin(bands.frequencies_hz, rating.bands_of(figure.name))
    if (limited := np.logical_or.reduce(bands.at_limit[:, needed], axis=1)).any():
        names = abridged(list(compress(dataset.specimens, limited)))
        yield (
            f"{figure.title} is only a lower bound for {names}, which reached "
            "the limit of measurement. It is used as it stands."
        )
