"""Answers for a table or for one typed recipe, and their check against new measurements."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from hushfit.acoustics.band_columns import band_positions, read_bands
from hushfit.acoustics.figures import find_figure
from hushfit.arrays import Flags, Floats
from hushfit.columns import Column
from hushfit.errors import HushfitError, TableError
from hushfit.files import write_files
from hushfit.formula.printing import shortest
from hushfit.formula.symbols import printable
from hushfit.model import Answers, FittedModel, Model
from hushfit.model.spectrum import SpectrumModel
from hushfit.model.spectrum_answers import SpectrumAnswers
from hushfit.tables import Table, parse_assignments, read_inputs, read_measured, to_csv

ANSWER_COLUMNS = ("predicted", "lower", "upper", "note")
_MOST_LISTED = 8


@dataclass(frozen=True, slots=True, kw_only=True)
class Check:
    """Predictions beside measurements. It prints as a few sentences."""

    target: Column
    rows: int
    """Rows with both a measurement and a prediction. The errors are NaN if there are none."""
    withheld: int
    """Measured rows that got no number."""
    fitted: int
    """Of `rows`, those that the model was fitted to."""
    rmse: float
    mae: float
    bias: float
    """The mean of predicted minus measured."""
    with_interval: int
    covered: int
    level: float
    band_rmse: float = math.nan
    """Of a spectrum model, over the bands that the table also has."""

    def __str__(self) -> str:
        unit = f" {printable(self.target.unit)}".rstrip()
        lines = [f"Rows checked against the measured {printable(self.target.name)}: {self.rows:,}."]
        if self.rows:
            lines.append(
                f"Error: RMSE {self.rmse:.3g}{unit}, MAE {self.mae:.3g}{unit}. "
                f"Bias (predicted - measured): {self.bias:+.3g}{unit}."
            )
        if self.with_interval:
            lines.append(
                f"Coverage: {self.covered:,} of {self.with_interval:,} "
                f"({self.covered / self.with_interval:.0%}) lie within their "
                f"{self.level * 100:g}% interval."
            )
        if not math.isnan(self.band_rmse):
            lines.append(f"Error in the bands: RMSE {self.band_rmse:.3g} dB.")
        if self.withheld:
            lines.append(f"Measured rows left out, as they got no number: {self.withheld:,}.")
        if self.fitted:
            lines.append(
                f"The model was fitted to {self.fitted:,} of these rows, so the figures flatter it."
            )
        return "\n".join(lines)


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Predictions:
    """The user's columns, as text, with an answer for each row."""

    target: Column
    labels: tuple[str, ...]
    columns: tuple[list[str], ...]
    answers: Answers
    spectra: SpectrumAnswers | None = None
    check: Check | None = None
    notices: tuple[str, ...] = ()
    """How the table was read, and which of its rows were skipped or lack support."""

    def to_csv(self) -> str:
        added = dict(zip(ANSWER_COLUMNS, self._answer_columns(), strict=True))
        added |= self.spectra.columns() if self.spectra else {}
        labels = [f"given {label}" if label in added else label for label in self.labels]
        return to_csv([*labels, *added], zip(*self.columns, *added.values(), strict=True))

    def save(self, path: Path, *, inputs: Iterable[Path] = ()) -> None:
        """Write CSV, with the byte-order mark that Excel needs to read units such as m³."""
        if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
            raise HushfitError(f"Predictions are written as CSV. Name the file {path.stem}.csv.")
        write_files({path: self.to_csv().encode("utf-8-sig")}, inputs=inputs)

    def records(self) -> list[dict[str, object]]:
        """One item a row, keyed by `ANSWER_COLUMNS`. NaN stands where there is no number."""
        rows = zip(*self._answer_columns(), strict=True)
        records = [dict(zip(ANSWER_COLUMNS, row, strict=True)) for row in rows]
        if self.spectra is None:
            return records
        return list(map(dict.__or__, records, self.spectra.records()))

    def describe(self, row: int = 0) -> str:
        """One row's answer in words, with no more digits than its interval earns."""
        answers, target = self.answers, self.target
        value, lower, upper = answers.predicted[row], answers.lower[row], answers.upper[row]
        note = printable(answers.notes[row])
        if math.isnan(value):
            return note
        half_width = (upper - lower) / 2
        is_known = 0 < half_width < math.inf
        style = f".{max(0, 1 - math.floor(math.log10(half_width)))}f" if is_known else ".6g"
        line = printable(f"{target.name} = {value:{style}} {target.unit}".rstrip())
        if not math.isnan(half_width):
            line += f" ({answers.level * 100:g}% interval: {lower:{style}} to {upper:{style}})"
        curve = self.spectra.lines(row) if self.spectra else []
        return "\n".join([f"{line}\n{note}".rstrip(), *curve])

    def _answer_columns(self) -> list[Iterable[object]]:
        answers = self.answers
        numbers = (answers.predicted, answers.lower, answers.upper)
        return [*(column.tolist() for column in numbers), answers.notes]


