"""A project's tables: how they were read, the role of each column, and starting a run."""

from contextlib import suppress
from dataclasses import asdict, replace

import numpy as np
from fastapi import APIRouter, Response

from hushfit._core.files import write_files
from hushfit.acoustics.figures import FIGURES, RW
from hushfit.app.choosing import as_values, changed_fields, chosen, fields_of
from hushfit.app.forms import READING_FIELDS, Form, Submitted
from hushfit.app.pages import Own, page, redirect
from hushfit.app.project import CHANGING, STUDY_FILE, Project
from hushfit.app.records import Choices
from hushfit.errors import HushfitError
from hushfit.fitting import MODELS
from hushfit.formula.law import Law
from hushfit.measurements.band_columns import band_positions
from hushfit.measurements.panels import Panels
from hushfit.tables import Dataset, Roles, Table
from hushfit.tables.account import column_roles
from hushfit.tables.naming import find_rows

router = APIRouter()

_PREVIEWED_CELLS = 2_000
_ROLE_FIELDS = ("inputs", "ignore", "blank", "confirm", "bounds", "area")


@router.get("/projects/{name}/data")
def show(project: Own) -> Response:
    return _page(project, project.choices(), Form())


@router.post("/projects/{name}/data")
def choose(project: Own, form: Submitted) -> Response:
    """Keep the changes, and start a run if its button sent them."""
    with CHANGING:
        earlier = project.choices()
        choices = chosen(form, earlier, _read(project, earlier, Form())[1])
        if form.text("afresh"):
            choices = choices.but(roles=Roles(exclude=choices.roles.exclude), description=None)
        choices.write(project.folder)
    if "study-settings" in changed_fields(form):
        write_files({project.folder / STUDY_FILE: form.text("study-settings") + "\n"})
    if form.text("run"):
        _start(project, choices, form)
        if not form.errors:
            return redirect(f"{project.url}/report")
    return _page(project, choices, form)


@router.post("/projects/{name}/tables")
def change_tables(project: Own, form: Submitted) -> Response:
    with form.reading_files():
        if name := form.text("remove") or form.text("restore"):
            project.use_table(name, is_used=not form.text("remove"))
        else:
            form.suggest(asdict(project.choices().reading))
            project.add_tables(form.uploads(), form.reading(), replacing=form.text("replace"))
        return redirect(f"{project.url}/data")
    return page("adding.html", project=project, form=form)


def _read(project: Project, choices: Choices, form: Form) -> tuple[Table | None, Dataset | None]:
    table = dataset = None
    if choices.in_use:
        with form.blaming("tables", *READING_FIELDS):
            table = project.table(choices)
            try:
                dataset = project.dataset(table, choices)
            except HushfitError:
                culprit = _culprit(project, table, choices)
                with form.blaming(culprit, "target", *_ROLE_FIELDS, *READING_FIELDS):
                    raise
    return table, dataset


def _culprit(project: Project, table: Table, choices: Choices) -> str:
    """The field to blame where a fault names none: one without which the table can be read."""
    for name, without in (
        ("symbol", replace(choices.roles, symbol=())),
        ("derive", replace(choices.roles, symbol=(), derive=(), inputs=())),
    ):
        with suppress(HushfitError):
            if getattr(choices.roles, name):
                project.dataset(table, choices.but(roles=without))
                return name
    return "exclude" if choices.roles.exclude else "table"


def _law(choices: Choices, dataset: Dataset | None, form: Form) -> Law | None:
    with form.blaming("formula"):
        return choices.fit.law(dataset) if dataset else None
    return None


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
            _law(choices, dataset, form)
            with form.blaming("directions"):
                choices.fit.directions(dataset)
            with form.blaming("single-leaf"):
                choices.fit.panel(dataset)
        if not form.errors:
            project.runner.start("study" if is_study else "fit", choices)


def _page(project: Project, choices: Choices, form: Form) -> Response:
    """The fields show what is stored, except those that were refused, which wait to be mended."""
    refused = {name: form.values.getlist(name) for name in changed_fields(form) & set(form.errors)}
    refused.pop("inputs", None)
    table, dataset = _read(project, choices, form)
    settings = project.folder / STUDY_FILE
    study = settings.read_text("utf-8-sig", "replace") if settings.exists() else ""
    form.values = as_values(fields_of(choices, dataset) | {"study-settings": [study]} | refused)
    return page(
        "data.html",
        project=project,
        form=form,
        refused=sorted(refused),
        choices=choices,
        table=table,
        dataset=dataset,
        law=_law(choices, dataset, form),
        remarks=_remarks(dataset) if dataset else {},
        notices=dataset.notices if dataset else (),
        preview=table and _preview(table),
        panels=dataset if isinstance(dataset, Panels) else None,
        bands=band_positions(table) if table else [],
        ratings=[figure.title for figure in FIGURES if figure != RW],
        models=MODELS,
    )


def _remarks(dataset: Dataset) -> dict[str, str]:
    """By label: what a column holds, or why it is left out."""
    remarks = {label: remark for _, label, remark in column_roles(dataset)}
    return remarks | {item.what: item.reason for item in dataset.columns_left_out}


def _preview(table: Table) -> list[tuple[object, ...]]:
    """The first rows, each after its number, as they were understood."""
    top = table.take(np.arange(min(len(table), max(5, _PREVIEWED_CELLS // len(table.labels)))))
    return list(zip(top.row_numbers, *map(top.texts, range(len(top.labels))), strict=True))
