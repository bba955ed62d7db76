"""The multigene grid, its Pareto front, the shortlist and the most robust equation."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from hushfit._core.arrays import Floats, Integers
from hushfit.errors import HushfitError, Parameter
from hushfit.estimators.multigene import MultigeneRegressor
from hushfit.formula import Formula
from hushfit.parallel import Progress, no_progress, run_tasks
from hushfit.study.contender import Contender, covering, worst_if_undefined
from hushfit.study.settings import PAPER, Settings, ShortlistSettings
from hushfit.study.split import ALL, AUGMENTED, Partition
from hushfit.validation import Scores, score


class Size(NamedTuple):
    genes: int
    depth: int


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Candidate:
    id: int
    """The place in the merged final populations, from 1, as GPTIPS numbers its models."""
    formula: Formula
    complexity: int
    """As the search counted it, with any gene that proved redundant and left `formula`."""
    contender: Contender

    @property
    def training_r2(self) -> float:
        return self.contender.scores[AUGMENTED].r2


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Multigene:
    grid: dict[Size, Scores]
    """For each size, the test scores of the model with the lowest training error."""
    size: Size
    """The size with the lowest test RMSE. Everything below comes from its search."""
    unexplained: Floats
    """1 − training R² of every model, by ID; infinite for one that is invalid."""
    complexity: Integers
    front: tuple[Candidate, ...]
    shortlist: tuple[Candidate, ...]
    robustness: Floats
    """Shape (shortlist, 4): the terms of equation 17, for R², RMSE, MAE and MAPE."""
    final: Candidate
    is_picked: bool
    """Whether the user chose `final`."""

    @property
    def contenders(self) -> dict[str, Contender]:
        return {"multigene": self.final.contender}


def search_multigene(
    partition: Partition,
    settings: Settings = PAPER,
    *,
    seed: int = 0,
    pick: int | None = None,
    n_jobs: int = 1,
    progress: Progress = no_progress,
) -> Multigene:
    """`pick` is the ID of the final equation, in place of the most robust."""
    sizes = list(map(Size._make, product(settings.multigene.genes, settings.multigene.depths)))
    shared = settings.multigene.model_dump(exclude={"genes", "depths"})
    estimators = [
        MultigeneRegressor(max_genes=genes, max_depth=depth, random_state=seed, **shared)
        for genes, depth in sizes
    ]
    tasks = [partial(estimator.fit_dataset, partition.augmented) for estimator in estimators]
    fitted = run_tasks(tasks, n_jobs=n_jobs, progress=progress, stage="Evolving equations")
    test = partition.test
    grid = {
        size: score(test.y, search.formula_.evaluate(test.X, hold=False))
        for size, search in zip(sizes, fitted, strict=True)
    }
    size = min(grid, key=lambda size: worst_if_undefined(grid[size].rmse))
    search = fitted[sizes.index(size)]

    front = tuple(_candidate(search, int(index) + 1, partition) for index in search.front_)
    listed = shortlist(front, settings.shortlist)
    if pick is not None and pick not in [candidate.id for candidate in listed]:
        listed += (_picked(search, pick, partition),)
    terms = robustness([list(candidate.contender.scores.values()) for candidate in listed])
    final_id = pick or listed[terms.sum(axis=1).argmin()].id
    return Multigene(
        grid=grid,
        size=size,
        unexplained=search.population_.rmse**2 / (partition.augmented.y.var() or 1.0),
        complexity=search.population_.complexity,
        front=front,
        shortlist=listed,
        robustness=terms,
        final=next(candidate for candidate in listed if candidate.id == final_id),
        is_picked=pick is not None,
    )


def shortlist(front: Sequence[Candidate], settings: ShortlistSettings) -> tuple[Candidate, ...]:
    """The most accurate models of the front, among those with a value on every original row.

    At most `size` are kept, all within `r2_tolerance` of the best training R² among them.
    """
    finite = [model for model in front if np.isfinite(model.contender.scores[ALL].rmse)]
    if not finite:
        raise HushfitError(
            "No equation on the Pareto front has a value on every test row. Change ",
            Parameter("seed"),
            ", or leave 'log', 'sqrt' and 'power' out of the setting 'multigene.operators'.",
        )
    finite.sort(key=lambda model: model.contender.scores[AUGMENTED].rmse)
    best, *others = finite[: settings.size]
    floor = best.training_r2 - settings.r2_tolerance
    return (best, *(model for model in others if model.training_r2 >= floor))


def robustness(scores: Sequence[Sequence[Scores]]) -> Floats:
    """Equations 11 to 16: each measure's spread over the data sets, over the models' mean spread.

    Shape (models, 4). A measure that is undefined on some data set, or never varies, gives 0.
    """
    # R² has the same spread as the 1 − R² of equation 14.
    spreads = np.array([[astuple(on_set) for on_set in model] for model in scores]).std(axis=1)
    usual = spreads.mean(axis=0)
    return np.divide(spreads, usual, out=np.zeros_like(spreads), where=usual > 0)


def _candidate(search: MultigeneRegressor, model_id: int, partition: Partition) -> Candidate:
    formula = covering(search.population_.formula(model_id - 1), partition)
    contender = Contender.from_formula(formula, partition)
    complexity = int(search.population_.complexity[model_id - 1])
    return Candidate(id=model_id, formula=formula, complexity=complexity, contender=contender)


def _picked(search: MultigeneRegressor, pick: int, partition: Partition) -> Candidate:
    errors = search.population_.rmse
    if 1 <= pick <= len(errors) and np.isfinite(errors[pick - 1]):
        candidate = _candidate(search, pick, partition)
        if np.isfinite(candidate.contender.scores[ALL].rmse):
            return candidate
    raise HushfitError(
        f"No model with ID {pick} has a value on every row. Pick another ID from figure 13 of a "
        f"run with the same seed and settings: {', '.join(str(k + 1) for k in search.front_)}."
    )
