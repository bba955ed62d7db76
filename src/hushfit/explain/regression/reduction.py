"""Dropping the terms that a regression does not need, while it keeps its hierarchy."""

from dataclasses import replace

import numpy as np

from hushfit.explain.regression.least_squares import Regression, Source, partial_ss
from hushfit.tables.designs.polynomial import contains

P_TO_STAY = 0.1


def backward_elimination(full: Regression, p_to_stay: float = P_TO_STAY) -> Regression:
    """Drop the weakest term that no other contains, until all such have p below `p_to_stay`."""
    terms, error = full.model.terms, full.error
    estimates, dispersion = full.estimates, full.dispersion
    needed_by = {term: {it for it in terms if contains(it, term)} for term in list(terms)[1:]}
    while error.df and needed_by:
        tests = {
            term: Source("", len(terms[term]), partial_ss(estimates, dispersion, terms[term]))
            for term, larger in needed_by.items()
            if larger.isdisjoint(needed_by)
        }
        # In an exact fit, a term that adds only rounding is not needed.
        noise = replace(error, ss=max(error.ss, 1e-16 * full.total.ss))
        p, weakest = max((test.against(noise).p, term) for term, test in tests.items())
        if p < p_to_stay:
            break
        columns = terms.pop(weakest)
        del needed_by[weakest]
        error = Source("", error.df + len(columns), error.ss + tests[weakest].ss)
        gain = np.linalg.solve(dispersion[np.ix_(columns, columns)], dispersion[columns]).T
        estimates = estimates - gain @ estimates[columns]
        dispersion = dispersion - gain @ dispersion[columns]
    return replace(full, model=full.model.keeping(terms))
