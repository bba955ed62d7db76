"""Fit a model of whole spectra, and test its pipeline, choice of method included, in five folds."""

from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from hushfit._core.arrays import Floats, Integers
from hushfit.acoustics.diagnosis import Diagnosis
from hushfit.acoustics.figures import RW
from hushfit.acoustics.physics import mass_law
from hushfit.acoustics.rating import rate
from hushfit.errors import HushfitError, Parameter
from hushfit.estimators.spectrum import SpectrumFit, fit_spectra
from hushfit.fitting.settings import FitSettings
from hushfit.fitting.verdicts import Verdict, with_cautions
from hushfit.fitting.workflow import DEFAULTS
from hushfit.measurements.panels import Panels, whole_spectra
from hushfit.model.acoustic.spectrum import RatedCurves, SpectrumModel
from hushfit.model.calibrating import calibrated, guarded
from hushfit.parallel import Progress, no_progress
from hushfit.tables import Dataset
from hushfit.validation import Scores, make_folds, replicate_groups, rmse_difference, score
from hushfit.validation.cross_validation import Trial, cross_validate

# These give a number throughout the working range, whatever the sign of the inputs and levels.
_MODELS = ("formula", "linear", "interaction", "quadratic")


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Rival:
    """The model or a baseline, on specimens that it never saw."""

    title: str
    predicted_db: Floats
    band_rmse: Floats
    rmse: float
    """Over all bands."""
    rw: Scores


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class SpectrumResult:
    dataset: Panels
    """Its bands are those modelled, and its target is their Rw."""
    settings: FitSettings
    model: SpectrumModel
    folds: Integers
    held_out: dict[str, Rival]
    """By name: "spectrum", "mean" and, if every surface mass is known, "mass_law"."""
    trials: dict[str, float]
    """What the method was chosen by. Being the best of several, the lowest figure flatters it."""

    @property
    def diagnosis(self) -> Diagnosis | None:
        return self.dataset.diagnosis()

    def summary(self) -> dict[str, Any]:
        """As plain data."""
        model, diagnosis = self.model, self.diagnosis
        return {
            "target": model.target.label,
            "inputs": [column.label for column in model.inputs],
            "rows": len(self.folds),
            "method": model.method,
            "seed": self.settings.seed,
            "formula": str(model.formula_),
            "nodes": model.formula_.nodes,
            "frequencies_hz": model.curves.bands_hz,
            "held_out": {name: asdict(rival.rw) for name, rival in self.held_out.items()},
            "held_out_bands": {
                name: {"rmse": rival.rmse, "band_rmse": rival.band_rmse.tolist()}
                for name, rival in self.held_out.items()
            },
            "diagnosis": diagnosis and diagnosis.records(),
        }


def fit_spectrum(
    dataset: Dataset,
    settings: FitSettings = DEFAULTS,
    *,
    n_jobs: int | None = 1,
    progress: Progress = no_progress,
) -> SpectrumResult:
    """`dataset` comes from `measurements.panels`. The result does not depend on `n_jobs`."""
    _check(settings, dataset)
    data, panel = whole_spectra(dataset), settings.panel(dataset)
    assert data.bands
    assert panel
    bands, measured = data.bands.frequencies_hz, data.bands.values
    folds = make_folds(data.X, data.groups, seed=settings.seed)
    learn = partial(_learn, data, settings)
    trial = Trial(learn, folds, with_final=True)
    (refits,) = cross_validate(
        [trial], n_jobs=n_jobs, progress=progress, stage="Fitting and testing"
    )
    predicted = refits.held_out(lambda refit, test: refit[0].spectra(data.X[test]))
    mean = refits.held_out(
        lambda _, test: np.tile(np.delete(measured, test, axis=0).mean(axis=0), (len(test), 1))
    )
    predictor, final = refits.final

    judge = partial(_judge, data)
    held_out = {"spectrum": judge("Spectrum model", predicted)}
    if np.isfinite(data.mass_kg_m2).all():
        held_out["mass_law"] = judge("Mass law", mass_law(data.mass_kg_m2, bands, panel.window))
    model = replace(guarded(final.method, predictor, data), bounds=predictor.bounds)
    model = calibrated(model, RW.of(rate(bands, predicted)), folds, settings.seed)
    result = SpectrumResult(
        dataset=data,
        settings=settings,
        model=SpectrumModel.of(model, measured_db=measured, held_out_db=predicted),
        folds=folds,
        held_out=held_out | {"mean": judge("Mean spectrum", mean)},
        trials=final.trials,
    )
    return replace(result, model=with_cautions(result.model, [verdict(result)]))


def verdict(result: SpectrumResult) -> Verdict:
    data, model = result.dataset, result.model
    ours, *baselines = result.held_out.values()
    best = min(baselines, key=lambda rival: rival.rmse)
    groups = np.repeat(replicate_groups(data.X, data.groups), len(model.curves.bands_hz))
    measured, theirs = model.measured_db.ravel(), best.predicted_db.ravel()
    gap = rmse_difference(
        measured, theirs, ours.predicted_db.ravel(), groups, seed=result.settings.seed
    )
    if not gap.lower > 0:
        return Verdict(
            "caution",
            f"The model is not clearly better than the {best.title.lower()} on specimens that it "
            "has not seen. Do not use it to choose recipes: the inputs may miss what matters, or "
            "there may be too few specimens.",
        )
    shares = [f"{ours.rmse / b.rmse:.0%} of that of the {b.title.lower()}" for b in baselines]
    return Verdict(
        "good", f"The model's band error is {' and '.join(shares)}: a gain beyond chance."
    )


def _learn(
    data: Panels, settings: FitSettings, train: Integers, test: Integers
) -> tuple[RatedCurves, SpectrumFit]:
    rows = data.take(train)
    assert data.bands
    panel = settings.panel(data, rows)
    assert panel
    fit = fit_spectra(rows, data.bands.take(train), panel, settings.estimator(data), settings.seed)
    return RatedCurves(formula=fit.formula, curves=fit.curves, panel=panel), fit


def _check(settings: FitSettings, dataset: Dataset) -> None:
    if settings.formula is not None or dataset.derived:
        raise HushfitError(
            Parameter("formula"),
            " and ",
            Parameter("derive"),
            " are for a single result. Leave them out, or ",
            Parameter("spectrum"),
            ".",
        )
    if settings.model not in _MODELS:
        raise HushfitError(
            "With ",
            Parameter("spectrum"),
            ", ",
            Parameter("model"),
            f" must be one of {', '.join(_MODELS)}.",
        )
    if settings.increasing or settings.decreasing:
        raise HushfitError(
            Parameter("increasing"),
            " and ",
            Parameter("decreasing"),
            " cannot be promised of a whole spectrum. Leave them out, or leave out ",
            Parameter("spectrum"),
            ".",
        )


def _judge(data: Panels, title: str, predicted: Floats) -> Rival:
    assert data.bands
    squares = (predicted - data.bands.values) ** 2
    return Rival(
        title=title,
        predicted_db=predicted,
        band_rmse=np.sqrt(squares.mean(axis=0)),
        rmse=float(np.sqrt(squares.mean())),
        rw=score(data.y, RW.of(rate(data.bands.frequencies_hz, predicted))),
    )
