"""The least-squares constants of a given law, found without hints.

The constants that enter linearly are solved for (variable projection), so only the others need
starting values. Those are screened over the scales that the table suggests, and SciPy refines the
most promising.
"""

import numpy as np
from scipy.optimize import least_squares

from hushfit._core.arrays import Floats
from hushfit.formula import Operation, Operator, evaluate
from hushfit.formula.derivatives import degree, differentiate
from hushfit.formula.expression import walk
from hushfit.formula.law import Law

_TRIALS_PER_CONSTANT = 600
_MOST_CELLS_SCREENED = 1_000_000
_MOST_ROWS_SCREENED = 60
_MOST_ROWS_REFINED = 500
_STARTS_PER_CONSTANT = 4
_MOST_STARTS = 12
_MOST_VARIANTS = 10
# A fit with a pole between two specimens must be this many times closer, in squares, to win.
_COST_OF_A_POLE = 4.0
_NO_FIT = 1e50


def fit_constants(law: Law, X: Floats, y: Floats) -> Law:
    """`y` is the law's left side. Values that `law` already has are one of the starts.

    The values stay NaN if none was found that gives every row a number.
    """
    if not law.names:
        return law
    # Sorted, so that the order of the rows cannot change the result.
    order = np.lexsort([y, *X.T])
    X, y = X[order], y[order]
    with np.errstate(all="ignore"):
        fits = _local_minima(law, X, y)
        costs = np.array([cost for cost, _ in fits])
        if not np.isfinite(costs).any():
            return law.with_values([np.nan] * len(law.names))
        tied = np.flatnonzero(costs <= costs.min() * (1 + 1e-6) + 1e-20 * (y @ y))
        # Of equal fits, as for s and -s in (x/s)^2: that with the user's signs, or with plus signs.
        signs = np.sign(np.nan_to_num(law.values, nan=1))
        best = max((fits[k][1] for k in tied), key=lambda fit: np.sign(fit.values) @ signs)
        return refine_constants(best, X, y)


class _Rows:
    """A law on some rows, as a function of its nonlinear constants alone."""

    def __init__(self, law: Law, X: Floats, y: Floats) -> None:
        self.law, self.X, self.y = law, X, y
        self.linear: list[int] = []
        for index in law.indices:
            if degree(law.expression, [*self.linear, index]) == 1:
                self.linear.append(index)
        self.nonlinear = [index for index in law.indices if index not in self.linear]

    def project(self, trials: Floats) -> tuple[Floats, Floats]:
        """For each row of nonlinear constants: all the constants, and the residuals."""
        count, rows, first = len(trials), len(self.y), self.X.shape[1]
        values = np.zeros((count, self.law.indices.stop))
        values[:, self.nonlinear] = trials
        grid = np.hstack([np.tile(self.X, (count, 1)), values[:, first:].repeat(rows, axis=0)])
        offset, basis = differentiate(self.law.expression, grid, self.linear)
        residuals = self.y - offset.reshape(count, rows)
        basis = basis.reshape(count, rows, len(self.linear))
        lengths = np.linalg.norm(basis, axis=1, keepdims=True)
        is_finite = np.isfinite(lengths).all(axis=(1, 2)) & (abs(residuals) < _NO_FIT).all(axis=1)
        lengths[lengths == 0] = 1
        basis = np.where(is_finite[:, None, None], basis / lengths, 0.0)
        weights = np.linalg.pinv(basis, 1e-12) @ residuals[..., None]
        values[:, self.linear] = weights[..., 0] / lengths[:, 0]
        residuals = residuals - (basis @ weights)[..., 0]
        return values[:, first:], np.where(is_finite[:, None], residuals, _NO_FIT)

    def refined(self, start: Floats) -> Floats:
        """All the constants at the minimum nearest to these nonlinear ones."""
        sizes, spread = np.where(start == 0, 1.0, abs(start)), np.linalg.norm(self.y) or 1.0

        def residuals(relative: Floats) -> Floats:
            return self.project(np.atleast_2d(relative * sizes))[1] / spread

        def jacobian(relative: Floats) -> Floats:
            steps = 1e-7 * np.maximum(abs(relative), 1e-3)
            here, *moved = residuals(np.vstack([relative, relative + np.diag(steps)]))
            return np.where(np.abs(moved) < _NO_FIT / spread, moved - here, 0.0).T / steps

        if self.nonlinear:
            found = least_squares(
                lambda x: residuals(x)[0], start / sizes, jacobian, gtol=1e-14, max_nfev=60
            )
            start = found.x * sizes
        return self.project(start[None])[0][0]


