"""How often 90% intervals hold a held-out measurement, and how tight they are, beside MAPIE.

    python benchmarks/intervals.py FOLDER

Both are calibrated on five inner folds of each of five outer folds. The interval score is the
width plus 20 times any miss, in standard deviations of the table's target; lower is better.
"""

import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import peers
from joblib import Parallel, delayed
from mapie.regression import CrossConformalRegressor
from sklearn.model_selection import PredefinedSplit

from hushfit import FormulaRegressor
from hushfit.validation import make_folds, splits

LEVEL = 0.9


def by_hushfit(X, y, new):
    return FormulaRegressor().fit(X, y).predict_interval(new, LEVEL)


def by_mapie(X, y, new):
    process, folds = peers.gaussian_process(X.shape[1]), PredefinedSplit(make_folds(X))
    wrapped = CrossConformalRegressor(process, LEVEL, method="plus", cv=folds)
    return wrapped.fit_conformalize(X, y).predict_interval(new)[1][:, :, 0]


def run_table(path):
    warnings.simplefilter("ignore")
    X, y = peers.read_table(path)
    rows = []
    for name, method in {"hushfit": by_hushfit, "MAPIE CV+": by_mapie}.items():
        for train, test in splits(make_folds(X)):
            lower, upper = method(X[train], y[train], X[test]).T
            miss = np.abs(y[test] - y[test].clip(lower, upper))
            score = (upper - lower + 2 / (1 - LEVEL) * miss) / y.std()
            rows.append(pd.DataFrame({"method": name, "covered": miss == 0, "score": score}))
    return pd.concat(rows).assign(table=path.stem)


def main(folder):
    paths = sorted(Path(folder).glob("*.csv"))
    rows = pd.concat(Parallel(-1)(delayed(run_table)(path) for path in paths))
    by_table = rows.pivot_table(index="table", columns="method", values=["covered", "score"])
    print(by_table.round(2), end="\n\nPooled over rows:\n")
    print(rows.groupby("method")[["covered", "score"]].mean(skipna=False).round(3))


if __name__ == "__main__":
    main(*sys.argv[1:])
