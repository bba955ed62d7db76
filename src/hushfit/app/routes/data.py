"""A project's tables: how they were read, the role of each column, and starting a run."""

from dataclasses import asdict

import numpy as np
from fastapi import APIRouter, Response

from hushfit.acoustics.figures import FIGURES, RW
from hushfit.acoustics.physics import Window
from hushfit.app.forms import READING_FIELDS, Form, Submitted
from hushfit.app.pages import Own, page, redirect
from hushfit.app.records import Choices
from hushfit.app.wording import reworded
from hushfit.app.workspace import STUDY_FILE, Project
from hushfit.columns import Column
from hushfit.errors import HushfitError
from hushfit.files import write_files
from hushfit.fitting import MODELS, FitSettings
from hushfit.measurements.band_columns import band_positions
from hushfit.measurements.panels import Panels
from hushfit.tables import Dataset, Roles, Table
from hushfit.tables.naming import find_rows

router = APIRouter()

_PREVIEWED_CELLS = 2_000


@router.get("/projects/{name}/data")
def show(project: Own) -> Response:
    return _page(project, project.choices(), Form())


@router.post("/projects/{name}/data")
def choose(project: Own, form: Submitted) -> Response:
    """Keep the choices, and start a run if its button sent them."""
    choices = _chosen(form, project.choices())
    choices.write(project.folder)
    settings = project.folder / STUDY_FILE
    if form.text("study-settings") or ("study-settings" in form.values and settings.exists()):
        write_files({settings: form.text("study-settings") + "\n"})
    if form.text("run"):
        _start(project, choices, form)
        if not form.errors:
            return redirect(f"{project.url}/report")
    return _page(project, choices, form)


@router.post("/projects/{name}/tables")
def change_tables(project: Own, form: Submitted) -> Response:
    choices = project.choices()
    with form.reading_files():
        if unwanted := form.text("remove"):
            # The file stays in the folder: it may be the only copy of pasted cells.
            kept = tuple(name for name in choices.tables if name != unwanted)
            choices.but(tables=kept).write(project.folder)
        else:
            form.suggest(asdict(choices.reading))
            project.add_tables(form.uploads(), form.reading())
        return redirect(f"{project.url}/data")
    return page("adding.html", project=project, form=form)


def _chosen(form: Form, earlier: Choices) -> Choices:
    reading = form.reading()
    choices = earlier.but(
        reading=reading,
        # Another sheet or separator gives other columns.
        roles=_roles(form) if reading == earlier.reading else Roles(),
        test_rows=form.text("test-rows"),
        pick=form.whole("pick"),
        spectrum="spectrum" in form.values,
        audit="audit" in form.values,
    )
    with form.blaming("area"):
        area_m2 = form.number("area", Column("Test area (m²)"))
        if area_m2 is not None:
            Window.square(area_m2)  # Refuses an area that no window has.
        choices = choices.but(area_m2=area_m2)
    with form.blaming("model"):
        settings = FitSettings(
            model=form.text("model") or "formula",
            seed=form.whole("seed", least=0) or 0,
            max_nodes=form.whole("max-nodes"),
            single_leaf=form.yes_or_no("single-leaf"),
            increasing=tuple(form.values.getlist("increasing")),
            decreasing=tuple(form.values.getlist("decreasing")),
        )
        return choices.but(fit=settings)
    return choices


def _roles(form: Form) -> Roles:
    """The inputs are left to the library until a tick changes, and again for a new result."""
    target, ticked = form.text("target"), form.values.getlist("inputs")
    is_untouched = form.text("automatic") and ticked == form.values.getlist("shown-inputs")
    is_automatic = is_untouched or target != form.text("shown-target")
    if not (ticked or is_automatic or "shown-target" not in form.values):
        form.errors["inputs"] = "A formula needs at least one input."
        ticked = form.values.getlist("shown-inputs")
    return Roles(
        target=target or None,
        inputs=() if is_automatic else tuple(ticked),
        ignore=tuple(filter(None, [form.text("ignore")])),
        group=form.text("group") or None,
        exclude=tuple(filter(None, [form.text("exclude")])),
    )


def _read(project: Project, choices: Choices, form: Form) -> tuple[Table | None, Dataset | None]:
    table = dataset = None
    if choices.tables:
        with form.blaming("tables", *READING_FIELDS):
            table = project.table(choices)
            culprit = "exclude" if choices.roles.exclude else "table"
            with form.blaming(culprit, "target", "inputs", "ignore", "area", *READING_FIELDS):
                dataset = project.dataset(table, choices)
    return table, dataset


def _start(project: Project, choices: Choices, form: Form) -> None:
    """Faults that can be found at once go beside their fields, rather than into a run."""
    table, dataset = _read(project, choices, form)
    is_study = form.text("run") == "study"
    with form.blaming("run"):
        if table is None or dataset is None:
            raise HushfitError("The table is not ready. See the message above.")
        if is_study:
            with form.blaming("study-settings"):
                project.study_settings()
            if choices.test_rows:
                with form.blaming("test-rows"):
                    find_rows([choices.test_rows], table, dataset)
        else:
            with form.blaming("directions"):
                choices.fit.directions(dataset)
            with form.blaming("single-leaf"):
                choices.fit.panel(dataset)
        if not form.errors:
            project.runner.start("study" if is_study else "fit", choices)


def _page(project: Project, choices: Choices, form: Form) -> Response:
    table, dataset = _read(project, choices, form)
    roles, settings = choices.roles, project.folder / STUDY_FILE
    form.values.update(target=roles.target or "", group=roles.group or "")
    form.suggest(
        asdict(choices.reading)
        | {
            "ignore": ", ".join(roles.ignore),
            "exclude": ", ".join(roles.exclude),
            "area": choices.area_m2,
            "model": choices.fit.model,
            "seed": choices.fit.seed,
            "single-leaf": choices.fit.single_leaf,
            "max-nodes": choices.fit.max_nodes,
            "test-rows": choices.test_rows,
            "pick": choices.pick,
            "study-settings": settings.read_text("utf-8-sig", "replace")
            if settings.exists()
            else "",
        }
    )
    return page(
        "data.html",
        project=project,
        form=form,
        choices=choices,
        table=table,
        dataset=dataset,
        ticked=[column.label for column in dataset.inputs] if dataset else roles.inputs,
        remarks=_remarks(dataset) if dataset else {},
        notices=map(reworded, dataset.notices if dataset else ()),
        preview=table and _preview(table),
        panels=dataset if isinstance(dataset, Panels) else None,
        bands=band_positions(table) if table else [],
        ratings=[figure.title for figure in FIGURES if figure != RW],
        models=MODELS,
    )


def _remarks(dataset: Dataset) -> dict[str, str]:
    """By label: a category's levels, or why a column is left out."""
    levels = {it.label: f"a category: {', '.join(it.levels)}" for it in dataset.inputs if it.levels}
    return levels | {item.what: reworded(item.reason) for item in dataset.columns_left_out}


def _preview(table: Table) -> list[tuple[object, ...]]:
    """The first rows, each after its number, as they were understood."""
    top = table.take(np.arange(min(len(table), max(5, _PREVIEWED_CELLS // len(table.labels)))))
    return list(zip(top.row_numbers, *map(top.texts, range(len(top.labels))), strict=True))
