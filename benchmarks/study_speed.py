"""Time `hushfit study` beside a plain serial script that runs the same grids and nothing else.

    python benchmarks/study_speed.py [--repeats N]

Each contestant is a fresh process, imports included, on the simulated 27-panel table. The plain
script uses SciPy, scikit-learn and Operon as their manuals do; it draws and writes nothing.
Needs Linux and the `benchmark` extra.
"""

import argparse
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

import numpy as np
from speed_commands import HUSHFIT, run


def plain_smote(rows, labels, k, rng):
    z = (rows[:, :-1] - rows[:, :-1].mean(axis=0)) / rows[:, :-1].std(axis=0)
    distances = np.linalg.norm(z[:, None] - z, axis=2) + 1e9 * (labels[:, None] != labels)
    nearest = np.argsort(distances, axis=1)[:, 1 : k + 1]
    starts = rng.integers(len(rows), size=min(120, 5 * len(rows)) - len(rows))
    ends = nearest[starts, rng.integers(k, size=len(starts))]
    return rows[starts] + rng.random((len(starts), 1)) * (rows[ends] - rows[starts])


def plain_penalty(a, b):
    from scipy import stats

    t_test = stats.ttest_ind(a, b)
    p = (
        stats.ks_2samp(a, b, method="asymp").pvalue
        + t_test.pvalue
        + stats.levene(a, b, center="mean", axis=0).pvalue
    )
    penalty = 3 - p + np.abs(t_test.statistic) * np.sqrt(1 / len(a) + 1 / len(b))
    return penalty[-1] + penalty[:-1].mean()


def plain_split(rows):
    from sklearn.cluster import KMeans
    from sklearn.preprocessing import scale

    rng, tried = np.random.default_rng(0), []
    for _ in range(100):
        training, test = np.split(rng.permutation(rows), [round(0.7 * len(rows))])
        against_test = plain_penalty(training, test)
        for clusters in (1, 2, 3):
            labels = KMeans(clusters, n_init=1, random_state=0).fit_predict(scale(training[:, :-1]))
            for k in (3, 5, 7):
                synthetic = plain_smote(training, labels, k, rng)
                score = against_test + plain_penalty(training, synthetic)
                tried.append((score, np.vstack([training, synthetic]), test))
    return min(tried, key=lambda trial: trial[0])[1:]


def plain_script(table):
    from pyoperon.sklearn import SymbolicRegressor
    from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
    from sklearn.preprocessing import MinMaxScaler

    rows = np.loadtxt(table, delimiter=",", skiprows=1, usecols=range(1, 5), encoding="utf-8")
    training, test = plain_split(rows)
    X, y, X_test = training[:, :-1], training[:, -1], test[:, :-1]
    for mtry, leaf in product((1, 2, 3), range(1, 11)):
        forest = RandomForestRegressor(500, max_features=mtry, min_samples_leaf=leaf)
        forest.fit(X, y).predict(X_test)
    for rate, splits in product((0.001, 0.01, 0.1, 0.25, 0.5, 0.75, 1), (1, 2, 4, 8, 16)):
        booster = GradientBoostingRegressor(
            n_estimators=500,
            learning_rate=rate,
            init="zero",
            max_depth=None,
            max_leaf_nodes=splits + 1,
            min_samples_leaf=5,
        )
        list(booster.fit(X, y).staged_predict(X_test))
    scaler = MinMaxScaler().fit(X)
    for genes, depth, seed in product(range(1, 6), range(1, 4), range(10)):
        # Operon has no genes, so it gets as many nodes as binary genes of that depth would hold.
        length = max(genes * (2**depth - 1), 3)
        search = SymbolicRegressor(
            allowed_symbols="add,sub,mul,div,square,exp,log,sqrt,pow,constant,variable",
            population_size=100,
            generations=100,
            max_length=length,
            initialization_max_length=min(length, 10),
            optimizer_iterations=0,
            n_threads=1,
            random_state=seed,
        )
        search.fit(scaler.transform(X), y).predict(scaler.transform(X_test))


def measure(command):
    """Wall seconds, CPU seconds and peak megabytes of a command."""
    started = time.perf_counter()
    usage = run(command)
    return time.perf_counter() - started, *usage


def compare(folder, repeats):
    run([*HUSHFIT, "example", folder])
    table = folder / "panels_simulated.csv"
    # An untimed fit compiles the search.
    run([*HUSHFIT, "fit", table, "--out", folder])
    study = [*HUSHFIT, "study", table, "--jobs", "2", "--out", folder / "study"]
    contestants = {
        "Plain serial script, grids only": [sys.executable, __file__, "--plain", table],
        "`study --no-audit`, with its report": [*study, "--no-audit"],
        "`study`, with the audit": study,
    }
    rounds = [[measure(command) for command in contestants.values()] for _ in range(repeats)]
    medians = np.median(rounds, axis=0)
    print("| Run | Wall (s) | Ratio to the script | CPU (s) | Peak memory (MB) |")
    print("|---|---|---|---|---|")
    for name, (wall, cpu, peak) in zip(contestants, medians, strict=True):
        print(f"| {name} | {wall:.1f} | {wall / medians[0, 0]:.2f} | {cpu:.1f} | {peak:.0f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--plain", metavar="TABLE", help="run only the plain script")
    arguments = parser.parse_args()
    if arguments.plain:
        plain_script(arguments.plain)
    else:
        with tempfile.TemporaryDirectory() as scratch:
            compare(Path(scratch), arguments.repeats)
