"""Picks that `suggest` needs to find a top specimen, beside random choice and a plain optimiser.

Each campaign starts from 8 rows of a published table, none of them in its top 5%, and asks for
one more row at a time until it gets one that is. The last column is the result, and more is better.

    OPENBLAS_NUM_THREADS=1 python benchmarks/campaigns.py FOLDER [--seeds 40]
"""

import argparse
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from scipy.stats import gmean, norm
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, DotProduct, WhiteKernel

from hushfit.design.suggestions import SuggestRequest, suggest
from hushfit.estimators.regressions import RegressionFamily
from hushfit.measurements.panels import make_dataset
from hushfit.tables import Roles, read_table

TABLES = ("fullerene_yield", "concrete_slump_strength", "p3ht_cnt_conductivity")
START = 8
TOP = 0.05


def by_suggest(table, data, made, left):
    # The choice rests on the model's specimens, not on its formula, so the quickest one serves.
    model = RegressionFamily().fit_dataset(data.take(made)).model_
    request = SuggestRequest(count=1, maximize=True, candidates=table.take(left))
    return left[suggest(model, request).suggestions[0].candidate]


def by_expected_improvement(table, data, made, left):
    X = (data.X - data.X.mean(axis=0)) / data.X.std(axis=0)
    curved = ConstantKernel() * RBF(np.full(X.shape[1], 2.0), (0.3, 100))
    kernel = curved + ConstantKernel(0.1) * DotProduct() + WhiteKernel(0.1)
    process = GaussianProcessRegressor(kernel, normalize_y=True).fit(X[made], data.y[made])
    mean, deviation = process.predict(X[left], return_std=True)
    z = (mean - data.y[made].max()) / deviation
    return left[np.argmax(deviation * (z * norm.cdf(z) + norm.pdf(z)))]


def further_picks(pick, is_top, seed):
    # Shuffling keeps the order of the file from breaking ties.
    rows = np.random.default_rng(seed).permutation(len(is_top))
    made = rows[~is_top[rows]][:START]
    while not is_top[made[-1]]:
        made = np.append(made, pick(made, rows[~np.isin(rows, made)]))
    return len(made) - START


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="holds " + ", ".join(f"{t}.csv" for t in TABLES))
    parser.add_argument("--seeds", type=int, default=40)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)

    methods = {"suggest": by_suggest, "plain process": by_expected_improvement}
    ratios = {name: [] for name in methods}
    print(f"Mean further picks ± standard error (share of random), {arguments.seeds} seeds")
    print(f"{'':25}{'random':>8}" + "".join(f"{name:>22}" for name in methods))
    for stem in TABLES:
        table = read_table(arguments.folder / f"{stem}.csv")
        data = make_dataset(table, Roles(target=table.labels[-1], inputs=table.labels[:-1]))
        is_top = data.y >= np.quantile(data.y, 1 - TOP)
        # The exact mean wait for the first success when drawing without replacement.
        random = (len(is_top) - START + 1) / (is_top.sum() + 1)
        line = f"{stem:25}{random:8.1f}"
        for name, method in methods.items():
            pick = partial(method, table, data)
            picks = np.array([further_picks(pick, is_top, seed) for seed in range(arguments.seeds)])
            ratios[name].append(picks.mean() / random)
            error = picks.std(ddof=1) / np.sqrt(len(picks))
            line += f"{picks.mean():.1f} ± {error:.1f} ({ratios[name][-1]:.2f})".rjust(22)
        print(line, flush=True)
    print(f"{'geometric mean':33}" + "".join(f"{gmean(ratios[name]):22.3f}" for name in methods))


if __name__ == "__main__":
    main()
