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
    operators: tuple[Operator, ...] = tuple(Operator)
    constant_rate: float = 0.1
    """The chance that a random leaf is a constant."""

    tournament_size: int = 2
    pareto_probability: float = 0.7
    elite_fraction: float = 0.05

    crossover_rate: float = 0.84
    mutation_rate: float = 0.14
    """What is left after crossover and mutation is copying."""
    gene_crossover_share: float = 0.2
