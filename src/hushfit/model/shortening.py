"""Taking one of the shorter formulas that a model keeps, with no refit."""

from dataclasses import replace

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._core.wording import percent
from hushfit.errors import HushfitError
from hushfit.formula import Formula
from hushfit.model.intervals import ConformalInterval, ErrorGrowth
from hushfit.model.model import Model
from hushfit.model.predictors import Equation

_LEAST_CLEAR_LOSS = 0.05


def sizes(model: Model) -> list[tuple[Formula, float]]:
    """Each shorter formula and then the model's own, with its held-out RMSE. Empty if none."""
    if not model.shorter:
        return []
    assert isinstance(model.interval, ConformalInterval)
    tested = [(it.formula, it.residuals) for it in model.shorter]
    return [
        (it, _rmse(errors)) for it, errors in (*tested, (model.formula_, model.interval.residuals))
    ]


def shortened(model: Model, number: int, target: str | None = None) -> Model:
    """With the shorter formula of this number, from 1, for the main result or for `target`."""
    own = model.result(target) if target else model
    if not 1 <= number <= len(own.shorter):
        offer = f"Pick 1 to {len(own.shorter)}." if own.shorter else "This model keeps none."
        raise HushfitError(
            f"There is no shorter formula {number} for {own.target.label!r}. {offer}"
        )
    chosen, interval = own.shorter[number - 1], own.interval
    assert isinstance(interval, ConformalInterval)
    cautions, error = chosen.doubts, _rmse(chosen.residuals)
    if (gain := 1 - _rmse(interval.residuals) / (error or np.nan)) > _LEAST_CLEAR_LOSS:
        cautions += (
            f"This is a shortened formula. The full one's error is {percent(gain)} lower.",
        )
    growth = ErrorGrowth.of(interval.measured, chosen.residuals)
    short = replace(
        own,
        predictor=Equation(chosen.formula),
        interval=replace(interval, residuals=chosen.residuals, growth=growth),
        cautions=cautions,
        has_skill=not chosen.doubts,
        shorter=own.shorter[: number - 1],
    )
    if own is model:
        return short
    return replace(model, others=tuple(short if it is own else it for it in model.others))


def _rmse(residuals: Floats) -> float:
    return float(np.sqrt(np.nanmean(np.square(residuals))))
