"""What a plan can estimate, and how precisely, before any specimen is made.

Precision is in units of σ, the standard deviation between specimens of one recipe.
"""

import math
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from hushfit._core.arrays import Floats, Integers
from hushfit._core.wording import abridged
from hushfit.design.plans.region import Region
from hushfit.tables.designs import Design, Polynomial
from hushfit.tables.designs.polynomial import block_columns, model_name

EFFECT = 2.0
"""The change in the result, in σ, that power is given for."""


@dataclass(frozen=True, slots=True)
class Precision:
    """Of one coded coefficient."""

    name: str
    se: float
    vif: float
    power: float
    """The chance of p < 0.05 if the term changes the result by `EFFECT` across its range."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Evaluation:
    design: str
    specimens: int
    blocks: int
    model: str
    coefficients: tuple[Precision, ...]
    inestimable: tuple[str, ...]
    aliases: tuple[str, ...]
    lack_of_fit_df: int
    pure_error_df: int
    mean_prediction_se: float
    """The root of the mean variance of prediction over the region: what I-optimality lowers."""
    greatest_prediction_se: float

    def record(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def sentences(self) -> list[str]:
        blocks = f" in {self.blocks} blocks" if self.blocks > 1 else ""
        lost = f" It cannot estimate {abridged(self.inestimable)}." if self.inestimable else ""
        return [
            f"Plan: {self.design}; {self.specimens} specimens{blocks}.",
            f"It estimates {self.model}, with {len(self.coefficients)} coefficients.{lost}",
            self._spare_runs(),
            "If specimens of one recipe scatter by σ, a prediction has a standard error of "
            f"{self.mean_prediction_se:.2f} σ on average over the ranges, and "
            f"{self.greatest_prediction_se:.2f} σ at worst.{self._power()}",
        ]

    def _spare_runs(self) -> str:
        lack, pure = self.lack_of_fit_df, self.pure_error_df
        if lack and pure:
            return f"Degrees of freedom: {lack} for lack of fit, and {pure} for pure error."
        if lack or pure:
            remedy = "centre points or replicates" if lack else "other recipes"
            return (
                f"Degrees of freedom: {lack + pure} for error. Lack of fit cannot be tested "
                f"without more {remedy}."
            )
        return "No run is left to estimate the error, so that whole model cannot be tested."

    def _power(self) -> str:
        powers = [it.power for it in self.coefficients if not math.isnan(it.power)]
        if not powers:
            return ""
        ends = dict.fromkeys(f"{min(power, 0.99):.0%}" for power in (min(powers), max(powers)))
        return (
            f" A term that changes the result by {EFFECT:g} σ is found with a chance of "
            f"{' to '.join(ends)}."
        )


def evaluate(
    X: Floats,
    blocks: Integers | None,
    order: str,
    region: Region,
    *,
    name: str,
    design: Design | None,
) -> Evaluation:
    from scipy.special import fdtri, ncfdtr

    intended = region.model(order, X)
    if design and design.kind == "central-composite":
        intended = replace(intended, coding=design.model.coding)
    model = intended.estimable(X, blocks)
    matrix, count = np.c_[model.matrix(X), block_columns(blocks, len(X))], len(model)
    inverse = np.linalg.inv(np.linalg.qr(matrix, mode="r"))[:count]
    variances, df = np.square(inverse).sum(axis=1), len(X) - matrix.shape[1]
    values = EFFECT / np.maximum(np.ptp(matrix[:, :count], axis=0).clip(max=2), 1e-9)
    values = np.where([len(set(it.term)) < len(it.term) for it in model.monomials], EFFECT, values)
    powers = np.nan_to_num(1 - ncfdtr(1, df, values**2 / variances, fdtri(1, df, 0.95)), nan=1.0)
    inflation, base = variances * matrix[:, :count].var(axis=0) * len(X), model.base
    inflation[base] = np.nan
    powers[base if df else slice(None)] = np.nan
    figures = np.c_[np.sqrt(variances), inflation, powers].tolist()
    everywhere = np.square(model.matrix(region.sample) @ inverse).sum(axis=1)
    extremes = np.square(model.matrix(np.r_[X, region.corners]) @ inverse).sum(axis=1)
    pure = len(X) - len(np.unique(X if blocks is None else np.c_[X, blocks], axis=0))
    return Evaluation(
        design=name,
        specimens=len(X),
        blocks=matrix.shape[1] - count + 1,
        model=model_name(order, region.coding),
        coefficients=tuple(Precision(n, *row) for n, row in zip(model.names, figures, strict=True)),
        inestimable=intended.missing_from(model),
        aliases=_aliases(design, X, blocks) if design else (),
        lack_of_fit_df=df - pure,
        pure_error_df=pure,
        mean_prediction_se=float(np.sqrt(everywhere.mean())),
        greatest_prediction_se=float(np.sqrt(max(everywhere.max(), extremes.max()))),
    )


def _aliases(design: Design, X: Floats, blocks: Integers | None) -> tuple[str, ...]:
    """Blocks can hide interactions that a screening does not set out to estimate."""
    if blocks is None or design.corners is None or design.order != "linear":
        return tuple(design.alias_chains)
    wider = Polynomial.of_order("interaction", design.model.coding, X).estimable(X)
    hidden = wider.missing_from(wider.estimable(X, blocks))
    return (*design.alias_chains, *(f"Blocks = {name}" for name in hidden))
