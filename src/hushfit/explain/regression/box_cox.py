"""The power of the result that a regression fits best (Box and Cox, 1964)."""

from dataclasses import dataclass

import numpy as np
from scipy.special import boxcox, chdtri

from hushfit._core.arrays import Floats
from hushfit.explain.regression.least_squares import Regression

POWERS = np.linspace(-3, 3, 601)
_USUAL_POWERS = (1.0, 0.5, 0.0, -0.5, -1.0, 2.0, -2.0)
_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True, slots=True, eq=False)
class BoxCox:
    log_likelihood: Floats
    """At each of `POWERS`, less its greatest value."""

    @property
    def best(self) -> float:
        return round(float(POWERS[self.log_likelihood.argmax()]), 2)

    @property
    def cutoff(self) -> float:
        return -float(chdtri(1, 0.05)) / 2

    @property
    def interval(self) -> tuple[float, float]:
        """At 95%, as far as `POWERS` reach."""
        inside = POWERS[self.log_likelihood >= self.cutoff].round(2)
        return float(inside[0]), float(inside[-1])

    @property
    def advised(self) -> float:
        """1 if the interval allows it, or else the usual power in it that is nearest the best."""
        lower, upper = self.interval
        usual = [power for power in _USUAL_POWERS if lower <= power <= upper]
        return min(usual, key=lambda power: (power != 1, abs(power - self.best)), default=self.best)


def box_cox(regression: Regression, y: Floats) -> BoxCox | None:
    """None unless the results are positive, and the fit leaves an error to judge by."""
    if y.min() <= 0 or regression.error.df < 2 or not regression.error.ss:
        return None
    # Over their geometric mean, every power of the results has the same Jacobian.
    scaled = y / np.exp(np.log(y).mean())
    errors = []
    for powers in np.array_split(POWERS, 1 + len(y) * len(POWERS) // _CELLS_AT_ONCE):
        values = boxcox(scaled[:, None], powers)
        errors += [np.square(regression.unexplained(values - values.mean(axis=0))).sum(axis=0)]
    log_likelihood = -len(y) / 2 * np.log(np.concatenate(errors) + 1e-300)
    return BoxCox(log_likelihood - log_likelihood.max())
