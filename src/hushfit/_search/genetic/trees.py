"""Genes as immutable nodes in one pool. Changing a gene rebuilds only the path to its root."""

import numpy as np

from hushfit._search.genetic.compiling import inlined, kernel, wide
from hushfit._search.genetic.randomness import GOLDEN, below, scramble, uniform
from hushfit._search.genetic.state import (
    CONSTANT,
    FIRST_INPUT,
    INPUT,
    NOTHING,
    UNMEASURED,
    Pool,
    Records,
)
from hushfit.formula import Operator


@inlined
def arity(kind: int) -> int:
    return 0 if kind >= INPUT else 1 + (kind >= Operator.ADD) + (kind >= Operator.ADD3)


@inlined
def _place(pool: Pool, kind: int, a: int, b: int, c: int, constant: float) -> int:
    """Where the table holds this node, or would hold it."""
    key = np.uint64(((kind << 20 ^ a) << 20 ^ b) << 20 ^ c) ^ np.float64(constant).view(np.uint64)
    mask = len(pool.table) - 1
    place = int(np.int64(scramble(key + GOLDEN))) & mask
    while pool.table[place] != NOTHING:
        node = pool.nodes[pool.table[place]]
        same = (node.arguments[0] == a) & (node.arguments[1] == b) & (node.arguments[2] == c)
        if same & (node.kind == kind) & (node.constant == constant):
            break
        place = (place + 1) & mask
    return place


@kernel
def _intern(pool: Pool, kind: int, a: int, b: int, c: int, constant: float) -> int:
    place = _place(pool, kind, a, b, c, constant)
    if pool.table[place] != NOTHING or pool.run.node_count == len(pool.nodes):
        return int(pool.table[place])
    new = pool.table[place] = pool.run.node_count
    pool.run.node_count += 1
    node = pool.nodes[new]
    node.arguments[0], node.arguments[1], node.arguments[2] = a, b, c
    node.kind, node.constant, node.status, node.slot = kind, constant, UNMEASURED, -1
    size, depth, complexity = 1, 0, 0
    for position in range(arity(kind)):
        if node.arguments[position] == NOTHING:
            pool.table[place], pool.run.node_count = NOTHING, new
            return NOTHING
        argument = pool.nodes[node.arguments[position]]
        size += argument.size
        depth = max(depth, argument.depth)
        complexity += argument.complexity
    node.size, node.depth, node.complexity = size, depth + 1, complexity + size
    return int(new)


@inlined
def operation(pool: Pool, kind: int, a: int, b: int = NOTHING, c: int = NOTHING) -> int:
    # Sorting the arguments of sums and products makes a*b and b*a one node.
    if kind == Operator.ADD3 or kind == Operator.MULTIPLY3:
        least, greatest = min(a, b, c), max(a, b, c)
        a, b, c = least, a + b + c - least - greatest, greatest
    elif kind == Operator.ADD or kind == Operator.MULTIPLY:
        a, b = min(a, b), max(a, b)
    return _intern(pool, wide(kind), wide(a), wide(b), wide(c), 0.0)


@inlined
def constant(pool: Pool, value: float) -> int:
    none = wide(NOTHING)
    return _intern(pool, wide(CONSTANT), none, none, none, value)


@inlined
def random_input(pool: Pool) -> int:
    return FIRST_INPUT + below(pool.run, pool.run.inputs)


