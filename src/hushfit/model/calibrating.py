"""From a predictor and its held-out errors to a whole model."""

from dataclasses import replace

import numpy as np

from hushfit._core.arrays import Floats, Integers
from hushfit._core.columns import Column
from hushfit._core.wording import percent
from hushfit.formula import Formula
from hushfit.model.bounds import Bounds, Cap
from hushfit.model.domain import NearSpecimens
from hushfit.model.intervals import ConformalInterval, ErrorGrowth, NormalInterval, Widening
from hushfit.model.model import Model, Shorter
from hushfit.model.predictors import Predictor
from hushfit.model.specimens import Neighbourhood, Specimens
from hushfit.tables import Dataset
from hushfit.tables.dataset import Unmeasured
from hushfit.validation import HeldOut, replicate_groups, rmse_difference, splits


def guarded(method: str, predictor: Predictor, dataset: Dataset, cap: Cap | None = None) -> Model:
    """A model that has not been tested yet, and so has no interval."""
    specimens = Specimens.of(dataset)
    return Model(
        method=method,
        predictor=predictor,
        description=dataset.described,
        domain=NearSpecimens.around(specimens, Neighbourhood.of(dataset.X, dataset.inputs)),
        interval=NormalInterval(np.nan),
        bounds=Bounds.of(dataset.result, cap),
        specimens=specimens,
        unmeasured=dataset.unmeasured or Unmeasured.none(len(dataset.inputs)),
    )


def calibrated(model: Model, held_out: Floats, folds: Integers, seed: int = 0) -> Model:
    """`held_out` is each specimen's value from the pipeline refitted without its fold."""
    assert isinstance(model.domain, NearSpecimens)
    specimens = model.domain.specimens
    residuals = specimens.y - held_out
    interval = ConformalInterval(
        residuals=residuals,
        spreads=_held_out_spreads(specimens, model.inputs, folds),
        measured=specimens.y,
        widening=Widening.of(model.domain.neighbourhood, specimens.groups),
        growth=ErrorGrowth.of(specimens.y, residuals),
    )
    doubts = _doubts_of_skill(model.formula_, specimens, held_out, folds, seed)
    return replace(model, interval=interval, cautions=doubts, has_skill=not doubts)


def tested(model: Model, formula: Formula, held_out: Floats, folds: Integers, seed: int) -> Shorter:
    """Another formula for the model's specimens, with all that taking it later will need."""
    assert model.specimens
    doubts = _doubts_of_skill(formula, model.specimens, held_out, folds, seed)
    return Shorter(formula=formula, residuals=model.specimens.y - held_out, doubts=doubts)


def _held_out_spreads(specimens: Specimens, inputs: tuple[Column, ...], folds: Integers) -> Floats:
    X, groups, spreads = specimens.X, specimens.groups, np.empty(len(folds))
    for train, test in splits(folds):
        others = Neighbourhood.of(X[train], inputs)
        spreads[test] = Widening.of(others, None if groups is None else groups[train])(X[test])
    return spreads


def _doubts_of_skill(
    formula: Formula, specimens: Specimens, held_out: Floats, folds: Integers, seed: int
) -> tuple[str, ...]:
    """None if the model beats the mean by more than chance would give."""
    y, groups = specimens.y, replicate_groups(specimens.X, specimens.groups)
    own, mean = (HeldOut.of(it, y, folds) for it in (held_out, np.full(len(y), np.nan)))
    gain = rmse_difference(y, mean.scored, own.scored, groups, seed=seed)
    if not (formula.terms and gain.value > 0):
        return (
            "The formula does no better than the mean of the results on specimens that it has not "
            "seen. Do not use it to choose recipes: the inputs may miss what matters, or there may "
            "be too few specimens.",
        )
    if not gain.lower > 0:
        return (
            "The formula is not clearly better than the mean of the results. Its error is "
            f"{percent(gain.value / mean.scores.rmse)} lower, but chance could give that. Treat it "
            "as a hint, and measure more specimens.",
        )
    return ()
