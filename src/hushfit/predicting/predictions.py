"""Answers for a table or for one typed recipe."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from hushfit.arrays import Floats
from hushfit.columns import Column
from hushfit.errors import TableError
from hushfit.files import write_files
from hushfit.model import Answers, Model
from hushfit.model.spectrum import SpectrumModel
from hushfit.model.spectrum_answers import SpectrumAnswers
from hushfit.predicting.check import Check, check_table
from hushfit.tables import (
    Table,
    describe_reading,
    parse_assignments,
    read_inputs,
    table_file,
    to_csv,
)
from hushfit.tables.cells import plain
from hushfit.tables.kinds import Kind
from hushfit.tables.writing import Rows, is_workbook_name
from hushfit.wording import printable

ANSWER_COLUMNS = ("predicted", "lower", "upper", "note")


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Predictions:
    """The user's columns, as text, with an answer for each row."""

    target: Column
    labels: tuple[str, ...]
    columns: tuple[list[str], ...]
    amounts: dict[int, Floats] = field(default_factory=dict)
    """By position, the values of the columns that a workbook should hold as numbers."""
    answers: Answers
    spectra: SpectrumAnswers | None = None
    check: Check | None = None
    notices: tuple[str, ...] = ()
    """How the table was read, and which of its rows were skipped or lack support."""

    def to_csv(self) -> str:
        return to_csv(*self._sheet(self.columns))

    def file(self, name: str | Path) -> bytes:
        """As a workbook or as CSV, whichever the name ends in."""
        columns: list[Iterable[object]] = list(self.columns)
        for at, values in self.amounts.items() if is_workbook_name(name) else ():
            pairs = zip(self.columns[at], values.tolist(), strict=True)
            columns[at] = (text if math.isnan(value) else value for text, value in pairs)
        return table_file(name, *self._sheet(columns))

    def save(self, path: Path, *, inputs: Iterable[Path] = ()) -> None:
        write_files({path: self.file(path)}, inputs=inputs)

    def records(self) -> list[dict[str, object]]:
        """One item a row, keyed by `ANSWER_COLUMNS`. NaN stands where there is no number."""
        rows = zip(*self._answer_columns(), strict=True)
        records = [dict(zip(ANSWER_COLUMNS, row, strict=True)) for row in rows]
        if self.spectra is None:
            return records
        return list(map(dict.__or__, records, self.spectra.records()))

    def describe(self, row: int = 0) -> str:
        """One row's answer in words, and its curve if it has one."""
        has_curve = not math.isnan(self.answers.predicted[row])
        curve = self.spectra.lines(row) if self.spectra and has_curve else []
        return "\n".join([describe_answer(self.target, self.answers, row), *curve])

    def _sheet(self, columns: Iterable[Iterable[object]]) -> tuple[list[str], Rows]:
        added = dict(zip(ANSWER_COLUMNS, self._answer_columns(), strict=True))
        added |= self.spectra.columns() if self.spectra else {}
        labels = [f"given {label}" if label in added else label for label in self.labels]
        return [*labels, *added], zip(*columns, *added.values(), strict=True)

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
        amounts={
            at: it.values
            for at, it in enumerate(table.fields)
            if it.kind is Kind.NUMBER and not it.form
        },
        answers=answers,
        spectra=spectra,
        check=check_table(model, table, X, answers, spectra),
        notices=tuple(_notices(table, answers)),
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
            [column.show(value) if column.levels else plain(value)]
            for column, value in zip(model.inputs, recipe, strict=True)
        ),
        amounts={at: np.array([x]) for at, x in enumerate(recipe) if not model.inputs[at].levels},
        answers=answers,
        spectra=_spectra(model, [recipe], answers),
    )


def describe_answer(target: Column, answers: Answers, row: int) -> str:
    """One row's answer in words, with no more digits than its interval earns."""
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
    return f"{line}\n{note}".rstrip()


def _spectra(model: Model, X: ArrayLike, answers: Answers) -> SpectrumAnswers | None:
    return model.answer_spectra(X, answers) if isinstance(model, SpectrumModel) else None


def _notices(table: Table, answers: Answers) -> Iterator[str]:
    yield from describe_reading(table)
    if unsupported := np.count_nonzero(~answers.supported):
        yield f"Rows that lack support: {unsupported:,} of {len(table):,}. Their notes say why."
