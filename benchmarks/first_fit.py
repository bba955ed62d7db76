"""The first `hushfit fit` of the sample, report included, beside six bare fits by Operon.

    python benchmarks/first_fit.py

hushfit starts with an empty cache of compiled code. Operon's time leaves out its imports.
"""

import os
import tempfile
import time
from pathlib import Path

import numpy as np
import peers
from sklearn.preprocessing import scale
from speed_commands import HUSHFIT, run

from hushfit.validation import make_folds, splits


def by_operon(table):
    """On all the rows, and without each of five folds."""
    rows = np.loadtxt(table, delimiter=",", skiprows=1, usecols=range(1, 5), encoding="utf-8")
    X, y, start = scale(rows[:, :-1]), scale(rows[:, -1]), time.process_time()
    for train in [np.arange(len(y)), *(train for train, _ in splits(make_folds(X)))]:
        peers.operon_front(X[train], y[train], seed=0, symbols=peers.OPERON_SMOOTH_SYMBOLS)
    return time.process_time() - start


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["NUMBA_CACHE_DIR"] = str(folder / "cache")
        run([*HUSHFIT, "example", folder])
        table = folder / "panels_simulated.csv"
        ours, theirs = run([*HUSHFIT, "fit", table, "--out", folder / "out"]).cpu, by_operon(table)
    print(f"hushfit {ours:.1f} CPU s, Operon {theirs:.1f} CPU s: a ratio of {ours / theirs:.2f}")
