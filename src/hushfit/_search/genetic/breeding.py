"""The paper's ways to make a candidate: at random, by crossover and by mutation."""

from hushfit._search.genetic.compiling import Record, inlined, kernel, wide
from hushfit._search.genetic.randomness import below, normal, uniform
from hushfit._search.genetic.state import CONSTANT, INPUT, Pool
from hushfit._search.genetic.trees import (
    constant,
    descend,
    graft,
    random_input,
    random_leaf,
    random_tree,
)

_TRIES = 10
_DEEPEST_MUTATION = 4


@kernel
def invent(pool: Pool, member: Record) -> None:
    """Random genes, all different, of ramped depth and half of them full."""
    run = pool.run
    member.count = 1 + below(run, run.max_genes)
    for i in range(member.count):
        for _ in range(_TRIES):
            depth = 1 + below(run, run.max_depth)
            member.genes[i] = random_tree(pool, depth, 1.0 if below(run, 2) else 0.5)
            if not _repeats_an_earlier_gene(member, i):
                break


@inlined
def _repeats_an_earlier_gene(member: Record, i: int) -> bool:
    repeats = False
    for gene in member.genes[:i]:
        repeats |= gene == member.genes[i]
    return repeats


@inlined
def cross_genes(run: Record, mother: Record, father: Record, first: Record, second: Record) -> None:
    """Each gene changes sides with probability one half, and at least one does from each parent."""
    from_mother = 1 + below(run, (1 << mother.count) - 1)
    from_father = 1 + below(run, (1 << father.count) - 1)
    first.count = second.count = 0
    _append(run, first, mother, ~from_mother)
    _append(run, first, father, from_father)
    _append(run, second, father, ~from_father)
    _append(run, second, mother, from_mother)


@inlined
def _append(run: Record, child: Record, parent: Record, chosen: int) -> None:
    for i in range(parent.count):
        if chosen >> i & 1 and child.count < run.max_genes:
            child.genes[child.count] = parent.genes[i]
            child.count += 1


@inlined
def cross_subtrees(pool: Pool, first: Record, second: Record) -> None:
    """Swap a random subtree of one gene of each. If no swap fits the depth, nothing changes."""
    run = pool.run
    i, j = below(run, first.count), below(run, second.count)
    a, b = wide(first.genes[i]), wide(second.genes[j])
    for _ in range(_TRIES):
        in_a, in_b = below(run, pool.nodes[a].size), below(run, pool.nodes[b].size)
        (from_a, above_a), (from_b, above_b) = descend(pool, a, in_a), descend(pool, b, in_b)
        depth = max(above_a + pool.nodes[from_b].depth, above_b + pool.nodes[from_a].depth)
        if depth <= run.max_depth:
            first.genes[i] = graft(pool, a, in_a, from_b)
            second.genes[j] = graft(pool, b, in_b, from_a)
            return


@kernel
def mutate(pool: Pool, gene: int) -> int:
    """Redraw an input (5%), nudge a constant (5%) or replace a subtree with a full random one."""
    run = pool.run
    choice = uniform(run)
    if choice < 0.1:
        position = random_leaf(pool, gene, INPUT if choice < 0.05 else CONSTANT)
        if position >= 0:
            nudged = pool.nodes[descend(pool, gene, position)[0]].constant + 0.1 * normal(run)
            leaf = random_input(pool) if choice < 0.05 else constant(pool, nudged)
            return graft(pool, gene, position, leaf)
    for _ in range(_TRIES):
        position = below(run, pool.nodes[gene].size)
        depth = 1 + below(run, min(_DEEPEST_MUTATION, run.max_depth))
        if descend(pool, gene, position)[1] + depth <= run.max_depth:
            return graft(pool, gene, position, random_tree(pool, depth, 1.0))
    return gene
