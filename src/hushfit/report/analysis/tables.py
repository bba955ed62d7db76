"""The tables of an analysis of variance."""

import math

import numpy as np

from hushfit._core.wording import rounded
from hushfit.explain.regression import Analysis, Regression, Source
from hushfit.report.table import Cell, Table, spec_near
from hushfit.tables import Dataset

_MOST_RUNS_LISTED = 1000
_INDENT = "· "


def sheets(analysis: Analysis, dataset: Dataset) -> dict[str, Table]:
    """Those that this analysis has."""
    full, reduced = analysis.full, analysis.reduced
    tables = {
        "ANOVA": anova_table(full, f"Analysis of variance of {analysis.title}"),
        "Model orders": _orders(analysis),
        "Coefficients": _coefficients(full, "Coefficients"),
        "Coding": _coding(full),
        "Aliases": _aliases(analysis),
        "Stationary point": _stationary_point(analysis),
    }
    if reduced.model.monomials != full.model.monomials:
        tables["Reduced ANOVA"] = anova_table(reduced, "Analysis of variance of the reduced model")
        tables["Reduced coefficients"] = _coefficients(reduced, "Coefficients of the reduced model")
    tables["Diagnostics"] = _runs(full, dataset)
    return {name: table for name, table in tables.items() if table.rows}


def anova_table(regression: Regression, title: str) -> Table:
    def cells(row: Source) -> list[Cell]:
        depth = bool(row.part_of) + (row.part_of == "Lack of fit")
        tested = ("", "") if math.isnan(row.p) else (row.f, row.p)
        mean = "" if row is regression.total else row.ms
        return [_INDENT * depth + row.source, row.df, row.ss, mean, *tested]

    rows, spec = regression.anova, spec_near(regression.error.ms or regression.total.ms)
    blend = " The linear blend is tested first." * bool(regression.model.coding.mixture)
    return Table(
        title=title,
        headers=["Source", "df", "Sum of squares", "Mean square", "F", "p"],
        rows=[cells(row) for row in rows],
        formats={2: spec, 3: spec, 4: ".2f", 5: ".3g"},
        marked=frozenset(k for k, row in enumerate(rows) if row.p < 0.05),
        note=(
            "Each term is tested as if it were the last to enter (type III sums of squares, in "
            f"coded units).{blend} Lack of fit is tested against pure error, the scatter of "
            "replicates. Rows with p below 0.05 are marked."
        ),
    )


def _orders(analysis: Analysis) -> Table:
    def lack_of_fit(fit: Regression) -> float | None:
        return next((row.p for row in fit.lack_of_fit if row.source == "Lack of fit"), None)

    fits = [(it.gain, it.regression) for it in analysis.orders]
    return Table(
        title="What each order of model adds",
        headers=[
            "Model",
            "Added df",
            "p of the gain",
            "p of lack of fit",
            "Adjusted R²",
            "Predicted R²",
        ],
        rows=[
            (
                gain.source.capitalize(),
                gain.df,
                gain.p,
                lack_of_fit(it),
                it.adjusted_r2,
                it.predicted_r2,
            )
            for gain, it in fits * (len(fits) > 1)
        ],
        formats={2: ".3g", 3: ".3g", 4: ".3f", 5: ".3f"},
        note="Predicted R² scores each run by a fit that left it out (PRESS).",
    )


def _coefficients(regression: Regression, title: str) -> Table:
    coding = regression.model.coding
    both = zip(regression.coefficients, regression.in_own_units.coefficients, strict=True)
    categories = (
        " A coded level is its difference from the mean of the levels, and a real one its "
        "difference from the first level."
    ) * any(column.levels for column in coding.inputs)
    return Table(
        title=title,
        headers=[
            "Term",
            "Pseudo-components" if coding.mixture else "Coded",
            "Standard error",
            "95% from",
            "95% to",
            "VIF",
            "In real units",
            "Standard error",
        ],
        rows=[
            (it.name, it.value, it.se, it.lower, it.upper, it.vif, real.value, real.se)
            for it, real in both
        ],
        formats={5: ".2f", 6: ".6g", 7: ".3g"},
        note=(
            "Compare terms by their coded coefficients, and compute with those in real units. "
            f"A variance inflation factor (VIF) of 1 means no overlap with other terms.{categories}"
        ),
    )


def _coding(regression: Regression) -> Table:
    coding = regression.model.coding
    return Table(
        title="The coding",
        headers=["Input", "Real value at coded 0", "One coded unit"],
        rows=[
            (
                coding.name(k) if k in coding.logarithms else it.label,
                coding.centre[k],
                coding.unit[k],
            )
            for k, it in enumerate(coding.inputs)
            if not it.levels
        ],
        formats={1: ".6g", 2: ".6g"},
    )


def _aliases(analysis: Analysis) -> Table:
    chains = analysis.design.alias_chains if analysis.design else []
    return Table(
        title="Effects that this design cannot tell apart",
        headers=["Effect", "Aliased with"],
        rows=[chain.split(" = ", 1) for chain in chains],
        note="An estimate is the sum of its aliases' effects, each with its sign in the design.",
    )


def _stationary_point(analysis: Analysis) -> Table:
    point, inputs = analysis.stationary_point, analysis.full.model.coding.inputs
    if point is None:
        return Table(title="", headers=[], rows=[])
    bends = ", ".join(rounded(value).replace("-", "−") for value in point.eigenvalues)
    return Table(
        title=f"The stationary point: a {point.nature}{' outside the runs' * (not point.inside)}",
        headers=["Input", "Real value", "Coded"],
        rows=[(inputs[k].label, point.recipe[k], point.coded[k]) for k in point.free],
        formats={1: ".5g", 2: ".3f"},
        note=(
            f"The eigenvalues, in coded units, are {bends}. All negative make a maximum, all "
            "positive a minimum, and both signs a saddle."
        ),
    )


def _runs(full: Regression, dataset: Dataset) -> Table:
    figures = np.c_[
        full.y,
        full.y - full.residuals,
        full.residuals,
        full.studentised,
        full.leverage,
        full.cooks_distance,
    ]
    rows = np.sort(np.argsort(-np.nan_to_num(full.cooks_distance))[:_MOST_RUNS_LISTED])
    is_cut = len(rows) < len(figures)
    return Table(
        title=f"The {len(rows):,} most influential runs" if is_cut else "Diagnostics of each run",
        headers=[
            "Run",
            "Measured",
            "Fitted",
            "Residual",
            "Studentised",
            "Leverage",
            "Cook's distance",
        ],
        rows=[(dataset.specimens[row], *figures[row].tolist()) for row in rows],
        formats={4: ".2f", 5: ".3f", 6: ".3f"},
        marked=frozenset(np.flatnonzero(abs(figures[rows, 3]) > full.outlier_limit).tolist()),
        note="Each residual is studentised by the scatter of a fit without its run.",
    )
