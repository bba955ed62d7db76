"""Genes' outputs on the training rows: computed when needed, and kept in a bounded cache."""

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._search.genetic import elementary
from hushfit._search.genetic.compiling import Record, inlined, kernel, summing, wide
from hushfit._search.genetic.state import CONSTANT, FIRST_INPUT, INVALID, NOTHING, VALID, Pool
from hushfit._search.genetic.trees import arity
from hushfit.formula import Operator

# Variation below this share of a gene's magnitude is rounding error, which must not be fitted.
_ROUNDING = 1e-9


@inlined
def pinned(pool: Pool, gene: int) -> int:
    """The slot that holds a gene's output. It stays there until `release`."""
    if pool.nodes[gene].slot < 0:
        _compute(pool, wide(gene))
    slot = pool.nodes[gene].slot
    pool.slots[slot].pins += 1
    pool.slots[slot].recent = True
    return int(slot)


@inlined
def release(pool: Pool, slot: int) -> None:
    pool.slots[slot].pins -= 1


@kernel
def _compute(pool: Pool, gene: int) -> None:
    # Each row of the path is a node, and how many of its arguments are pinned and ready.
    path, level = pool.run.path, 0
    path[0, 0], path[0, 1] = gene, 0
    while level >= 0:
        node, ready = pool.nodes[path[level, 0]], path[level, 1]
        if ready < arity(node.kind):
            argument = node.arguments[ready]
            if pool.nodes[argument].slot < 0:
                level += 1
                path[level, 0], path[level, 1] = argument, 0
            else:
                pool.slots[pool.nodes[argument].slot].pins += 1
                path[level, 1] += 1
            continue
        node.slot = _free_slot(pool)
        pool.slots[node.slot].node = path[level, 0]
        a = pool.outputs[pool.nodes[node.arguments[0]].slot]
        b = pool.outputs[pool.nodes[node.arguments[1]].slot]
        c = pool.outputs[pool.nodes[node.arguments[2]].slot]
        _apply(node, a, b, c, pool.outputs[node.slot])
        for argument in node.arguments[:ready]:
            release(pool, pool.nodes[argument].slot)
            pool.slots[pool.nodes[argument].slot].recent = True
        level -= 1


@inlined
def _free_slot(pool: Pool) -> int:
    """Evict the next output that has not been used since the hand last passed it."""
    run = pool.run
    while True:
        run.clock_hand += 1
        if run.clock_hand == len(pool.slots):
            run.clock_hand = FIRST_INPUT + run.inputs
        slot = pool.slots[run.clock_hand]
        if not slot.recent and not slot.pins:
            if slot.node != NOTHING:
                pool.nodes[slot.node].slot = -1
            return int(run.clock_hand)
        slot.recent = False


@inlined
def _apply(node: Record, a: Floats, b: Floats, c: Floats, out: Floats) -> None:
    kind, rows = node.kind, range(len(out))
    if kind == CONSTANT:
        out[:] = node.constant
    elif kind == Operator.SQUARE:
        for row in rows:
            out[row] = a[row] * a[row]
    elif kind == Operator.CUBE:
        for row in rows:
            out[row] = a[row] * a[row] * a[row]
    elif kind == Operator.SQRT:
        for row in rows:
            out[row] = np.sqrt(a[row])
    elif kind == Operator.EXP:
        for row in rows:
            out[row] = elementary.exp(a[row])
    elif kind == Operator.LOG:
        for row in rows:
            out[row] = elementary.log(a[row])
    elif kind == Operator.ADD:
        for row in rows:
            out[row] = a[row] + b[row]
    elif kind == Operator.SUBTRACT:
        for row in rows:
            out[row] = a[row] - b[row]
    elif kind == Operator.MULTIPLY:
        for row in rows:
            out[row] = a[row] * b[row]
    elif kind == Operator.DIVIDE:
        for row in rows:
            out[row] = a[row] / b[row]
    elif kind == Operator.POWER:
        for row in rows:
            out[row] = elementary.log(abs(a[row]))
        for row in rows:
            out[row] = elementary.power(a[row], b[row], out[row])
    elif kind == Operator.ADD3:
        for row in rows:
            out[row] = a[row] + b[row] + c[row]
    else:
        for row in rows:
            out[row] = a[row] * b[row] * c[row]


@kernel
def measure(pool: Pool, gene: int) -> None:
    """Find a gene's mean, its spread and its correlation with the target."""
    node, slot = pool.nodes[gene], pinned(pool, gene)
    output = pool.outputs[slot]
    total, squares, with_target = _sums(output, output[0], pool.outputs[0])
    release(pool, slot)
    node.mean = output[0] + total / len(output)
    norm = np.sqrt(max(squares - total * total / len(output), 0.0))
    deviation = norm / np.sqrt(len(output))
    varies = deviation > _ROUNDING * max(abs(node.mean), 1.0)
    node.inverse_norm = 1 / norm if varies else 0.0
    node.target_correlation = with_target * node.inverse_norm
    node.status = VALID if np.isfinite(squares) else INVALID


@kernel
def correlation(pool: Pool, first: int, second: int) -> float:
    """Of two measured genes."""
    a, b = pool.nodes[first], pool.nodes[second]
    slot_a, slot_b = pinned(pool, first), pinned(pool, second)
    product = centred_product(pool.outputs[slot_a], a.mean, pool.outputs[slot_b], b.mean)
    release(pool, slot_a)
    release(pool, slot_b)
    return float(product * a.inverse_norm * b.inverse_norm)


@summing
def _sums(output: Floats, origin: float, target: Floats) -> tuple[float, float, float]:
    total = squares = with_target = 0.0
    for row in range(len(output)):
        value = _difference(output[row], origin)
        total += value
        squares += value * value
        with_target += value * target[row]
    return total, squares, with_target


@summing
def centred_product(a: Floats, mean_a: float, b: Floats, mean_b: float) -> float:
    total = 0.0
    for row in range(len(a)):
        total += _difference(a[row], mean_a) * _difference(b[row], mean_b)
    return total


@inlined
def _difference(value: float, origin: float) -> float:
    """Compiled apart from the sums, so that it is never reordered into them and loses digits."""
    return value - origin
