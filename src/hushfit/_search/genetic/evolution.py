"""The generations of one run: selection, elitism, and the compiled entry point."""

from collections.abc import Callable
from typing import Any

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._search.genetic.breeding import cross_genes, cross_subtrees, invent, mutate
from hushfit._search.genetic.compiling import (
    Record,
    entry_point,
    inlined,
    kernel,
    source_digest,
    wide,
)
from hushfit._search.genetic.fitness import score, settle
from hushfit._search.genetic.randomness import below, uniform
from hushfit._search.genetic.state import Pool, Records
from hushfit._search.genetic.trees import collect_garbage

SOURCE_DIGEST = source_digest()


@inlined
def _is_fitter(a: Record, b: Record) -> bool:
    return bool((a.error < b.error) | (a.error == b.error) & (a.complexity < b.complexity))


@inlined
def _select(run: Record, parents: Records) -> int:
    """The winner of a tournament: the fittest entrant, or one that no other dominates."""
    # A Pareto tournament with no valid entrant starts again, unless hardly any parent is valid.
    for _ in range(len(parents)):
        is_pareto = uniform(run) < run.pareto_probability
        winner = below(run, len(parents))
        for _ in range(1, run.tournament_size):
            entrant = below(run, len(parents))
            rival, holder = parents[entrant], parents[winner]
            # Written without branches, which the processor could only guess at.
            is_no_worse = (rival.complexity <= holder.complexity) | (holder.error == np.inf)
            wins = _is_fitter(rival, holder) & (is_no_worse | (not is_pareto))
            winner += wins * (entrant - winner)
        if (parents[winner].error < np.inf) | (not is_pareto):
            break
    return winner


@inlined
def _copy_elites(parents: Records, elites: Records) -> None:
    for seen in range(len(parents) if len(elites) else 0):
        place = min(seen, len(elites))
        while place and _is_fitter(parents[seen], elites[place - 1]):
            if place < len(elites):
                elites[place] = elites[place - 1]
            place -= 1
        if place < len(elites):
            elites[place] = parents[seen]


@kernel
def _breed(pool: Pool, parents: Records, children: Records) -> None:
    """Fill `children`, whose last place is a spare for the second child of a final crossover."""
    run = pool.run
    _copy_elites(parents, children[: run.elites])
    born = run.elites
    while born < run.population:
        event = uniform(run)
        is_crossover = event < run.crossover_rate
        mother = father = _select(run, parents)
        child = children[born]
        children[born] = parents[mother]
        if is_crossover:
            father = _select(run, parents)
            has_genes_to_spare = child.count > 1 or parents[father].count > 1
            if has_genes_to_spare and uniform(run) < run.gene_crossover_share:
                cross_genes(run, parents[mother], parents[father], child, children[born + 1])
            else:
                children[born + 1] = parents[father]
                cross_subtrees(pool, child, children[born + 1])
        elif event < run.crossover_rate + run.mutation_rate:
            i = below(run, child.count)
            child.genes[i] = mutate(pool, wide(child.genes[i]))
        born += 1 + is_crossover


@kernel
def _next_generation(pool: Pool, members: Records) -> None:
    run = pool.run
    if 2 * run.node_count > len(pool.nodes):
        collect_garbage(pool, members)
    # The two halves take turns, in such an order that the last generation lands in the first.
    half = run.population + 1
    turn = (run.generations - 1 - run.generation) % 2
    children = members[turn * half :][:half]
    if run.generation:
        _breed(pool, members[(1 - turn) * half :][: run.population], children)
        run.candidates += run.elites
    else:
        for child in children:
            invent(pool, child)
    for born in range(run.elites if run.generation else 0, run.population):
        score(pool, children[born])
    run.generation += 1


def _compiled_for(digest: str) -> Callable[..., int]:
    # numba keys its cache on what a function closes over, so new source means a new compilation.
    @entry_point
    def advance(
        memory: tuple[Any, ...],
        members: Records,
        generations: int,
        weights: Floats,
        scratch: Floats,
    ) -> int:
        """Run some generations. After the last, settle each member's weights and errors."""
        # numba takes longer to identify a named tuple from Python than to run many generations.
        pool = Pool(*memory)
        run = pool.run
        for _ in range(min(generations, run.generations - run.generation)):
            _next_generation(pool, members)
        if run.generation == run.generations:
            for place in range(run.population):
                settle(pool, members[place], weights[place], scratch)
        return len(digest)

    return advance


advance = _compiled_for(SOURCE_DIGEST)
