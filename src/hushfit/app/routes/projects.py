"""The list of projects, and starting one from a table, the sample or a saved model."""

from fastapi import APIRouter, Response

from hushfit.app.forms import Submitted
from hushfit.app.pages import Work, page, redirect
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
