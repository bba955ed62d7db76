"""Rating spectra or room levels, and their sheets."""

from pathlib import Path
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import FileResponse

from hushfit.acoustics.uncertainty import SITUATIONS
from hushfit.app.forms import Form, Submitted
from hushfit.app.pages import Work, page, redirect
from hushfit.app.uploads import sample
from hushfit.app.workspace import Workspace, staged
from hushfit.columns import Column
from hushfit.measurements.band_files import read_spectra
from hushfit.measurements.levels import AREA, VOLUME, reduce_levels
from hushfit.measurements.readings import holds_room_levels
from hushfit.measurements.results import rate_spectra
from hushfit.measurements.spectra import Spectra

router = APIRouter()

_DETAILS = ("Laboratory", "Client")
_RATINGS = "ratings.csv"
_REDUCED = "spectra.csv"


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
    with form.reading_files():
        upload = sample("spectra_simulated.csv") if form.text("sample") else form.upload()
        with staged([upload]) as (path,):
            files = _results(read_spectra(path, form.reading()), form)
        if not form.errors:
            return redirect(f"/spectra/{quote(workspace.add_rating(upload, files))}")
    return overview(workspace, form)


def _results(spectra: Spectra, form: Form) -> dict[str, str | bytes]:
    """The files to keep. A number for the volume says that these are room levels."""
    from hushfit.report.acoustics import rating_pages  # Matplotlib's figures are slow to import.

    area_m2, volume_m3 = form.number("area", Column(AREA)), form.number("volume", Column(VOLUME))
    files: dict[str, str | bytes] = {}
    if volume_m3 is not None or holds_room_levels(spectra):
        if area_m2 is None or volume_m3 is None:
            lacking = "area" if area_m2 is None else "volume"
            form.errors.setdefault(lacking, "Room levels need the test area and the room's volume.")
            return {}
        spectra = reduce_levels(spectra, area_m2=area_m2, volume_m3=volume_m3)
        files[_REDUCED] = spectra.file(_REDUCED)
    situation = form.text("situation") if form.text("situation") in SITUATIONS else "A"
    rated = rate_spectra(spectra, situation)
    details = {name: form.text(name) for name in _DETAILS if form.text(name)}
    return files | rating_pages(rated, details, area_m2) | {_RATINGS: rated.file(_RATINGS)}


@router.get("/spectra/{name}")
def ratings(workspace: Work, name: str) -> Response:
    from hushfit.report.acoustics import OVERVIEW

    files = _files(workspace, name).keys()
    return page(
        "rated.html",
        name=name,
        sheets=sorted(files - {OVERVIEW, _RATINGS, _REDUCED}),
        overview=OVERVIEW,
        table=_RATINGS,
        reduced=_REDUCED in files and _REDUCED,
    )


@router.get("/spectra/{name}/{file}")
def rating_file(workspace: Work, name: str, file: str) -> Response:
    if path := _files(workspace, name).get(file):
        return FileResponse(path)
    raise HTTPException(404)


def _files(workspace: Workspace, name: str) -> dict[str, Path]:
    if folder := workspace.ratings().get(name):
        return {path.name: path for path in folder.iterdir() if path.is_file()}
    raise HTTPException(404)
