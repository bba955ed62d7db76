"""The regression tree, and the grids of bagged and boosted trees (tables 9 to 11)."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import product
from math import ceil
from typing import NamedTuple, TypeVar

from sklearn.base import clone

from hushfit._core.arrays import Floats
from hushfit.errors import HushfitError
from hushfit.estimators.trees import BaggedTrees, LSBoost, RegressionTree
from hushfit.formula.features import feature_matrix, features_of
from hushfit.parallel import Progress, no_progress, run_tasks
from hushfit.study.contender import Contender
from hushfit.study.settings import PAPER, Settings
from hushfit.study.split import Partition
from hushfit.tables import Dataset
from hushfit.validation import Scores, score

Trees = TypeVar("Trees", bound=RegressionTree | BaggedTrees | LSBoost)
Point = TypeVar("Point")
Result = TypeVar("Result")


class Bagging(NamedTuple):
    mtry: int
    min_leaf: int


class Boosting(NamedTuple):
    rate: float
    max_splits: int
    trees: int


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Forests:
    """The winners are "treebagger", which tries all inputs at each split, and "forest"."""

    grid: dict[Bagging, Scores]
    """On the test rows."""
    chosen: dict[str, Bagging]
    contenders: dict[str, Contender]
    """The winners, and the single "tree"."""


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Boosted:
    """The winners are "boosting", by RMSE, and "boosting-mae"."""

    grid: dict[Boosting, Scores]
    """On the test rows."""
    chosen: dict[str, Boosting]
    contenders: dict[str, Contender]


def search_forests(
    partition: Partition,
    settings: Settings = PAPER,
    *,
    seed: int = 0,
    n_jobs: int = 1,
    progress: Progress = no_progress,
) -> Forests:
    def forest(point: Bagging) -> BaggedTrees:
        return BaggedTrees(trees=settings.forest.trees, random_state=seed, **point._asdict())

    mtry = mtry_grid(partition.original, settings)
    never_splits = len(partition.augmented.y) // 2 + 1
    grid = _run_distinct(
        map(Bagging._make, product(mtry, settings.forest.min_leaf)),
        same_as=lambda point: point._replace(min_leaf=min(point.min_leaf, never_splits)),
        task=lambda point: partial(_forest_scores, forest(point), partition),
        n_jobs=n_jobs,
        progress=progress,
        stage="Growing forests",
    )
    by_error = sorted(grid, key=lambda point: grid[point].rmse)
    chosen = {"treebagger": next(p for p in by_error if p.mtry == mtry[-1]), "forest": by_error[0]}
    refitted = {point: _contender(forest(point), partition) for point in set(chosen.values())}
    tree = _contender(RegressionTree(random_state=seed, **dict(settings.tree)), partition)
    winners = {name: refitted[point] for name, point in chosen.items()}
    return Forests(grid=grid, chosen=chosen, contenders={"tree": tree, **winners})


def mtry_grid(dataset: Dataset, settings: Settings) -> list[int]:
    """How many inputs a split may try. All of them is always a choice: it is TreeBagger."""
    inputs = len(features_of(dataset.inputs, first_level=True))
    wanted = settings.forest.mtry or (1, ceil(inputs / 3), ceil(2 * inputs / 3))
    if max(wanted) > inputs:
        raise HushfitError(f"The setting 'forest.mtry' cannot exceed the {inputs} inputs.")
    return sorted({*wanted, inputs})


def search_boosting(
    partition: Partition,
    settings: Settings = PAPER,
    *,
    seed: int = 0,
    n_jobs: int = 1,
    progress: Progress = no_progress,
) -> Boosted:
    options = settings.boosting
    most_splits = max(len(partition.augmented.y) // options.min_leaf - 1, 1)

    def reachable(point: Boosting) -> Boosting:
        return point._replace(max_splits=min(point.max_splits, most_splits))

    def booster(point: Boosting) -> LSBoost:
        sizes = {"min_leaf": options.min_leaf, "min_parent": options.min_parent}
        return LSBoost(random_state=seed, **sizes, **reachable(point)._asdict())

    # The longest run passes through every shorter one.
    runs = _run_distinct(
        map(Boosting._make, product(options.rates, options.max_splits, options.trees)),
        same_as=lambda point: reachable(point)._replace(trees=options.trees[-1]),
        task=lambda point: partial(_staged_scores, booster(point), partition, options.trees),
        n_jobs=n_jobs,
        progress=progress,
        stage="Boosting trees",
    )
    grid = {point: by_length[point.trees] for point, by_length in runs.items()}
    chosen = {
        "boosting": min(grid, key=lambda point: grid[point].rmse),
        "boosting-mae": min(grid, key=lambda point: grid[point].mae),
    }
    refitted = {point: _contender(booster(point), partition) for point in set(chosen.values())}
    winners = {name: refitted[point] for name, point in chosen.items()}
    return Boosted(grid=grid, chosen=chosen, contenders=winners)


def _run_distinct(
    points: Iterable[Point],
    *,
    same_as: Callable[[Point], Point],
    task: Callable[[Point], Callable[[], Result]],
    n_jobs: int,
    progress: Progress,
    stage: str,
) -> dict[Point, Result]:
    """Each point's result, running just one of the points that would grow the same trees."""
    stand_ins = {point: same_as(point) for point in points}
    distinct = list(dict.fromkeys(stand_ins.values()))
    tasks = [task(point) for point in distinct]
    results = run_tasks(tasks, n_jobs=n_jobs, progress=progress, stage=stage)
    return {point: results[distinct.index(stand_in)] for point, stand_in in stand_ins.items()}


def _forest_scores(forest: BaggedTrees, partition: Partition) -> Scores:
    test = partition.test
    return score(test.y, _fitted(forest, partition).predict(_features(test, test.X)))


def _staged_scores(
    booster: LSBoost, partition: Partition, lengths: Iterable[int]
) -> dict[int, Scores]:
    test = partition.test
    stages = _fitted(booster, partition).staged_predict(_features(test, test.X))
    return {length: score(test.y, stages[length - 1]) for length in lengths}


def _contender(trees: Trees, partition: Partition) -> Contender:
    fitted = _fitted(trees, partition)

    def predict(X: Floats) -> Floats:
        return fitted.predict(_features(partition.original, X))

    return Contender(predict=predict, scores=partition.scores(predict))


def _fitted(trees: Trees, partition: Partition) -> Trees:
    """A fitted copy, so that a grid's list of tasks does not keep every tree alive."""
    rows = partition.augmented
    return clone(trees).fit(_features(rows, rows.X), rows.y)


def _features(dataset: Dataset, X: Floats) -> Floats:
    return feature_matrix(features_of(dataset.inputs, first_level=True), X)
