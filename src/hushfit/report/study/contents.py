"""The study's tables and figures, under the paper's numbers."""

from dataclasses import replace
from functools import lru_cache

from hushfit import __version__
from hushfit.report.chart import Chart
from hushfit.report.effects import effects
from hushfit.report.residuals import Residuals, Series, residuals
from hushfit.report.study import audit, data_tables, equations, grids, model_tables, prose
from hushfit.report.study.gene_trees import gene_trees
from hushfit.report.table import Cell, Table
from hushfit.study import Study


def paper_tables(study: Study) -> dict[str, Table]:
    tables = [
        data_tables.sampling_plan(study),
        data_tables.similarity(study),
        data_tables.descriptive_statistics(study),
        model_tables.families(study),
        model_tables.coefficients(
            study,
            "Coefficients of the linear and logarithmic models",
            ("linear", "exponential", "log-linear", "log-log"),
        ),
        model_tables.coefficients(
            study,
            "Coefficients of the interaction and quadratic models",
            ("interaction", "quadratic"),
        ),
        model_tables.regression_scores(study),
        model_tables.best_regression(study),
        model_tables.forests(study),
        model_tables.boosting_optima(study),
        model_tables.boosting(study),
        model_tables.comparison(study),
        _residuals(study).table,
    ]
    return {str(number): table for number, table in enumerate(tables, start=1)}


def audit_tables(study: Study) -> dict[str, Table]:
    if not study.audit:
        return {}
    tables = {"A1": audit.held_out_table(study, study.audit)}
    if study.audit.smote_effect:
        tables["A2"] = audit.smote_table(study, study.audit)
    return tables


def figures(study: Study) -> dict[str, Chart]:
    paper = _paper_figures(study.before_audit or study)
    return paper | ({"A1": audit.audit_chart(study, study.audit)} if study.audit else {})


@lru_cache(maxsize=1)
def _paper_figures(study: Study) -> dict[str, Chart]:
    """Kept, with their images, since a study is written both before and after its audit."""
    drivers = effects(study.explanation, study.dataset.target)
    charts = [
        grids.split_search(study),
        grids.forest_grid(study),
        grids.boosting_grid(study),
        grids.multigene_grid(study),
        equations.pareto_front(study),
        equations.front_equations(study),
        equations.shortlist_scores(study),
        equations.robustness(study),
        replace(drivers.shapley, name="figure-16-shapley"),
        replace(drivers.dependence, name="figure-17-dependence"),
        gene_trees(study.multigene.final.formula),
        replace(_residuals(study).chart, name="figure-19-residuals"),
    ]
    return {str(number): chart for number, chart in enumerate(charts, start=8)}


def sheets(study: Study, tables: dict[str, Table], charts: dict[str, Chart]) -> dict[str, Table]:
    """The workbook: every table, the numbers behind every figure, and the rows themselves."""
    named = {
        "About": _about(study),
        **{f"Table {number}": table for number, table in tables.items()},
        **{f"Figure {number}": chart.numbers for number, chart in charts.items()},
        "Rows": data_tables.all_rows(study),
    }
    if study.audit:
        named["Held-out predictions"] = audit.predictions_table(study, study.audit)
    return named


def _residuals(study: Study) -> Residuals:
    predict = study.multigene.final.contender.predict
    sets = [Series(name, rows.y, predict(rows.X)) for name, rows in study.partition.parts.items()]
    return residuals(sets, study.dataset.target)


def _about(study: Study) -> Table:
    rows: list[tuple[str, Cell]] = [
        ("Version", f"hushfit {__version__}"),
        ("Seed", study.seed),
        *((f"SHA-256 of {source.name}", source.sha256) for source in study.dataset.sources),
        ("Final equation", str(study.multigene.final.formula)),
        ("Figure to quote", prose.figure_to_quote(study)),
        ("Methods", prose.methods(study)),
        ("Settings", study.settings.to_toml()),
    ]
    return Table(title="About this study", headers=["Item", "Value"], rows=rows)