def predict_table(
    model: Model, table: Table, *, level: float = 0.9, extrapolate: bool = False
) -> Predictions:
    """Inputs are found by name. If the table holds the measured target, it is checked too."""
    X = read_inputs(table, model.inputs)
    answers = model.answer(X, level=level, extrapolate=extrapolate)
    spectra = _spectra(model, X, answers)
    return Predictions(
        target=model.target,
        labels=table.labels,
        columns=tuple(table.texts(index) for index in range(len(table.labels))),
        answers=answers,
        spectra=spectra,
        check=_table_check(model, table, X, answers, spectra),
        notices=tuple(map(printable, _notices(table, answers))),
    )


def predict_recipe(
    model: Model, assignments: Iterable[str], *, level: float = 0.9, extrapolate: bool = False
) -> Predictions:
    """One recipe, given as a `NAME=VALUE` word for each input."""
    values = parse_assignments(assignments, model.inputs)
    if missing := [c.label for index, c in enumerate(model.inputs) if index not in values]:
        raise TableError(
            f"The model also needs {', '.join(map(repr, missing))}. Give each as NAME=VALUE."
        )
    recipe = [values[index] for index in range(len(values))]
    answers = model.answer([recipe], level=level, extrapolate=extrapolate)
    return Predictions(
        target=model.target,
        labels=tuple(column.label for column in model.inputs),
        columns=tuple(
            [column.show(value) if column.levels else shortest(value)]
            for column, value in zip(model.inputs, recipe, strict=True)
        ),
        answers=answers,
        spectra=_spectra(model, [recipe], answers),
    )


def _spectra(model: Model, X: ArrayLike, answers: Answers) -> SpectrumAnswers | None:
    return model.answer_spectra(X, answers) if isinstance(model, SpectrumModel) else None


def _notices(table: Table, answers: Answers) -> Iterator[str]:
    yield f"Read {table.name}: {table.source.reading}"
    for skipped in table.rows_left_out[:_MOST_LISTED]:
        yield f"Skipped {skipped.what}: {skipped.reason}"
    if unlisted := table.rows_left_out[_MOST_LISTED:]:
        yield f"Skipped {len(unlisted):,} more rows that are not specimens."
    if unsupported := np.count_nonzero(~answers.supported):
        yield f"Rows that lack support: {unsupported:,} of {len(table):,}. Their notes say why."


def _table_check(
    model: Model, table: Table, X: Floats, answers: Answers, spectra: SpectrumAnswers | None
) -> Check | None:
    """Against the table's own column of the target, or else the rating of its bands."""
    measured, figure = read_measured(table, model.target), find_figure(model.target.label)
    bands = read_bands(table) if figure and band_positions(table) else None
    # A spectrum model is fitted to the rating of the bands, whatever else the table holds.
    if figure and bands and (measured is None or spectra):
        rated = figure.of(bands.rating())
        measured = measured if np.isnan(rated).all() else rated
    if measured is None:
        return None
    check = _check(model, X, measured, answers)
    if spectra and bands:
        return replace(check, band_rmse=spectra.rmse(bands.frequencies_hz, bands.values))
    return check


def _check(model: Model, X: Floats, measured: Floats, answers: Answers) -> Check:
    compared = np.isfinite(measured) & np.isfinite(answers.predicted)
    errors = (answers.predicted - measured)[compared] if compared.any() else np.array([np.nan])
    return Check(
        target=model.target,
        rows=int(compared.sum()),
        withheld=int((np.isfinite(measured) & ~compared).sum()),
        fitted=int(_were_fitted(model, X[compared], measured[compared]).sum()),
        rmse=float(np.sqrt(np.mean(errors**2))),
        mae=float(np.abs(errors).mean()),
        bias=float(errors.mean()),
        with_interval=int((compared & np.isfinite(answers.lower)).sum()),
        covered=int(((answers.lower <= measured) & (measured <= answers.upper)).sum()),
        level=answers.level,
    )


def _were_fitted(model: Model, X: Floats, measured: Floats) -> Flags:
    if not isinstance(model, FittedModel):
        return np.zeros(len(X), dtype=np.bool_)
    known = {row.tobytes() for row in np.column_stack([model.specimens.X, model.specimens.y])}
    return np.array([row.tobytes() in known for row in np.column_stack([X, measured])], np.bool_)
