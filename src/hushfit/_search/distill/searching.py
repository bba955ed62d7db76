"""Both searches, set to a table's inputs, its working range and the directions asked for."""

from dataclasses import dataclass, replace

import numpy as np

from hushfit._search.genetic import Settings, search
from hushfit._search.stepwise import Domain, Vocabulary
from hushfit.arrays import Floats
from hushfit.formula import Expression, Formula, Indicator, Input, Operator, WorkingRange, bound
from hushfit.formula.expression import size, walk
from hushfit.formula.features import feature_matrix, features_of
from hushfit.formula.formula import Link

# Differences below this share of the target's variance are rounding.
PRECISION = 1e-14
_MOST_BLENDS = 3

# A small population that mostly edits itself climbs farther than a large one that interbreeds.
GUARDED = Settings(
    population=30,
    max_depth=6,
    first_depth=2,
    operators=(
        Operator.SQUARE,
        Operator.SQRT,
        Operator.LOG,
        Operator.ADD,
        Operator.MULTIPLY,
        Operator.DIVIDE,
    ),
    constant_rate=0.05,
    tournament_size=3,
    pareto_probability=0.1,
    crossover_rate=0.15,
    gene_crossover_share=0.6,
    mutation_rate=0.05,
    edit_rate=0.8,
)


@dataclass(frozen=True, slots=True, eq=False)
class Searcher:
    """`blank` is the constant formula; `directions` holds 1, -1 or 0 for each input."""

    blank: Formula
    directions: tuple[int, ...]
    least_target: float
    rng: np.random.Generator

    @property
    def links(self) -> tuple[Link, ...]:
        return ("identity", "exp") if self.least_target > 0 else ("identity",)

    def run(self, X: Floats, y: Floats, link: Link, settings: Settings) -> list[Formula]:
        """Formulas of growing size, each clearly more accurate than the one before."""
        offered = features_of(self.blank.inputs, first_level=True)
        features = sorted(offered, key=lambda feature: not self._direction(feature))
        lower, upper = zip(*(bound(f, self.blank.working_range) for f in features), strict=True)
        found = search(
            feature_matrix(features, X),
            np.log(y) if link == "exp" else y,
            settings,
            int(self.rng.integers(2**63)),
            within=WorkingRange(lower, upper),
            directions=tuple(filter(None, map(self._direction, features))),
        )
        formulas, least = [], np.inf
        for nodes, rmse in enumerate(found.rmse):
            if rmse < 0.99 * least:
                least = rmse
                intercept, terms = found.terms(nodes, features)
                formulas.append(
                    replace(self.blank, intercept=intercept, terms=tuple(terms), link=link)
                )
        return formulas

    def vocabulary(self, X: Floats, law: Formula) -> Vocabulary:
        """The factors for a stepwise search: of the inputs, and of their blends in `law`."""
        domain = Domain(np.asfortranarray(X), self.blank.working_range, self.directions)
        # The stepwise search can prove a direction only for a factor of one input.
        blends = [] if any(self.directions) else _blends(law)
        features = features_of(self.blank.inputs, first_level=True)
        return Vocabulary(domain, [*features, *blends], self.rng)

    def _direction(self, feature: Input | Indicator) -> int:
        return self.directions[feature.index]


def _blends(formula: Formula) -> list[Expression]:
    """The parts inside its terms that mix inputs, such as the `a*b` of `ln(a*b + 1)`."""
    parts = (part for term in formula.terms for part in walk(term.gene))
    mixed = (
        part
        for part in dict.fromkeys(parts)
        if len({node for node in walk(part) if isinstance(node, Input)}) > 1
    )
    return sorted(mixed, key=size)[:_MOST_BLENDS]
