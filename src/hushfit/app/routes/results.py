"""A run's progress, its report, and the files to take away."""

import io
import re
import time
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import HTMLResponse

from hushfit._core.files import MODEL_FILE
from hushfit.app.forms import Form, Submitted
from hushfit.app.jobs import LOG_FILE
from hushfit.app.pages import Chosen, Own, Work, download, page, redirect
from hushfit.app.project import Project
from hushfit.app.uploads import Upload
from hushfit.export import export
from hushfit.formula.printing import to_text
from hushfit.model import to_json
from hushfit.model.acoustic.spectrum import SpectrumModel
from hushfit.model.shortening import shortened, sizes
from hushfit.report.folder import REPORT_FILE

router = APIRouter()

_FILES = (MODEL_FILE, REPORT_FILE, "tables.xlsx", "formula.tex", LOG_FILE)


@router.get("/projects/{name}/report")
def report(project: Own) -> Response:
    return page("report.html", **_progress(project))


@router.get("/projects/{name}/report/shown")
def shown_report(project: Own, form: Submitted) -> Response:
    path = _file(project, form, REPORT_FILE)
    return HTMLResponse(path.read_text(encoding="utf-8"))


@router.get("/projects/{name}/progress")
def progress(project: Own, form: Submitted) -> Response:
    """The running job's card. When it ends, or writes a report, the whole page is due again."""
    if project.runner.is_busy() and form.text("report") == str(project.report_version):
        return page("progress.html", **_progress(project))
    return Response(headers={"HX-Refresh": "true"})


@router.post("/projects/{name}/cancel")
def cancel(project: Own) -> Response:
    project.runner.cancel()
    return redirect(f"{project.url}/report")


@router.get("/projects/{name}/downloads")
def downloads(project: Chosen) -> Response:
    is_formula = not isinstance(project.slicer().model, SpectrumModel)
    return page(
        "downloads.html", project=project, is_formula=is_formula, sizes=sizes, to_text=to_text
    )


@router.post("/projects/{name}/shorter")
def shorten(project: Chosen, workspace: Work, form: Submitted) -> Response:
    """As a new project, since this one's report describes the full formula."""
    model = shortened(project.slicer().model, form.whole("pick") or 0, form.text("result"))
    upload = Upload(f"{project.name}-short.json", to_json(model).encode())
    return redirect(workspace.add_model(upload).url)


@router.get("/projects/{name}/export/{to}")
def exported(project: Chosen, to: str, form: Submitted) -> Response:
    whole = project.slicer().model
    model = whole.result(form.text("result") or whole.target.label)
    result = re.findall(r"\w+", model.target.name) if whole.others else []
    return download(*export(model, to, name="-".join([project.name, *result, "formula"])))


@router.get(f"/projects/{{name}}/files/{MODEL_FILE}")
def model_file(project: Chosen, form: Submitted) -> Response:
    if form.text("run"):
        return result_file(project, MODEL_FILE, form)
    return download(f"{project.name}.json", to_json(project.slicer().model))


@router.get("/projects/{name}/files/figures.zip")
def figures(project: Own, form: Submitted) -> Response:
    with ZipFile(content := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for path in sorted(_file(project, form, "figures").iterdir()):
            archive.write(path, path.name)
    return _download(project, form, "figures.zip", content.getvalue())


@router.get("/projects/{name}/files/{file}")
def result_file(project: Own, file: str, form: Submitted) -> Response:
    if file not in _FILES:
        raise HTTPException(404)
    return _download(project, form, file, _file(project, form, file).read_bytes())


def _file(project: Project, form: Form, name: str) -> Path:
    """Of the latest run, or of the earlier one that the form names."""
    folder = project.runs().get(form.text("run")) if form.text("run") else project.folder
    if folder is None or not (folder / name).exists():
        raise HTTPException(404)
    return folder / name


def _download(project: Project, form: Form, name: str, content: bytes) -> Response:
    return download("-".join(filter(None, (project.name, form.text("run"), name))), content)


def _progress(project: Project) -> dict[str, object]:
    job = project.runner.latest()
    return {
        "project": project,
        "job": job,
        "message": job and job.message,
        "elapsed": job and divmod(round(time.time() - job.started), 60),
    }
