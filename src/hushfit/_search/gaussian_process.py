"""A Gaussian process for few rows: priors on its length scales, and inputs that it may bend."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotri
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from hushfit._core.arrays import Floats

# In standard deviations of the priors.
_SHAKE = 0.8


@dataclass(frozen=True, slots=True)
class _Parameters:
    """Views of the one vector that the optimiser moves."""

    lengths: Floats
    bends: Floats
    curved: float
    linear: float
    quadratic: float
    noise: float

    @classmethod
    def unpack(cls, vector: Floats) -> "_Parameters":
        inputs, positive = len(vector) // 2 - 2, np.exp(vector)
        return cls(positive[:inputs], vector[inputs:-4], *positive[-4:].tolist())


class GaussianProcess:
    """Curved, linear and quadratic kernels, plus noise, at their most probable settings.

    The curved kernel is Matérn 5/2 or, with `smooth`, the squared exponential.
    Each input passes through a Box-Cox power that is learned with the rest, so that a quantity
    which acts through its logarithm is seen that way. The cost grows with the cube of the rows.
    With `rng`, the priors' centres are moved at random. Processes fitted so disagree where the rows
    leave the settings in doubt, and their mean predicts better than the most probable one alone.
    """

    def __init__(self, *, smooth: bool = False, rng: np.random.Generator | None = None) -> None:
        self._kernel = _squared_exponential if smooth else _matern
        self._rng = rng

    def fit(self, X: Floats, y: Floats, noise_weights: Floats | None = None) -> Self:
        """`noise_weights` multiply each row's noise variance. A refit starts from the last fit."""
        least, span = X.min(axis=0), np.where(np.ptp(X, axis=0) > 0, np.ptp(X, axis=0), 1.0)
        # An input that reaches zero is moved off it, so that its powers stay finite.
        self._origin = np.where(least > 0, 0.0, least - span * np.where(least == 0, 0.1, 1.0))
        self._floor = (least - self._origin) / 2
        self._typical = np.exp(np.log(X - self._origin).mean(axis=0))
        self._logs = self._logarithms(X)
        self._mean, self._deviation = y.mean(), y.std() or 1.0
        self._y = (y - self._mean) / self._deviation
        self._noise_weights = np.ones(len(y)) if noise_weights is None else noise_weights

        centres, self._prior_deviation, *bounds = _priors(X.shape[1]).T
        if not hasattr(self, "optimum_"):
            shifts = self._rng.normal(scale=_SHAKE, size=len(centres)) if self._rng else 0.0
            self._prior_mean = centres + shifts * self._prior_deviation
            self.optimum_: Floats = self._prior_mean
        best = minimize(
            self._cost,
            self.optimum_,
            jac=True,
            method="L-BFGS-B",
            bounds=np.transpose(bounds),
            options={"ftol": max(0.02 / len(y), 1e-4), "maxfun": 60},
        )
        self.optimum_ = best.x
        # The last step tried is nearly always the best, and the process is then already there.
        cost = best.fun if np.array_equal(best.x, self._vector) else self._cost(best.x)[0]
        self.log_evidence_ = -cost - len(y) * np.log(self._deviation)
        return self

    def predict(self, X: Floats) -> Floats:
        return (
            self._mean + self._deviation * self._covariance(self._place(X), self._Z) @ self._alpha
        )

    def posterior(self, X: Floats) -> tuple[Floats, Floats]:
        """The mean and standard deviation of the true value at each row, without the noise."""
        Z, settings = self._place(X), self._settings
        cross = self._covariance(Z, self._Z)
        prior = settings.curved + settings.linear * (Z * Z).sum(axis=1) + 1
        prior += settings.quadratic * ((Z / settings.lengths) ** 2).sum(axis=1) ** 2
        variance = np.maximum(prior - ((cross @ self._inverse) * cross).sum(axis=1), 0)
        return self._mean + self._deviation * cross @ self._alpha, self._deviation * np.sqrt(
            variance
        )

    def joint_posterior(self, X: Floats) -> tuple[Floats, Floats]:
        """The means of the true values, and their covariance, shape (rows, rows)."""
        Z = self._place(X)
        cross = self._covariance(Z, self._Z)
        covariance = self._covariance(Z, Z) - cross @ self._inverse @ cross.T
        return self._mean + self._deviation * cross @ self._alpha, self._deviation**2 * covariance

    @property
    def noise(self) -> float:
        """The standard deviation of a measurement about the true value."""
        return float(self._deviation * np.sqrt(self._settings.noise))

    def leave_one_out(self) -> tuple[Floats, Floats]:
        """Each row's residual had it been left out, and that residual's standard deviation."""
        precision = np.diag(self._inverse)
        return self._deviation * self._alpha / precision, self._deviation / np.sqrt(precision)

    def _logarithms(self, X: Floats) -> Floats:
        return np.log(np.maximum(X - self._origin, self._floor) / self._typical)

    def _place(self, X: Floats) -> Floats:
        return (_box_cox(self._logarithms(X), self._settings.bends) - self._centre) / self._spread

    def _covariance(self, a: Floats, b: Floats) -> Floats:
        settings = self._settings
        U, V = a / settings.lengths, b / settings.lengths
        curved = settings.curved * self._kernel(cdist(U, V, "sqeuclidean"))[0]
        return curved + settings.linear * a @ b.T + settings.quadratic * (U @ V.T) ** 2 + 1

    def _cost(self, vector: Floats) -> tuple[float, Floats]:
        """The negative log posterior and its gradient. The process is left at these settings."""
        self._vector = vector.copy()
        self._settings = settings = _Parameters.unpack(self._vector)
        rows, bent = len(self._y), _box_cox(self._logs, settings.bends)
        self._centre = bent.sum(axis=0) / rows
        centred = bent - self._centre
        self._spread = np.sqrt((centred * centred).sum(axis=0) / rows) + 1e-12
        self._Z = Z = centred / self._spread
        U = Z / settings.lengths
        products = U @ U.T
        curved, slope = self._kernel(cdist(U, U, "sqeuclidean"))
        linear, noise = settings.linear * Z @ Z.T, settings.noise * self._noise_weights
        quadratic = settings.quadratic * products
        covariance = quadratic * products
        covariance += settings.curved * curved
        covariance += linear + 1
        covariance.flat[:: rows + 1] += noise
        factor = dpotrf(covariance.T, lower=True, overwrite_a=True)[0]
        log_determinant = 2 * np.log(factor.diagonal()).sum()
        half = dpotri(factor, lower=True, overwrite_c=True)[0]
        self._inverse = np.add(half, half.T, order="C")
        self._inverse.flat[:: rows + 1] = half.diagonal()
        self._alpha = self._inverse @ self._y
        surprise = (vector - self._prior_mean) / self._prior_deviation
        cost = (self._y @ self._alpha + surprise @ surprise + log_determinant) / 2

        # Twice the cost's derivative by each covariance, and from it those by U, Z and the bends.
        W = self._inverse - self._alpha[:, None] * self._alpha
        pull, squared = W * slope, W * quadratic
        by_U = settings.curved * (pull @ U - pull.sum(axis=1)[:, None] * U) + 2 * squared @ U
        by_Z = by_U / settings.lengths + settings.linear * (W @ Z)
        by_bent = (by_Z - (by_Z.sum(axis=0) + Z * (by_Z * Z).sum(axis=0)) / rows) / self._spread
        bent_by_bend = (_box_cox(self._logs, settings.bends + 1e-6) - bent) / 1e-6
        gradient = np.concatenate(
            [
                -(by_U * U).sum(axis=0),
                (by_bent * bent_by_bend).sum(axis=0),
                [
                    settings.curved * np.vdot(W, curved) / 2,
                    np.vdot(W, linear) / 2,
                    np.vdot(squared, products) / 2,
                    W.diagonal() @ noise / 2,
                ],
            ]
        )
        return float(cost), gradient + surprise / self._prior_deviation


