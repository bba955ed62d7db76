"""A first plan, before there is a project."""

from dataclasses import replace

from fastapi import APIRouter, Response

from hushfit._core.columns import Column
from hushfit.app.forms import Form, Submitted
from hushfit.app.pages import page
from hushfit.app.recipe_forms import joined, listed_in, row_limits, row_texts, sheet
from hushfit.design.limits import Limits
from hushfit.design.plan import PlanRequest, first_plan, plan_space
from hushfit.errors import HushfitError
from hushfit.limits import MAX_BATCH, MAX_INPUTS
from hushfit.report.plan import precision_table

router = APIRouter()


@router.get("/plan")
def plan(form: Submitted) -> Response:
    fields = ("name", "from", "to", "only")
    rows = [row for row in range(MAX_INPUTS) if any(row_texts(form, row, *fields))]
    batch = None
    if form.values:
        with form.blaming("submit", "mixture", "limit", "step"):
            request = _request(form, rows)
            batch = None if form.errors else first_plan(request)
    return sheet(batch, form) or page(
        "plan.html",
        form=form,
        batch=batch,
        precision=batch and precision_table(batch.evaluation),
        rows=range(min(max(rows, default=1) + 4, MAX_INPUTS)),
    )


def _request(form: Form, rows: list[int]) -> PlanRequest:
    """A choice that belongs to another design is passed over, since the form always sends it."""
    design = form.text("design") or "space-filling"
    limits = replace(
        _inputs(form, rows),
        mixtures=listed_in(form, "mixture"),
        constraints=listed_in(form, "limit"),
        steps=listed_in(form, "step"),
    )
    return PlanRequest(
        limits=limits,
        design=design,
        target=listed_in(form, "result"),
        count=form.whole("count", most=MAX_BATCH),
        centre_points=form.whole("centre-points", least=0, most=MAX_BATCH),
        replicates=form.whole("replicates", most=MAX_BATCH),
        blocks=form.whole("blocks", most=MAX_BATCH) or 1,
        resolution=form.whole("resolution", least=3, most=8) if design == "fractional" else None,
        alpha=form.number("alpha", Column("α")) if design == "central-composite" else None,
        model=form.text("model") or None if design == "optimal" else None,
    )


def _inputs(form: Form, rows: list[int]) -> Limits:
    """Each is tried alone, so that a fault goes beside its own input."""
    limits = Limits()
    if not rows:
        form.errors["limits-0"] = "Name at least one input, and give its range."
    for row in rows:
        with form.blaming(f"limits-{row}"):
            if not (label := form.text(f"name-{row}")):
                raise HushfitError("Name this input.")
            own = row_limits(form, row, label)
            if not own.levels and not all(row_texts(form, row, "from", "to")):
                raise HushfitError("Give both ends of its range, or list its values.")
            plan_space(own)
            limits = joined(limits, own)
    return limits
