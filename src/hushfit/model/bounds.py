"""The values that a result can take. Predictions and intervals are clipped to them."""

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._core.wording import rounded
from hushfit.formula import Expression
from hushfit.model.predictors import Remarks
from hushfit.tables.description import ResultColumn


class Cap(Protocol):
    """An upper bound that depends on the recipe, as physics may set one."""

    @property
    def expression(self) -> Expression | None:
        """Over the inputs as they are given. None while the cap is switched off."""

    def ceiling(self, X: Floats) -> Floats: ...

    def remark(self, excess: float) -> str: ...


@dataclass(frozen=True, slots=True)
class Bounds:
    lower: float = -math.inf
    upper: float = math.inf
    cap: Cap | None = None

    @classmethod
    def of(cls, result: ResultColumn, cap: Cap | None = None) -> "Bounds":
        lower = -math.inf if result.lower is None else result.lower
        return cls(lower, math.inf if result.upper is None else result.upper, cap)

    @property
    def cap_expression(self) -> Expression | None:
        return self.cap.expression if self.cap else None

    def clip(self, X: Floats, values: Floats) -> Floats:
        capped = np.minimum(values, self.cap.ceiling(X)) if self.cap else values
        return np.clip(capped, self.lower, self.upper)

    def remarks(self, unclipped: Floats, clipped: Floats) -> Remarks:
        def remark(given: float, kept: float) -> str:
            if self.cap and kept not in (self.lower, self.upper):
                return self.cap.remark(given - kept)
            end = "least" if given < kept else "most"
            return (
                f"Clipped to {kept:g}, the {end} that it can be; the formula gave {rounded(given)}."
            )

        rows = np.flatnonzero(np.abs(unclipped - clipped) > 0).tolist()
        return {row: remark(unclipped[row], clipped[row]) for row in rows}
