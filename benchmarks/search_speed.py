"""The paper's budget, 10 runs of 100 x 100, in hushfit and in Operon.

    python benchmarks/search_speed.py

The rows are simulated: the paper's equation 19 plus 0.9 dB of noise. Each figure is the median of
seven seeds, with the two engines taking turns.
"""

import time

import numpy as np
from peers import OPERON_SYMBOLS
from pyoperon.sklearn import SymbolicRegressor as Operon
from sklearn.metrics import root_mean_squared_error as rmse

import hushfit

SEEDS = range(7)


def simulate(rows):
    rng = np.random.default_rng(rows)
    law = hushfit.load("rubber-pu").formula_
    X = rng.uniform(law.working_range.lower, law.working_range.upper, (rows, 3))
    return X, law.evaluate(X) + rng.normal(0, 0.9, rows)


def by_hushfit(X, y, seed):
    return rmse(y, hushfit.MultigeneRegressor(random_state=seed).fit(X, y).predict(X))


def by_operon(X, y, seed):
    scaled = np.asfortranarray((X - X.min(axis=0)) / np.ptp(X, axis=0))
    searches = [
        Operon(
            allowed_symbols=OPERON_SYMBOLS,
            population_size=100,
            pool_size=100,
            generations=100,
            max_length=35,
            optimizer_iterations=0,
            n_threads=1,
            random_state=10 * seed + run,
        ).fit(scaled, y)
        for run in range(10)
    ]
    return min(rmse(y, search.predict(scaled)) for search in searches)


def timed(clock, function, *arguments):
    start = clock()
    result = function(*arguments)
    return clock() - start, result


def gain_from_a_second_core(X, y, generations):
    def seconds(n_jobs):
        search = hushfit.MultigeneRegressor(generations=generations, n_jobs=n_jobs)
        return timed(time.perf_counter, search.fit, X, y)[0]

    return np.median([seconds(1) / seconds(2) for _ in range(15)])


def main():
    by_hushfit(*simulate(27), 0)
    print(
        "| Rows | hushfit, ms | Operon, ms | Ratio | hushfit RMSE | Operon RMSE | Two cores |",
        end="",
    )
    print(" Two cores, 2,000 generations |\n|---|---|---|---|---|---|---|---|")
    for rows in (27, 95, 1000):
        X, y = simulate(rows)
        turns = [
            [timed(time.process_time, engine, X, y, seed) for engine in (by_hushfit, by_operon)]
            for seed in SEEDS
        ]
        (ours, our_error), (theirs, their_error) = np.median(turns, axis=0)
        print(
            f"| {rows:,} | {1000 * ours:.1f} | {1000 * theirs:.0f} | {theirs / ours:.0f}x "
            f"| {our_error:.2f} | {their_error:.2f} | {gain_from_a_second_core(X, y, 100):.1f}x "
            f"| {gain_from_a_second_core(X, y, 2000):.1f}x |"
        )


if __name__ == "__main__":
    main()
