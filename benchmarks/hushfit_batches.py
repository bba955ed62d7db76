"""hushfit's side of the campaigns in `specifications.py`."""

import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from hushfit import FormulaRegressor
from hushfit._core.columns import Column
from hushfit.design.limits import Limits
from hushfit.design.recipes import design
from hushfit.design.request import Specification
from hushfit.design.suggestions import SuggestRequest, suggest
from hushfit.errors import NoSkillError
from hushfit.estimators.regressions import RegressionFamily
from hushfit.tables import Dataset, read_table, to_csv


def fitted(estimator, inputs, results, X, Y):
    names = tuple(map(str, range(len(X))))
    main, *others = (
        estimator()
        .fit_dataset(Dataset(inputs=inputs, target=Column(it.name), X=X, y=y, specimens=names))
        .model_
        for it, y in zip(results, Y.T, strict=True)
    )
    return replace(main, others=tuple(others))


def required(results):
    sides = [(it.name, *side) for it in results for side in ((">=", it.least), ("<=", it.most))]
    return tuple(f"{name}{sign}{limit}" for name, sign, limit in sides if np.isfinite(limit))


def inputs_of(product):
    return (*map(Column, product.ranges), *(Column(*it) for it in product.category.items()))


def wishes(product):
    ranges = tuple(f"{name}={low}..{high}" for name, (low, high, _) in product.ranges.items())
    limits = Limits(ranges=ranges)
    return {"require": required(product.results), "cost": product.cost_text, "limits": limits}


def next_batch(product, X, Y, count, seed):
    # The choice rests on the model's specimens, not on its formula, so the quickest one serves.
    model = fitted(RegressionFamily, inputs_of(product), product.results, X, Y)
    batch = suggest(model, SuggestRequest(**wishes(product), count=count, seed=seed))
    return np.array([item.recipe.values for item in batch.suggestions])


def next_rows(pool, made, count, seed):
    model = fitted(
        RegressionFamily, tuple(map(Column, pool.names)), pool.results, pool.X[made], pool.Y[made]
    )
    with TemporaryDirectory() as folder:
        Path(folder, "pool.csv").write_text(to_csv(pool.names, pool.X.tolist()), encoding="utf-8")
        table = read_table(Path(folder, "pool.csv"))
    prices = tuple(f"{name}={price}" for name, price in zip(pool.names, pool.prices, strict=True))
    request = SuggestRequest(
        require=required(pool.results), prices=prices, count=count, candidates=table, seed=seed
    )
    return [item.candidate for item in suggest(model, request).suggestions]


def designed(product, X, Y):
    """The recipe that the default model designs at 90%, and how it truly fares."""
    model = fitted(FormulaRegressor, inputs_of(product), product.results, X, Y)
    start = time.process_time()
    try:
        best = design(model, Specification(**wishes(product)))
    except NoSkillError:
        return {"met": False}
    seconds, recipe = time.process_time() - start, np.array([best.recipe.values])
    measured = product.measure(recipe.repeat(4000, axis=0), np.random.default_rng(0))
    return {
        "met": best.met,
        "stated_chance": best.chance,
        "true_pass": bool(product.passes(product.truth(recipe))[0]),
        "measured_pass": product.passes(measured).mean(),
        "excess_cost": best.cost / product.passing_costs[0] - 1,
        "cpu_seconds": seconds,
    }
