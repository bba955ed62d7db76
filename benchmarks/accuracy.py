"""Held-out error, size and CPU time of hushfit and its peers, all on the same five folds.

    python benchmarks/accuracy.py FOLDER [CHART.png]

FOLDER holds numeric CSV tables with one header row and the target last.
"""

import sys
import time
import warnings
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import peers
from joblib import Parallel, delayed
from matplotlib.figure import Figure
from sklearn.preprocessing import StandardScaler

from hushfit import FormulaRegressor
from hushfit.estimators.regressions import FAMILIES, RegressionFamily
from hushfit.study import Settings, search_multigene, search_splits
from hushfit.validation import make_folds, splits

OURS, REFERENCE = "hushfit", "Gaussian process"
BLOW_UP = 1.5
"""A held-out RMSE above this many standard deviations of the target."""


@dataclass(frozen=True)
class Guess:
    predicted: np.ndarray
    nodes: float = np.nan


def by_hushfit(X, y, new):
    formula = FormulaRegressor().fit(X, y).formula_
    return {OURS: Guess(formula.evaluate(new), formula.nodes)}


def by_paper(X, y, new):
    dataset = RegressionFamily().fit(X, y).dataset_
    partition = search_splits(dataset, Settings(), seed=0).partition
    formula = search_multigene(partition, Settings(), seed=0).final.formula
    return {"The paper's protocol": Guess(formula.evaluate(new), formula.nodes)}


def by_operon(X, y, new):
    scale = StandardScaler().fit(X).transform
    front = peers.operon_front(
        scale(X), (y - y.mean()) / y.std(), seed=0, symbols=peers.OPERON_SMOOTH_SYMBOLS
    )
    return {
        rule: Guess(y.mean() + y.std() * predict(scale(new)), nodes)
        for rule, (_, nodes, predict) in front.items()
    }


def by_eggp(X, y, new):
    scale = StandardScaler().fit(X).transform
    search = peers.eggp().fit(scale(X), (y - y.mean()) / y.std())
    # The last of its front has the least error, and is the one that it predicts with.
    nodes = search.results["size"].iloc[-1]
    return {"eggp": Guess(y.mean() + y.std() * search.predict(scale(new)), nodes)}


def by_gplearn(X, y, new):
    fitted = peers.gplearn(0).fit(X, y)
    return {"gplearn": Guess(fitted.predict(new), fitted.regressor_[-1]._program.length_)}


def by_black_box(name, make, X, y, new):
    return {name: Guess(make(X).fit(X, y).predict(new))}


def by_regression(family, X, y, new):
    try:
        formula = RegressionFamily(family).fit(X, y).formula_
    except ValueError:
        return {}
    guess = Guess(formula.evaluate(new, hold=False), formula.nodes)
    return {f"{family.capitalize()} regression": guess}


METHODS = [
    by_hushfit,
    by_paper,
    by_operon,
    by_eggp,
    by_gplearn,
    partial(by_black_box, REFERENCE, lambda X: peers.gaussian_process(X.shape[1])),
    partial(by_black_box, "Random forest", lambda X: peers.forest(0)),
    partial(by_black_box, "LightGBM", lambda X: peers.lightgbm(0)),
    *(partial(by_regression, family) for family in FAMILIES),
]


def run_table(path):
    """One record for each method that applies in every fold."""
    warnings.simplefilter("ignore")
    X, y = peers.read_table(path)
    by_hushfit(X[:9], y[:9], X)  # Loads the modules, which is no part of a fit.
    folds, runs = splits(make_folds(X)), {}
    for train, test in folds:
        for method in METHODS:
            start = time.process_time()
            for name, guess in method(X[train], y[train], X[test]).items():
                # A row that gets no number counts as a guess of the mean, which is lenient.
                predicted = np.where(np.isfinite(guess.predicted), guess.predicted, y[train].mean())
                squares = np.sum((predicted - y[test]) ** 2)
                runs.setdefault(name, []).append(
                    (squares, guess.nodes, time.process_time() - start)
                )
    return [
        {
            "table": path.stem,
            "model": name,
            "rmse": (rmse := np.sqrt(np.sum(rows, axis=0)[0] / len(y))),
            "blow_up": rmse > BLOW_UP * y.std(),
            "nodes": np.median(rows, axis=0)[1],
            "seconds": np.mean(rows, axis=0)[2],
        }
        for name, rows in runs.items()
        if len(rows) == len(folds)
    ]


def geometric_mean(ratios):
    return np.exp(np.log(ratios.clip(1 / 4, 4)).mean())


def summarise(records):
    rmse = records.pivot(index="table", columns="model", values="rmse")
    by_model = records.groupby("model")
    seconds = by_model["seconds"].mean()
    return pd.DataFrame(
        {
            "error / process": geometric_mean(rmse.div(rmse[REFERENCE], axis=0)),
            "tables": by_model.size(),
            "blow-ups": by_model["blow_up"].sum(),
            "median nodes": by_model["nodes"].median(),
            "CPU / Operon's": seconds / seconds["Operon, by BIC"],
        }
    ).sort_values("error / process")


def draw(summary, path):
    figure = Figure(figsize=(7.5, 4.8), layout="constrained")
    axes = figure.subplots()
    for name, row in summary[summary["tables"] == summary["tables"].max()].iterrows():
        point = row["CPU / Operon's"], row["error / process"]
        axes.plot(*point, "o", color="#D55E00" if name == OURS else "#0072B2")
        # The paper's protocol sits beside Operon, so its name goes above it.
        offset = (-70, 7) if "paper" in name else (6, -3)
        axes.annotate(name, point, offset, textcoords="offset points", fontsize=8)
    axes.set(xscale="log", xlabel="CPU time a fit / Operon's", xlim=(3e-4, 40))
    axes.set_ylabel("Held-out RMSE / the Gaussian process's")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=130)


def main(folder, chart=None):
    tables = Parallel(-1)(delayed(run_table)(path) for path in sorted(Path(folder).glob("*.csv")))
    records = pd.DataFrame([record for table in tables for record in table])
    rmse = records.pivot(index="table", columns="model", values="rmse")
    print(rmse.to_string(float_format="{:.3g}".format), end="\n\n")
    ours = records[records["model"] == OURS].set_index("table")[["nodes", "seconds"]]
    ours["error / process"] = ratios = rmse[OURS] / rmse[REFERENCE]
    print(ours.round(2).to_string(), end="\n\n")
    halves = geometric_mean(ratios.iloc[::2]), geometric_mean(ratios.iloc[1::2])
    print("Odd-numbered tables: {:.2f}; even-numbered: {:.2f}\n".format(*halves))
    print(summarise(records).round(3).to_string())
    if chart:
        draw(summarise(records), chart)


if __name__ == "__main__":
    main(*sys.argv[1:])
