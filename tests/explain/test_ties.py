import numpy as np

from hushfit._core.columns import Column
from hushfit.explain import tied_inputs


def ties(*columns):
    X = np.column_stack(columns)
    return tied_inputs(X, [Column(f"x{k}") for k in range(X.shape[1])])


def test_independent_and_constant_inputs_are_not_tied():
    assert ties(np.random.default_rng(0).normal(size=(20, 6)), np.ones(20)) == ()


def test_a_pair_and_a_mixture_are_found_as_separate_sets():
    rng = np.random.default_rng(0)
    a, free, noise = rng.normal(size=(3, 30))
    shares = rng.dirichlet(np.ones(4), size=30)
    assert ties(a, free, 0.1 * noise - a, shares) == ((0, 2), (3, 4, 5, 6))


def test_a_number_that_follows_a_category_is_tied_to_it():
    level = np.arange(30.0) % 3
    binder = Column("Binder", ("A", "B", "C"))
    X = np.c_[level, np.choose(level.astype(int), [5, 9, 1]), np.arange(30)]
    assert tied_inputs(X, [binder, Column("Dose"), Column("Age")]) == ((0, 1),)
    assert tied_inputs(X[:, [0, 2]], [binder, Column("Age")]) == ()
