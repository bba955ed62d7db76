"""Fit a model of whole spectra, and test its pipeline, choice of method included, in five folds."""

from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import numpy as np

from hushfit.acoustics.diagnosis import Diagnosis
from hushfit.acoustics.figures import RW
from hushfit.acoustics.physics import mass_law
from hushfit.acoustics.rating import rate
from hushfit.arrays import Floats, Integers
from hushfit.errors import HushfitError
from hushfit.estimators.spectrum import fit_spectra
from hushfit.fitting.settings import FitSettings
from hushfit.fitting.workflow import DEFAULTS
from hushfit.measurements.panels import Panels, whole_spectra
from hushfit.model import FittedModel, Specimens
from hushfit.model.spectrum import SpectrumModel, held_below
from hushfit.parallel import Progress, no_progress, run_tasks
from hushfit.tables import Dataset
from hushfit.validation import Scores, make_folds, score, splits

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
    """What the method was chosen by. Being the better of two, the lower figure flatters it."""

    @property
    def diagnosis(self) -> Diagnosis | None:
        return self.dataset.diagnosis()

    def summary(self) -> dict[str, Any]:
        """For `--json`."""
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
    _check(settings)
    data, panel = whole_spectra(dataset), settings.panel(dataset)
    assert data.bands
    assert panel
    bands, measured = data.bands.frequencies_hz, data.bands.values
    folds = make_folds(data.X, data.groups, seed=settings.seed)
    parts = splits(folds)
    tasks = [
        partial(
            fit_spectra,
            data.take(rows),
            data.bands.take(rows),
            panel,
            settings.estimator(data),
            settings.seed,
        )
        for rows in (np.arange(len(folds)), *(train for train, _ in parts))
    ]
    final, *refits = run_tasks(tasks, n_jobs=n_jobs, progress=progress, stage="Fitting and testing")
    predicted, mean = np.empty_like(measured), np.empty_like(measured)
    for refit, (train, test) in zip(refits, parts, strict=True):
        predicted[test], mean[test] = refit.predict(data.X[test]), measured[train].mean(axis=0)
    predicted = held_below(rate(bands, predicted), panel.ceiling(data.X))

    judge = partial(_judge, data)
    held_out = {"spectrum": judge("Spectrum model", predicted)}
    if np.isfinite(data.mass_kg_m2).all():
        held_out["mass_law"] = judge("Mass law", mass_law(data.mass_kg_m2, bands, panel.window))
    specimens = Specimens(X=data.X, y=data.y, names=data.specimens, groups=data.groups)
    rw = RW.of(rate(bands, predicted))
    model = SpectrumModel.extending(
        FittedModel.calibrated(final.method, final.formula, specimens, rw, folds),
        panel=panel,
        curves=final.curves,
        measured_db=measured,
        held_out_db=predicted,
    )
    return SpectrumResult(
        dataset=data,
        settings=settings,
        model=model,
        folds=folds,
        held_out=held_out | {"mean": judge("Mean spectrum", mean)},
        trials=final.trials,
    )


def _check(settings: FitSettings) -> None:
    if settings.model not in _MODELS:
        raise HushfitError(f"With --spectrum, --model must be one of {', '.join(_MODELS)}.")
    if settings.increasing or settings.decreasing:
        raise HushfitError(
            "--increasing and --decreasing cannot be promised of a whole spectrum. "
            "Leave them out, or leave out --spectrum."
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