@kernel
def random_tree(pool: Pool, depth: int, fullness: float) -> int:
    """Below the root and above `depth`, a node is an operator with probability `fullness`."""
    run = pool.run
    run.stack[0] = 1
    open_places, planned = 1, 0
    while open_places:
        open_places -= 1
        level = run.stack[open_places]
        kind = INPUT
        if level < depth and (level == 1 or uniform(run) < fullness):
            kind = run.operators[below(run, run.operator_count)]
        run.plan[planned] = kind
        planned += 1
        for _ in range(arity(kind)):
            run.stack[open_places] = level + 1
            open_places += 1
    built = 0
    for step in range(planned - 1, -1, -1):
        kind = run.plan[step]
        count = arity(kind)
        built -= count
        if count:
            b = run.stack[built + 1] if count > 1 else NOTHING
            c = run.stack[built + 2] if count > 2 else NOTHING
            run.stack[built] = operation(pool, kind, run.stack[built], b, c)
        elif uniform(run) < run.constant_rate:
            run.stack[built] = constant(pool, (below(run, 200_001) - 100_000) / 10_000)
        else:
            run.stack[built] = random_input(pool)
        built += 1
    return int(run.stack[0])


@inlined
def descend(pool: Pool, gene: int, position: int) -> tuple[int, int]:
    """The subtree at `position`, counting parents first, and how many nodes lie above it.

    The way down is left in `run.path`.
    """
    above = 0
    while position:
        position -= 1
        arguments = pool.nodes[gene].arguments
        turn = 0
        while position >= pool.nodes[arguments[turn]].size:
            position -= pool.nodes[arguments[turn]].size
            turn += 1
        pool.run.path[above, 0], pool.run.path[above, 1] = gene, turn
        gene = arguments[turn]
        above += 1
    return gene, above


@kernel
def graft(pool: Pool, gene: int, position: int, subtree: int) -> int:
    """The gene with `subtree` at `position`."""
    old, above = descend(pool, gene, position)
    if old == subtree:
        return gene
    for level in range(above - 1, -1, -1):
        parent, turn = pool.nodes[pool.run.path[level, 0]], pool.run.path[level, 1]
        a = subtree if turn == 0 else parent.arguments[0]
        b = subtree if turn == 1 else parent.arguments[1]
        c = subtree if turn == 2 else parent.arguments[2]
        subtree = operation(pool, parent.kind, a, b, c)
    return subtree


@kernel
def random_leaf(pool: Pool, gene: int, kind: int) -> int:
    """The position of a random input or constant, or -1 if the gene has none."""
    chosen, seen = -1, 0
    for position in range(pool.nodes[gene].size):
        if pool.nodes[descend(pool, gene, position)[0]].kind == kind:
            seen += 1
            chosen = position if below(pool.run, seen) == 0 else chosen
    return chosen


@kernel
def collect_garbage(pool: Pool, members: Records) -> None:
    """Keep only the nodes that `members` use, and forget whatever named the others."""
    nodes, fixed, count = pool.nodes, FIRST_INPUT + pool.run.inputs, pool.run.node_count
    for old in range(count):
        nodes[old].new_id = old < fixed
    for member in members:
        for gene in member.genes[: member.count]:
            nodes[gene].new_id = True
    # Arguments are always older than their node, so one sweep marks and one renumbers.
    for old in range(count - 1, fixed - 1, -1):
        for argument in nodes[old].arguments:
            nodes[argument].new_id |= nodes[old].new_id
    kept = 0
    for old in range(count):
        is_used = nodes[old].new_id
        nodes[old].new_id = kept if is_used else NOTHING
        kept += is_used
    for member in members:
        for position in range(member.count):
            member.genes[position] = nodes[member.genes[position]].new_id
    for old in range(fixed, count):
        for position in range(3):
            nodes[old].arguments[position] = nodes[nodes[old].arguments[position]].new_id
    pool.table[:] = NOTHING
    for memo in pool.memos:
        memo.key = 0
    for slot in pool.slots:
        slot.node = NOTHING
    for old in range(fixed, count):
        new = nodes[old].new_id
        if new != NOTHING:
            nodes[new] = nodes[old]
            node = nodes[new]
            a, b, c = node.arguments
            pool.table[_place(pool, node.kind, a, b, c, node.constant)] = new
            if node.slot >= 0:
                pool.slots[node.slot].node = new
    pool.run.node_count = kept
