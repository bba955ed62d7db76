"""What an analysis of variance says, in words."""

import math

import numpy as np

from hushfit._core.columns import Column
from hushfit._core.wording import abridged, listed, p_value, rounded
from hushfit.explain.regression import Analysis, Regression
from hushfit.explain.regression.box_cox import POWERS
from hushfit.explain.regression.reduction import P_TO_STAY
from hushfit.report.table import number, quantity
from hushfit.tables import Dataset

_SIGNIFICANT = 0.05
_MUCH_INFLATED = 10
_TRANSFORMS = {
    1.0: "the result itself",
    0.5: "the square root of the result",
    0.0: "the logarithm of the result",
    -1.0: "the reciprocal of the result",
}


def response(analysis: Analysis, dataset: Dataset) -> Column:
    """What the regressions are of."""
    return Column(f"ln {dataset.target.name}") if analysis.of_logarithm else dataset.target


def introduction(analysis: Analysis, dataset: Dataset) -> str:
    design, model = analysis.design, analysis.title
    if design and design.sentence.endswith(f"{model}."):
        model = "that model"
    blocks = ", with an offset for each block" if dataset.blocks is not None else ""
    return (
        f"{design.sentence if design else ''} Here {model} is fitted to "
        f"{response(analysis, dataset).name} by least squares{blocks}. Its p-values assume "
        "independent runs with normal errors of one size."
    ).lstrip()


def findings(analysis: Analysis, dataset: Dataset) -> list[str]:
    full = analysis.full
    found = [
        _significance(full),
        _lack_of_fit(full),
        _active_effects(analysis),
        _stationary_point(analysis, response(analysis, dataset)),
        _transformation(analysis),
    ]
    return list(filter(None, found))


def cautions(analysis: Analysis, dataset: Dataset) -> list[str]:
    full, found = analysis.full, []
    if analysis.inestimable:
        found.append(
            f"These runs cannot tell {abridged(analysis.inestimable)} from other terms or from "
            "the blocks. They are left out, and what remains carries their effect."
        )
    if dataset.groups is not None:
        found.append(
            f"Rows that {dataset.grouping or 'share a group'} are not independent runs, so these "
            "p-values and the predicted R² flatter. Trust the held-out error."
        )
    inflated = [it.name for it in full.coefficients if it.vif > _MUCH_INFLATED]
    if inflated and not full.model.coding.mixture:
        found.append(
            f"The variance inflation of {abridged(inflated)} is over {_MUCH_INFLATED}: these "
            "runs hardly tell them from other terms, so their coefficients are unsteady."
        )
    if (rows := np.flatnonzero(abs(full.studentised) > full.outlier_limit)).size:
        found.append(
            f"The studentised residual of {abridged([dataset.specimens[row] for row in rows])} is "
            "larger than chance would give. Check the record for a slip."
        )
    return found


def reduction(analysis: Analysis) -> str:
    full, reduced = analysis.full, analysis.reduced
    if reduced.model.monomials == full.model.monomials:
        return "No term can be dropped."
    how = (
        "keeps the effects that stand out in the half-normal plot"
        if analysis.reduced_by_effects
        else f"drops the weakest term in turn, while its p is above {P_TO_STAY:g}"
    )
    if reduced.model.coding.mixture and max(map(len, reduced.model.terms)) > 2:
        how = f"starts from the special cubic, which fits clearly better, {how}"
    return (
        f"The reduced model {how}, and keeps every term that a kept one is built from. "
        f"{_r2(reduced)} Its terms were chosen on these same results, so its p-values and R² "
        "flatter it."
    )


def _significance(full: Regression) -> str:
    if not full.error.df:
        return "The model has as many coefficients as there are runs, so it cannot be tested."
    if math.isnan(p := full.p):
        return _r2(full)
    verdict = "explains more" if p < _SIGNIFICANT else "does not clearly explain more"
    return f"The model {verdict} than chance would ({p_value(p)}). {_r2(full)}"


def _r2(regression: Regression) -> str:
    figures = {
        "R² is": regression.r2,
        "adjusted R²": regression.adjusted_r2,
        "predicted R²": regression.predicted_r2,
    }
    known = [f"{name} {number(it, '.3f')}" for name, it in figures.items() if not math.isnan(it)]
    return f"{listed(known)}."


def _lack_of_fit(full: Regression) -> str:
    tests = {row.source: row.p for row in full.lack_of_fit if not math.isnan(row.p)}
    if tests.get("Curvature", 1) < _SIGNIFICANT:
        return (
            f"The centre points show curvature ({p_value(tests['Curvature'])}), which two levels "
            "cannot describe. Add axial runs, to make a central composite design."
        )
    if (p := tests.get("Lack of fit")) is None:
        has_replicates = any(row.source == "Pure error" for row in full.lack_of_fit)
        return "" if has_replicates else "Without replicates, lack of fit cannot be tested."
    if p < _SIGNIFICANT:
        return (
            f"There is lack of fit ({p_value(p)}): the model misses by more than replicates "
            "scatter, so it lacks a term, or the replicates were not made afresh."
        )
    return f"There is no clear lack of fit ({p_value(p)})."


def _active_effects(analysis: Analysis) -> str:
    if (effects := analysis.effects) is None:
        return ""
    active = [effects.names[k] for k in np.argsort(-abs(effects.values)) if effects.active[k]]
    return f"Effects that stand out in the half-normal plot: {abridged(active) or 'none'}."


def _stationary_point(analysis: Analysis, result: Column) -> str:
    if (point := analysis.stationary_point) is None:
        return ""
    ridge = " It lies on a ridge, along which the result hardly changes." * point.is_ridge
    if not point.inside:
        return (
            f"The stationary point is a {point.nature} outside the region of the runs, so within "
            "that region the highest and the lowest results lie on its border."
        )
    inputs = analysis.full.model.coding.inputs
    place = listed([f"{inputs[k].name} {rounded(point.recipe[k], 4)}" for k in point.free])
    rest = ", with the other inputs at their average" * (len(point.free) < len(inputs))
    saddle = " The result rises in some directions from there, and falls in others."
    return (
        f"The stationary point is a {point.nature}, of {quantity(point.value, result.unit)}, at "
        f"{place}{rest}.{saddle * (point.nature == 'saddle')}{ridge}"
    )


def _transformation(analysis: Analysis) -> str:
    if (found := analysis.box_cox) is None:
        return ""
    (lower, upper), used = found.interval, 0 if analysis.of_logarithm else 1
    # A best power at the end of those tried means only that the results vary too little to tell.
    if lower <= used <= upper or found.best in POWERS[[0, -1]]:
        return ""
    advice = _TRANSFORMS.get(found.advised, f"the power {number(found.advised, 'g')} of the result")
    best, lowest, highest = (number(power, ".2f") for power in (found.best, lower, upper))
    return (
        f"By Box-Cox, these terms would fit {advice} better (best power {best}; 95% interval "
        f"{lowest} to {highest})."
    )
