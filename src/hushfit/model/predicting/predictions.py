"""Answers for a table or for one typed recipe."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from hushfit._core.arrays import Floats
from hushfit._core.columns import Column
from hushfit._core.files import write_keeping
from hushfit._core.wording import printable
from hushfit.errors import TableError
from hushfit.model import Answers, Model
from hushfit.model.acoustic.spectrum import SpectrumModel
from hushfit.model.acoustic.spectrum_answers import SpectrumAnswers
from hushfit.model.predicting.check import Check, check_table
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
from hushfit.tables.variables import as_described
from hushfit.tables.writing import Rows, is_workbook_name

ANSWER_COLUMNS = ("predicted", "lower", "upper", "note")


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Predictions:
    """The user's columns, as text, with an answer for each row."""

    labels: tuple[str, ...]
    columns: tuple[list[str], ...]
    amounts: dict[int, Floats] = field(default_factory=dict)
    """By position, the values of the columns that a workbook should hold as numbers."""
    results: dict[Column, Answers]
    """The main result first."""
    spectra: SpectrumAnswers | None = None
    checks: tuple[Check, ...] = ()
    notices: tuple[str, ...] = ()
    """How the table was read, and which of its rows were skipped or lack support."""

    @property
    def answers(self) -> Answers:
        """For the main result."""
        return next(iter(self.results.values()))

    def to_csv(self) -> str:
        return to_csv(*self._sheet(self.columns))

    def file(self, name: str | Path) -> bytes:
        """As a workbook or as CSV, whichever the name ends in."""
        columns: list[Iterable[object]] = list(self.columns)
        for at, values in self.amounts.items() if is_workbook_name(name) else ():
            pairs = zip(self.columns[at], values.tolist(), strict=True)
            columns[at] = (text if math.isnan(value) else value for text, value in pairs)
        return table_file(name, *self._sheet(columns))

    def save(self, path: Path, *, inputs: Iterable[Path] = ()) -> Path | None:
        """A different file that is already there is kept. Returns where."""
        return write_keeping({path: self.file(path)}, inputs=inputs)

    def records(self) -> list[dict[str, object]]:
        """One item a row: the main result's `ANSWER_COLUMNS`, and under "results" each result's."""
        labels = [target.label for target in self.results]
        rows = zip(*map(_records, self.results.values()), strict=True)
        records = [row[0] | {"results": dict(zip(labels, row, strict=True))} for row in rows]
        if self.spectra is None:
            return records
        return list(map(dict.__or__, records, self.spectra.records()))

    def note(self, row: int) -> str:
        """The notes of all the results. One that they do not share names its result."""
        notes = {target.name: it.notes[row] for target, it in self.results.items()}
        if len(set(notes.values())) == 1:
            return self.answers.notes[row]
        return " ".join(f"{name}: {note}" for name, note in notes.items() if note)

    def describe(self, row: int = 0) -> str:
        """One row's answers in words, and its curve if it has one."""
        has_curve = not math.isnan(self.answers.predicted[row])
        curve = self.spectra.lines(row) if self.spectra and has_curve else []
        values = (_value_in_words(*result, row) for result in self.results.items())
        return "\n".join(filter(None, [*values, printable(self.note(row)), *curve]))

    def _sheet(self, columns: Iterable[Iterable[object]]) -> tuple[list[str], Rows]:
        added: dict[str, Iterable[object]] = {}
        for position, (target, answers) in enumerate(self.results.items()):
            labels = [answer_label(it, target) if position else it for it in ANSWER_COLUMNS]
            added |= zip(labels, _columns(answers), strict=True)
        added |= self.spectra.columns() if self.spectra else {}
        labels = [f"given {label}" if label in added else label for label in self.labels]
        return [*labels, *added], zip(*columns, *added.values(), strict=True)


def answer_label(part: str, target: Column) -> str:
    """Such as "lower [Slump (cm)]", which a later fit cannot take for a measurement."""
    return f"{part} [{target.label.replace('[', '(').replace(']', ')')}]"


def _columns(answers: Answers) -> list[Iterable[object]]:
    numbers = (answers.predicted, answers.lower, answers.upper)
    return [*(column.tolist() for column in numbers), answers.notes]


def _records(answers: Answers) -> list[dict[str, object]]:
    rows = zip(*_columns(answers), strict=True)
    return [dict(zip(ANSWER_COLUMNS, row, strict=True)) for row in rows]


def predict_table(
    model: Model, table: Table, *, level: float = 0.9, extrapolate: bool = False
) -> Predictions:
    """Inputs are found by name. If the table holds a measured result, that is checked too."""
    described = as_described(table, model.description)
    X = read_inputs(described, model.inputs)
    results = _answers(model, X, level, extrapolate)
    spectra = _spectra(model, X, results[model.target])
    checks = (check_table(it, described, X, results[it.target], spectra) for it in model.results)
    return Predictions(
        labels=table.labels,
        columns=tuple(table.texts(index) for index in range(len(table.labels))),
        amounts={
            at: it.values
            for at, it in enumerate(table.fields)
            if it.kind is Kind.NUMBER and not it.form
        },
        results=results,
        spectra=spectra,
        checks=tuple(filter(None, checks)),
        notices=tuple(_notices(table, results.values())),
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
    results = _answers(model, [recipe], level, extrapolate)
    return Predictions(
        labels=tuple(column.label for column in model.inputs),
        columns=tuple(
            [column.show(value) if column.levels else plain(value)]
            for column, value in zip(model.inputs, recipe, strict=True)
        ),
        amounts={at: np.array([x]) for at, x in enumerate(recipe) if not model.inputs[at].levels},
        results=results,
        spectra=_spectra(model, [recipe], results[model.target]),
    )


def describe_answer(target: Column, answers: Answers, row: int) -> str:
    """One row's answer in words, and its note."""
    return f"{_value_in_words(target, answers, row)}\n{printable(answers.notes[row])}".strip()


def _value_in_words(target: Column, answers: Answers, row: int) -> str:
    """With no more digits than its interval earns. Empty where there is no number."""
    value, lower, upper = answers.predicted[row], answers.lower[row], answers.upper[row]
    if math.isnan(value):
        return ""
    half_width = (upper - lower) / 2
    is_known = 0 < half_width < math.inf
    style = f".{max(0, 1 - math.floor(math.log10(half_width)))}f" if is_known else ".6g"
    line = printable(f"{target.name} = {value:{style}} {target.unit}".rstrip())
    if not math.isnan(half_width):
        line += f" ({answers.level * 100:g}% interval: {lower:{style}} to {upper:{style}})"
    return line


def _answers(model: Model, X: ArrayLike, level: float, extrapolate: bool) -> dict[Column, Answers]:
    return {it.target: it.answer(X, level=level, extrapolate=extrapolate) for it in model.results}


def _spectra(model: Model, X: ArrayLike, answers: Answers) -> SpectrumAnswers | None:
    return model.answer_spectra(X, answers) if isinstance(model, SpectrumModel) else None


def _notices(table: Table, results: Iterable[Answers]) -> Iterator[str]:
    yield from describe_reading(table)
    if unsupported := np.count_nonzero(~np.all([it.supported for it in results], axis=0)):
        yield f"Rows that lack support: {unsupported:,} of {len(table):,}. Their notes say why."
