"""Tables 4 to 12: the models and their scores."""

from collections.abc import Sequence
from dataclasses import astuple

import numpy as np

from hushfit.formula.printing import gene_text
from hushfit.report.study.measures import score_table
from hushfit.report.table import Cell, Table, score_headings
from hushfit.study import Study
from hushfit.study.contender import TITLES
from hushfit.study.split import TEST
from hushfit.validation import Scores

_FORMS = {
    "linear": "y = b₀ + Σ bᵢ·xᵢ",
    "exponential": "ln y = b₀ + Σ bᵢ·xᵢ",
    "interaction": "y = b₀ + Σ bᵢ·xᵢ + Σ bᵢⱼ·xᵢ·xⱼ",
    "quadratic": "y = b₀ + Σ bᵢ·xᵢ + Σ bᵢⱼ·xᵢ·xⱼ + Σ bᵢᵢ·xᵢ²",
    "log-linear": "y = b₀ + Σ bᵢ·ln(xᵢ + ε)",
    "log-log": "ln y = b₀ + Σ bᵢ·ln(xᵢ + ε)",
}
_BOOSTING_KEYS = ("Learning rate", "Max. splits", "Trees")


def families(study: Study) -> Table:
    fitted = study.regressions
    counts = {family: 1 + len(formula.terms) for family, formula in fitted.formulas.items()}
    epsilon = f"ε = {study.settings.regression.epsilon:g} where an input reaches zero, otherwise 0."
    return Table(
        title="Regression families",
        headers=["Model", "Functional form", "Coefficients"],
        rows=[(TITLES[family], form, counts.get(family)) for family, form in _FORMS.items()],
        note=" ".join([epsilon, *fitted.inapplicable.values()]),
    )


def coefficients(study: Study, title: str, wanted: Sequence[str]) -> Table:
    fitted = study.regressions
    names = [family for family in wanted if family in fitted.formulas]
    rows = []
    for family in names:
        formula, tests = fitted.formulas[family], fitted.tests[family]
        terms = ["Intercept", *(gene_text(term.gene, formula.inputs) for term in formula.terms)]
        weights = [formula.intercept, *(term.weight for term in formula.terms)]
        values = np.c_[weights, tests.estimates, tests.standard_errors, tests.p_values].tolist()
        rows += [(TITLES[family], term, *line) for term, line in zip(terms, values, strict=True)]
    freedom = ", ".join(f"{name} {fitted.tests[name].degrees_of_freedom}" for name in names)
    note = (
        "The coefficient is the model’s own, fitted to the augmented rows. The other columns refit "
        f"the same terms to the {len(study.partition.training.y)} real training rows, since "
        f"synthetic rows are not evidence. Residual degrees of freedom: {freedom}."
    )
    if any(np.isnan(fitted.tests[name].standard_errors).any() for name in names):
        note += (
            " A dash marks what those rows cannot determine: they are too few, or terms overlap."
        )
    return Table(
        title=title,
        headers=["Model", "Term", "Coefficient", "On real rows", "Standard error", "p"],
        rows=rows,
        formats={2: ".6g", 3: ".6g", 4: ".3g", 5: ".2g"},
        note=note,
    )


def regression_scores(study: Study) -> Table:
    models = study.regressions.contenders
    ranked = sorted(models, key=lambda family: models[family].test_error)
    rows = [([TITLES[family]], models[family].scores[TEST]) for family in ranked]
    title = "The regressions on the test rows"
    return score_table(title, study.dataset.target, ["Model"], rows, marked=[0])


def best_regression(study: Study) -> Table:
    family = study.regressions.best
    scores = study.regressions.contenders[family].scores
    return score_table(
        f"The best regression ({family}) on the four data sets",
        study.dataset.target,
        ["Model", "Data set"],
        (([TITLES[family], name], on_set) for name, on_set in scores.items()),
    )


def forests(study: Study) -> Table:
    grown = study.forests
    settings = {"tree": (None, study.settings.tree.min_leaf), **grown.chosen}
    return score_table(
        "The regression tree and the best forests on the four data sets",
        study.dataset.target,
        ["Model", "mtry", "Leaf size", "Data set"],
        (
            ([TITLES[model], *settings[model], name], on_set)
            for model, contender in grown.contenders.items()
            for name, on_set in contender.scores.items()
        ),
        note="TreeBagger tries every input at each split. The forest is the best of the grid.",
    )


def boosting_optima(study: Study) -> Table:
    points = list(study.boosted.grid)
    values = np.array([astuple(scores) for scores in study.boosted.grid.values()])
    best = (values * (-1, 1, 1, 1)).argmin(axis=0)
    return Table(
        title="The best LSBoost settings by each measure, on the test rows",
        headers=["Measure", "Best value", *_BOOSTING_KEYS],
        rows=[
            (heading, values[row, measure], *points[row])
            for measure, (heading, row) in enumerate(
                zip(score_headings(study.dataset.target.unit), best, strict=True)
            )
            if np.isfinite(values[row, measure])
        ],
        formats={1: ".4g", 2: "g"},
    )


def boosting(study: Study) -> Table:
    return score_table(
        "The chosen LSBoost models on the four data sets",
        study.dataset.target,
        ["Best by", *_BOOSTING_KEYS, "Data set"],
        (
            ([measure, *study.boosted.chosen[model], name], on_set)
            for model, measure in (("boosting", "RMSE"), ("boosting-mae", "MAE"))
            for name, on_set in study.boosted.contenders[model].scores.items()
        ),
    )


def comparison(study: Study) -> Table:
    models = study.contenders
    titles = TITLES | {"multigene": f"Multigene, ID {study.multigene.final.id}"}
    errors = [model.test_error for model in models.values()]
    return score_table(
        f"All models on the {len(study.partition.test.y)} test rows",
        study.dataset.target,
        ["Model"],
        (([titles[name]], model.scores[TEST]) for name, model in models.items()),
        note="These rows helped to choose the settings and the equation, so the scores flatter.",
        marked=[errors.index(min(errors))],
    )


def overview(study: Study) -> Table:
    """Table 12 beside the audit, narrow enough for a terminal."""
    r2, rmse, *_ = score_headings(study.dataset.target.unit)
    columns = {"Test": {name: model.scores[TEST] for name, model in study.contenders.items()}}
    if study.audit:
        columns["Unseen"] = {name: it.scores for name, it in study.audit.held_out.items()}

    def pair(scores: Scores | None) -> tuple[Cell, Cell]:
        return (scores.r2, scores.rmse) if scores else (None, None)

    return Table(
        title="Scores",
        headers=["Model", *(f"{rows} {measure}" for rows in columns for measure in (r2, rmse))],
        rows=[
            (title, *(cell for scores in columns.values() for cell in pair(scores.get(name))))
            for name, title in TITLES.items()
            if any(name in scores for scores in columns.values())
        ],
    )
