"""What the routes share: finding the project, and turning templates into responses."""

from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import ChoiceLoader, PackageLoader

from hushfit.app.project import Project
from hushfit.app.shelves import changed
from hushfit.app.workspace import Workspace
from hushfit.limits import MAX_FILE_BYTES
from hushfit.report.page import environment

_templates = environment.overlay(
    loader=ChoiceLoader([PackageLoader("hushfit.app"), PackageLoader("hushfit.report")]),
    auto_reload=False,
)
_templates.filters = _templates.filters | {
    "dated": lambda path: f"{changed(path):%Y-%m-%d %H:%M}",
}


def page(template: str, /, **context: object) -> HTMLResponse:
    """A form with faults is a page like any other, so that browsers log no error for it."""
    return HTMLResponse(
        _templates.get_template(template).render(context, most_bytes=MAX_FILE_BYTES)
    )


def problem(message: str, status: int) -> Response:
    response = page("problem.html", message=message)
    response.status_code = status
    return response


def redirect(url: str) -> Response:
    return RedirectResponse(url, 303)


def download(name: str, content: str | bytes) -> Response:
    disposition = f"attachment; filename*=utf-8''{quote(name)}"
    return Response(
        content, media_type="application/octet-stream", headers={"Content-Disposition": disposition}
    )


async def _workspace(request: Request) -> Workspace:
    return request.app.state.workspace


Work = Annotated[Workspace, Depends(_workspace)]


async def _project(name: str, workspace: Work) -> Project:
    if project := workspace.project(name):
        return project
    raise HTTPException(404)


Chosen = Annotated[Project, Depends(_project)]


async def _own_project(project: Chosen) -> Project:
    if project.is_built_in:
        raise HTTPException(404)
    return project


Own = Annotated[Project, Depends(_own_project)]
