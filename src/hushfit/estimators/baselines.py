"""The usual alternatives to a formula, against which it is judged."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import comb, isqrt

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotri
from scipy.optimize import minimize
from scipy.spatial.distance import cdist
from sklearn import config_context
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, DotProduct, WhiteKernel
from sklearn.tree import DecisionTreeRegressor

from hushfit._core.arrays import Floats, Integers, deviations, sample_rows
from hushfit.estimators.regressions import RegressionFamily
from hushfit.formula.features import feature_matrix, features_of
from hushfit.parallel import checkpoint
from hushfit.tables import Dataset
from hushfit.tables.designs.polynomial import level_counts
from hushfit.validation import Predictor, splits

# These bound every step that cannot be interrupted to well under a second.
_LEAST_SQUARES_CELLS = 4_000_000
_MOST_QUADRATIC_TERMS = 400
_TREES = 100
_FOREST_CELLS = 25_000
_MOST_FOREST_ROWS = 5000
_MOST_KERNEL_FEATURES = 60
_MOST_KERNEL_ROWS = 1500
_KERNEL_TUNING_CELLS = 500_000
_MOST_TUNING_ROWS = 300
_ROWS_AT_ONCE = 2000


@dataclass(frozen=True, slots=True)
class Baseline:
    name: str
    title: str
    learn: Callable[[Dataset, int], Predictor]
    most_rows: int
    """It trains on a random sample of no more rows than this. At zero it steps aside."""
    note: str = ""
    """How it was cut short for this table, if it was."""

    def held_out(self, dataset: Dataset, train: Integers, test: Integers, seed: int) -> Floats:
        """Train on the rows `train`, and predict the rows `test`."""
        sample = train[sample_rows(len(train), self.most_rows, seed)]
        predict = self.learn(dataset.take(sample), seed)
        predicted = []
        for rows in np.array_split(test, 1 + len(test) // _ROWS_AT_ONCE):
            checkpoint()
            predicted.append(predict(dataset.X[rows]))
        return np.concatenate(predicted)


def baselines(dataset: Dataset, folds: Integers) -> list[Baseline]:
    """Simplest first, sized for training without any one of the folds."""
    rows, design = len(folds) - int(np.bincount(folds).min()), dataset.design
    width, terms = len(features_of(dataset.inputs, first_level=True)), quadratic_terms(dataset)

    def sized(
        name: str, title: str, learn: Callable[[Dataset, int], Predictor], most: int, note: str = ""
    ) -> Baseline:
        if not most:
            note = "not run: too many inputs"
        elif rows > most:
            note = "; ".join(filter(None, (f"trained on {most:,} sampled rows", note)))
        return Baseline(name, title, learn, most, note)

    def regression(family: str, title: str, most: int) -> Baseline:
        note = unfitted_terms(family, dataset, folds) if most else ""
        return sized(family, title, partial(_regression, family), most, note)

    for_products = _LEAST_SQUARES_CELLS // terms if terms <= _MOST_QUADRATIC_TERMS else 0
    is_for_products = design is not None and design.order == "interaction"
    return [
        sized("mean", "Mean of the results", _mean, rows),
        regression("linear", "Straight line", _LEAST_SQUARES_CELLS // width),
        *(
            [regression("interaction", "With interactions", for_products)]
            if is_for_products
            else []
        ),
        regression("quadratic", "Quadratic regression", for_products),
        sized(
            "forest",
            "Random forest",
            partial(_on_features, _forest),
            min(_MOST_FOREST_ROWS, _FOREST_CELLS // width),
        ),
        sized(
            "gaussian_process",
            "Gaussian process",
            partial(_on_features, _gaussian_process),
            _MOST_KERNEL_ROWS if width <= _MOST_KERNEL_FEATURES else 0,
            f"tuned on {_tuning_rows(width)} sampled rows" if rows > _tuning_rows(width) else "",
        ),
    ]


def quadratic_terms(dataset: Dataset) -> int:
    """How many weights a quadratic regression has at most, besides its intercept."""
    widths = [len(features_of([column])) for column in dataset.inputs]
    products = comb(sum(widths), 2) - sum(comb(width, 2) for width in widths)
    squares = np.delete(level_counts(dataset.X), dataset.categories) > 2
    return sum(widths) + products + int(squares.sum())


def unfitted_terms(family: str, dataset: Dataset, folds: Integers) -> str:
    """A note for a regression whose coefficients some fold leaves undetermined, or else ""."""
    model = RegressionFamily(family).polynomial(dataset)
    trainings, size = [train for train, _ in splits(folds)], len(model)
    if size > max(map(len, trainings)):
        return f"too few rows for its {size} coefficients"
    samples = (train[sample_rows(len(train), _LEAST_SQUARES_CELLS // size)] for train in trainings)
    short = sum(not model.is_estimable(dataset.X[rows]) for rows in samples)
    where = "" if short == len(trainings) else f" in {short} of the {len(trainings)} folds"
    return f"the rows cannot fix all its {size} coefficients{where}" if short else ""


def _mean(dataset: Dataset, seed: int) -> Predictor:
    mean = dataset.y.mean()
    return lambda X: np.full(len(X), mean)


def _regression(family: str, dataset: Dataset, seed: int) -> Predictor:
    # A plain regression has no working range, so it extrapolates as it would in any other tool.
    return partial(RegressionFamily(family).fit_dataset(dataset).formula_.evaluate, hold=False)


def _on_features(
    learn: Callable[[Floats, Floats, int], Predictor], dataset: Dataset, seed: int
) -> Predictor:
    """Learn from standardised numbers and one-hot categories."""
    features = features_of(dataset.inputs, first_level=True)
    values = feature_matrix(features, dataset.X)
    centre = values.mean(axis=0)
    spread = deviations(values, if_constant=np.inf)
    predict = learn((values - centre) / spread, dataset.y, seed)
    return lambda X: predict((feature_matrix(features, X) - centre) / spread)


def _forest(X: Floats, y: Floats, seed: int) -> Predictor:
    """Of scikit-learn's trees, which need no compiler. Its own forest spends five times as long
    on checks as on a small table, and cannot be interrupted."""
    rng, singles, trees = np.random.RandomState(seed), X.astype(np.float32), []
    # It cannot split a target in very small units.
    unit, grower = y.std() or 1.0, DecisionTreeRegressor(random_state=rng)
    with config_context(skip_parameter_validation=True):
        for rows in rng.randint(len(y), size=(_TREES, len(y))):
            checkpoint()
            trees.append(grower.fit(singles[rows], y[rows] / unit, check_input=False).tree_)

    def predict(new: Floats) -> Floats:
        asked = np.ascontiguousarray(new.clip(X.min(axis=0), X.max(axis=0)), np.float32)
        return unit * np.mean([tree.predict(asked).ravel() for tree in trees], axis=0)

    return predict


def _gaussian_process(X: Floats, y: Floats, seed: int) -> Predictor:
    """scikit-learn's, tuned here as it would tune itself, but silently and interruptibly."""
    kernel = (
        ConstantKernel() * RBF(np.full(X.shape[1], 2.0), (0.3, 100))
        + ConstantKernel(0.1) * DotProduct()
        + WhiteKernel(0.1)
    )
    sample = sample_rows(len(y), _tuning_rows(X.shape[1]), seed)
    standard = (y[sample] - y[sample].mean()) / (y[sample].std() or 1.0)
    best = minimize(
        _negative_log_likelihood,
        kernel.theta,
        args=(X[sample], standard),
        method="L-BFGS-B",
        jac=True,
        bounds=kernel.bounds,
        options={"maxfun": 200},
    )
    tuned = kernel.clone_with_theta(best.x)
    return GaussianProcessRegressor(tuned, optimizer=None, normalize_y=True).fit(X, y).predict


