"""All that a fit found out."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from hushfit._core.arrays import Flags, Floats, Integers
from hushfit.acoustics.diagnosis import Diagnosis
from hushfit.fitting.settings import FitSettings
from hushfit.formula import Formula
from hushfit.measurements.panels import Panels
from hushfit.model import Model
from hushfit.tables import Dataset

if TYPE_CHECKING:
    from hushfit.explain import Explanation
    from hushfit.explain.certainty import Certainty
    from hushfit.explain.regression import Analysis
    from hushfit.validation import Difference, ReadingScatter, ReplicateScatter, Scores


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Contender:
    """The chosen model or a baseline, on rows that it never saw."""

    name: str
    title: str
    predicted: Floats
    """Each row's value from the fit that left out its fold; NaN where that gave no number."""
    scores: "Scores"
    """A row that got no number counts as a guess of the mean."""
    gap: "Difference"
    """This RMSE minus the chosen model's."""
    note: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Size:
    """What a limit on the constants gives, and the held-out error of fitting under that limit."""

    formula: Formula
    rmse: float


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class FitResult:
    dataset: Dataset
    settings: FitSettings
    model: Model
    folds: Integers
    held_out: dict[str, Contender]
    """By name: the chosen model, always as "formula", and then its rivals.

    Beside the user's own formula, "found" is the default, and "law" is the uncorrected one.
    """
    not_run: dict[str, str]
    """The title of each baseline that stepped aside, and why."""
    shorter: tuple[Size, ...]
    """By rising size. Only the default model offers any."""
    found: Formula | None
    """The default formula, where the chosen one is the user's own."""
    certainty: "Certainty"
    scatter: "ReplicateScatter | None"
    readings: "ReadingScatter | None"
    outliers: Flags
    explanation: "Explanation"
    analysis: "Analysis | None"
    """Of a regression family, or of the model that a designed experiment was made for."""
    others: tuple["FitResult", ...] = ()
    """Of the table's further results."""

    @property
    def results(self) -> tuple["FitResult", ...]:
        """This one, and then the `others`."""
        return self, *self.others

    @property
    def formula(self) -> Formula:
        return self.model.formula_

    @property
    def chosen(self) -> Contender:
        return self.held_out["formula"]

    @property
    def diagnosis(self) -> Diagnosis | None:
        """The specimens against the mass law, if the target is Rw and their mass is known."""
        return self.dataset.diagnosis() if isinstance(self.dataset, Panels) else None

    @property
    def has_skill(self) -> bool:
        """Whether the formula beats the mean by more than chance would give."""
        return self.model.has_skill

    @property
    def parts_replicates(self) -> bool:
        """Whether rows of one recipe lie in different folds, as those of a design do."""
        X = self.dataset.X
        return len(np.unique(np.c_[X, self.folds], axis=0)) > len(np.unique(X, axis=0))

    @property
    def rows_without_number(self) -> int:
        return int(np.isnan(self.chosen.predicted).sum())
