"""Learning whole spectra from recipes, by physics or by principal components."""

from dataclasses import dataclass, replace

import numpy as np

from hushfit._core.arrays import Floats, Integers, deviations, sample_rows
from hushfit._core.columns import Column
from hushfit._search.gaussian_process import GaussianProcess
from hushfit.acoustics.diagnosis import Limit, curve_shapes
from hushfit.acoustics.physics import mass_law
from hushfit.acoustics.plates import fit_plates
from hushfit.acoustics.plausibility import local_trend
from hushfit.acoustics.rating import rate
from hushfit.estimators.base import FormulaEstimator
from hushfit.formula import Formula
from hushfit.formula.features import feature_matrix, features_of
from hushfit.measurements.band_columns import BandColumns
from hushfit.model.acoustic.curves import (
    COMPONENTS,
    PLATE,
    SHEET,
    Correction,
    Curves,
    MainComponent,
    Outline,
    Plate,
    Sheet,
    likeness,
)
from hushfit.model.acoustic.panel import Panel
from hushfit.model.specimens import squared_distances
from hushfit.tables import Dataset
from hushfit.validation import make_folds, replicate_groups, splits

_LEVEL_COLUMNS = {
    SHEET: Column("Log flow resistance (ln Pa·s/m)"),
    PLATE: Column("Log critical frequency (ln Hz)"),
    COMPONENTS: Column("Level (dB)"),
}

# The cost of a kernel grows with the cube of the rows. The formula still sees them all.
_MOST_CENTRES = 200
_MOST_SHAPES = 6
_LENGTHS = (0.5, 1.0, 2.0, 4.0)
_NOISE_RATIOS = np.logspace(-4, 2, 13)
_LOG_RESISTANCES = np.log([1e1, 1e7])
# Beyond some resistance a sheet is airtight and fits no better. This price finds that point.
_PRICE_DB2_PER_LOG = 0.1
_NARROWINGS = 20
# A curve that keeps closer than this to the slope of the mass law shows no critical frequency.
_SAG_DB = 4


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class SpectrumFit:
    method: str
    formula: Formula
    curves: Curves
    trials: dict[str, float]
    """Each method's band RMSE in folds of the training rows. Empty where there was no choice."""


def fit_spectra(
    dataset: Dataset,
    bands: BandColumns,
    panel: Panel,
    estimator: FormulaEstimator,
    seed: int = 0,
) -> SpectrumFit:
    """Choose a method by cross-validation within these rows, and fit it to them all."""
    features = feature_matrix(features_of(dataset.inputs), dataset.X)
    rows = _Rows(dataset, features, bands.values, bands.frequencies_hz, panel, seed)
    sample = rows.sample()
    methods = sample.methods()
    can_choose = methods[1:] and replicate_groups(sample.dataset.X, sample.dataset.groups).max() > 1
    trials = {name: sample.trial(name) for name in methods} if can_choose else {}
    method = min(trials, key=trials.__getitem__, default=methods[0])
    base, levels = rows.base(method)
    problem = replace(dataset, target=_LEVEL_COLUMNS[method], y=levels)
    formula = estimator.fit_dataset(problem).formula_
    curves = sample.corrected(base, formula.evaluate(sample.dataset.X))
    return SpectrumFit(method=method, formula=formula, curves=curves, trials=trials)


