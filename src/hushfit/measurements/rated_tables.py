"""What acoustics knows of a table's columns: which are bands and ratings, and what they rate to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from hushfit._core.columns import Column
from hushfit.acoustics.bands import band_frequency, listed
from hushfit.acoustics.curves import RW_OCTAVES
from hushfit.acoustics.figures import RW, Figure, find_figure
from hushfit.acoustics.surface_mass import find_surface_mass
from hushfit.errors import Parameter, TableError
from hushfit.limits import MAX_RESULTS
from hushfit.measurements.band_columns import band_positions, read_bands
from hushfit.tables import Description, LeftOut, Roles, Table, is_rw
from hushfit.tables.guessing import Claims
from hushfit.tables.kinds import Kind, is_prediction, is_rating, words
from hushfit.tables.naming import find_columns
from hushfit.tables.table import Field

# An absorption coefficient from a reverberation room can pass 1 a little.
_MOST_ABSORPTION = 1.5
_STIFFNESS = re.compile(
    r"modul|stiff|steif|young|loss factor|damping|poisson|\bGPa\b", re.IGNORECASE
)


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class RatedTable:
    table: Table
    """With the ratings of its bands, and without any bands or Rw that are ignored."""
    roles: Roles
    claims: Claims
    added: dict[str, Figure]
    """By label, the ratings that some rows got from their bands."""
    ignored: tuple[str, ...]

    def completed(self, description: Description) -> Description:
        """With the bands that each rating stands for, and the columns that were taken out."""
        bands = tuple(self.table.labels[at] for at in band_positions(self.table))
        results = (
            replace(it, bands=bands) if it.label in self.added else it for it in description.results
        )
        unused = (it for it in description.unused if not (self.added and it.what in bands))
        ignored = (LeftOut(label, "ignored, as asked") for label in self.ignored)
        return replace(description, results=tuple(results), unused=(*unused, *ignored))


def with_ratings(table: Table, roles: Roles) -> RatedTable:
    """A row's rating is the one that the table states, or else that of its bands."""
    table, roles, ignored = _without_ignored_results(table, roles)
    added = {}
    for name in roles.targets or [""]:
        figure = find_figure(name) if name else RW
        if figure and _is_to_be_rated(table, figure, is_asked=bool(name)):
            table, label = _with_figure(table, figure)
            added[label] = figure
            roles = replace(
                roles, target=tuple(label if it == name else it for it in roles.targets)
            )
    claims = _claims(table, may_choose=not roles.targets)
    return RatedTable(table=table, roles=roles, claims=claims, added=added, ignored=ignored)


def holds_insulation(table: Table) -> bool:
    """Whether it has bands that can be R. Coefficients of absorption are not."""
    values = [table.fields[at].values for at in band_positions(table)]
    return bool(values) and not np.fmax.reduce(np.abs(values), axis=None) <= _MOST_ABSORPTION


def _without_ignored_results(table: Table, roles: Roles) -> tuple[Table, Roles, tuple[str, ...]]:
    """An ignored band is not rated or modelled, and an ignored Rw gives way to the bands."""
    if not (bands := [table.labels[at] for at in band_positions(table)]):
        return table, roles, ()
    ignored = find_columns(table.labels, roles.ignore, table.name)
    gone = tuple(label for label in ignored if label in bands or is_rw(label))
    return (
        replace(table, fields=tuple(it for it in table.fields if it.label not in gone)),
        replace(roles, ignore=tuple(label for label in ignored if label not in gone)),
        gone,
    )


def _is_to_be_rated(table: Table, figure: Figure, *, is_asked: bool) -> bool:
    if not holds_insulation(table):
        return False
    bands = band_positions(table)
    if stated := [field for field in table.fields if _holds(field, figure)]:
        is_measured = ~np.all([table.fields[at].missing for at in bands], axis=0)
        return bool(np.any(stated[0].missing & is_measured))
    # A few sieve sizes or temperatures can look like bands, and then the result comes last.
    return len(bands) >= len(RW_OCTAVES.bands_hz) or is_asked or len(table.labels) - 1 in bands


def _holds(field: Field, figure: Figure) -> bool:
    return is_rw(field.label) if figure == RW else figure.is_named_by(field.label)


def _with_figure(table: Table, figure: Figure) -> tuple[Table, str]:
    """The rating goes before the bands, so that what follows them counts as another result."""
    rating = read_bands(table).rating()
    rated = table.fields[0].holding(figure.column.label, figure.of(rating))
    stated = next((field for field in table.fields if _holds(field, figure)), None)
    rated = stated.or_else(rated) if stated else rated
    if rated.missing.all():
        gaps = np.isnan(rating.values_db)
        fullest = np.compress(~gaps[gaps.sum(axis=1).argmin()], rating.frequencies_hz)
        raise TableError(
            f"The bands in {table.name} cannot be rated: {figure.title} also needs "
            f"{listed(set(rating.bands_of(figure.name)) - set(fullest))}. Add what is missing, or "
            "name another ",
            Parameter("target"),
            ".",
        )
    fields = [field for field in table.fields if field is not stated]
    fields.insert(min(band_positions(table)), rated)
    return replace(table, fields=tuple(fields)), rated.label


def _claims(table: Table, *, may_choose: bool) -> Claims:
    fields = [
        it for it in table.fields if not it.aside and not is_prediction(it.label, table.labels)
    ]
    rws = [it.label for it in fields if is_rw(it.label)]
    if len(rws) > 1 and may_choose:
        raise TableError(
            f"{table.name} has both {' and '.join(map(repr, rws))}. Choose one with ",
            Parameter("target"),
            ", or, if two tables stand side by side, put one below the other.",
        )
    bands = [it.label for it in fields if band_frequency(it.label) is not None]
    ratings = [it.label for it in fields if is_rating(it.label) or _is_adaptation_term(table, it)]
    last = next((it.label for it in reversed(fields) if it.kind is Kind.NUMBER), None)
    # Without Rw, the last numbers are the result, be they another rating or a few bands.
    results = rws or (
        bands[-MAX_RESULTS:] if last in bands else [it for it in ratings if it == last]
    )
    unused = dict.fromkeys(bands, "a frequency band") | dict.fromkeys(ratings, "an acoustic rating")
    before = table.fields[: table.labels.index(rws[0])] if rws else ()
    return Claims(
        main=rws[0] if rws else None,
        results=tuple(results),
        inputs=_physical_inputs([it for it in before if it.label not in unused]),
        unused={label: reason for label, reason in unused.items() if label not in results},
    )


def _physical_inputs(fields: Sequence[Field]) -> tuple[str, ...]:
    """Mass is what insulates, even where it was measured and not set.

    So does stiffness, unless there is a recipe of which it could be a second result.
    """
    labels = [it.label for it in fields if it.kind is Kind.NUMBER]
    mass = find_surface_mass(labels)
    found = [labels[at] for at in mass.columns] if mass else []
    stiffness = [label for label in labels if _STIFFNESS.search(label)]
    return tuple(labels if {*found, *stiffness} == set(labels) and found else found)


def _is_adaptation_term(table: Table, field: Field) -> bool:
    """Whether a column named C is the term of ISO 717-1, and not carbon or a third factor."""
    return (
        words(field.label) in (["c"], ["c", "db"])
        and any(map(is_rating, table.labels))
        and (
            "db" in field.label.casefold()
            or not (Column(field.label).unit or np.any(field.values > 0))
        )
    )
