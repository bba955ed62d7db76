import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from hushfit._search.genetic import Settings, running, search, state
from hushfit.formula import Operation, Operator, evaluate
from hushfit.formula.expression import size, walk


def table(rows=40, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.uniform(size=(rows, 3))
    return X, np.sin(5 * X[:, 0]) + X[:, 1] * X[:, 2] + rng.normal(0, 0.05, rows)


def valid_candidates(found):
    valid = np.flatnonzero(np.isfinite(found.rmse))
    assert len(valid) >= 5
    return [(index, *found.terms(index)) for index in valid]


def predictions(intercept, terms, X):
    return intercept + sum(
        (term.weight * evaluate(term.gene, X) for term in terms), np.zeros(len(X))
    )


def depth(gene):
    return 1 + max(map(depth, gene.arguments)) if isinstance(gene, Operation) else 1


@pytest.mark.parametrize("generations", [1, 2, 30])
def test_each_candidate_is_the_least_squares_fit_of_its_genes(generations):
    X, y = table()
    found = search(X, y, Settings(generations=generations), seed=1)
    for index, intercept, terms in valid_candidates(found):
        columns = np.column_stack([np.ones(len(y)), *(evaluate(t.gene, X) for t in terms)])
        columns /= np.abs(columns).max(axis=0)
        best = columns @ np.linalg.lstsq(columns, y)[0]
        assert_allclose(predictions(intercept, terms, X), best, atol=1e-5)
        assert found.rmse[index] == pytest.approx(np.sqrt(np.mean((best - y) ** 2)), rel=1e-7)


def test_the_first_population_uses_all_twelve_operators():
    found = search(*table(), Settings(population=400, generations=1), seed=0)
    genes = [term.gene for *_, terms in valid_candidates(found) for term in terms]
    used = {node.operator for gene in genes for node in walk(gene) if isinstance(node, Operation)}
    assert used == set(Operator)


@pytest.mark.parametrize(("max_genes", "max_depth"), [(1, 1), (2, 2), (4, 3), (8, 6)])
def test_limits_on_genes_and_depth_hold_and_are_reached(max_genes, max_depth):
    settings = Settings(max_genes=max_genes, max_depth=max_depth, pareto_probability=0)
    candidates = [terms for *_, terms in valid_candidates(search(*table(), settings, seed=0))]
    assert max(map(len, candidates)) == max_genes
    assert max(depth(term.gene) for terms in candidates for term in terms) == max_depth


def test_complexity_sums_the_sizes_of_all_subtrees():
    found = search(*table(), Settings(generations=1, max_genes=1), seed=0)
    for index, _, terms in valid_candidates(found):
        for term in terms:
            assert found.complexity[index] == sum(map(size, walk(term.gene)))


def test_elitism_never_loses_the_best_candidate():
    best = [search(*table(), Settings(generations=g), seed=3).rmse.min() for g in range(1, 25)]
    assert np.all(np.diff(best) <= 1e-12)
    assert best[-1] < 0.7 * best[0]


def test_pareto_tournaments_keep_a_population_simpler():
    def complexity(probability):
        settings = Settings(pareto_probability=probability)
        return np.mean([search(*table(), settings, seed).complexity for seed in range(5)])

    assert complexity(1.0) < 0.6 * complexity(0.0)


def test_pausing_for_interrupts_and_evicting_outputs_change_nothing(monkeypatch):
    X, y = table()
    usual = search(X, y, Settings(), seed=5)
    monkeypatch.setattr(running, "_WORK_AT_ONCE", 1)
    monkeypatch.setattr(state, "_OUTPUT_BYTES", 1)
    assert_array_equal(search(X, y, Settings(), seed=5).rmse, usual.rmse)


def test_a_long_run_stays_within_its_pool_and_stays_right():
    X, y = table()
    found = search(X, y, Settings(population=30, generations=8000, mutation_rate=0.16), seed=0)
    assert found.candidates > 10 * len(found.nodes)
    for index, intercept, terms in valid_candidates(found):
        error = np.sqrt(np.mean((predictions(intercept, terms, X) - y) ** 2))
        assert found.rmse[index] == pytest.approx(error, rel=1e-6)


def test_overflowing_candidates_rank_last():
    a = np.linspace(700, 900, 30)[:, None]
    settings = Settings(operators=(Operator.EXP, Operator.POWER, Operator.MULTIPLY), generations=3)
    rmse = search(a, a[:, 0] ** 2, settings, seed=0).rmse
    assert np.isinf(rmse).any()
    assert not np.isnan(rmse).any()
    assert rmse.min() < 1e-6
