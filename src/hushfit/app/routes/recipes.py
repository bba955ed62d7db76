"""The best recipe for a specification, and the next specimens.

The searches and the charts are slow to import, so they wait until they are asked for.
"""

import hashlib
from dataclasses import replace
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from hushfit.acoustics.figures import FIGURES
from hushfit.app.forms import Form, Submitted
from hushfit.app.pages import Chosen, Work, download, page
from hushfit.app.project import Project
from hushfit.app.recipe_forms import sheet
from hushfit.app.specification import read_specification, remember, remembered, remembered_problem
from hushfit.app.spectrum_plot import spectrum_plots
from hushfit.app.workspace import Workspace
from hushfit.design.batch import Batch
from hushfit.design.request import Specification
from hushfit.limits import MAX_BATCH
from hushfit.model.acoustic.spectrum import SpectrumModel
from hushfit.report.design_tables import design_tables

if TYPE_CHECKING:
    from hushfit.design.recipes import Design
    from hushfit.report.chart import Chart

router = APIRouter()

# A downloaded sheet must be the one that the page showed, even after a refit in between.
_SHOWN: dict[str, Batch] = {}
_MOST_SHOWN = 20


@router.get("/projects/{name}/design")
def design_recipe(project: Chosen, workspace: Work, form: Submitted, request: Request) -> Response:
    best, chart = _design(form, project, workspace) if form.values else None, None
    if best and best.trade_off and form.text("curve"):
        from hushfit.report.tradeoff import trade_off_chart

        chart = trade_off_chart(best.trade_off)
    remember(project, form, request)
    return _page(
        "design.html",
        project,
        workspace,
        form,
        best=best,
        chart=chart,
        tables=design_tables(replace(best, trade_off=None) if chart else best) if best else [],
        spectra=spectrum_plots(best.problem.model, [best.recipe.values], best.level)
        if best
        else [],
        in_calculator=best and _as_query(best, form.text("rating")),
    )


@router.get("/projects/{name}/design/report")
def report(project: Chosen, workspace: Work, form: Submitted, request: Request) -> Response:
    from hushfit.report.specification import design_report

    if (best := _design(form, project, workspace)) is None:
        return design_recipe(project, workspace, form, request)
    text = design_report(best)
    return (
        download(f"{project.name}-design.html", text) if form.text("sheet") else HTMLResponse(text)
    )


@router.get("/projects/{name}/next")
def next_specimens(project: Chosen, workspace: Work, form: Submitted, request: Request) -> Response:
    if form.text("sheet") and (shown := _SHOWN.get(form.text("batch"))):
        return sheet(shown, form) or Response()
    batch = None
    if form.values:
        from hushfit.design.suggestions import suggest

        model, wishes = read_specification(form, project, _others(project, workspace))
        wishes = Specification(limits=wishes.limits) if form.text("learn") else wishes
        count = form.whole("count", most=MAX_BATCH)
        if not form.errors:
            with form.blaming("submit"):
                batch = suggest(model, wishes, count=count)
    remember(project, form, request)
    if batch and form.text("batch") not in ("", _name_of(batch)):
        form.values.pop("sheet", None)
        form.errors["submit"] = "The model has changed since that list. This is the new one."
    if batch:
        form.values["batch"] = _name_of(batch)
        _SHOWN[_name_of(batch)] = batch
        for name in list(_SHOWN)[:-_MOST_SHOWN]:
            _SHOWN.pop(name, None)
    return sheet(batch, form) or _page(
        "next.html", project, workspace, form, batch=batch, chart=_progress(project)
    )


def _design(form: Form, project: Project, workspace: Workspace) -> "Design | None":
    from hushfit.design.recipes import design
    from hushfit.design.tradeoff import trade_off

    model, wishes = read_specification(form, project, _others(project, workspace))
    if not (wishes.target or wishes.require or form.text("goal") or form.errors):
        form.errors["at-least"] = "Say what the result must reach, or choose a goal."
    if not form.errors:
        with form.blaming("submit", "level"):
            best = design(model, wishes)
            return replace(best, trade_off=trade_off(model, wishes)) if form.text("curve") else best
    return None


def _name_of(batch: Batch) -> str:
    return hashlib.sha256(batch.to_csv().encode()).hexdigest()[:16]


def _progress(project: Project) -> "Chart | None":
    if not ((problem := remembered_problem(project)) and problem.objective):
        return None
    from hushfit.design.history import history
    from hushfit.report.design_charts import history_chart

    return history_chart(history(problem), problem.objective.label)


def _page(
    template: str, project: Project, workspace: Workspace, form: Form, **context: object
) -> Response:
    slicer = project.slicer()
    form.suggest({"level": 0.9} | ({} if form.values else remembered(project)))
    return page(
        template,
        project=project,
        slicer=slicer,
        form=form,
        others=_others(project, workspace),
        requires=any(form.text(name) for name in form.values if ":at-" in name),
        ratings=[it.title for it in FIGURES] if isinstance(slicer.model, SpectrumModel) else [],
        **context,
    )


def _others(project: Project, workspace: Workspace) -> list[Project]:
    every = (*workspace.projects(), workspace.built_in)
    return [other for other in every if other != project and other.has_model]


def _as_query(best: "Design", rating: str) -> str:
    texts = list(best.recipe.texts().values())[: len(best.problem.model.inputs)]
    shown = {"shown-level": best.level} | ({"shown-rating": rating} if rating else {})
    return urlencode({f"input-{index}": text for index, text in enumerate(texts)} | shown)
