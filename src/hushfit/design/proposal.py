"""A recipe, and what a model expects of it."""

import math
from dataclasses import dataclass

from hushfit.arrays import Floats
from hushfit.columns import Column
from hushfit.model import Model
from hushfit.predicting import ANSWER_COLUMNS, Predictions
from hushfit.tables.cells import is_ambiguous, plain


@dataclass(frozen=True, slots=True)
class Recipe:
    inputs: tuple[Column, ...]
    values: tuple[float, ...]
    """A category is the position of its level."""

    def record(self) -> dict[str, float | str]:
        return {
            column.label: column.show(value) if column.levels else value
            for column, value in zip(self.inputs, self.values, strict=True)
        }

    def texts(self) -> dict[str, str]:
        """Each value by its label, written so that it reads back exactly."""
        return {label: _written(value) for label, value in self.record().items()}


@dataclass(frozen=True, slots=True)
class Estimate:
    """NaN stands where there is no number, and `note` says why."""

    predicted: float = math.nan
    lower: float = math.nan
    upper: float = math.nan
    note: str = ""
    text: str = ""
    """All of it in words, as `hushfit predict` prints it."""

    def record(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in ANSWER_COLUMNS}


def estimates(model: Model, X: Floats, level: float) -> list[Estimate]:
    answers = model.answer(X, level=level)
    texts = map(
        Predictions(target=model.target, labels=(), columns=(), answers=answers).describe,
        range(len(X)),
    )
    numbers = (values.tolist() for values in (answers.predicted, answers.lower, answers.upper))
    return list(map(Estimate, *numbers, answers.notes, texts))


def _written(value: float | str) -> str:
    if isinstance(value, str):
        return value
    # 1.125 could be read as 1125, but 1.1250 cannot.
    return f"{plain(value)}0" if is_ambiguous(plain(value)) else plain(value)