def _local_minima(law: Law, X: Floats, y: Floats) -> list[tuple[float, Law]]:
    """Fits and their costs: from the user's start, from trials, and from variants of the best."""
    rng = np.random.default_rng(0)
    rows = _Rows(law, *_thinned(X, y, _MOST_ROWS_REFINED))
    few = _Rows(law, *_thinned(X, y, max(_MOST_ROWS_SCREENED, 3 * len(law.names))))
    positions, fits = [law.indices.index(index) for index in rows.nonlinear], []
    count = len(positions)
    affordable = _MOST_CELLS_SCREENED // (len(few.y) * len(law.names))
    shape = (min(_TRIALS_PER_CONSTANT * count, affordable) or 1, count)

    def refine_best(trials: Floats, most: int) -> None:
        trials = trials[np.argsort(np.square(few.project(trials)[1]).sum(axis=1), kind="stable")]
        for _ in range(most):
            if len(trials):
                fit = law.with_values(rows.refined(trials[0]))
                fits.append((_cost(fit, X, y), fit))
                ratios = trials / trials[0]
                trials = trials[((ratios < 1 / 2) | (ratios > 2)).any(axis=1)]

    trials, given = _trials(law, X, y, shape, rng), np.take(law.values, positions)
    if np.isfinite(given).any():
        refine_best(np.where(np.isfinite(given), given, trials), 1)
    refine_best(trials, min(_STARTS_PER_CONSTANT * count, _MOST_STARTS) or 1)
    # Blind trials seldom place several peaks at once, so keep the best and redraw two constants.
    for first in range(count if count > 3 else 0)[:_MOST_VARIANTS]:
        best = np.take(min(fits, key=lambda fit: fit[0])[1].values, positions)
        is_redrawn = np.isin(range(count), (first, (first + 1) % count))
        refine_best(np.where(is_redrawn, trials[: 2 * _TRIALS_PER_CONSTANT], best), 2)
    return fits


def _trials(
    law: Law, X: Floats, y: Floats, shape: tuple[int, int], rng: np.random.Generator
) -> Floats:
    """Numbers near 1, near the table's values or their powers, or of any size at all."""
    used = [X[:, k] for k in range(X.shape[1]) if degree(law.expression, [k])]
    columns = np.column_stack([*used, *used, y])
    column = rng.integers(columns.shape[1], size=shape)
    values = columns[rng.integers(len(y), size=shape), column]
    scales = np.where(rng.random(shape) < 0.7, abs(values), np.ptp(columns, axis=0)[column])
    powers = rng.choice([0, 1, -1, 2, -2, -3], shape, p=[0.25, 0.35, 0.25, 0.05, 0.07, 0.03])
    sizes = np.where(scales > 0, scales, 1.0) ** powers
    sizes *= 10 ** (rng.normal(size=shape) * rng.choice([0.03, 0.5, 1, 3], shape))
    return sizes * rng.choice([1, -1], shape, p=[0.7, 0.3])


def refine_constants(law: Law, X: Floats, y: Floats) -> Law:
    """The least-squares minimum nearest to the law's values."""
    if not law.names:
        return law
    spread = np.linalg.norm(y) or 1.0
    slopes = np.linalg.norm(np.nan_to_num(law.jacobian(X), posinf=0, neginf=0), axis=0)
    steps = np.where((slopes > 0) & np.isfinite(slopes), spread / slopes, 1.0)

    def moved(by: Floats) -> Law:
        return law.with_values(law.values + by * steps)

    found = least_squares(
        lambda by: (moved(by).evaluate(X) - y) / spread,
        np.zeros(len(steps)),
        lambda by: np.nan_to_num(moved(by).jacobian(X) * steps / spread, posinf=0, neginf=0),
        ftol=1e-15,
        xtol=1e-12,
        gtol=1e-15,
        max_nfev=200,
    )
    # Where constants are tied, a gain as small as rounding could carry them anywhere.
    before = np.square((law.evaluate(X) - y) / spread).sum() / 2
    return moved(found.x) if found.cost < before * (1 - 1e-13) else law


def _cost(law: Law, X: Floats, y: Floats) -> float:
    squares = float(np.square(law.evaluate(X) - y).sum())
    divisors = (
        evaluate(node.arguments[1], law.beside(X))
        for node in walk(law.expression)
        if isinstance(node, Operation) and node.operator == Operator.DIVIDE
    )
    has_pole = any(values.min() < 0 < values.max() for values in divisors)
    return squares * (_COST_OF_A_POLE if has_pole else 1) if np.isfinite(squares) else np.inf


def _thinned(X: Floats, y: Floats, most: int) -> tuple[Floats, Floats]:
    rows = np.linspace(0, len(y) - 1, min(len(y), most)).round().astype(np.intp)
    return X[rows], y[rows]
