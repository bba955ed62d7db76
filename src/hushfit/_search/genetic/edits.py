"""Small steps for a guarded search on inputs in their own units.

A new constant is drawn to suit the range of the subtree beside it, so the search needs no scaling
and the formula prints as it was found.
"""

import numpy as np

from hushfit._search.genetic.compiling import Record, inlined, kernel, wide
from hushfit._search.genetic.fitness import score
from hushfit._search.genetic.randomness import below, normal, uniform
from hushfit._search.genetic.state import CONSTANT, INPUT, NOTHING, Pool
from hushfit._search.genetic.trees import (
    arity,
    constant,
    descend,
    graft,
    operation,
    random_input,
    random_leaf,
)
from hushfit.formula import Operator


@kernel
def edit(pool: Pool, member: Record) -> None:
    """Add a gene, drop one, or change one a little."""
    run = pool.run
    choice, i = uniform(run), below(run, member.count)
    gene = wide(member.genes[i])
    if choice < 0.1 and member.count > 1:
        _drop_gene(member, i)
    elif choice < 0.4:
        # A new gene starts from an input or, to refine an effect, from part of another gene.
        start = random_input(pool)
        if below(run, 2):
            start = descend(pool, gene, below(run, pool.nodes[gene].size))[0]
        for _ in range(below(run, 3)):
            start = _wrapped(pool, start)
        if uniform(run) < 0.15:
            start = operation(
                pool, Operator.MULTIPLY, start, member.genes[below(run, member.count)]
            )
        if choice < 0.33 and member.count < run.max_genes:
            i = member.count
            member.count += 1
        member.genes[i] = start if pool.nodes[start].depth <= run.max_depth else gene
    else:
        changed = _changed(pool, gene)
        member.genes[i] = changed if pool.nodes[changed].depth <= run.max_depth else gene


@kernel
def prune(pool: Pool, member: Record, spare: Record) -> None:
    """Drop each gene that is not worth its nodes. A good new gene often displaces an old one."""
    for i in range(member.count - 1, -1, -1):
        if member.count > 1:
            spare.count = member.count
            for j in range(member.count):
                spare.genes[j] = member.genes[j]
            _drop_gene(spare, i)
            score(pool, spare)
            if spare.fitness < member.fitness:
                _drop_gene(member, i)
                score(pool, member)


@inlined
def _drop_gene(member: Record, i: int) -> None:
    member.count -= 1
    member.genes[i] = member.genes[member.count]


@inlined
def _changed(pool: Pool, gene: int) -> int:
    run = pool.run
    choice = uniform(run)
    if choice < 0.45:
        position = random_leaf(pool, gene, CONSTANT if choice < 0.35 else INPUT)
        if position >= 0:
            old = pool.nodes[descend(pool, gene, position)[0]].constant
            # Steps of every size, from a change of sign down to the last digit.
            nudged = old * (1 + normal(run) * np.exp(-6 * uniform(run) ** 2))
            leaf = _short_constant(pool, nudged) if choice < 0.35 else random_input(pool)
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
    family = uniform(run)
    if family < 0.3:
        shape = below(run, 6)
        if shape < 3:
            return operation(pool, Operator.MULTIPLY, subtree, other)
        above, beneath = (subtree, other) if shape < 5 else (other, subtree)
        return operation(pool, Operator.DIVIDE, above, beneath)
    if family < 0.7:
        return _bent(pool, subtree)
    if family < 0.9:
        shape = below(run, 4)
        if shape == 0:
            return _centred(pool, subtree)
        if shape == 1:
            return operation(pool, Operator.SQUARE, _centred(pool, subtree))
        first = subtree if shape == 2 else _centred(pool, subtree)
        return operation(pool, Operator.MULTIPLY, first, _centred(pool, other))
    if below(run, 2):
        ratio = normal(run) * span / (pool.nodes[other].high - pool.nodes[other].low + 1e-300)
        other = operation(pool, Operator.MULTIPLY, _short_constant(pool, ratio), other)
    sign = Operator.ADD if below(run, 2) else Operator.SUBTRACT
    return operation(pool, sign.value, subtree, other)


@inlined
def _bent(pool: Pool, subtree: int) -> int:
    """A power, root, logarithm, reciprocal or exponential of the subtree."""
    run, node = pool.run, pool.nodes[subtree]
    span = node.high - node.low
    shape = below(run, 9)
    if shape == 0:
        rate = _short_constant(pool, 4 * normal(run) / span)
        return operation(pool, Operator.EXP, operation(pool, Operator.MULTIPLY, rate, subtree))
    if shape < 3:
        return operation(pool, Operator.SQUARE if below(run, 4) else Operator.CUBE, subtree)
    # The rest need a positive argument. An offset gives one, and also sets how soon they level off.
    if node.low < 0 or below(run, 3) == 0:
        offset = span * np.exp(1 - 5 * uniform(run)) - node.low
        subtree = operation(pool, Operator.ADD, subtree, _short_constant(pool, offset))
    if shape == 3:
        return operation(pool, Operator.POWER, subtree, _short_constant(pool, 2 * normal(run)))
    if shape < 6:
        return operation(pool, Operator.DIVIDE, constant(pool, 1.0), subtree)
    return operation(pool, Operator.SQRT if shape == 6 else Operator.LOG, subtree)


@kernel
def _centred(pool: Pool, subtree: int) -> int:
    """The subtree less a constant from the middle half of its range."""
    node = pool.nodes[subtree]
    centre = node.low + (node.high - node.low) * (0.25 + 0.5 * uniform(pool.run))
    return operation(pool, Operator.ADD, subtree, _short_constant(pool, -centre))


@kernel
def _short_constant(pool: Pool, value: float) -> int:
    """Four significant digits, so that what is proved of a gene also holds of it as printed."""
    if not 1e-100 < abs(value) < 1e100:
        return NOTHING
    shift = 10.0 ** (3 - np.floor(np.log10(abs(value))))
    return constant(pool, np.rint(value * shift) / shift)
