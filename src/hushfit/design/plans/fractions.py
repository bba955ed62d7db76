"""Two-level fractions: regular ones of least aberration, and Plackett and Burman's."""

from string import ascii_lowercase

import numpy as np

from hushfit._core.arrays import Floats
from hushfit.tables.designs.aliases import resolution

_BEAM = 60
_MOST_BASE_FACTORS = 7


def fraction(factors: int, runs: int) -> Floats:
    """Coded runs. Their number is a multiple of four, from `factors` + 1 to all the corners."""
    import pydoe

    if runs & (runs - 1):
        return pydoe.pbdesign(runs - 1)[:, :factors]
    words = _least_aberration(factors, runs.bit_length() - 1)
    letters = ("".join(c for k, c in enumerate(ascii_lowercase) if word >> k & 1) for word in words)
    return pydoe.fracfact(" ".join(letters))


def fewest_runs(factors: int, least_resolution: int) -> int:
    """Of a regular fraction with this resolution; all the corners if no fraction has it."""
    if least_resolution <= 4:
        return 2 ** (factors if least_resolution == 3 else 2 * factors - 1).bit_length()
    for base in range(factors.bit_length(), min(factors, _MOST_BASE_FACTORS + 1)):
        if resolution(fraction(factors, 2**base) > 0) >= least_resolution:
            return 2**base
    return 2 ** min(factors, _MOST_BASE_FACTORS + 1)


def _least_aberration(factors: int, base: int) -> tuple[int, ...]:
    """Each factor as a product of base factors, a bit for each, by a beam search.

    Ordering by the moments of the runs' agreement with the first run is ordering by the word
    length pattern (Xu, 2003), and needs no list of the words.
    """
    every = np.arange(2**base)
    signs = 1 - 2 * (np.bitwise_count(every[:, None] & every).astype(np.int64) % 2)
    # Products of an odd number of base factors never alias a main effect with an interaction.
    is_even_design = 5 * 2**base < 16 * factors <= 8 * 2**base
    offered = every[np.bitwise_count(every) % 2 == 1] if is_even_design else every[1:]
    beam = [tuple(1 << k for k in range(base))]
    for _ in range(factors - base):
        trials = [(*words, new) for words in beam for new in offered.tolist() if new not in words]
        sums = signs[trials].sum(axis=1)
        moments = np.column_stack([(sums**power).sum(axis=1) for power in range(3, 9)])
        beam = [trials[k] for k in np.unique(moments, axis=0, return_index=True)[1][:_BEAM]]
    return beam[0]
