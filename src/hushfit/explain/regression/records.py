"""An analysis as plain data."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from hushfit.explain.regression.analysis import Analysis
from hushfit.explain.regression.least_squares import Regression


def analysis_record(analysis: Analysis, specimens: Sequence[str]) -> dict[str, Any]:
    full, effects, powers = analysis.full, analysis.effects, analysis.box_cox
    keys = ("fitted", "residual", "studentised", "leverage", "cooks_distance")
    rows = np.c_[
        full.y - full.residuals,
        full.residuals,
        full.studentised,
        full.leverage,
        full.cooks_distance,
    ]
    return {
        "anova_model": analysis.name,
        **_regression(full),
        "inestimable": analysis.inestimable,
        "reduced": _regression(analysis.reduced),
        "orders": [
            asdict(it.gain) | {"predicted_r2": it.regression.predicted_r2} for it in analysis.orders
        ],
        "half_normal": effects
        and {
            "effects": dict(zip(effects.names, effects.values.tolist(), strict=True)),
            "margin_of_error": effects.margin_of_error,
        },
        "box_cox": powers
        and {"best": powers.best, "interval": powers.interval, "advised": powers.advised},
        "stationary_point": _stationary_point(analysis),
        "diagnostics": [
            {"specimen": name, **dict(zip(keys, row, strict=True))}
            for name, row in zip(specimens, rows.tolist(), strict=True)
        ],
    }


def _regression(regression: Regression) -> dict[str, Any]:
    both = zip(regression.coefficients, regression.in_own_units.coefficients, strict=True)
    return {
        "anova": [asdict(row) | {"ms": row.ms} for row in regression.anova],
        "r2": regression.r2,
        "adjusted_r2": regression.adjusted_r2,
        "predicted_r2": regression.predicted_r2,
        "press": regression.press,
        "residual_sd": regression.sd,
        "coefficients": [
            asdict(coded) | {"real_value": real.value, "real_se": real.se} for coded, real in both
        ],
    }


def _stationary_point(analysis: Analysis) -> dict[str, Any] | None:
    if (point := analysis.stationary_point) is None:
        return None
    inputs = analysis.full.model.coding.inputs
    return {
        "nature": point.nature,
        "recipe": {inputs[k].label: float(point.recipe[k]) for k in point.free},
        "coded": {inputs[k].label: float(point.coded[k]) for k in point.free},
        "value": point.value,
        "eigenvalues": point.eigenvalues.tolist(),
        "inside": point.inside,
        "ridge": point.is_ridge,
    }
