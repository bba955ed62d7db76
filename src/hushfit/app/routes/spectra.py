"""Rating spectra or room levels, and their sheets."""

from pathlib import Path
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import FileResponse

from hushfit._core.columns import Column
from hushfit.acoustics.uncertainty import SITUATIONS
from hushfit.app.forms import Form, Submitted
from hushfit.app.pages import Work, page, redirect
from hushfit.app.project import staged
from hushfit.app.uploads import sample
from hushfit.app.workspace import Workspace
from hushfit.measurements.band_files import read_spectra
from hushfit.measurements.contents import holds_room_levels
from hushfit.measurements.fields import AREA, VOLUME
from hushfit.measurements.levels import reduce_levels
from hushfit.measurements.results import rate_spectra
from hushfit.measurements.spectra import Spectra

router = APIRouter()

_DETAILS = ("Laboratory", "Client")
_RATINGS, _REDUCED = "ratings", "spectra"
_FORMATS = {".xlsx": "Excel", ".csv": "CSV"}


@router.get("/spectra")
def overview(workspace: Work, form: Submitted) -> Response:
    return page(
        "spectra.html",
        form=form,
        ratings=workspace.shelves["spectra"],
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
    """The files to keep. What the file holds decides, not a volume that was left in the form."""
    from hushfit.report.acoustics import rating_pages  # Matplotlib's figures are slow to import.

    area_m2, volume_m3 = form.number("area", Column(AREA)), form.number("volume", Column(VOLUME))
    if form.errors:
        return {}
    as_given, files = "as-given" in form.values, {}
    if holds_room_levels(spectra):
        with form.blaming("files", "area", "volume"):
            spectra = reduce_levels(
                spectra, area_m2=area_m2, volume_m3=volume_m3, as_given=as_given
            )
            spectra = spectra.named(form.text("name"))
            files = {_REDUCED + kind: spectra.file(_REDUCED + kind) for kind in _FORMATS}
    if form.errors:
        return {}
    situation = form.text("situation") if form.text("situation") in SITUATIONS else "A"
    rated = rate_spectra(spectra, situation, name=form.text("name"), as_given=as_given)
    files |= {_RATINGS + kind: rated.file(_RATINGS + kind) for kind in _FORMATS}
    details = {name: form.text(name) for name in _DETAILS if form.text(name)}
    return {**files, **rating_pages(rated, details, area_m2)}


@router.get("/spectra/{name}")
def ratings(workspace: Work, name: str) -> Response:
    from hushfit.report.acoustics import OVERVIEW

    files = _files(workspace, name)

    def formats(stem: str) -> dict[str, str]:
        return {stem + kind: title for kind, title in _FORMATS.items() if stem + kind in files}

    return page(
        "rated.html",
        name=name,
        sheets=sorted(file for file in files if file.endswith(".html") and file != OVERVIEW),
        overview=OVERVIEW,
        tables={stem: formats(stem) for stem in (_REDUCED, _RATINGS)},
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
