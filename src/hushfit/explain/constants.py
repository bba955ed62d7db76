"""How well the measured rows settle a formula's constants."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.special import stdtrit

from hushfit._core.arrays import Flags, Floats
from hushfit._core.wording import abridged
from hushfit.formula.expression import columns_in
from hushfit.formula.law import Law, summands

CONFIDENCE = 0.95
# A combination of constants is unsettled if it moves the fit this much less than another does.
_RANK_TOLERANCE = 1e-9
_CLOSE_CORRELATION = 0.99


@dataclass(frozen=True, slots=True, kw_only=True)
class Estimate:
    """`se` and the interval are NaN where the rows cannot settle the constant."""

    name: str
    term: str
    """The first term that it stands in."""
    value: float
    se: float
    lower: float
    upper: float


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Constants:
    law: Law
    estimates: tuple[Estimate, ...]
    root: Floats
    """The covariance is `root @ root.T`. It leaves out what the rows cannot settle."""
    degrees_of_freedom: int
    tied: tuple[tuple[str, ...], ...]
    """Sets of which only a combination matters. A set of one has no effect at all."""
    entangled: tuple[tuple[str, ...], ...]
    """Sets that make up for each other so well that none is known within its own size."""

    @property
    def coverage_factor(self) -> float:
        """Student's t: how many standard errors an interval reaches to each side."""
        return _student(self.degrees_of_freedom)

    def cautions(self) -> list[str]:
        """One for each set of constants that the rows cannot tell apart."""
        tied = [
            f"The rows cannot tell the constants {abridged(names)} apart: only a combination "
            "matters, so their own values mean nothing. Make one a number, or leave it out."
            if names[1:]
            else f"{names[0]} changes nothing on these rows, so its value means nothing."
            for names in self.tied
        ]
        return tied + [
            f"The rows can hardly tell the constants {abridged(names)} apart: one makes up for "
            "a change in another. Quote them only together, or measure over a wider range."
            for names in self.entangled
        ]


def estimate_constants(law: Law, X: Floats, y: Floats) -> Constants:
    """The linearised covariance s²(JᵀJ)⁻¹ at the law's values, as `curve_fit` gives it."""
    residuals = law.left_side(y) - law.evaluate(X)
    jacobian = law.jacobian(X)
    usable = np.isfinite(residuals) & np.isfinite(jacobian).all(axis=1)
    residuals, jacobian = residuals[usable], jacobian[usable]
    lengths = np.linalg.norm(jacobian, axis=0)
    lengths[lengths == 0] = 1
    _, singular, directions = np.linalg.svd(jacobian / lengths, full_matrices=False)
    settled = singular > _RANK_TOLERANCE * singular.max(initial=0)
    freedom = len(residuals) - int(settled.sum())
    deviation = np.sqrt(residuals @ residuals / freedom) if freedom > 0 else np.nan
    unit_root = directions[settled].T / singular[settled]
    root = deviation * unit_root / lengths[:, None]

    ties = abs(np.eye(len(lengths)) - directions[settled].T @ directions[settled]) > 1e-8
    errors = np.where(ties.diagonal(), np.nan, np.linalg.norm(root, axis=1))
    reach = _student(freedom) * errors
    is_loose = reach > np.abs(law.values)
    spreads = np.linalg.norm(unit_root, axis=1)
    is_close = abs(unit_root @ unit_root.T) > _CLOSE_CORRELATION * np.outer(spreads, spreads)
    entangled = _sets(is_close & np.outer(is_loose, is_loose), law.names)
    return Constants(
        law=law,
        estimates=tuple(
            Estimate(
                name=name, term=term, value=value, se=se, lower=value - half, upper=value + half
            )
            for name, term, value, se, half in zip(
                law.names, _terms(law), law.values, errors.tolist(), reach.tolist(), strict=True
            )
        ),
        root=root,
        degrees_of_freedom=freedom,
        tied=_sets(ties, law.names),
        entangled=tuple(names for names in entangled if names[1:]),
    )


def _terms(law: Law) -> list[str]:
    parts = [part for _, part in summands(law.expression)][::-1]
    written = zip(parts, law.texts(parts), strict=True)
    first = {index: text for part, text in written for index in columns_in(part)}
    return [first[index] for index in law.indices]


def _student(freedom: int) -> float:
    return float(stdtrit(freedom, (1 + CONFIDENCE) / 2))


def _sets(linked: Flags, names: tuple[str, ...]) -> tuple[tuple[str, ...], ...]:
    """The connected sets, of those names that are linked at least to themselves."""
    if not linked.any():
        return ()
    labels = connected_components(linked, directed=False)[1]
    return tuple(
        tuple(name for name, own in zip(names, labels, strict=True) if own == label)
        for label in dict.fromkeys(labels[linked.diagonal()])
    )
