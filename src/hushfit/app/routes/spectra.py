"""Rating spectra, and their sheets."""

from pathlib import Path
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import FileResponse

from hushfit.acoustics.uncertainty import SITUATIONS
from hushfit.app.forms import READING_FIELDS, Submitted
from hushfit.app.pages import Work, page, redirect
from hushfit.app.uploads import sample
from hushfit.app.workspace import Workspace, staged
from hushfit.measurements.band_files import read_spectra
from hushfit.measurements.results import rate_spectra
from hushfit.report.acoustics import OVERVIEW, rating_pages
from hushfit.tables import for_excel

router = APIRouter()

_DETAILS = ("Laboratory", "Client")
_RATINGS = "ratings.csv"


@router.get("/spectra")
def overview(workspace: Work, form: Submitted) -> Response:
    return page(
        "spectra.html",
        form=form,
        ratings=workspace.ratings(),
        details=_DETAILS,
        situations=SITUATIONS,
    )


@router.post("/spectra")
def rate(workspace: Work, form: Submitted) -> Response:
    with form.blaming("files", *READING_FIELDS):
        upload = sample("spectra_simulated.csv") if form.text("sample") else form.uploads()[0]
        situation = form.text("situation") if form.text("situation") in SITUATIONS else "A"
        with staged([upload]) as (path,):
            rated = rate_spectra(read_spectra(path, form.reading()), situation)
        pages = rating_pages(rated, {name: form.text(name) for name in _DETAILS if form.text(name)})
        name = workspace.add_rating(upload, {**pages, _RATINGS: for_excel(rated.to_csv())})
        return redirect(f"/spectra/{quote(name)}")
    return overview(workspace, form)


@router.get("/spectra/{name}")
def ratings(workspace: Work, name: str) -> Response:
    sheets = sorted(_files(workspace, name).keys() - {OVERVIEW, _RATINGS})
    return page("rated.html", name=name, sheets=sheets, overview=OVERVIEW, table=_RATINGS)


@router.get("/spectra/{name}/{file}")
def rating_file(workspace: Work, name: str, file: str) -> Response:
    if path := _files(workspace, name).get(file):
        return FileResponse(path)
    raise HTTPException(404)


def _files(workspace: Workspace, name: str) -> dict[str, Path]:
    if folder := workspace.ratings().get(name):
        return {path.name: path for path in folder.iterdir() if path.is_file()}
    raise HTTPException(404)
