"""Small steps for a guarded search on inputs in their own units.

A new constant is drawn to suit the range of the subtree beside it, so the search needs no scaling
and the formula prints as it was found.
"""

import numpy as np

from hushfit.formula import Operator
from hushfit.search.compiling import Record, inlined, kernel, wide
from hushfit.search.randomness import below, normal, uniform
from hushfit.search.state import CONSTANT, INPUT, Pool
from hushfit.search.trees import (
    arity,
    constant,
    descend,
    graft,
    operation,
    random_input,
    random_leaf,
)


@kernel
def edit(pool: Pool, member: Record) -> None:
    """Add a gene, drop one, or change one a little."""
    run = pool.run
    choice, i = uniform(run), below(run, member.count)
    gene = wide(member.genes[i])
    if choice < 0.1 and member.count > 1:
        member.count -= 1
        member.genes[i] = member.genes[member.count]
    elif choice < 0.35:
        # A new gene starts from an input or, to refine an effect, from part of another gene.
        start = random_input(pool)
        if below(run, 2):
            start = descend(pool, gene, below(run, pool.nodes[gene].size))[0]
        for _ in range(below(run, 3)):
            start = _wrapped(pool, start)
        if choice < 0.28 and member.count < run.max_genes:
            i = member.count
            member.count += 1
        member.genes[i] = start if pool.nodes[start].depth <= run.max_depth else gene
    else:
        changed = _changed(pool, gene)
        member.genes[i] = changed if pool.nodes[changed].depth <= run.max_depth else gene


@inlined
def _changed(pool: Pool, gene: int) -> int:
    run = pool.run
    choice = uniform(run)
    if choice < 0.45:
        position = random_leaf(pool, gene, CONSTANT if choice < 0.35 else INPUT)
        if position >= 0:
            old = pool.nodes[descend(pool, gene, position)[0]].constant
            # Steps of every size, from a change of sign down to a thousandth.
            nudged = old * (1 + normal(run) * np.exp(-6 * uniform(run) ** 2))
            leaf = constant(pool, nudged) if choice < 0.35 else random_input(pool)
            return graft(pool, gene, position, leaf)
    position = below(run, pool.nodes[gene].size)
    subtree = descend(pool, gene, position)[0]
    node = pool.nodes[subtree]
    if arity(node.kind) and choice > 0.7:
        subtree = node.arguments[below(run, arity(node.kind))]
        if choice > 0.82:
            return graft(pool, gene, position, subtree)
    return graft(pool, gene, position, _wrapped(pool, subtree))


@kernel
def _wrapped(pool: Pool, subtree: int) -> int:
    """The subtree inside one more of the shapes that engineering laws are made of."""
    run, node, other = pool.run, pool.nodes[subtree], random_input(pool)
    span = node.high - node.low
    if not span > 0:
        return other
    shape = below(run, 16)
    if shape < 3:
        return operation(pool, Operator.MULTIPLY, subtree, other)
    if shape < 5:
        return operation(pool, Operator.DIVIDE, subtree, other)
    if shape == 5:
        return operation(pool, Operator.DIVIDE, other, subtree)
    if shape < 9:
        bend = (Operator.SQUARE, Operator.SQRT, Operator.LOG, Operator.CUBE, Operator.EXP)
        return operation(pool, bend[below(run, 5 if shape == 6 else 3)].value, subtree)
    if shape == 9:
        return operation(pool, Operator.DIVIDE, constant(pool, 1.0), subtree)
    if shape == 10:
        return operation(pool, Operator.POWER, subtree, constant(pool, 2 * normal(run)))
    if shape == 11:
        rate = constant(pool, 4 * normal(run) / span)
        return operation(pool, Operator.EXP, operation(pool, Operator.MULTIPLY, rate, subtree))
    if shape < 14:
        offset = span * (2 * uniform(run) - 1) - node.low
        return operation(pool, Operator.ADD, subtree, constant(pool, offset))
    if shape == 14:
        ratio = normal(run) * span / (pool.nodes[other].high - pool.nodes[other].low)
        other = operation(pool, Operator.MULTIPLY, constant(pool, ratio), other)
    sign = Operator.ADD if below(run, 2) else Operator.SUBTRACT
    return operation(pool, sign.value, subtree, other)
