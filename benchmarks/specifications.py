"""Whole campaigns to meet a specification at the least cost, beside BoTorch and chance.

A campaign makes 16 space-filling specimens and two batches of 6. Its score is the excess cost of
the cheapest specimen that truly passes; with none, that of the dearest recipe that does. Every
method gets the same first specimens and the same noise. Campaigns are kept in FILE, so each
method can run in an environment of its own. `hushfit` then also designs a recipe at 90%.

    OPENBLAS_NUM_THREADS=1 python benchmarks/specifications.py FILE --method hushfit [--pool CSV]
"""

import argparse
import json
import time
import warnings
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from simulated_products import TUNED, UNTUNED, Result

FIRST, BATCHES, COUNT = 16, 2, 6
POOL = "concrete_slump"


@dataclass(frozen=True)
class Pool:
    """The UCI Concrete Slump Test, whose rows are the only recipes. The prices are invented."""

    X: np.ndarray
    Y: np.ndarray
    names = ("cement", "slag", "ash", "water", "plasticiser", "coarse", "fine")
    prices = (0.11, 0.06, 0.04, 0.001, 2.5, 0.012, 0.01)
    results = (
        Result("Slump", None, 0, least=18),
        Result("Flow", None, 0, least=50),
        Result("Strength", None, 0, least=40),
    )


CHANCE = SimpleNamespace(
    next_batch=lambda product, X, Y, count, seed: product.spread(
        count, np.random.default_rng(seed)
    ),
    next_rows=lambda pool, made, count, seed: np.random.default_rng(seed).choice(
        np.setdiff1d(np.arange(len(pool.X)), made), count, replace=False
    ),
)


def campaign(method, product, seed):
    rng = np.random.default_rng([seed, *product.name.encode()])
    X = product.spread(FIRST, rng)
    Y, seconds = product.measure(X, rng), 0.0
    for batch in range(BATCHES):
        start = time.process_time()
        new = method.next_batch(product, X, Y, COUNT, 1000 * (batch + 1) + seed)
        seconds += time.process_time() - start
        X, Y = np.vstack([X, new]), np.vstack([Y, product.measure(new, rng)])
    least, dearest = product.passing_costs
    best = product.cost(*X.T)[product.passes(product.truth(X))].min(initial=dearest)
    record = {"excess": best / least - 1, "seconds": seconds / BATCHES}
    return record | (method.designed(product, X, Y) if hasattr(method, "designed") else {})


def replay(method, pool, seed):
    costs = pool.X @ pool.prices
    passes = ([result.least for result in pool.results] <= pool.Y).all(axis=1)
    rows = np.random.default_rng(seed).permutation(len(costs))
    # A start that already holds one of the cheapest three would leave nothing to find.
    made = rows[~np.isin(rows, np.argsort(np.where(passes, costs, np.inf))[:3])][:FIRST]
    start = time.process_time()
    for batch in range(BATCHES):
        made = np.append(made, method.next_rows(pool, made, COUNT, 1000 * (batch + 1) + seed))
    best = costs[made][passes[made]].min(initial=costs[passes].max())
    seconds = (time.process_time() - start) / BATCHES
    return {"excess": best / costs[passes].min() - 1, "seconds": seconds}


def summarise(records):
    """Only the campaigns that every method has run are compared."""
    runs = {}
    for record in records:
        runs.setdefault(record["method"], {})[record["product"], record["seed"]] = record
    shared = sorted(set.intersection(*map(set, runs.values())))
    groups = {product.name: [product.name] for product in TUNED + UNTUNED}
    groups |= {"tuned": [p.name for p in TUNED], "untuned": [p.name for p in UNTUNED]}
    groups |= {"all simulated": groups["tuned"] + groups["untuned"], POOL: [POOL]}
    print(f"{'Excess cost (CPU s)':20}{'campaigns':>10}" + "".join(f"{name:>24}" for name in runs))
    for title, names in groups.items():
        if keys := [key for key in shared if key[0] in names]:
            line = f"{title:20}{len(keys):10}"
            for own in runs.values():
                excess, seconds = ([own[key][it] for key in keys] for it in ("excess", "seconds"))
                error = np.std(excess) / np.sqrt(max(len(keys) - 1, 1))
                line += f"{np.mean(excess):.1%} ± {error:.1%} ({np.mean(seconds):.2f})".rjust(24)
            print(line)
    if sure := [record for record in runs.get("hushfit", {}).values() if record.get("met")]:
        means = {key: np.mean([record[key] for record in sure]) for key in sure[0] if "_" in key}
        print(f"{len(sure)} recipes designed at 90%:", *(f"{k} {v:.3f}" for k, v in means.items()))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path, help="one line of JSON for each campaign")
    parser.add_argument("--method", choices=("hushfit", "botorch", "chance"))
    parser.add_argument("--pool", type=Path, help=f"{POOL}.csv, to replay it too")
    parser.add_argument("--seeds", type=int, default=6)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    arguments.file.touch()
    records = list(map(json.loads, arguments.file.read_text().splitlines()))
    done = {(record["method"], record["product"], record["seed"]) for record in records}
    jobs = {product.name: (campaign, product) for product in TUNED + UNTUNED}
    if arguments.pool:
        table = np.loadtxt(arguments.pool, delimiter=",", skiprows=1)
        jobs[POOL] = replay, Pool(table[:, 1:8], table[:, 8:])
    if name := arguments.method:
        method = CHANCE if name == "chance" else import_module(f"{name}_batches")
        for seed in range(arguments.seeds):
            for product, (run, subject) in jobs.items():
                if (name, product, seed) not in done:
                    record = {"method": name, "product": product, "seed": seed}
                    records.append(record | run(method, subject, seed))
                    with arguments.file.open("a") as file:
                        print(json.dumps(records[-1]), file=file)
    summarise(records)


if __name__ == "__main__":
    main()