def _negative_log_likelihood(theta: Floats, X: Floats, y: Floats) -> tuple[float, Floats]:
    """Of that kernel, with its gradient. scikit-learn's builds a matrix for each setting, and is
    several times slower."""
    checkpoint()
    settings = np.exp(theta)
    height, U, (slope, offset, noise) = settings[0], X / settings[1:-3], settings[-3:]
    curved, linear = height * np.exp(cdist(U, U, "sqeuclidean") / -2), slope * (X @ X.T + offset**2)
    factor, failed = dpotrf(curved + linear + noise * np.eye(len(y)), lower=True)
    if failed:
        return np.inf, np.zeros_like(theta)
    half = dpotri(factor, lower=True)[0]
    inverse = half + np.tril(half, -1).T
    weights = inverse @ y
    # Twice the derivative by each covariance.
    W = inverse - np.outer(weights, weights)
    pull = W * curved
    by_length = 2 * (pull.sum(axis=1) @ U**2 - (U * (pull @ U)).sum(axis=0))
    by_rest = np.vdot(W, linear), 2 * slope * offset**2 * W.sum(), noise * W.trace()
    value = (y @ weights + len(y) * np.log(2 * np.pi)) / 2 + np.log(factor.diagonal()).sum()
    return value, np.r_[pull.sum(), by_length, by_rest] / 2


def _tuning_rows(width: int) -> int:
    return min(_MOST_TUNING_ROWS, isqrt(_KERNEL_TUNING_CELLS // width))
