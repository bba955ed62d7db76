"""The files of a study, and its record as JSON."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from markupsafe import Markup

from hushfit._core.files import MODEL_FILE, write_run
from hushfit.formula import Formula
from hushfit.formula.printing import legend, to_mathml
from hushfit.model.file import to_json
from hushfit.parallel import Progress, no_progress, run_tasks
from hushfit.report.chart import Chart
from hushfit.report.effects import effects
from hushfit.report.fit_text import DISPLAY_DIGITS
from hushfit.report.folder import REPORT_FILE
from hushfit.report.page import render
from hushfit.report.study import contents, prose
from hushfit.report.study.equations import listed_models
from hushfit.report.table import Cell, Table, quantity
from hushfit.report.workbook import to_workbook
from hushfit.study import Study
from hushfit.study.contender import TITLES
from hushfit.study.split import TEST


def study_files(study: Study, *, progress: Progress = no_progress) -> dict[str, str | bytes]:
    """The report, the model, the workbook and the figures, by their paths within a folder."""
    tables = contents.paper_tables(study) | contents.audit_tables(study)
    charts = contents.figures(study)
    tasks = [partial(_images, chart) for chart in charts.values()]
    drawn = run_tasks(tasks, progress=progress, stage="Drawing figures")
    return {
        REPORT_FILE: _page(study, tables, charts),
        "tables.xlsx": to_workbook(contents.sheets(study, tables, charts)),
        **{path: image for images in drawn for path, image in images.items()},
        MODEL_FILE: to_json(study.model),
    }


def write_study(
    study: Study, folder: Path, *, inputs: Iterable[Path] = (), progress: Progress = no_progress
) -> Path | None:
    """Write `study_files`. A different model in the folder is kept, and the result says where.

    An audited study replaces its own unaudited files, which hold nothing that it lacks.
    """
    files = study_files(study, progress=progress)
    unaudited = to_json(study.before_audit.model) if study.before_audit else None
    return write_run(folder, files, inputs=inputs, interim_model=unaudited)


def study_record(study: Study) -> dict[str, Any]:
    """The study as plain data. A table's rows are keyed by its headers."""
    data, final = study.dataset, study.multigene.final
    labels = [column.label for column in data.inputs]
    shapley = study.explanation.shapley
    record = {
        "target": data.target.label,
        "inputs": labels,
        "rows": len(data.y),
        "seed": study.seed,
        "test_rows": study.partition.test.specimens,
        "id": final.id,
        "formula": str(final.formula),
        "nodes": final.formula.nodes,
        "shapley": dict(zip(labels, shapley.shares.tolist(), strict=True)),
        "quote": prose.figure_to_quote(study),
        "tables": _keyed(contents.paper_tables(study)),
    }
    if audit := study.audit:
        record |= {
            key: {name: asdict(it.scores) | {"missing": it.missing} for name, it in models.items()}
            for key, models in (
                ("held_out", audit.held_out),
                ("without_smote", audit.without_smote),
            )
        }
        record["audit_tables"] = _keyed(contents.audit_tables(study))
    return record


def _keyed(tables: dict[str, Table]) -> dict[str, list[dict[str, Cell]]]:
    return {
        number: [dict(zip(table.headers, row, strict=True)) for row in table.rows]
        for number, table in tables.items()
    }


def _images(chart: Chart) -> dict[str, str | bytes]:
    return {f"figures/{chart.name}.svg": chart.svg, f"figures/{chart.name}.png": chart.png}


def _page(study: Study, tables: dict[str, Table], charts: dict[str, Chart]) -> str:
    def typeset(formula: Formula) -> Markup:
        return Markup(to_mathml(prose.readable(formula, study), DISPLAY_DIGITS))

    final, drivers = study.multigene.final, effects(study.explanation, study.dataset.target)
    return render(
        "study/report.html",
        study=study,
        prose=prose,
        tables=tables,
        figures=charts,
        effects=replace(drivers, shapley=charts["16"], dependence=charts["17"]),
        equation=typeset(final.formula),
        legend=legend(final.formula),
        test=final.contender.scores[TEST],
        quantity=partial(quantity, unit=study.dataset.target.unit),
        regressions=[(TITLES[name], typeset(f)) for name, f in study.regressions.formulas.items()],
        front=[
            (model, standing, Markup(to_mathml(model.formula, 3)))
            for model, standing in listed_models(study)
        ],
    )
