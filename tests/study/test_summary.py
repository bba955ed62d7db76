from dataclasses import replace

import numpy as np

from hushfit.formula import Input, Operator, Term
from hushfit.report.study.prose import verdicts
from hushfit.study import run_study


def said(study):
    return " ".join(verdicts(study))


def test_a_line_that_does_as_well_is_named_and_so_is_the_defaults_head_start(make_dataset, quick):
    rng = np.random.default_rng(0)
    X = rng.uniform(1, 5, (30, 2))
    summary = said(run_study(make_dataset(X, X @ (2, 1) + rng.normal(0, 1, 30)), quick).audited())
    assert "linear regression scored" in summary
    assert "the search gained nothing" in summary
    assert "its rivals, as the paper has it, to 70%" in summary


def test_terms_that_cancel_are_warned_of(study):
    def with_terms(*terms):
        formula = replace(study.multigene.final.formula, terms=terms)
        final = replace(study.multigene.final, formula=formula)
        return replace(study, multigene=replace(study.multigene, final=final))

    x = Input(0)
    assert "cancel" in said(with_terms(Term(50, x), Term(-49, Operator.POWER(x, 1.05))))
    assert "cancel" not in said(with_terms(Term(50, x), Term(49, Input(1))))
