"""The memory of one run. All of it is allocated here, before the compiled code starts."""

from dataclasses import fields
from math import floor
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hushfit._core.arrays import Floats
from hushfit._search.genetic.compiling import Record
from hushfit._search.genetic.settings import Settings
from hushfit.formula import Operator

Records = NDArray[Any]

MAX_DEPTH = 8
MAX_GENES = 24
_LARGEST_TREE = 3**MAX_DEPTH // 2
_OUTPUT_BYTES = 2**21

# A node's `kind` is an operator or one of these.
INPUT, CONSTANT = len(Operator), len(Operator) + 1
# Node 0 is never valid. It stands for an absent argument, and for a gene that found no room.
NOTHING = 0
# The inputs come next, and are never collected or evicted.
FIRST_INPUT = 1
# A node's `status`.
UNMEASURED, VALID, INVALID = 0, 1, 2


def record(**types: Any) -> np.dtype[Any]:
    return np.dtype(list(types.items()), align=True)


NODE = record(
    arguments="3i4",
    kind="i2",
    status="i2",
    constant="f8",
    size="i4",
    depth="i4",
    complexity="i4",
    slot="i4",  # The row of `Pool.outputs` that holds its output, or -1.
    mean="f8",
    inverse_norm="f8",  # Of the centred output; 0 for a gene that does not vary.
    target_correlation="f8",
    new_id="i4",
)
SLOT = record(node="i4", pins="i2", recent="i2")
MEMO = record(key="u8", value="f8")
MEMBER = record(error="f8", count="i4", complexity="i4", genes=f"{MAX_GENES}i4")
_NUMBERS = {field.name: field.type for field in fields(Settings) if field.type in (int, float)}
RUN = record(
    **_NUMBERS,
    operators=f"{len(Operator)}i8",
    operator_count=int,
    elites=int,
    inputs=int,
    random="u8",
    generation=int,
    candidates=int,
    node_count=int,
    clock_hand=int,
    # Scratch space, since kernels neither allocate nor recurse.
    stack=f"{_LARGEST_TREE}i4",
    plan=f"{_LARGEST_TREE}i4",
    path=f"({MAX_DEPTH + 1},2)i4",
    factor=f"({MAX_GENES},{MAX_GENES})f8",
    inverse_pivots=f"{MAX_GENES}f8",
    projections=f"{MAX_GENES}f8",
    weights=f"{MAX_GENES}f8",
)


class Pool(NamedTuple):
    """Every subtree made so far, each stored once, with what is known of it."""

    run: Record
    nodes: Records
    table: NDArray[np.int32]
    """A hash table of node ids."""
    outputs: Floats
    """A cache of outputs, one per row. Row 0 is the target: centred, and of unit length."""
    slots: Records
    memos: Records
    """A cache of correlations of gene pairs, and of errors of whole candidates."""


def new_pool(X: Floats, y: Floats, settings: Settings, seed: int) -> Pool:
    """`y` is centred and of unit length, or all zero."""
    rows, inputs = X.shape
    run: Record = np.zeros(1, RUN)[0]
    for name in _NUMBERS:
        run[name] = getattr(settings, name)
    run["operators"][: len(settings.operators)] = settings.operators
    run["operator_count"] = len(settings.operators)
    bred = floor(round((1 - settings.elite_fraction) * settings.population, 9))
    run["elites"] = settings.population - bred
    run["inputs"], run["random"] = inputs, seed
    run["node_count"] = run["clock_hand"] = fixed = FIRST_INPUT + inputs

    living = settings.population * settings.max_genes * 2**settings.max_depth
    capacity = 1 << (8 * living + 2 * fixed).bit_length()
    nodes = np.empty(capacity, NODE)
    nodes[:fixed] = np.zeros(1, NODE)
    leaves = nodes[:fixed]
    leaves["kind"], leaves["slot"], leaves["status"][NOTHING] = INPUT, np.arange(fixed), INVALID
    leaves["size"] = leaves["depth"] = leaves["complexity"] = 1

    in_use_at_once = settings.max_genes + 3 * settings.max_depth
    slot_count = fixed + max(4 * in_use_at_once, min(512, _OUTPUT_BYTES // (8 * rows)))
    outputs = _aligned(slot_count, rows)
    outputs[0], outputs[FIRST_INPUT:fixed] = y, X.T
    table = np.zeros(2 * capacity, np.int32)
    return Pool(run, nodes, table, outputs, np.zeros(slot_count, SLOT), np.zeros(2**14, MEMO))


def _aligned(count: int, rows: int) -> Floats:
    """An empty array that starts on a cache line, where vector loads are fastest."""
    buffer = np.empty(count * rows + 8)
    start = -buffer.ctypes.data % 64 // 8
    return buffer[start : start + count * rows].reshape(count, rows)
