"""One polynomial fitted by ordinary least squares, and the figures that follow from it."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import fdtrc, stdtr, stdtrit

from hushfit._core.arrays import Flags, Floats, Integers
from hushfit.tables.designs import Polynomial
from hushfit.tables.designs.polynomial import block_columns

# A sum of squares below this share of the total is rounding.
_ROUNDING = 1e-20


@dataclass(frozen=True, slots=True)
class Source:
    """A row of the analysis of variance. `f` and `p` are NaN where nothing is tested."""

    source: str
    df: int
    ss: float
    f: float = math.nan
    p: float = math.nan
    part_of: str = ""
    """The source that this one is a part of."""

    @property
    def ms(self) -> float:
        return self.ss / self.df if self.df else math.nan

    def against(self, error: "Source") -> "Source":
        if not (self.df and error.df and (self.ss or error.ss)):
            return self
        f = self.ms / error.ms if error.ss else math.inf
        return replace(self, f=f, p=float(fdtrc(self.df, error.df, f)))


@dataclass(frozen=True, slots=True)
class Coefficient:
    """`lower` and `upper` bound its 95% confidence interval."""

    name: str
    value: float
    se: float
    lower: float
    upper: float
    p: float
    vif: float
    """The variance inflation factor."""


@dataclass(frozen=True, eq=False)
class Regression:
    """`model` must be estimable on these rows. Each block has an offset of its own."""

    model: Polynomial
    X: Floats
    y: Floats
    blocks: Integers | None = None
    corners: Flags | None = None
    """The runs of a two-level design that are not centre points, to test for curvature."""

    @cached_property
    def matrix(self) -> Floats:
        """The model's columns, and then the blocks'."""
        return np.c_[self.model.matrix(self.X), block_columns(self.blocks, len(self.y))]

    @cached_property
    def estimates(self) -> Floats:
        basis, inverse = self._factors
        return inverse @ (basis.T @ self.y)

    @cached_property
    def dispersion(self) -> Floats:
        """The covariance of the estimates, over the variance of one run."""
        return self._factors[1] @ self._factors[1].T

    @cached_property
    def residuals(self) -> Floats:
        return self.unexplained(self.y)

    @cached_property
    def leverage(self) -> Floats:
        return np.square(self._factors[0]).sum(axis=1)

    @cached_property
    def error(self) -> Source:
        df = len(self.y) - self.matrix.shape[1]
        return self._source("Residual", df, float(self.residuals @ self.residuals))

    @cached_property
    def total(self) -> Source:
        return Source("Total", len(self.y) - 1, float(self.y.var() * len(self.y)))

    @property
    def sd(self) -> float:
        return math.sqrt(self.error.ms)

    @property
    def p(self) -> float:
        """Of the whole model, against the mean of each block."""
        return next((row.p for row in self.anova if row.source == "Model"), math.nan)

    @property
    def r2(self) -> float:
        return 1 - self.error.ss / self.total.ss

    @property
    def adjusted_r2(self) -> float:
        return 1 - self.error.ms / self.total.ms

    @property
    def press(self) -> float:
        """The sum of squared errors with each row left out; NaN if some row cannot be spared."""
        return float(np.sum((self.residuals / self._freedom) ** 2))

    @property
    def predicted_r2(self) -> float:
        return 1 - self.press / self.total.ss

    @property
    def studentised(self) -> Floats:
        """Externally: each residual over its standard deviation, as estimated without its row."""
        if self.error.df < 2 or not self.error.ss:
            return np.full(len(self.y), np.nan)
        rest = self.error.ss - self.residuals**2 / self._freedom
        variance = np.maximum(rest, _ROUNDING * self.total.ss) / (self.error.df - 1)
        return self.residuals / np.sqrt(variance * self._freedom)

    @property
    def outlier_limit(self) -> float:
        """What no studentised residual passes in 95% of experiments, by Bonferroni's bound."""
        return float(stdtrit(self.error.df - 1, 1 - 0.025 / len(self.y)))

    @property
    def cooks_distance(self) -> Floats:
        spread = self.matrix.shape[1] * (self.error.ms or np.nan)
        return (self.residuals / self._freedom) ** 2 * self.leverage / spread

    @cached_property
    def anova(self) -> tuple[Source, ...]:
        """Blocks come out first. Each term is then tested as if it were the last to enter."""
        within = _within(self.y, self.blocks)
        rows = [self._source("Blocks", self.total.df - within.df, self.total.ss - within.ss)]
        rows += [self._source("Model", within.df - self.error.df, within.ss - self.error.ss)]
        base, *_ = self.model.terms
        if base:
            # A share has no effect of its own to test, so the linear blend enters first.
            blend = replace(self, model=self.model.keeping([base])).error
            name = self.model.name(base)
            rows += [self._source(name, within.df - blend.df, within.ss - blend.ss, "Model")]
        for term, columns in list(self.model.terms.items())[1:]:
            ss = partial_ss(self.estimates, self.dispersion, columns)
            rows += [self._source(self.model.name(term), len(columns), ss, "Model")]
        tested = (row.against(self.error) for row in rows if row.df)
        return *tested, self.error, *self.lack_of_fit, self.total

    @cached_property
    def lack_of_fit(self) -> tuple[Source, ...]:
        """The parts of the residual. Pure error is the scatter of replicates within a block."""
        keys = self.X if self.blocks is None else np.c_[self.X, self.blocks]
        pure = _within(self.y, keys)
        pure = self._source("Pure error", pure.df, pure.ss, "Residual")
        df, ss = self.error.df - pure.df, self.error.ss - pure.ss
        parts = [self._source("Lack of fit", df, ss, "Residual").against(pure)] * bool(pure.df)
        if self.corners is not None:
            contrast = self.unexplained(self.corners.astype(np.float64))
            if (length := contrast @ contrast) > 1e-9:
                ss, whole = float((contrast @ self.y) ** 2 / length), (*parts, self.error)[0].source
                rest = self._source("", self.error.df - 1, self.error.ss - ss)
                parts += [
                    self._source("Curvature", 1, ss, whole).against(pure if pure.df else rest)
                ]
        return tuple(part for part in (*parts, pure) if part.df)

    @cached_property
    def coefficients(self) -> tuple[Coefficient, ...]:
        count, df = len(self.model), self.error.df
        values, variances = self.estimates[:count], self.dispersion.diagonal()[:count]
        errors = self.sd * np.sqrt(variances)
        reach = stdtrit(df, 0.975) * errors
        p = 2 * stdtr(df, -abs(values) / np.where(errors > 0, errors, np.nan))
        inflation = variances * self.matrix[:, :count].var(axis=0) * len(self.y)
        base = self.model.base
        # A share's coefficient is the result for that component alone: zero is no hypothesis.
        inflation[base], p[base] = np.nan, np.nan if self.model.coding.mixture else p[base]
        figures = np.c_[values, errors, values - reach, values + reach, p, inflation].tolist()
        return tuple(Coefficient(n, *row) for n, row in zip(self.model.names, figures, strict=True))

    @cached_property
    def in_own_units(self) -> "Regression":
        return replace(self, model=self.model.in_own_units())

    def predict(self, X: Floats) -> Floats:
        """For the average block."""
        return self.model.matrix(X) @ self.estimates[: len(self.model)]

    def unexplained(self, values: Floats) -> Floats:
        """What the model's columns leave of `values`, of shape (rows,) or (rows, series)."""
        basis = self._factors[0]
        return values - basis @ (basis.T @ values)

    @cached_property
    def _factors(self) -> tuple[Floats, Floats]:
        """Q, and the inverse of R. Columns are scaled first, so that units cannot hide one."""
        lengths = np.linalg.norm(self.matrix, axis=0)
        basis, triangle = np.linalg.qr(self.matrix / lengths)
        return basis, np.linalg.inv(triangle) / lengths[:, None]

    @property
    def _freedom(self) -> Floats:
        return np.where(self.leverage < 1 - 1e-9, 1 - self.leverage, np.nan)

    def _source(self, name: str, df: int, ss: float, part_of: str = "") -> Source:
        return Source(name, df, float(ss if ss > _ROUNDING * self.total.ss else 0), part_of=part_of)


def partial_ss(estimates: Floats, dispersion: Floats, columns: list[int]) -> float:
    """How much the residual sum of squares would grow without these columns."""
    values = estimates[columns]
    return float(values @ np.linalg.solve(dispersion[np.ix_(columns, columns)], values))


def _within(y: Floats, keys: Floats | Integers | None) -> Source:
    """The scatter among rows that have the same keys."""
    keys = np.zeros(len(y)) if keys is None else keys
    group = np.unique(keys, axis=0, return_inverse=True)[1].ravel()
    sizes = np.bincount(group)
    deviations = y - (np.bincount(group, y) / sizes)[group]
    return Source("", len(y) - len(sizes), float(deviations @ deviations))
