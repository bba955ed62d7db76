"""The whole protocol rerun inside outer folds, and scored on rows that it never saw."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np

from hushfit._core.arrays import Floats, Integers
from hushfit.errors import HushfitError
from hushfit.estimators.choices import FAMILIES
from hushfit.estimators.formula import FormulaRegressor
from hushfit.parallel import Progress, no_progress, run_tasks
from hushfit.study.contender import TITLES, Contender
from hushfit.study.ensembles import search_boosting, search_forests
from hushfit.study.multigene import search_multigene
from hushfit.study.regressions import fit_regressions
from hushfit.study.settings import PAPER, Settings
from hushfit.study.split import LEAST_ROWS, Partition, search_splits
from hushfit.tables import Dataset
from hushfit.validation import (
    Difference,
    HeldOut,
    make_folds,
    replicate_groups,
    rmse_difference,
)
from hushfit.validation.cross_validation import Refits, Trial, cross_validate


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Audit:
    """A family that cannot be fitted in every fold is absent."""

    folds: Integers
    held_out: dict[str, HeldOut]
    """The protocol's families, and "formula": `FormulaRegressor` on the same folds."""
    without_smote: dict[str, HeldOut]
    """The same splits with no synthetic rows. Empty if SMOTE added none in any fold."""
    against_formula: dict[str, Difference]
    """A family's RMSE minus the formula's."""
    against_multigene: dict[str, Difference]
    """A regression's RMSE minus that of the multigene protocol."""
    smote_effect: dict[str, Difference]
    """RMSE with SMOTE minus RMSE without."""

    @property
    def best(self) -> str:
        return min(self.held_out, key=lambda name: self.held_out[name].scores.rmse)


def run_audit(
    dataset: Dataset,
    settings: Settings = PAPER,
    *,
    seed: int = 0,
    n_jobs: int = 1,
    progress: Progress = no_progress,
) -> Audit:
    """Within each fold, the protocol chooses its own split, settings and equation afresh."""
    folds = outer_folds(dataset, settings, seed)
    splitting = Trial(lambda train, _: _partition(dataset.take(train), settings, seed), folds)
    partitions = cross_validate(
        [splitting], n_jobs=n_jobs, progress=progress, stage="Audit: choosing splits"
    )[0].by_fold

    steps: list[_Step] = [
        partial(search_forests, seed=seed),
        partial(search_boosting, seed=seed),
        partial(search_multigene, seed=seed),
        fit_regressions,
    ]
    jobs: list[tuple[tuple[bool, ...], int, Callable[[], dict[str, Floats]]]] = []
    for fold, partition in enumerate(partitions):
        X = dataset.X[folds == fold]
        for uses_smote, rows in _variants(partition).items():
            jobs += [(uses_smote, fold, partial(_predict, s, rows, settings, X)) for s in steps]
        jobs.append(((True,), fold, partial(_predict_by_formula, partition.original, seed, X)))
    tasks = [task for *_, task in jobs]
    results = run_tasks(
        tasks, n_jobs=n_jobs, progress=progress, stage="Audit: rerunning the protocol"
    )

    def gather(with_smote: bool) -> dict[str, HeldOut]:
        by_fold: list[dict[str, Floats]] = [{} for _ in partitions]
        for (uses_smote, fold, _), predictions in zip(jobs, results, strict=True):
            if with_smote in uses_smote:
                by_fold[fold] |= predictions
        return _assembled(by_fold, dataset, folds)

    held_out = gather(True)
    without = gather(False) if any(partition.synthetic_rows for partition in partitions) else {}
    groups = replicate_groups(dataset.X, dataset.groups)

    def difference(first: HeldOut, second: HeldOut) -> Difference:
        level = settings.audit.level
        return rmse_difference(
            dataset.y, first.scored, second.scored, groups, level=level, seed=seed
        )

    formula = held_out["formula"]
    families = {name: family for name, family in held_out.items() if family is not formula}
    return Audit(
        folds=folds,
        held_out=held_out,
        without_smote=without,
        against_formula={name: difference(it, formula) for name, it in families.items()},
        against_multigene={
            name: difference(held_out[name], held_out["multigene"])
            for name in FAMILIES
            if name in held_out
        },
        smote_effect={
            name: difference(it, without[name]) for name, it in families.items() if name in without
        },
    )


def quick_check(
    dataset: Dataset,
    settings: Settings = PAPER,
    *,
    seed: int = 0,
    n_jobs: int = 1,
    progress: Progress = no_progress,
) -> HeldOut:
    """The multigene protocol in the audit's folds, cut to one split and the largest size."""
    sizes = {"genes": settings.multigene.genes[-1:], "depths": settings.multigene.depths[-1:]}
    cut = settings.model_copy(
        update={
            "split": settings.split.model_copy(update={"repeats": 1}),
            "multigene": settings.multigene.model_copy(update=sizes),
        }
    )

    def refit(train: Integers, test: Integers) -> Contender:
        partition = _partition(dataset.take(train), cut, seed)
        return search_multigene(partition, cut, seed=seed).final.contender

    folds = outer_folds(dataset, settings, seed)
    (refits,) = cross_validate(
        [Trial(refit, folds)], n_jobs=n_jobs, progress=progress, stage="Calibrating intervals"
    )
    predicted = refits.held_out(lambda fit, test: fit.predict(dataset.X[test]))
    return HeldOut.of(predicted, dataset.y, folds)


def outer_folds(dataset: Dataset, settings: Settings, seed: int) -> Integers:
    folds = make_folds(dataset.X, dataset.groups, count=settings.audit.folds, seed=seed)
    if (left := len(folds) - np.bincount(folds).max()) < 2 * LEAST_ROWS:
        raise HushfitError(
            f"Holding out the largest fold leaves {left} rows, and the protocol needs "
            f"{2 * LEAST_ROWS}. Add specimens, or group by a column with smaller groups."
        )
    return folds


class _Outcome(Protocol):
    @property
    def contenders(self) -> dict[str, Contender]: ...


_Step = Callable[[Partition, Settings], _Outcome]


def _partition(inside: Dataset, settings: Settings, seed: int) -> Partition:
    return search_splits(inside, settings, seed=seed).partition


def _variants(partition: Partition) -> dict[tuple[bool, ...], Partition]:
    """The runs of one fold, by whether they count as with SMOTE, without it, or both."""
    if not partition.synthetic_rows:
        return {(True, False): partition}
    return {(True,): partition, (False,): partition.without_smote()}


def _predict(step: _Step, partition: Partition, settings: Settings, X: Floats) -> dict[str, Floats]:
    return {name: it.predict(X) for name, it in step(partition, settings).contenders.items()}


def _predict_by_formula(inside: Dataset, seed: int, X: Floats) -> dict[str, Floats]:
    return {"formula": FormulaRegressor(random_state=seed).fit_dataset(inside).formula_.evaluate(X)}


def _assembled(
    by_fold: list[dict[str, Floats]], dataset: Dataset, folds: Integers
) -> dict[str, HeldOut]:
    def held_out(name: str) -> HeldOut:
        predicted = Refits(folds, by_fold).held_out(lambda fold, _: fold[name])
        return HeldOut.of(predicted, dataset.y, folds)

    return {name: held_out(name) for name in TITLES if all(name in fold for fold in by_fold)}
