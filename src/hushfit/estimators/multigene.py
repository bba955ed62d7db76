"""The paper's multigene search, as an estimator."""

from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral, Real

import numpy as np
from sklearn.utils import check_random_state, check_scalar

from hushfit._core.arrays import Floats, Integers, significant
from hushfit._search.genetic import Finalists, Settings, search
from hushfit._search.genetic.state import MAX_DEPTH, MAX_GENES
from hushfit.errors import HushfitError
from hushfit.estimators.base import FormulaEstimator
from hushfit.formula import Expression, Formula, Operator, Scale, WorkingRange
from hushfit.formula.features import feature_matrix, features_of
from hushfit.parallel import run_tasks
from hushfit.tables import Dataset

_RANGES = {
    "population": (Integral, 2, 100_000),
    "generations": (Integral, 1, None),
    "runs": (Integral, 1, None),
    "max_genes": (Integral, 1, MAX_GENES),
    "max_depth": (Integral, 1, MAX_DEPTH),
    "tournament_size": (Integral, 1, 1000),
    "pareto_probability": (Real, 0, 1),
    "elite_fraction": (Real, 0, np.nextafter(1, 0)),
}


@dataclass(frozen=True, slots=True, eq=False)
class Population:
    """The last generations of all runs, one after another."""

    runs: list[Finalists]
    features: tuple[Expression, ...]
    blank: Formula

    @property
    def rmse(self) -> Floats:
        """On the training rows; infinite for an invalid candidate."""
        return np.concatenate([run.rmse for run in self.runs])

    @property
    def complexity(self) -> Integers:
        return np.concatenate([run.complexity for run in self.runs])

    def formula(self, index: int) -> Formula:
        """A candidate, without any gene that its other genes made redundant."""
        run, member = divmod(index, len(self.runs[0].rmse))
        intercept, terms = self.runs[run].terms(member, self.features)
        return replace(self.blank, intercept=intercept, terms=tuple(terms))

    def front(self) -> Integers:
        """The candidates that none beats on both error and complexity, simplest first."""
        rmse = self.rmse
        order = np.lexsort((rmse, self.complexity))
        best_so_far = np.minimum.accumulate(np.r_[np.inf, rmse[order]])[:-1]
        # The same genes in another order differ only by rounding, and are no gain.
        return order[rmse[order] < best_so_far * (1 - 1e-9)]


class MultigeneRegressor(FormulaEstimator):
    """Multigene symbolic regression on min-max scaled inputs, unguarded, as in the paper.

    Parameters
    ----------
    population, generations, runs : int
        The budget. Runs are independent, and their last generations are merged.
    max_genes, max_depth : int
        The most genes in a formula, and their greatest depth; a lone input has depth 1.
    tournament_size : int
    pareto_probability : float
        The chance that a tournament judges complexity as well as error.
    elite_fraction : float
        The best share of each generation, which passes unchanged.
    operators : sequence of str, optional
        Names from `Operator`, such as "add" and "log". All twelve by default.
    random_state : int, RandomState or None
    n_jobs : int
        Runs at once. The result does not depend on it.

    Attributes
    ----------
    formula_ : Formula
        The candidate with the lowest training RMSE.
    population_ : Population
    front_ : array of int
        The Pareto front, as positions in `population_`.
    candidates_ : int
        How many candidates were scored.

    Examples
    --------
    >>> X, y = [[x] for x in range(1, 13)], [3 * x for x in range(1, 13)]
    >>> hushfit.MultigeneRegressor(runs=1, generations=5).fit(X, y).predict([[4.5]])
    array([13.5])
    """

    method = "multigene"

    def __init__(
        self,
        *,
        population: int = 100,
        generations: int = 100,
        runs: int = 10,
        max_genes: int = 5,
        max_depth: int = 3,
        tournament_size: int = 2,
        pareto_probability: float = 0.7,
        elite_fraction: float = 0.05,
        operators: tuple[str, ...] | None = None,
        random_state: int | None = 0,
        n_jobs: int | None = 1,
    ) -> None:
        self.population = population
        self.generations = generations
        self.runs = runs
        self.max_genes = max_genes
        self.max_depth = max_depth
        self.tournament_size = tournament_size
        self.pareto_probability = pareto_probability
        self.elite_fraction = elite_fraction
        self.operators = operators
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _find_formula(self, dataset: Dataset) -> Formula:
        for name, (kind, least, most) in _RANGES.items():
            check_scalar(getattr(self, name), name, kind, min_val=least, max_val=most)
        observed = WorkingRange.around(dataset.X, dataset.inputs, margin=0)
        offsets = np.array(observed.lower)
        # Twelve digits, so that the span from 0.1 to 0.4 prints as 0.3.
        spans = np.array([significant(span, 12) or 1.0 for span in np.ptp(dataset.X, axis=0)])
        spans[list(dataset.categories)] = 1
        features = features_of(dataset.inputs)
        scaled = feature_matrix(features, (dataset.X - offsets) / spans)
        seeds = check_random_state(self.random_state).randint(2**63, size=self.runs, dtype=np.int64)
        settings = self._settings()
        tasks = [partial(search, scaled, dataset.y, settings, seed) for seed in seeds]
        runs = run_tasks(tasks, n_jobs=self.n_jobs)
        blank = Formula(
            inputs=dataset.inputs,
            target=dataset.target,
            working_range=observed,
            intercept=float(dataset.y.mean()),
            scaling=tuple(map(Scale, offsets.tolist(), spans.tolist())),
        )
        self.population_ = Population(runs, features, blank)
        self.front_ = self.population_.front()
        self.candidates_ = sum(run.candidates for run in runs)
        return self.population_.formula(self.front_[-1]) if self.front_.size else blank

    def _settings(self) -> Settings:
        known = {operator.name.lower(): operator for operator in Operator}
        names = known.keys() if self.operators is None else set(self.operators)
        if not names or names - known.keys():
            raise HushfitError(f"operators must be some of {list(known)}, not {self.operators}.")
        return Settings(
            population=self.population,
            generations=self.generations,
            max_genes=self.max_genes,
            max_depth=self.max_depth,
            tournament_size=self.tournament_size,
            pareto_probability=self.pareto_probability,
            elite_fraction=self.elite_fraction,
            operators=tuple(sorted(known[name] for name in names)),
        )
