"""Tables as datasets, with what acoustics adds: bands rated, and each specimen's surface mass."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from itertools import compress
from typing import Any

import numpy as np

from hushfit._core.arrays import Floats, Integers
from hushfit._core.wording import abridged
from hushfit.acoustics.bands import band_frequency, listed
from hushfit.acoustics.diagnosis import Diagnosis, diagnose
from hushfit.acoustics.figures import RW, Figure
from hushfit.acoustics.surface_mass import SurfaceMass, find_surface_mass
from hushfit.errors import Parameter, TableError
from hushfit.limits import MAX_ROWS_TO_FIT
from hushfit.measurements.band_columns import BandColumns, read_bands
from hushfit.measurements.band_tables import read_tables
from hushfit.measurements.conditions import read_conditions
from hushfit.measurements.level_tables import refuse_mistaken_bands, refuse_room_levels
from hushfit.measurements.rated_tables import holds_insulation, with_ratings
from hushfit.tables import Dataset, Description, ReadOptions, Roles, Table, is_rw
from hushfit.tables.deriving import check_derived, describe_with_derived
from hushfit.tables.frames import Tables, as_files
from hushfit.tables.grid import DETECT
from hushfit.tables.naming import excluded_rows, find_columns
from hushfit.tables.roles import AUTOMATIC
from hushfit.tables.selecting import select
from hushfit.tables.sheet import too_many_rows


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
    paths: Tables,
    roles: Roles = AUTOMATIC,
    options: ReadOptions = DETECT,
    *,
    area_m2: float | None = None,
    spectrum: bool = False,
) -> Dataset:
    """Read specimens as the commands do.

    Parameters
    ----------
    paths : path, list of paths or data frame
        Several tables are stacked, or joined on the specimens' names.
    roles : Roles
        What to use in place of the columns' detected roles.
    options : ReadOptions
        What to use in place of the detected sheet, separator and so on.
    area_m2 : float, optional
        The test window of a table of Rw.
    spectrum : bool
        Whether to keep only the bands that every specimen has, for a model of spectra.

    Examples
    --------
    >>> hushfit.load_dataset("samples/panels_simulated.csv").X.shape
    (27, 3)
    """
    with as_files(paths) as files:
        table = read_tables(files, options, spectrum=spectrum)
    dataset = make_dataset(table, roles, area_m2=area_m2)
    return whole_spectra(dataset) if spectrum else dataset


def make_dataset(
    table: Table,
    roles: Roles = AUTOMATIC,
    *,
    known: Description | None = None,
    area_m2: float | None = None,
) -> Dataset:
    """The table's results, described afresh or as `known`. A result that is Rw gives `Panels`.

    The test window's area defaults to the table's own, as `reduce` writes it, or to 0.8 m².
    """
    if len(table) > MAX_ROWS_TO_FIT:
        raise too_many_rows(table.name, MAX_ROWS_TO_FIT)
    refuse_room_levels(table)
    # A specimen is often excluded for its unreadable cells, so it goes before they are read.
    excluded = excluded_rows(table, roles.exclude)
    names = tuple(table.specimens[row] for row in excluded)
    rows, table = np.delete(np.arange(len(table)), list(excluded)), table.without(excluded)
    rated = with_ratings(table, roles)
    table, description = (
        rated.table,
        describe_with_derived(rated.table, rated.roles, rated.claims, known),
    )
    description = rated.completed(description)
    confirmed = find_columns([*table.labels, *description.labels], roles.confirm, table.name)
    if holds_insulation(table) and (rated.added or is_rw(description.results[0].label)):
        refuse_mistaken_bands(table, confirmed)

    def finished(own: Dataset) -> Dataset:
        assert own.rows is not None
        assert own.unmeasured
        unmeasured = replace(own.unmeasured, names=own.unmeasured.names + names)
        used, own = table.take(own.rows), replace(own, rows=rows[own.rows], unmeasured=unmeasured)
        own = replace(own, notices=(*own.notices, *check_derived(own, used)))
        return _with_acoustics(own, used, rated.added.get(own.target.label), area_m2)

    main, *others = map(finished, select(table, description, roles, confirmed).results)
    notices = dict.fromkeys(notice for own in (main, *others) for notice in own.notices)
    return replace(main, others=tuple(others), notices=tuple(notices))


def whole_spectra(dataset: Dataset) -> Panels:
    """The dataset with only the bands that every specimen has, and their Rw as its target."""
    if not (isinstance(dataset, Panels) and dataset.bands):
        raise TableError(
            Parameter("spectrum"),
            " needs a column of R for each band, such as 100, 125 … 3150, and no ",
            Parameter("target"),
            " but Rw. The bands may be in a second table, such as the output of `reduce`.",
        )
    bands, rating = dataset.bands, dataset.bands.rating()
    for row in np.flatnonzero(np.isnan(RW.of(rating))):
        measured = np.compress(np.isfinite(bands.values[row]), bands.frequencies_hz)
        raise TableError(
            f"{dataset.specimens[row]!r} has no value at "
            f"{listed(set(rating.bands_of('rw')) - set(measured))}, so its curve cannot be "
            "modelled. Fill that in, or leave the specimen out with ",
            Parameter("exclude"),
            ".",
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
    if others := [it.target.label for it in dataset.others]:
        notices += (
            f"The spectrum model leaves out the other results: {abridged(others)}. To predict the "
            "curves from one of them, name it as an input.",
        )
    notices = tuple(dict.fromkeys(notices))  # A dataset may pass through here twice.
    dataset = dataset.alone()
    return replace(dataset, target=RW.column, y=RW.of(rating), bands=kept, notices=notices)


def _with_acoustics(
    dataset: Dataset, used: Table, figure: Figure | None, area_m2: float | None
) -> Dataset:
    """`used` holds the dataset's rows, and `figure` is the rating that was added as its target."""
    if not (figure or is_rw(dataset.target.label)):
        return dataset
    bands = read_bands(used) if holds_insulation(used) else None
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
                f"{dataset.target.name}. Leave it out of ",
                Parameter("inputs"),
                ".",
            )
    figure, rating = added or RW, bands.rating()
    if added:
        yield f"{figure.title} is rated from the bands."
    if (differs := np.abs(figure.of(rating) - dataset.y) >= 1).any():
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
