"""How accurate, how plain and how steady the default formula is on a folder of tables.

    python benchmarks/plainness.py FOLDER

FOLDER is as for accuracy.py; public_tables.py writes two. A form survives if, without one row,
the formula has the same terms and differs only in its fitted constants.
"""

import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import peers
from accuracy import geometric_mean

from hushfit import FormulaRegressor
from hushfit.formula import Constant, Operation, Operator
from hushfit.formula.counting import fitted_constants
from hushfit.formula.expression import walk
from hushfit.validation import make_folds, splits

ROWS_DROPPED = 3


def find(X, y):
    return FormulaRegressor().fit(X, y).formula_


def form(formula):
    def outline(gene):
        fitted = set(fitted_constants(gene))
        parts = (node for node in walk(gene) if node not in fitted)
        return tuple(node.operator if isinstance(node, Operation) else node for node in parts)

    return formula.link, {outline(term.gene) for term in formula.terms}


def has_peak_or_pole(formula):
    """Whether it divides by a sum that holds a fitted constant."""
    nodes = (node for term in formula.terms for node in walk(term.gene))
    divisors = (n.arguments[1] for n in nodes if getattr(n, "operator", None) == Operator.DIVIDE)
    sums = (n for d in divisors for n in walk(d) if getattr(n, "operator", None) == Operator.ADD)
    return any(isinstance(found, Constant) for total in sums for found in fitted_constants(total))


def run_table(path):
    X, y = peers.read_table(path)
    ours, theirs, formulas = np.empty(len(y)), np.empty(len(y)), []
    for train, test in splits(make_folds(X)):
        formulas.append(find(X[train], y[train]))
        ours[test] = formulas[-1].evaluate(X[test])
        theirs[test] = peers.gaussian_process(X.shape[1]).fit(X[train], y[train]).predict(X[test])
    whole, dropped = find(X, y), np.random.default_rng(0).permutation(len(y))[:ROWS_DROPPED]
    without = [find(np.delete(X, row, axis=0), np.delete(y, row)) for row in dropped]
    return {
        "error / process": np.linalg.norm(ours - y) / np.linalg.norm(theirs - y),
        "constants": whole.constants,
        "peak or pole": np.mean([has_peak_or_pole(it) for it in (whole, *formulas)]),
        "form survives": np.mean([form(it) == form(whole) for it in without]),
    }


def main(folder):
    warnings.simplefilter("ignore")
    tables = pd.DataFrame({p.stem: run_table(p) for p in sorted(Path(folder).glob("*.csv"))}).T
    errors, constants = tables["error / process"], tables["constants"]
    print(tables.round(2).to_string(), end="\n\n")
    print(f"Error / Gaussian process's: {geometric_mean(errors):.3f}; at worst {errors.max():.2f}")
    print(f"Fitted constants: median {constants.median():.0f}; at most {constants.max():.0f}")
    print(f"With a peak or a pole: {tables['peak or pole'].mean():.1%}")
    print(f"The form survives dropping a row: {tables['form survives'].mean():.0%}")


if __name__ == "__main__":
    main(sys.argv[1])
