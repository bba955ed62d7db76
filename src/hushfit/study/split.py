"""The search for the split and SMOTE settings whose data sets resemble each other most."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from hushfit._core.arrays import Floats, Integers
from hushfit.errors import HushfitError
from hushfit.formula.features import feature_matrix, features_of
from hushfit.parallel import Progress, no_progress, run_tasks
from hushfit.study.settings import PAPER, Settings
from hushfit.study.similarity import compare
from hushfit.study.smote import Clustering, Synthetic, synthetic_count
from hushfit.tables import Dataset
from hushfit.validation import Predictor, Scores, score

LEAST_ROWS = 2
"""On each side of a split, since a variance needs two."""

REAL, AUGMENTED, TEST, ALL = "Train (real)", "Train (SMOTE)", "Test", "All original"


@dataclass(frozen=True, kw_only=True, eq=False)
class Partition:
    """The paper's four data sets. Models learn from `augmented` and are chosen on `test`."""

    original: Dataset
    training: Dataset
    augmented: Dataset
    test: Dataset

    @cached_property
    def sets(self) -> dict[str, Dataset]:
        return {REAL: self.training, AUGMENTED: self.augmented, TEST: self.test, ALL: self.original}

    @property
    def parts(self) -> dict[str, Dataset]:
        """The training and test sets, with the augmented one only if it differs."""
        names = (REAL, AUGMENTED, TEST) if self.synthetic_rows else (REAL, TEST)
        return {name: self.sets[name] for name in names}

    @property
    def synthetic_rows(self) -> int:
        return len(self.augmented.y) - len(self.training.y)

    def scores(self, predict: Predictor) -> dict[str, Scores]:
        return {name: score(rows.y, predict(rows.X)) for name, rows in self.sets.items()}

    def without_smote(self) -> "Partition":
        return replace(self, augmented=self.training)


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Configuration:
    """One split with one pair of SMOTE settings; these are None if no rows are added."""

    split: int
    """Counted from 1."""
    clusters: int | None = None
    neighbours: int | None = None
    against_test: Floats
    """Shape (2, 4): `compare` for the target, and its means over the inputs (of |d|)."""
    against_synthetic: Floats | None = None
    score: float


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class SplitSearch:
    configurations: tuple[Configuration, ...]
    best: Configuration
    partition: Partition
    is_fixed: bool
    """Whether the user gave the test rows."""
    notes: tuple[str, ...]


def search_splits(
    dataset: Dataset,
    settings: Settings = PAPER,
    *,
    seed: int = 0,
    test_rows: Sequence[int] | None = None,
    progress: Progress = no_progress,
) -> SplitSearch:
    """Score every split with every pair of SMOTE settings, and keep the lowest.

    `test_rows`, positions from 0, fixes the split; the SMOTE settings are still searched.
    """
    rng = np.random.default_rng(seed)
    rows = len(dataset.y)
    if test_rows is None:
        held = rows - training_count(rows, settings.split.training_share)
        tests = [np.sort(rng.permutation(rows)[:held]) for _ in range(settings.split.repeats)]
    else:
        tests = [_checked(test_rows, rows)]
    trials = [
        _Trial(dataset, settings, number, test, int(rng.integers(2**32)))
        for number, test in enumerate(tests, start=1)
    ]
    tasks = [trial.configurations for trial in trials]
    scored = run_tasks(tasks, progress=progress, stage="Choosing the split")
    configurations = tuple(configuration for some in scored for configuration in some)
    best = min(configurations, key=lambda configuration: configuration.score)
    partition, notes = trials[best.split - 1].partition(best)
    return SplitSearch(
        configurations=configurations,
        best=best,
        partition=partition,
        is_fixed=test_rows is not None,
        notes=notes,
    )


def training_count(rows: int, share: float) -> int:
    if rows < 2 * LEAST_ROWS:
        raise HushfitError(f"A split needs at least {2 * LEAST_ROWS} rows, not {rows}.")
    return min(max(round(rows * share), LEAST_ROWS), rows - LEAST_ROWS)


def _checked(test_rows: Sequence[int], rows: int) -> Integers:
    test = np.unique(np.asarray(test_rows, dtype=np.intp))
    if not LEAST_ROWS <= len(test) <= rows - LEAST_ROWS:
        raise HushfitError(
            f"Name between {LEAST_ROWS} and {rows - LEAST_ROWS} of the {rows} rows as test rows, "
            f"not {len(test)}. The paper holds out 30% of them."
        )
    if test[0] < 0 or test[-1] >= rows:
        raise HushfitError(f"Test rows are positions from 0 to {rows - 1}.")
    return test


@dataclass(frozen=True, slots=True, eq=False)
class _Trial:
    """One split, with the seed of its synthetic rows."""

    dataset: Dataset
    settings: Settings
    number: int
    test: Integers
    seed: int

    def configurations(self) -> list[Configuration]:
        training, test = self._halves()
        versus_training = partial(self._compare, self._columns(training))
        against_test = versus_training(self._columns(test))
        plain = Configuration(
            split=self.number, against_test=against_test, score=self._penalty(against_test)
        )
        smote = self.settings.smote
        if not synthetic_count(len(training.y), smote):
            return [plain]
        clusterings = {count: Clustering(training, count, self.seed) for count in smote.clusters}
        pairs = [(count, k) for count in smote.clusters for k in smote.neighbours]
        synthetic = [self._columns(clusterings[count].interpolate(k, smote)) for count, k in pairs]
        return [
            replace(
                plain,
                clusters=count,
                neighbours=k,
                against_synthetic=statistics,
                score=plain.score + self._penalty(statistics),
            )
            for (count, k), statistics in zip(
                pairs, versus_training(np.array(synthetic)), strict=True
            )
        ]

    def partition(self, chosen: Configuration) -> tuple[Partition, tuple[str, ...]]:
        training, test = self._halves()
        plain = Partition(original=self.dataset, training=training, augmented=training, test=test)
        if chosen.clusters is None or chosen.neighbours is None:
            return plain, (f"SMOTE adds nothing: {len(training.y)} training rows meet its limit.",)
        clustering = Clustering(training, chosen.clusters, self.seed)
        synthetic = clustering.interpolate(chosen.neighbours, self.settings.smote)
        return replace(plain, augmented=synthetic.added_to(training)), synthetic.notes

    def _halves(self) -> tuple[Dataset, Dataset]:
        others = np.delete(np.arange(len(self.dataset.y)), self.test)
        return self.dataset.take(others), self.dataset.take(self.test)

    def _columns(self, rows: Dataset | Synthetic) -> Floats:
        """Shape (1 + features, rows), the target first."""
        features = features_of(self.dataset.inputs, first_level=True)
        return np.vstack([rows.y, feature_matrix(features, rows.X).T])

    def _compare(self, training: Floats, others: Floats) -> Floats:
        statistics = compare(training, others, centre=self.settings.split.levene_centre)
        over_inputs = np.abs(statistics[..., 1:, :]).mean(axis=-2)
        return np.stack([statistics[..., 0, :], over_inputs], axis=-2)

    def _penalty(self, statistics: Floats) -> float:
        effects = np.abs(statistics[:, 3]).sum()
        return float((1 - statistics[:, :3]).sum() + self.settings.split.effect_weight * effects)
