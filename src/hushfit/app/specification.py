"""The specification that the Design and Next specimens pages share, and a project remembers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from fastapi import Request
from starlette.datastructures import MultiDict

from hushfit._core.columns import Column
from hushfit.app.forms import Form
from hushfit.app.project import Project
from hushfit.app.recipe_forms import joined, listed_in, row_limits
from hushfit.app.records import Record
from hushfit.design.costs import parse_cost
from hushfit.design.limits import Limits, limited
from hushfit.design.request import Requirement, Specification, Target
from hushfit.design.space import Space
from hushfit.model import Model
from hushfit.model.acoustic.spectrum import SpectrumModel

if TYPE_CHECKING:
    from hushfit.design.problem import Problem

_OF_ONE_REQUEST = ("count", "learn", "curve", "sheet", "batch")


class Remembered(Record):
    FILE = "specification.json"
    columns: tuple[str, ...]
    """The inputs and results that the fields are numbered by."""
    fields: dict[str, str]


def remember(project: Project, form: Form, request: Request) -> None:
    """Only what the app's own form sent: a link from another site must change nothing."""
    is_own = request.headers.get("sec-fetch-site", "same-origin") == "same-origin"
    is_sent = "goal" in form.values and not form.text("sheet")
    if is_own and is_sent and not (form.errors or project.is_built_in):
        fields = {name: form.text(name) for name in form.values if name not in _OF_ONE_REQUEST}
        given = {name: text for name, text in fields.items() if text}
        Remembered(columns=_columns(project.slicer().model), fields=given).write(project.folder)


def remembered(project: Project) -> dict[str, str]:
    """Nothing, once the model has other columns."""
    kept = Remembered.read(project.folder)
    return kept.fields if kept and kept.columns == _columns(project.slicer().model) else {}


def remembered_problem(project: Project) -> "Problem | None":
    """Its limits on the project's own results, if it has any."""
    fields = tuple(remembered(project).items())
    return _posed(project, project.model_version, fields) if fields else None


def read_specification(
    form: Form, project: Project, others: Sequence[Project]
) -> tuple[Model, Specification]:
    """And the model that it is for, which for spectra is that of the chosen rating."""
    slicer = project.slicer()
    model = slicer.model
    if isinstance(model, SpectrumModel) and form.text("rating"):
        with form.blaming("rating"):
            model = model.rated(form.text("rating"))
    return model, Specification(
        target=_target(form, model.target),
        require=tuple(_requirements(form, model, others)),
        limits=_limits(form, slicer.space),
        level=form.number("level", Column("Certainty")) or 0.9,
        **_goal(form, model),
    )


@lru_cache(maxsize=8)
def _posed(project: Project, version: int, fields: tuple[tuple[str, str], ...]) -> "Problem | None":
    from hushfit.design.problem import pose

    form = Form(MultiDict(fields))
    model, specification = read_specification(form, project, ())
    with form.blaming("submit"):
        problem = pose(model, specification)
        return problem if problem.has_limits and not form.errors else None
    return None


def _columns(model: Model) -> tuple[str, ...]:
    return tuple(it.label for it in (*model.inputs, *(own.target for own in model.results)))


def _limits(form: Form, space: Space) -> Limits:
    """Each is tried alone, so that a fault goes beside its own field."""
    limits = Limits()
    for row, column in enumerate(space.inputs):
        with form.blaming(f"limits-{row}"):
            own = row_limits(form, row, column.label)
            limited(replace(space, mixtures=(), constraints=()), own)
            limits = joined(limits, own)
    for field, name in (("mixture", "mixtures"), ("limit", "constraints"), ("step", "steps")):
        if words := listed_in(form, field):
            with form.blaming(field):
                limited(space, further := replace(limits, **{name: words}))
                limits = further
    return limits


def _target(form: Form, result: Column, prefix: str = "") -> Target:
    least, most = (form.number(prefix + side, result) for side in ("at-least", "at-most"))
    with form.blaming(f"{prefix}at-most"):
        return Target(at_least=least, at_most=most)
    return Target()


def _requirements(form: Form, model: Model, others: Sequence[Project]) -> Iterator[Requirement]:
    for number, own in enumerate(model.others, start=1):
        if target := _target(form, own.target, f"result-{number}-"):
            yield Requirement(own, target)
    for other in others:
        prefix = f"{other.name}:"
        if form.text(f"{prefix}at-least") or form.text(f"{prefix}at-most"):
            with form.blaming(f"{prefix}at-least"):
                own = other.slicer().model
                yield Requirement(own, _target(form, own.target, prefix))


def _goal(form: Form, model: Model) -> dict[str, Any]:
    goal, _, label = form.text("goal").partition(":")
    if goal == "prices":
        if not (prices := tuple(_prices(form, model.inputs))):
            form.errors["goal"] = "Give the price of at least one input."
        return {"prices": prices}
    if goal == "cost":
        with form.blaming("cost"):
            results = [it.target for it in model.results]
            parse_cost(form.text("cost"), model.inputs, results, model.formula_.derived)
        return {"cost": form.text("cost")}
    direction = {"least": "minimize", "most": "maximize"}.get(goal)
    return {direction: label or True} if direction else {}


def _prices(form: Form, inputs: Sequence[Column]) -> Iterator[str]:
    for row, column in enumerate(inputs):
        fields = {f"price-{row}-{level}": f"{column.label}={level}" for level in column.levels}
        for field, name in (fields or {f"price-{row}": column.label}).items():
            if form.number(field, Column("The price")):
                yield f"{name}={form.text(field)}"
