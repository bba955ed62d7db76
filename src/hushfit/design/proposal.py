"""A recipe, and what a model expects of it."""

import math
from dataclasses import dataclass

from hushfit._core.arrays import Floats
from hushfit._core.columns import Column
from hushfit.model import Model
from hushfit.model.predicting import ANSWER_COLUMNS, describe_answer
from hushfit.tables.cells import plain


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
        return {label: v if isinstance(v, str) else plain(v) for label, v in self.record().items()}


@dataclass(frozen=True, slots=True)
class Estimate:
    """NaN stands where there is no number, and `note` says why."""

    predicted: float = math.nan
    lower: float = math.nan
    upper: float = math.nan
    note: str = ""
    text: str = ""
    """All of it in words, as `hushfit predict` prints it."""

    @property
    def numbers(self) -> tuple[float, float, float]:
        return self.predicted, self.lower, self.upper

    def record(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in ANSWER_COLUMNS}


def estimates(model: Model, X: Floats, level: float) -> list[Estimate]:
    answers = model.answer(X, level=level)
    texts = (describe_answer(model.target, answers, row) for row in range(len(X)))
    numbers = (values.tolist() for values in (answers.predicted, answers.lower, answers.upper))
    return list(map(Estimate, *numbers, answers.notes, texts))
