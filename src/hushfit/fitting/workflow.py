"""Fit the chosen model, and test its whole pipeline beside the baselines in five folds."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from hushfit.arrays import Floats, Integers
from hushfit.estimators.base import FormulaEstimator
from hushfit.estimators.baselines import Baseline, baselines
from hushfit.explain import explain, outliers
from hushfit.fitting.result import Contender, FitResult, Size
from hushfit.fitting.settings import FitSettings
from hushfit.formula import Formula
from hushfit.model.panel import PanelModel
from hushfit.parallel import Progress, no_progress, run_tasks
from hushfit.tables import Dataset
from hushfit.validation import (
    HeldOut,
    held_out_predictions,
    make_folds,
    replicate_groups,
    replicate_scatter,
    rmse_difference,
    score,
    splits,
)

_MOST_SHORTER_FORMULAS = 7
DEFAULTS = FitSettings()


def fit(
    dataset: Dataset,
    settings: FitSettings = DEFAULTS,
    *,
    n_jobs: int | None = 1,
    progress: Progress = no_progress,
) -> FitResult:
    """The result depends on `settings.seed`, but not on `n_jobs`."""
    X, y, panel = dataset.X, dataset.y, settings.panel(dataset)
    folds = make_folds(X, dataset.groups, seed=settings.seed)
    offered = baselines(dataset.inputs, rows=len(y) - int(np.bincount(folds).min()))
    running = [baseline for baseline in offered if baseline.most_rows]
    final, refits, rivals = _run_folds(dataset, settings, folds, running, n_jobs, progress)
    ceiling = panel.ceiling(X) if panel else np.full(len(y), np.inf)

    def held_out(formulas: Iterable[Formula]) -> Floats:
        predictors = [formula.evaluate for formula in formulas]
        return np.minimum(held_out_predictions(predictors, X, folds), ceiling)

    predicted = held_out(refit.formula_ for refit in refits)
    model = final.to_model(predicted, folds)
    if panel and panel.mass:
        model = PanelModel.extending(model, panel=panel)

    progress("Explaining the formula", 0, 1)
    judge = partial(_judge, dataset, folds, HeldOut.of(predicted, y, folds), settings.seed)
    title = "Formula" if settings.model == "formula" else f"Formula ({settings.model})"
    contenders = [
        judge("formula", title, predicted),
        *(judge(b.name, b.title, rivals[b.name], b.note) for b in running),
    ]
    return FitResult(
        dataset=dataset,
        settings=settings,
        model=model,
        folds=folds,
        held_out={contender.name: contender for contender in contenders},
        not_run={baseline.title: baseline.note for baseline in offered if not baseline.most_rows},
        shorter=_shorter(final, refits, held_out, y) if settings.model == "formula" else (),
        scatter=replicate_scatter(X, y),
        outliers=outliers(y, predicted),
        explanation=explain(model.evaluate, X, dataset.inputs, seed=settings.seed),
    )


def _run_folds(
    dataset: Dataset,
    settings: FitSettings,
    folds: Integers,
    running: Sequence[Baseline],
    n_jobs: int | None,
    progress: Progress,
) -> tuple[FormulaEstimator, list[FormulaEstimator], dict[str, Floats]]:
    """The fit to all rows, each fold's refit, and each baseline's held-out predictions."""
    parts = splits(folds)
    trainings = [dataset, *(dataset.take(train) for train, _ in parts)]
    rivalries = [(baseline, *part) for baseline in reversed(running) for part in parts]
    # Longest first, so that no core waits at the end.
    tasks: list[Callable[[], Any]] = [
        *(partial(settings.estimator(dataset).fit_dataset, rows) for rows in trainings),
        *(partial(b.held_out, dataset, train, test, settings.seed) for b, train, test in rivalries),
    ]
    results = run_tasks(tasks, n_jobs=n_jobs, progress=progress, stage="Fitting and testing")
    final, *refits = results[: len(trainings)]
    rivals = {baseline.name: np.empty(len(folds)) for baseline in running}
    for (baseline, _, test), values in zip(rivalries, results[len(trainings) :], strict=True):
        rivals[baseline.name][test] = values
    return final, refits, rivals


def _judge(
    dataset: Dataset,
    folds: Integers,
    chosen: HeldOut,
    seed: int,
    name: str,
    title: str,
    predicted: Floats,
    note: str = "",
) -> Contender:
    held_out = HeldOut.of(predicted, dataset.y, folds)
    if held_out.missing:
        note = f"no number for {held_out.missing:,} rows, each scored as a guess of the mean"
    groups = replicate_groups(dataset.X, dataset.groups)
    return Contender(
        name=name,
        title=title,
        predicted=predicted,
        scores=held_out.scores,
        gap=rmse_difference(dataset.y, held_out.scored, chosen.scored, groups, seed=seed),
        note=note,
    )


def _shorter(
    final: Any, refits: Sequence[Any], held_out: Callable[[Iterable[Formula]], Floats], y: Floats
) -> tuple[Size, ...]:
    """A spread of the smaller sizes, each scored by what every fold would choose under it."""
    offered = {final.within(formula.nodes).nodes for formula in final.front_}
    limits = sorted(nodes for nodes in offered if 0 < nodes < final.formula_.nodes)
    picks = np.linspace(0, len(limits) - 1, min(len(limits), _MOST_SHORTER_FORMULAS)).round()

    def size(limit: int) -> Size:
        predicted = held_out(refit.within(limit) for refit in refits)
        return Size(formula=final.within(limit), rmse=score(y, predicted).rmse)

    return tuple(size(limits[int(pick)]) for pick in picks)