@dataclass(frozen=True, slots=True, eq=False)
class _Rows:
    dataset: Dataset
    features: Floats
    values_db: Floats
    bands_hz: tuple[float, ...]
    panel: Panel
    seed: int

    def take(self, rows: Integers) -> "_Rows":
        return replace(
            self,
            dataset=self.dataset.take(rows),
            features=self.features[rows],
            values_db=self.values_db[rows],
        )

    def sample(self) -> "_Rows":
        return self.take(sample_rows(len(self.features), _MOST_CENTRES, self.seed))

    def methods(self) -> list[str]:
        """A physical outline is tried only if the curves allow what its formula would claim."""
        if not self.panel.mass:
            return [COMPONENTS]
        shapes = curve_shapes(rate(self.bands_hz, self.values_db))
        dipped, flat = (shapes.count(it) / len(shapes) for it in (Limit.STIFFNESS, Limit.LEAK))
        sagging = np.mean(np.ptp(local_trend(self.excess_db()), axis=1) > _SAG_DB)
        is_allowed = {SHEET: dipped < 0.5, PLATE: flat < 0.5 and sagging > 0.25, COMPONENTS: True}
        return [method for method in is_allowed if is_allowed[method]]

    def excess_db(self) -> Floats:
        """R less the mass law."""
        assert self.panel.mass
        mass = self.panel.mass.of(self.dataset.X)
        return self.values_db - mass_law(mass, self.bands_hz, self.panel.window)

    def base(self, method: str) -> tuple[Outline, Floats]:
        """The outline of every spectrum, and the level at which it best fits each."""
        if method == SHEET:
            sheet = Sheet(self.bands_hz, self.panel)
            return sheet, _log_resistances(sheet, self.dataset.X, self.values_db)
        if method == PLATE:
            assert self.panel.mass
            mass = self.panel.mass.of(self.dataset.X)
            dip, critical_hz = fit_plates(self.bands_hz, mass, self.excess_db())
            return Plate(self.bands_hz, self.panel, dip), np.log(critical_hz)
        axis = _principal_axes(self.values_db)[0]
        shape = axis * np.copysign(np.sqrt(len(axis)), axis.sum())
        return MainComponent(shape), self.values_db @ shape / len(axis)

    def corrected(self, base: Outline, levels: Floats) -> Curves:
        left_over = self.values_db - base.outline(self.dataset.X, levels)
        correction = _correction(np.column_stack([self.features, levels]), left_over)
        return Curves(bands_hz=self.bands_hz, base=base, correction=correction)

    def trial(self, method: str) -> float:
        """The held-out band RMSE, with a Gaussian process standing in for the slower formula."""
        predicted = np.empty_like(self.values_db)
        for train, test in splits(make_folds(self.dataset.X, self.dataset.groups, seed=self.seed)):
            known, features = self.take(train), self.features[test]
            base, levels = known.base(method)
            process = GaussianProcess().fit(known.features, levels)
            curves = known.corrected(base, process.predict(known.features))
            predicted[test] = curves.at(self.dataset.X[test], features, process.predict(features))
        return float(np.sqrt(np.mean((predicted - self.values_db) ** 2)))


def _log_resistances(sheet: Sheet, X: Floats, values_db: Floats) -> Floats:
    """A ternary search for every specimen at once."""

    def cost(levels: Floats) -> Floats:
        misfit = np.mean((sheet.outline(X, levels) - values_db) ** 2, axis=1)
        return misfit + _PRICE_DB2_PER_LOG * levels

    lower, width = np.full(len(X), _LOG_RESISTANCES[0]), np.ptp(_LOG_RESISTANCES)
    for _ in range(_NARROWINGS):
        # The probes are close, so that each step nearly halves the range.
        lower += 0.45 * width * (cost(lower + 0.55 * width) < cost(lower + 0.45 * width))
        width *= 0.55
    return lower + width / 2


def _principal_axes(values: Floats) -> Floats:
    return np.linalg.svd(values - values.mean(axis=0), full_matrices=False)[2]


def _correction(points: Floats, left_over: Floats) -> Correction:
    """A Gaussian process for each principal component, at its likeliest length and noise."""
    mean = left_over.mean(axis=0)
    shapes = _principal_axes(left_over)[:_MOST_SHAPES]
    amounts = (left_over - mean) @ shapes.T
    # The recipe as a whole counts as much as the level, which comes last.
    shares = np.append(np.full(points.shape[1] - 1, np.sqrt(points.shape[1] - 1)), 1)
    scales = deviations(points, if_constant=1.0) * shares
    squared = squared_distances(points / scales, points / scales)
    costs, weights, lengths = [], [], []
    for length in _LENGTHS:
        variances, axes = np.linalg.eigh(likeness(squared, length))
        rotated = axes.T @ amounts
        for ratio in _NOISE_RATIOS:
            solved = rotated / (variances + ratio)[:, None]
            misfit = np.log((solved * rotated).sum(axis=0) + 1e-12)
            costs.append(len(points) * misfit + np.log(variances + ratio).sum())
            weights.append((axes @ solved).T)
            lengths.append(length)
    best = np.argmin(costs, axis=0)
    return Correction(
        mean_db=mean,
        scales=scales,
        centres=points,
        lengths=np.take(lengths, best),
        weights=np.array(weights)[best, np.arange(len(shapes))],
        shapes=shapes,
    )
