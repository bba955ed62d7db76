"""SplitMix64: one word of state per run, so that no run can disturb another."""

import numpy as np

from hushfit._search.genetic.compiling import Record, inlined

GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@inlined
def scramble(word: np.uint64) -> np.uint64:
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@inlined
def _draw(run: Record) -> np.uint64:
    run.random += GOLDEN
    return scramble(run.random)


@inlined
def uniform(run: Record) -> float:
    return float(np.int64(_draw(run) >> np.uint64(11))) * 2.0**-53


@inlined
def below(run: Record, count: int) -> int:
    return int(np.int64(((_draw(run) >> np.uint64(32)) * np.uint64(count)) >> np.uint64(32)))


@inlined
def normal(run: Record) -> float:
    return np.sqrt(-2 * np.log(1 - uniform(run))) * np.cos(2 * np.pi * uniform(run))
