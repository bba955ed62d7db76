"""An accurate but unreadable model: Gaussian processes on several scales of the target."""

from dataclasses import dataclass

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._search.gaussian_process import GaussianProcess
from hushfit.parallel import checkpoint

# Few rows leave the settings in doubt and are cheap to fit, so they get more processes per scale.
_MOST_PROCESSES = 3
_ROWS_IN_ALL = 300
# A row whose left-out residual passes this many standard deviations is trusted less.
_OUTLYING = 2.1
# Evidence overstates its case on few rows, so it is divided by this before it becomes a weight.
_TEMPER = 10.0


@dataclass(frozen=True, slots=True, eq=False)
class _Member:
    process: GaussianProcess
    power: float
    """The process models the target to this power; 0 stands for its logarithm."""
    log_evidence: float
    left_out: Floats
    """Each row's prediction without that row, on the process's own scale."""
    unexplained: float

    def restore(self, values: Floats) -> Floats:
        if self.power == 1:
            return values
        return (
            np.maximum(values, 0) ** (1 / self.power)
            if self.power
            else np.exp(values.clip(max=700))
        )


class Teacher:
    """`error` is its mean squared error on rows left out one at a time. `unexplained` is the same
    as a share of the variance, for the member and the scale on which that is least."""

    def __init__(self, X: Floats, y: Floats, rng: np.random.Generator) -> None:
        self._limits = y.min() - np.ptp(y) / 2, y.max() + np.ptp(y) / 2
        powers = (1.0, 0.5, 0.0) if y.min() > 0 else (1.0,) * 3
        count = int(np.clip(_ROWS_IN_ALL // len(y), 1, _MOST_PROCESSES))
        self._members = [
            _fit(GaussianProcess(smooth=k % 2 == 1, rng=rng), X, y, power)
            for power in powers
            for k in range(count)
        ]
        evidence = np.array([member.log_evidence for member in self._members])
        left_out = np.clip([m.restore(m.left_out) for m in self._members], *self._limits)
        errors = ((left_out - y) ** 2).mean(axis=1) + 1e-12 * y.var()
        weights = np.exp((evidence - evidence.max()) / _TEMPER) / errors
        self._weights = weights / weights.sum()
        self.log_evidence = float(evidence.max())
        self.error = float(np.mean((self._weights @ left_out - y) ** 2))
        self.unexplained = min(member.unexplained for member in self._members)

    def predict(self, X: Floats) -> Floats:
        """Held within half a span of the measured targets."""
        return self._weights @ self._opinions(X)

    def label(self, X: Floats) -> tuple[Floats, Floats]:
        """The predictions, and the confidence in each: 1 where the teacher is sure, and less where
        its best member is in doubt or its members disagree."""
        process = self._members[self._weights.argmax()].process
        doubt = process.posterior(X)[1] ** 2 / np.mean(process.leave_one_out()[1] ** 2)
        opinions = self._opinions(X)
        labels = self._weights @ opinions
        discord = self._weights @ (opinions - labels) ** 2 / (self.error or 1.0)
        return labels, 1 / (1 + doubt / 2 + discord / 2)

    def _opinions(self, X: Floats) -> Floats:
        values = [member.restore(member.process.predict(X)) for member in self._members]
        return np.clip(values, *self._limits)


def _fit(process: GaussianProcess, X: Floats, y: Floats, power: float) -> _Member:
    checkpoint()
    scaled = y**power if power else np.log(y)
    # The Jacobian puts the evidence of every scale in terms of the target itself.
    jacobian = 0.0 if power == 1 else np.log((power or 1) * y ** (power - 1)).sum()
    log_evidence = process.fit(X, scaled).log_evidence_ + jacobian
    residuals, deviations = process.leave_one_out()
    surprise = np.abs(residuals / deviations) / _OUTLYING
    if surprise.max() > 1:
        residuals = process.fit(X, scaled, np.maximum(surprise, 1) ** 4).leave_one_out()[0]
    unexplained = float(np.mean(residuals**2) / (scaled.var() or 1.0))
    return _Member(process, power, float(log_evidence), scaled - residuals, unexplained)
