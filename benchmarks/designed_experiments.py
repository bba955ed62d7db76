"""The default formula beside the model that each designed experiment was made for.

python benchmarks/designed_experiments.py TABLE...

Both are refitted without each run in turn. Tables that make no design are listed as such.
"""

import sys
import time
from pathlib import Path

import numpy as np

from hushfit.estimators.formula import FormulaRegressor
from hushfit.explain.regression import Regression
from hushfit.measurements.panels import load_dataset


def left_out_error(data):
    rows, errors = np.arange(len(data.y)), []
    for row in rows:
        formula = FormulaRegressor().fit_dataset(data.take(np.delete(rows, row))).formula_
        errors.append(data.y[row] - formula.evaluate(data.X[[row]])[0])
    return np.sqrt(np.mean(np.square(errors)))


def main(paths):
    print("| Table | Design | Its model | RMSE: formula; model | Ratio | CPU s a refit |")
    print("|---|---|---|---|---|---|")
    ratios = []
    for path in map(Path, paths):
        data = load_dataset([path])
        if (design := data.design) is None:
            print(f"| `{path.stem}` | None | | | | |")
            continue
        theirs = np.sqrt(Regression(design.model, data.X, data.y).press / len(data.y))
        started = time.process_time()
        ours = left_out_error(data)
        seconds = (time.process_time() - started) / len(data.y)
        ratios.append(ours / theirs)
        print(
            f"| `{path.stem}` | {design.kind} | {design.order} | {ours:.3g}; {theirs:.3g} | "
            f"{ratios[-1]:.2f} | {seconds:.2f} |"
        )
    print(f"| Geometric mean | | | | **{np.exp(np.log(ratios).mean()):.2f}** | |")


if __name__ == "__main__":
    main(sys.argv[1:])
