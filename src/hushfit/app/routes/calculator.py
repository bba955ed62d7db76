"""The calculator: a recipe's result, each input's effect, and a map over two inputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from fastapi import APIRouter, Response
from markupsafe import Markup

from hushfit._core.arrays import Floats
from hushfit._core.columns import Column, find_column
from hushfit.app import drawing
from hushfit.app.drawing import Axis, Band
from hushfit.app.forms import Form, Submitted
from hushfit.app.pages import Chosen, Work, page, redirect
from hushfit.app.project import Project
from hushfit.app.specification import remembered_problem
from hushfit.app.spectrum_plot import spectrum_plots
from hushfit.design.proposal import estimates
from hushfit.design.slices import Slicer
from hushfit.errors import HushfitError
from hushfit.formula.printing import legend, to_mathml
from hushfit.model import Model
from hushfit.model.acoustic.spectrum import SpectrumModel, adapted
from hushfit.model.intervals import exact_level
from hushfit.report.fit_text import DISPLAY_DIGITS
from hushfit.tables import parse_value
from hushfit.tables.cells import plain

if TYPE_CHECKING:
    from hushfit.design.judging import Judged

router = APIRouter()

_MOST_BANDS = 12


@dataclass(frozen=True, slots=True)
class Map:
    across: int
    up: int
    x: Axis
    y: Axis
    bands: list[Band]


@router.get("/")
def built_in_calculator(workspace: Work, form: Submitted) -> Response:
    return calculator(workspace.built_in, form)


@router.get("/projects/{name}")
def calculator(project: Chosen, form: Submitted) -> Response:
    if not project.has_model:
        return redirect(f"{project.url}/{'report' if project.runner.is_busy() else 'data'}")
    slicer = project.slicer()
    return page(
        "calculator.html",
        project=project,
        equation=None if isinstance(slicer.model, SpectrumModel) else _typeset(slicer.model),
        legend=legend(slicer.model.formula_),
        **_view(project, form, range(len(slicer.model.inputs))),
    )


@router.get("/projects/{name}/answer/{version}")
def answer(project: Chosen, version: str, form: Submitted) -> Response:
    """The parts of the calculator that change with the recipe."""
    if version != str(project.model_version):  # A new model may have other inputs.
        return Response(headers={"HX-Redirect": project.url})
    slicer, in_sight = project.slicer(), form.values.getlist("input-in-sight")
    every = range(len(slicer.model.inputs))
    drawn = [index for index in every if str(index) in in_sight] or every
    return page("answer.html", **_view(project, form, drawn))


def _view(project: Project, form: Form, drawn: Sequence[int]) -> dict[str, object]:
    slicer = _shown(project.slicer(), form)
    recipe, space = _recipe(slicer, form), slicer.space
    (estimate,) = estimates(slicer.model, recipe[None], slicer.level)
    effects = slicer.effects(recipe, drawn)
    shown = (values for it in effects.values() for values in (it.predicted, it.lower, it.upper))
    result = Axis(*reversed(drawing.enclosing(slicer.span, shown)))
    return {
        "form": form,
        "slicer": slicer,
        "recipe": recipe,
        "estimate": estimate,
        "others": [
            (own.target, it, drawing.digits_earned(it.lower, it.upper))
            for own in slicer.model.others
            for it in estimates(own, recipe[None], slicer.level)
        ],
        "passing": _passing(project, recipe),
        "digits": drawing.digits_earned(estimate.lower, estimate.upper),
        "result": result,
        "result_ticks": result.ticks(4),
        "axes": list(map(Axis, space.lower, space.upper)),
        "effects": effects,
        "curves": {
            at: drawing.curve(effects[at], result) for at in effects if at in slicer.sliding
        },
        "spectra": spectrum_plots(slicer.model, [recipe], slicer.level),
        "map": _map(slicer, recipe, form) if len(slicer.sliding) > 1 else None,
    }


def _shown(slicer: Slicer, form: Form) -> Slicer:
    """At the level, and for the rating, that a designed recipe was given with."""
    with form.blaming("address"):
        level = parse_value(form.text("shown-level") or "0.9", Column("The level"))
        exact_level(level)
        rating = form.text("shown-rating")
        return _resliced(slicer.model, level, rating) if rating or level != slicer.level else slicer
    return slicer


@lru_cache(maxsize=8)
def _resliced(model: Model, level: float, rating: str) -> Slicer:
    return Slicer(adapted(model, rating=rating), level)


def _passing(project: Project, recipe: Floats) -> "Judged | None":
    """The recipe beside the project's specification, if it has one and the models support it."""
    if not ((problem := remembered_problem(project)) and np.isfinite(recipe).all()):
        return None
    from hushfit.design.judging import judged
    from hushfit.design.optimise import Search

    verdict = judged(problem, Search(problem).goal, recipe)
    return verdict if all(it.has_number for it in verdict.verdicts if it.target) else None


def _recipe(slicer: Slicer, form: Form) -> Floats:
    """From the form's own fields, or from an address such as /?density=900. A fault is NaN."""
    inputs = slicer.model.inputs
    for name in [name for name in form.values if not name.startswith(("input-", "map-", "shown-"))]:
        with form.blaming("address"):
            index = find_column(name, [column.label for column in inputs], where="the model")
            form.values[f"input-{index}"] = form.text(name)
    recipe = np.full(len(inputs), np.nan)
    for index, (column, usual) in enumerate(zip(inputs, slicer.start, strict=True)):
        name = f"input-{index}"
        form.suggest({name: column.show(usual) if column.levels else plain(usual)})
        with form.blaming(name):
            recipe[index] = value = _value(form.text(name), column)
            form.values[name] = column.show(value) if column.levels else plain(value)
    return slicer.balanced(recipe)


def _value(text: str, column: Column) -> float:
    if not text:
        raise HushfitError("Enter a number.")
    return parse_value(text, column)


def _map(slicer: Slicer, recipe: Floats, form: Form) -> Map:
    asked = [form.whole(name, least=0) for name in ("map-across", "map-up")]
    across, up = list(
        dict.fromkeys(index for index in (*asked, *slicer.sliding) if index in slicer.sliding)
    )[:2]
    surface, low, high = slicer.surface(recipe, across, up), slicer.space.lower, slicer.space.upper
    steps = drawing.round_steps(*drawing.enclosing(slicer.span, [surface]), _MOST_BANDS)
    x, y = Axis(low[across], high[across]), Axis(high[up], low[up])
    return Map(across, up, x, y, drawing.bands(surface, steps))


def _typeset(model: Model) -> Markup:
    formula = model.formula_
    if specimens := model.specimens:
        formula = formula.rounded(specimens.X, 1e-3 * float(specimens.y.std()))
    return Markup(to_mathml(formula, DISPLAY_DIGITS))
