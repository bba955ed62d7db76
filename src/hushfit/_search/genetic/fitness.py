"""A candidate's least-squares fit, from its genes' correlations alone."""

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._search.genetic.compiling import Record, inlined, kernel, wide
from hushfit._search.genetic.outputs import centred_product, correlation, measure, pinned, release
from hushfit._search.genetic.randomness import GOLDEN, scramble
from hushfit._search.genetic.state import INVALID, UNMEASURED, Pool

# A gene is dropped if the genes before it leave less of its variance unexplained.
_LEAST_NOVELTY = 1e-8


@kernel
def score(pool: Pool, member: Record) -> None:
    """Fill in a new candidate's complexity and error (1 - R²)."""
    run = pool.run
    complexity = 0
    key = GOLDEN
    for gene in member.genes[: member.count]:
        complexity += pool.nodes[gene].complexity
        key += scramble(np.uint64(gene) + GOLDEN)
    member.complexity = complexity
    run.candidates += 1
    memo = pool.memos[key & np.uint64(len(pool.memos) - 1)]
    if memo.key != key:
        memo.key, memo.value = key, _error(pool, member)
    member.error = memo.value


@kernel
def _error(pool: Pool, member: Record) -> float:
    """Factorise the correlation matrix (Cholesky), skipping genes that add nothing new."""
    run, genes, count = pool.run, member.genes, member.count
    for i in range(count):
        if pool.nodes[genes[i]].status == UNMEASURED:
            measure(pool, wide(genes[i]))
        if pool.nodes[genes[i]].status == INVALID:
            return np.inf
    factor, error = run.factor, 1.0
    for i in range(count):
        node = pool.nodes[genes[i]]
        novelty = 1.0 if node.inverse_norm else 0.0
        projection = node.target_correlation
        for j in range(i):
            overlap = _remembered_correlation(pool, genes[i], genes[j])
            for k in range(j):
                overlap -= factor[i, k] * factor[j, k] * run.inverse_pivots[k]
            factor[i, j] = overlap
            share = overlap * run.inverse_pivots[j]
            novelty -= share * overlap
            projection -= share * run.projections[j]
        run.inverse_pivots[i] = 1 / novelty if novelty > _LEAST_NOVELTY else 0.0
        run.projections[i] = projection
        error -= projection * projection * run.inverse_pivots[i]
    return max(error, 0.0)


@inlined
def _remembered_correlation(pool: Pool, first: int, second: int) -> float:
    newer, older = wide(max(first, second)), wide(min(first, second))
    key = np.uint64(newer << 32 | older) * GOLDEN
    memo = pool.memos[(key >> np.uint64(40)) & np.uint64(len(pool.memos) - 1)]
    if memo.key != key:
        memo.key, memo.value = key, correlation(pool, newer, older)
    return float(memo.value)


@kernel
def _solve(run: Record, count: int) -> None:
    """Back-substitute the last factorisation: the weights of the standardised genes."""
    for i in range(count - 1, -1, -1):
        rest = run.projections[i]
        for j in range(i + 1, count):
            rest -= run.factor[j, i] * run.weights[j]
        run.weights[i] = rest * run.inverse_pivots[i]


@kernel
def settle(pool: Pool, member: Record, weights: Floats, residuals: Floats) -> None:
    """Find a finalist's weights, and its error again from the residuals, which keeps all digits."""
    if not member.count or not np.isfinite(member.error) or np.isinf(_error(pool, member)):
        member.error = np.inf
        return
    _solve(pool.run, member.count)
    for row in range(len(residuals)):
        residuals[row] = pool.outputs[0, row]
    for i in range(member.count):
        node, slot = pool.nodes[member.genes[i]], pinned(pool, member.genes[i])
        weight = weights[i] = pool.run.weights[i] * node.inverse_norm
        output, mean = pool.outputs[slot], node.mean
        for row in range(len(residuals)):
            residuals[row] -= weight * (output[row] - mean)
        release(pool, slot)
    member.error = centred_product(residuals, 0.0, residuals, 0.0)
