"""The list of projects, and starting one from a table, the sample or a saved model."""

from typing import Literal

from fastapi import APIRouter, Response

from hushfit.app.forms import Submitted
from hushfit.app.pages import Work, page, redirect
from hushfit.app.project import CHANGING
from hushfit.app.uploads import sample
from hushfit.errors import HushfitError

router = APIRouter()


@router.get("/projects")
def overview(workspace: Work, form: Submitted) -> Response:
    return page("projects.html", workspace=workspace, form=form)


@router.post("/projects")
def start(workspace: Work, form: Submitted) -> Response:
    with form.reading_files():
        uploads = [sample("panels_simulated.csv")] if form.text("sample") else form.uploads()
        return redirect(workspace.add_project(uploads, form.reading()).url)
    return overview(workspace, form)


@router.post("/models")
def open_model(workspace: Work, form: Submitted) -> Response:
    with form.blaming("model-file"):
        if not form.files:
            raise HushfitError("Choose a model.json that hushfit saved.")
        return redirect(workspace.add_model(form.upload()).url)
    return overview(workspace, form)


@router.post("/shelves/{kind}")
def rearrange(workspace: Work, kind: Literal["projects", "spectra"], form: Submitted) -> Response:
    shelf, name, action = workspace.shelves[kind], form.text("name"), form.text("do")
    with CHANGING:
        project = workspace.project(name) if kind == "projects" else None
        if project and project.is_running:
            raise HushfitError(f"{name} is running. Wait, or cancel it first.")
        if action == "rename":
            shelf.rename(name, form.text("wish"))
        elif action == "remove":
            shelf.remove(name)
        elif action == "restore":
            shelf.restore(name)
    return redirect(f"/{kind}")
