"""CPU time to rate spectra (Rw, C, Ctr), beside phonometry, and whether the two agree.

Run it in an interpreter that has phonometry, which needs Python 3.13. hushfit's ratings need
only NumPy, so the checkout is enough:

    OPENBLAS_NUM_THREADS=1 PYTHONPATH=src python3.13 benchmarks/rating_speed.py
"""

import platform
import time
from importlib.metadata import version

import numpy as np
from phonometry.building import weighted_rating

import hushfit
from hushfit.acoustics.curves import RW

BATCH = 100_000
SINGLES = 2_000
REPEATS = 9


def ours(values):
    rating = hushfit.rate(RW.bands_hz, values)
    return rating.rw, rating.c, rating.ctr


def theirs(values):
    rating = weighted_rating(values)
    return rating.rating, rating.c, rating.ctr


def cpu_seconds(job):
    start = time.process_time()
    job()
    return time.process_time() - start


def main():
    rng = np.random.default_rng(0)
    slopes = rng.uniform(0, 2.5, (BATCH, 1)) * np.arange(16)
    spectra = rng.uniform(5, 45, (BATCH, 1)) + slopes + rng.normal(0, 2, (BATCH, 16))
    singles = spectra[:SINGLES]
    jobs = {
        "phonometry, a call for each": (lambda: [theirs(row) for row in singles], SINGLES),
        "hushfit, a call for each": (lambda: [ours(row) for row in singles], SINGLES),
        f"hushfit, {BATCH:,} in one call": (lambda: ours(spectra), BATCH),
    }
    # Taking turns exposes every job to the same load on the machine.
    times = [[cpu_seconds(job) / count for job, count in jobs.values()] for _ in range(REPEATS)]
    medians = np.median(times, axis=0)

    print(
        f"Python {platform.python_version()}, NumPy {np.__version__}, "
        f"phonometry {version('phonometry')}"
    )
    for name, seconds in zip(jobs, medians, strict=True):
        print(f"{name:32}{seconds * 1e6:8.2f} µs a spectrum{medians[0] / seconds:8.1f}x")
    same = (np.transpose(ours(singles)) == [theirs(row) for row in singles]).all(axis=1)
    print(f"The same Rw, C and Ctr for {same.sum():,} of {SINGLES:,} spectra")


if __name__ == "__main__":
    main()
