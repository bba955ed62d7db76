"""How often a typed law reaches its least-squares minimum with no starting values.

    python benchmarks/own_laws.py [TABLES]

Each simulated table has 20 rows with 3% noise, in units that are up to 1,000 times larger or
smaller than the usual ones. The minimum is that which `curve_fit` finds from the true constants.
The peer is `curve_fit` from its default start. Coverage is that of the 95% intervals.

The same is then measured for the default formula, on as many tables of 30 rows and three inputs:
for its constants, against those that its form would have without noise, and for its effect curves.
"""

import sys
import time
import warnings

import numpy as np
from scipy.optimize import curve_fit

from hushfit import FormulaRegressor
from hushfit._core.columns import Column
from hushfit._search.constants import fit_constants, refine_constants
from hushfit.explain.certainty import certainty
from hushfit.explain.constants import estimate_constants
from hushfit.explain.curves import average
from hushfit.formula.law import parse_law
from hushfit.validation import make_folds, splits

# Each law, the range of x, and its constants when x is multiplied by u and the result by v.
LAWS = {
    "Arrhenius": ("a*exp(-b/x)", (290, 400), lambda u, v: (2e6 * v, 5000 * u)),
    "Abrams": ("a/b^x", (0.3, 0.9), lambda u, v: (96 * v, 7 ** (1 / u))),
    "Michaelis-Menten": ("a*x/(b + x)", (0.5, 20), lambda u, v: (12 * v, 3 * u)),
    "Hill": ("a*x^n/(b^n + x^n)", (0.5, 20), lambda u, v: (12 * v, 2.5, 6 * u)),
    "Newton's cooling": ("a + b*exp(-x/c)", (0, 45), lambda u, v: (20 * v, 70 * v, 12 * u)),
    "Logistic": ("a/(1 + exp(-b*(x - c)))", (0, 30), lambda u, v: (80 * v, 0.4 / u, 14 * u)),
    "Avrami": ("a*(1 - exp(-(x/b)^n))", (1, 60), lambda u, v: (90 * v, 25 * u, 2.2)),
    "Herschel-Bulkley": ("a + b*x^n", (1, 100), lambda u, v: (5 * v, 2 * v / u**0.6, 0.6)),
    "Gaussian peak": ("a*exp(-((x - b)/c)^2)", (400, 500), lambda u, v: (v, 460 * u, 20 * u)),
}


def squares(law, X, y):
    return np.square(law.evaluate(X) - y).sum()


def peer(law, X, y, start):
    try:
        values = curve_fit(lambda X, *p: law.with_values(p).evaluate(X), X, y, start)[0]
    except RuntimeError:
        return np.inf
    return squares(law.with_values(values), X, y)


def trial(name, rng):
    text, (low, high), constants = LAWS[name]
    u, v = 10 ** rng.uniform(-3, 3, 2)
    u = 1 if name == "Abrams" else u  # A ratio has no unit.
    law, truth = parse_law(text, [Column("x")], Column("y")), constants(u, v)
    X = u * rng.uniform(low, high, (20, 1))
    y = law.with_values(truth).evaluate(X)
    y += 0.03 * y.std() * rng.normal(size=len(y))
    least = peer(law, X, y, truth) * (1 + 1e-6)
    started = time.process_time()
    fit = fit_constants(law, X, y)
    seconds = time.process_time() - started
    estimates = estimate_constants(fit, X, y).estimates
    covered = [it.lower <= true <= it.upper for it, true in zip(estimates, truth, strict=True)]
    unaided = peer(law, X, y, np.ones(len(truth)))
    return squares(fit, X, y) <= least, unaided <= least, np.mean(covered), seconds


def surface(X):
    a, b, c = X.T
    return 20 * a / (2 + a) - 3 * np.sqrt(b) + 0.15 * b * c


def found_coverage(rng):
    X = rng.uniform(1, 9, (30, 3))
    y = surface(X) + rng.normal(0, 0.7, len(X))
    final, *refits = (
        FormulaRegressor().fit(X[rows], y[rows])
        for rows in (slice(None), *(train for train, _ in splits(make_folds(X, None))))
    )
    constants, others = final.constants_, [refit.formula_ for refit in refits]
    ideal = refine_constants(constants.law, X, surface(X)).values
    within = [it.lower <= x <= it.upper for it, x in zip(constants.estimates, ideal, strict=True)]
    curves = certainty(final.formula_, constants, others, X, y, given=None).curves
    index = final.formula_.inputs.index
    errors = [it.mean - average(surface, X, index(it.column), it.grid) for it in curves]
    in_band = [abs(error) <= it.half_width for error, it in zip(errors, curves, strict=True)]
    return np.mean(within), np.concatenate(in_band).mean()


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    tables, rng = int(sys.argv[1]) if sys.argv[1:] else 30, np.random.default_rng(0)
    print(f"{'':18} hushfit curve_fit coverage  CPU s")
    for name in LAWS:
        ours, theirs, coverage, seconds = np.mean([trial(name, rng) for _ in range(tables)], axis=0)
        print(f"{name:18} {ours:7.0%} {theirs:9.0%} {coverage:8.0%} {seconds:6.2f}")
    constants, bands = np.mean([found_coverage(rng) for _ in range(tables)], axis=0)
    print(f"Default formula: coverage {constants:.0%} for constants, {bands:.0%} for effect curves")