def _priors(inputs: int) -> Floats:
    """Each parameter's prior mean and standard deviation, and its least and greatest value."""
    log_length = (0.9 + np.log(inputs) / 2, 1.1, -2, 7)
    bend = (0.7, 0.45, -2, 3)
    log_curved, log_linear = (-0.5, 2, -12, 8), (-0.5 - np.log(inputs), 1.5, -12, 6)
    log_quadratic, log_noise = (-4, 1.5, -12, 4), (-2.5, 1.4, -13, 2)
    variances = (log_curved, log_linear, log_quadratic, log_noise)
    return np.array([*[log_length] * inputs, *[bend] * inputs, *variances])


def _box_cox(logarithms: Floats, powers: Floats) -> Floats:
    powers = powers + 1e-12 * (powers == 0)
    return np.expm1(logarithms * powers) / powers


def _matern(squared_distances: Floats) -> tuple[Floats, Floats]:
    """The correlations, and how fast they fall with half the squared distance."""
    distance = np.sqrt(5 * squared_distances)
    decay = np.exp(-distance)
    near = (1 + distance) * decay
    return near + 5 / 3 * squared_distances * decay, 5 / 3 * near


def _squared_exponential(squared_distances: Floats) -> tuple[Floats, Floats]:
    correlation = np.exp(-squared_distances / 2)
    return correlation, correlation
