"""What a search does. The defaults are the paper's, and GPTIPS 2's where the paper is silent."""

from dataclasses import dataclass

from hushfit.formula import Operator


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    population: int = 100
    generations: int = 100
    """The first, random population counts as one."""
    max_genes: int = 5
    max_depth: int = 3
    """A lone input has depth 1."""
    first_depth: int = 8
    """A further limit on the depth of random trees."""
    operators: tuple[Operator, ...] = tuple(Operator)
    constant_rate: float = 0.1
    """The chance that a random leaf is a constant."""

    tournament_size: int = 2
    pareto_probability: float = 0.7
    elite_fraction: float = 0.05

    crossover_rate: float = 0.84
    mutation_rate: float = 0.14
    """What is left after crossover, mutation and edits is copying."""
    gene_crossover_share: float = 0.2
    edit_rate: float = 0.0
    """Small edits that suit inputs in their own units. The paper has none."""

    error_floor: float = 0.0
    node_cost: float = 0.0
    gene_cost: float = 0.0
    """Fitness is log(1 - R² + error_floor) + node_cost * nodes + gene_cost * genes."""
    widest_swing: float = 1e9
    """Within a working range, a gene may span this many of its standard deviations."""
    front_nodes: int = 0
    """The best candidate of each size up to this one is kept, and larger ones are invalid."""
