"""Band error of `fit --spectrum` on simulated panels, beside the mass law and the mean spectrum.

Each model is fitted to 36 panels. Its report gives the held-out errors, and 200 fresh panels from
the same laboratory check them and the 90% intervals.

    python benchmarks/spectrum_accuracy.py [SEEDS]
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import simulated_panels as panels
import simulated_plates as plates

from hushfit.fitting.spectra import fit_spectrum
from hushfit.measurements.panels import load_dataset
from hushfit.model.acoustic.curves import PLATE, SHEET

ROWS, FRESH = 36, 200
HEADER = (
    "| Material | Model | Mass law | Mean spectrum | Worst share | Sheet, plate chosen "
    "| Fresh panels | Coverage | CPU, s |"
)


def trial(simulation, material, seed, folder, thickness):
    X, spectra = simulation.simulate(material, ROWS + FRESH, seed)[:2]
    path = folder / "simulated.csv"
    text = simulation.to_csv(X[:ROWS], spectra[:ROWS]).replace("Thickness (mm)", thickness)
    path.write_text(text, encoding="utf-8")
    started = time.process_time()
    result = fit_spectrum(load_dataset([path]))
    seconds = time.process_time() - started
    answers = result.model.answer(X[ROWS:])
    curves, given = result.model.answer_spectra(X[ROWS:], answers), answers.supported
    fresh = spectra[ROWS:][given]
    errors = {name: rival.rmse for name, rival in result.held_out.items()}
    return {
        "mass_law": np.nan,
        **errors,
        "share": errors.pop("spectrum") / min(errors.values()),
        "sheet": result.model.method == SHEET,
        "plate": result.model.method == PLATE,
        "fresh": np.sqrt(np.mean((curves.predicted[given] - fresh) ** 2)),
        "coverage": np.mean((curves.lower[given] <= fresh) & (fresh <= curves.upper[given])),
        "seconds": seconds,
    }


def main(seeds=5):
    cases = [(name, panels, it, "Thickness (mm)") for name, it in panels.MATERIALS.items()]
    cases.append(("rubber crumb, mass unknown", panels, panels.MATERIALS["rubber crumb"], "Mould"))
    cases += [
        (f"plates: {name}", plates, it, "Thickness (mm)") for name, it in plates.THEORIES.items()
    ]
    print(HEADER, "|---" * (HEADER.count("|") - 1) + "|", sep="\n")
    with tempfile.TemporaryDirectory() as folder:
        for name, simulation, material, thickness in cases:
            trials = [
                trial(simulation, material, seed, Path(folder), thickness) for seed in range(seeds)
            ]
            found = {key: np.array([each[key] for each in trials]) for key in trials[0]}
            cells = [
                name,
                *(f"{found[key].mean():.2f}" for key in ("spectrum", "mass_law", "mean")),
                f"{found['share'].max():.2f}",
                f"{found['sheet'].sum()}, {found['plate'].sum()}",
                f"{found['fresh'].mean():.2f}",
                f"{found['coverage'].mean():.0%}",
                f"{np.median(found['seconds']):.1f}",
            ]
            print("|", " | ".join(cells).replace("nan", "–"), "|", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
