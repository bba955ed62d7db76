"""A model's answers for a whole table of recipes."""

from fastapi import APIRouter, HTTPException, Response

from hushfit.app.drawing import digits_earned
from hushfit.app.forms import Form, Submitted
from hushfit.app.pages import Chosen, download, page
from hushfit.app.uploads import Upload
from hushfit.app.workspace import Project, staged
from hushfit.columns import Column
from hushfit.model import Model
from hushfit.model.acoustic.spectrum import SpectrumModel, adapted
from hushfit.predicting import Predictions, predict_table
from hushfit.tables import read_table

router = APIRouter()


@router.get("/projects/{name}/predict")
def ask(project: Chosen, form: Submitted) -> Response:
    return _page(project, form)


@router.post("/projects/{name}/predict")
def predict(project: Chosen, form: Submitted) -> Response:
    model = project.slicer().model
    with form.reading_files():
        upload = form.upload()
        if predictions := _predicted(model, upload, form):
            files = project.add_predictions(upload, predictions)
            return _page(project, form, predictions, files)
    return _page(project, form)


@router.get("/projects/{name}/predictions/{file}")
def predictions_file(project: Chosen, file: str) -> Response:
    if path := project.predictions().get(file):
        return download(file, path.read_bytes())
    raise HTTPException(404)


def _predicted(model: Model, upload: Upload, form: Form) -> Predictions | None:
    level = form.number("level", Column("Certainty")) or 0.9
    with form.blaming("area"):
        model = adapted(model, area_m2=form.number("area", Column("Test area (m²)")))
    if form.errors:
        return None
    with staged([upload]) as (path,):
        table = read_table(path, form.reading(), keep_asides=True)
    return predict_table(model, table, level=level, extrapolate="extrapolate" in form.values)


def _page(
    project: Project,
    form: Form,
    predictions: Predictions | None = None,
    files: tuple[str, ...] = (),
) -> Response:
    model = project.slicer().model
    form.suggest({"level": 0.9})
    return page(
        "predict.html",
        project=project,
        model=model,
        form=form,
        has_bands=isinstance(model, SpectrumModel),
        predictions=predictions,
        digits_earned=digits_earned,
        files=files,
    )
