"""The simulated files that benchmarks/speed.py works on, and how it times a job."""

import time
from abc import ABC, abstractmethod
from importlib.resources import files
from typing import ClassVar, NamedTuple

import numpy as np
from simulated_panels import BANDS_HZ, LABELS, MATERIALS, simulate, to_csv

import hushfit
from hushfit.limits import MAX_BATCH

# A quick job is repeated for this many seconds.
PATIENCE = 0.25


class Cost(NamedTuple):
    wall: float
    cpu: float


class Lab(ABC):
    """Runs one section's jobs on the files in a folder."""

    TITLE: ClassVar[str]
    JOBS: ClassVar[dict]
    """By name: a function of the lab that prepares, untimed, and returns the call to time."""

    def __init__(self, folder, stack):
        """`stack` closes whatever the lab starts."""
        self.folder, self.results = folder, {}
        self.plan_size = min(int(folder.name) * 2 // 3, MAX_BATCH)

    @abstractmethod
    def cpu_clock(self): ...

    def __getitem__(self, name):
        """What a job gave, for a later job to work on."""
        if name not in self.results:
            self._run(name)
        return self.results[name]

    def cost(self, name):
        """The median, which leaves out a quick job's first run and its imports."""
        costs = [self._run(name)]
        started = time.perf_counter()
        while costs[0].wall < 0.5 and (len(costs) < 3 or time.perf_counter() < started + PATIENCE):
            costs.append(self._run(name))
        return Cost(*np.median(costs, axis=0))

    def _run(self, name):
        job = self.JOBS[name](self)
        cpu, wall = self.cpu_clock(), time.perf_counter()
        self.results[name] = job()
        return Cost(time.perf_counter() - wall, self.cpu_clock() - cpu)


def write_inputs(parent, specimens):
    """A folder of files whose lengths are all in proportion to `specimens`, its name."""
    (folder := parent / str(specimens)).mkdir()
    X, spectra = simulate(MATERIALS["stiff board"], specimens, seed=1717)
    rng = np.random.default_rng(specimens)
    recipes = rng.uniform(X.min(axis=0), X.max(axis=0), (specimens * 10_000 // 3, X.shape[1]))
    archive = np.tile(spectra, (300, 1))
    archive = (archive + rng.normal(0, 1, archive.shape)).round(1)
    rated = np.column_stack([X, hushfit.rate(BANDS_HZ, spectra).rw_fine])
    for name, text in {
        "spectra.csv": to_csv(X, spectra),
        "archive.csv": to_csv(archive, archive, columns=()),
        "levels.csv": _levels(specimens),
    }.items():
        (folder / name).write_text(text, encoding="utf-8")
    _write_numbers(folder / "panels.csv", [*LABELS, "Rw (dB)"], rated)
    strength = X[:, 1] * np.sqrt(X[:, 2]) / 1000 + rng.normal(0, 0.1, specimens)
    shrinkage = 0.2 + X[:, 2] / 20 + X[:, 3] / 200 + rng.normal(0, 0.03, specimens)
    results = [*LABELS, "Rw (dB)", "Strength (MPa)", "Shrinkage (%)"]
    _write_numbers(folder / "results.csv", results, np.column_stack([rated, strength, shrinkage]))
    _write_numbers(folder / "recipes.csv", LABELS, recipes[: len(recipes) // 100])
    _write_numbers(folder / "grid.csv", LABELS, recipes)
    return folder


def _write_numbers(path, labels, rows):
    np.savetxt(path, rows, "%.5g", ",", header=",".join(labels), comments="", encoding="utf-8")


def _levels(specimens):
    """The sample's readings, once for each specimen."""
    sample = files("hushfit") / "samples" / "room_levels_simulated.csv"
    header, *rows = sample.read_text(encoding="utf-8").splitlines()
    copies = (f"S{number},{row.partition(',')[2]}" for number in range(specimens) for row in rows)
    return "\n".join([header, *copies])
