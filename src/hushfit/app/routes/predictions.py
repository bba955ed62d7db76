"""A model's answers for a whole table of recipes."""

from collections.abc import Sequence

import numpy as np
from fastapi import APIRouter, HTTPException, Response

from hushfit._core.columns import Column
from hushfit.app.drawing import digits_earned
from hushfit.app.forms import Form, Submitted
from hushfit.app.pages import Chosen, download, page
from hushfit.app.project import Project, staged
from hushfit.app.spectrum_plot import SpectrumPlot, spectrum_plots
from hushfit.app.uploads import Upload
from hushfit.model import Model
from hushfit.model.acoustic.spectrum import SpectrumModel, adapted
from hushfit.model.predicting import Predictions, predict_table
from hushfit.tables import read_inputs, read_table

router = APIRouter()

_MOST_CURVES = 12
Curves = Sequence[tuple[str, SpectrumPlot | None]]
"""Each with its recipe's name."""


@router.get("/projects/{name}/predict")
def ask(project: Chosen, form: Submitted) -> Response:
    return _page(project, form)


@router.post("/projects/{name}/predict")
def predict(project: Chosen, form: Submitted) -> Response:
    model = project.slicer().model
    with form.reading_files():
        upload = form.upload()
        if found := _predicted(model, upload, form):
            predictions, curves = found
            files = project.add_predictions(upload, predictions)
            return _page(project, form, predictions, files, curves)
    return _page(project, form)


@router.get("/projects/{name}/predictions/{file}")
def predictions_file(project: Chosen, file: str) -> Response:
    if path := project.predictions().get(file):
        return download(f"{project.name}-{file}", path.read_bytes())
    raise HTTPException(404)


def _predicted(model: Model, upload: Upload, form: Form) -> tuple[Predictions, Curves] | None:
    level = form.number("level", Column("Certainty")) or 0.9
    with form.blaming("area"):
        model = adapted(model, area_m2=form.number("area", Column("Test area (m²)")))
    if form.errors:
        return None
    with staged([upload]) as (path,):
        table = read_table(path, form.reading(), keep_asides=True)
    extrapolate = "extrapolate" in form.values
    predictions = predict_table(model, table, level=level, extrapolate=extrapolate)
    rows = np.flatnonzero(~np.isnan(predictions.answers.predicted))[:_MOST_CURVES]
    X = read_inputs(table, model.inputs)[rows]
    plots = spectrum_plots(model, X, level, extrapolate=extrapolate) if rows.size else []
    return predictions, [
        (table.specimens[row], plot) for row, plot in zip(rows, plots, strict=False)
    ]


def _page(
    project: Project,
    form: Form,
    predictions: Predictions | None = None,
    files: tuple[str, ...] = (),
    curves: Curves = (),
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
        curves=curves,
    )
