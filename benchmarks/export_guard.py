"""How many of the recipes that `predict` refuses an export flags, and how many others.

    python benchmarks/export_guard.py TABLE...

Recipes are drawn evenly within each table's measured ranges, and again within its working range.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from hushfit.estimators.regressions import RegressionFamily
from hushfit.measurements.panels import load_dataset
from hushfit.model.calibrating import guarded
from hushfit.model.predictors import Equation

RECIPES = 4_000


def counts(path):
    data = load_dataset([path])
    formula = RegressionFamily().fit_dataset(data).formula_
    model, edges = guarded("linear", Equation(formula), data), formula.working_range
    ranges = {"measured": (data.X.min(0), data.X.max(0)), "working": (edges.lower, edges.upper)}
    for name, ends in ranges.items():
        X = np.random.default_rng(1).uniform(*ends, (RECIPES, len(data.inputs)))
        X[:, data.categories] = X[:, data.categories].round()
        refused, predicted = ~model.supported(X), model.evaluate(X)
        flagged = np.any([it.is_broken(X, predicted) for it in model.domain.safeguards], axis=0)
        yield {
            "range": name,
            "table": Path(path).stem,
            "refused": refused.sum(),
            "caught": (flagged & refused).sum(),
            "answered": (~refused).sum(),
            "false flags": (flagged & ~refused).sum(),
        }


def main(*paths):
    rows = pd.DataFrame([row for path in paths for row in counts(path)])
    print(rows[rows["range"] == "measured"].to_string(index=False), end="\n\nPooled:\n")
    pooled = rows.groupby("range").sum(numeric_only=True)
    pooled["share caught"] = pooled["caught"] / pooled["refused"]
    pooled["share false"] = pooled["false flags"] / pooled["answered"]
    print(pooled.round(3).to_string())


if __name__ == "__main__":
    main(*sys.argv[1:])
