"""The one loop that refits a pipeline without each fold in turn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, Generic, TypeVar

import numpy as np

from hushfit._core.arrays import Floats, Integers
from hushfit.parallel import Progress, no_progress, run_tasks
from hushfit.validation.folds import splits

Fit = TypeVar("Fit")


@dataclass(frozen=True, slots=True, eq=False)
class Trial(Generic[Fit]):
    """`learn` is given the positions of the training rows, and those of the held-out rows."""

    learn: Callable[[Integers, Integers], Fit]
    folds: Integers
    with_final: bool = False
    """Whether to learn from all the rows too."""

    def splits(self) -> list[tuple[Integers, Integers]]:
        every = np.arange(len(self.folds))
        return [(every, every[:0])] * self.with_final + splits(self.folds)


@dataclass(frozen=True, slots=True, eq=False)
class Refits(Generic[Fit]):
    folds: Integers
    fits: Sequence[Fit]
    """Any fit to all the rows, and then one for each fold."""

    @property
    def final(self) -> Fit:
        return self.fits[0]

    @property
    def by_fold(self) -> Sequence[Fit]:
        return self.fits[-len(np.unique(self.folds)) :]

    def held_out(self, predict: Callable[[Fit, Integers], Floats]) -> Floats:
        """Each row's values from the fit that left it out. `predict` is given those rows."""
        tests = [test for _, test in splits(self.folds)]
        values = np.concatenate(list(map(predict, self.by_fold, tests)))
        return values[np.argsort(np.concatenate(tests))]


def cross_validate(
    trials: Sequence[Trial[Any]],
    *,
    n_jobs: int | None = 1,
    progress: Progress = no_progress,
    stage: str = "",
) -> list[Refits[Any]]:
    """All the trials share one pool of workers. Give the longest first."""
    tasks = [[partial(trial.learn, *split) for split in trial.splits()] for trial in trials]
    every = [task for own in tasks for task in own]
    fits = iter(run_tasks(every, n_jobs=n_jobs, progress=progress, stage=stage))
    return [
        Refits(trial.folds, list(islice(fits, len(own))))
        for trial, own in zip(trials, tasks, strict=True)
    ]
