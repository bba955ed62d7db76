"""The best recipe for a target, and the next specimens.

The searches and the chart are slow to import, so they wait until they are asked for.
"""

from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import urlencode

from fastapi import APIRouter, Response

from hushfit.acoustics.figures import FIGURES
from hushfit.app.forms import Form, Submitted
from hushfit.app.pages import Chosen, Work, page
from hushfit.app.recipe_forms import joined, row_limits, sheet
from hushfit.app.spectrum_plot import spectrum_plots
from hushfit.app.workspace import Project
from hushfit.columns import Column
from hushfit.design.costs import parse_cost
from hushfit.design.limits import Limits, limited
from hushfit.design.proposal import Recipe
from hushfit.design.request import DesignRequest, Requirement, Target
from hushfit.design.space import Space
from hushfit.limits import MAX_BATCH
from hushfit.model import Model
from hushfit.model.acoustic.spectrum import SpectrumModel

router = APIRouter()


@router.get("/projects/{name}/design")
def design_recipe(project: Chosen, workspace: Work, form: Submitted) -> Response:
    slicer = project.slicer()
    others = [it for it in (*workspace.projects(), workspace.built_in) if it != project]
    model, best, chart = slicer.model, None, None
    if isinstance(model, SpectrumModel) and form.text("rating"):
        with form.blaming("rating"):
            model = model.rated(form.text("rating"))
    if form.values:
        request = replace(
            _goal(form, model),
            target=_target(form, model.target),
            limits=_limits(form, slicer.space),
            require=tuple(_requirements(form, others)),
            level=form.number("level", Column("Certainty")) or 0.9,
        )
        if not (request.target or request.require or form.text("goal") or form.errors):
            form.errors["at-least"] = "Say what the result must reach, or choose a goal."
        if not form.errors:
            from hushfit.design.recipes import design

            with form.blaming("submit", "level"):
                best = design(model, request)
                if form.text("curve"):
                    from hushfit.design.tradeoff import trade_off
                    from hushfit.report.tradeoff import trade_off_chart

                    chart = trade_off_chart(trade_off(model, request))
    form.suggest({"level": 0.9})
    return page(
        "design.html",
        project=project,
        slicer=slicer,
        form=form,
        others=[other for other in others if other.has_model],
        requires=any(form.text(name) for name in form.values if ":" in name),
        ratings=[it.title for it in FIGURES] if isinstance(model, SpectrumModel) else [],
        best=best,
        spectra=spectrum_plots(model, [best.recipe.values], request.level) if best else [],
        chart=chart,
        in_calculator=best and _as_query(best.recipe, len(slicer.model.inputs)),
    )


@router.get("/projects/{name}/next")
def next_specimens(project: Chosen, form: Submitted) -> Response:
    slicer, batch = project.slicer(), None
    if form.values:
        from hushfit.design.suggestions import SuggestRequest, suggest

        aim = form.text("aim")
        request = SuggestRequest(
            count=form.whole("count", most=MAX_BATCH),
            maximize=aim == "highest",
            minimize=aim == "lowest",
            target=_target(form, slicer.model.target) if aim == "target" else Target(),
            limits=_limits(form, slicer.space),
        )
        if aim == "target" and not request.target:
            form.errors.setdefault("at-least", "Say what the result must reach.")
        if not form.errors:
            with form.blaming("submit"):
                batch = suggest(slicer.model, request)
    form.suggest({"count": 5})
    return sheet(batch, form) or page(
        "next.html", project=project, slicer=slicer, form=form, batch=batch
    )


def _limits(form: Form, space: Space) -> Limits:
    """Each is tried alone, so that a fault goes beside its own input."""
    limits = Limits()
    for row, column in enumerate(space.inputs):
        with form.blaming(f"limits-{row}"):
            own = row_limits(form, row, column.label)
            limited(replace(space, mixtures=(), constraints=()), own)
            limits = joined(limits, own)
    if mixture := form.text("mixture"):
        limits = replace(limits, mixtures=(mixture,))
        with form.blaming("mixture"):
            limited(space, limits)
    return limits


def _target(form: Form, result: Column, prefix: str = "") -> Target:
    least, most = (form.number(prefix + side, result) for side in ("at-least", "at-most"))
    with form.blaming(f"{prefix}at-most"):
        return Target(at_least=least, at_most=most)
    return Target()


def _goal(form: Form, model: Model) -> DesignRequest:
    goal, _, label = form.text("goal").partition(":")
    label = label or model.target.label
    if goal == "prices":
        prices = [
            f"{column.label}={form.text(f'price-{row}')}"
            for row, column in enumerate(model.inputs)
            if form.number(f"price-{row}", Column("The price"))
        ]
        if not prices:
            form.errors["goal"] = "Give the price of at least one input."
        return DesignRequest(prices=tuple(prices))
    if goal == "cost":
        with form.blaming("cost"):
            parse_cost(form.text("cost"), model.inputs)
        return DesignRequest(minimize=form.text("cost"))
    return DesignRequest(
        minimize=label if goal == "least" else None, maximize=label if goal == "most" else None
    )


def _requirements(form: Form, others: list[Project]) -> Iterator[Requirement]:
    for other in others:
        prefix = f"{other.name}:"
        if form.text(f"{prefix}at-least") or form.text(f"{prefix}at-most"):
            with form.blaming(f"{prefix}at-least"):
                model = other.slicer().model
                yield Requirement(model, _target(form, model.target, prefix))


def _as_query(recipe: Recipe, inputs: int) -> str:
    texts = list(recipe.texts().values())[:inputs]
    return urlencode({f"input-{index}": text for index, text in enumerate(texts)})
