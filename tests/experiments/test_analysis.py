"""Every figure of the analysis, against statsmodels."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pydoe
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import optimize, stats
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.outliers_influence import variance_inflation_factor

from hushfit._core.columns import Column
from hushfit.explain.regression import analyse
from hushfit.tables.designs import recognise

INPUTS = tuple(map(Column, "abcde"))
QUADRATIC = "a + b + c + a:b + a:c + b:c + I(a**2) + I(b**2) + I(c**2)"
SCHEFFE = "0 + a + b + c + a:b + a:c + b:c"
CENTRE, UNIT = np.array([150.0, 2.0, 0.4]), np.array([20.0, 0.5, 0.1])


def analysed(X, y, blocks=None, inputs=None):
    design = recognise(X, inputs or INPUTS[: X.shape[1]])
    return analyse(design.model, X, y, blocks, design, name=design.order)


def ols(terms, X, y, **more):
    frame = pd.DataFrame(X, columns=list("abcde")[: X.shape[1]]).assign(y=y, **more)
    return smf.ols(f"y ~ {terms}", frame).fit()


def sources(regression):
    return {row.source: row for row in regression.anova}


def assert_row(row, oracle):
    assert_allclose([row.df, row.ss, row.f, row.p], oracle, rtol=1e-7)


def comparison(smaller, larger):
    return anova_lm(smaller, larger).loc[1, ["df_diff", "ss_diff", "F", "Pr(>F)"]].to_numpy(float)


def assert_coefficients(regression, oracle, names=slice(None)):
    ours = [[c.value, c.se, c.lower, c.upper] for c in regression.coefficients]
    theirs = pd.concat([oracle.params, oracle.bse, oracle.conf_int()], axis=1).loc[names]
    assert_allclose(ours, theirs, rtol=1e-6)


@pytest.fixture(scope="module")
def surface():
    """A simulated central composite design that lost a run, so that nothing is orthogonal."""
    coded = pydoe.ccdesign(3, center=(3, 3), alpha="rotatable")[1:]
    a, b, c = coded.T
    blocks = (np.arange(len(coded)) >= 10).astype(np.intp)
    y = 50 + 4 * a - 3 * a * b - 5 * a**2 - 3 * b**2 - 2 * c**2 + 1.5 * blocks
    return coded, y + np.random.default_rng(1).normal(size=len(y)), blocks


def test_the_anova_has_partial_sums_of_squares_and_splits_the_residual(surface):
    coded, y, _ = surface
    rows = sources(analysed(CENTRE + UNIT * coded, y).full)
    oracle = ols(QUADRATIC, coded, y)
    partial = anova_lm(oracle, typ=3)[["df", "sum_sq", "F", "PR(>F)"]]
    for row, expected in zip(list(rows.values())[1:10], partial.to_numpy()[1:10], strict=True):
        assert_row(row, expected)
    assert_row(rows["Model"], [9, oracle.ess, oracle.fvalue, oracle.f_pvalue])
    cells = ols("C(cell)", coded, y, cell=list(map(str, coded)))
    assert_row(rows["Lack of fit"], comparison(oracle, cells))
    assert_allclose([rows["Pure error"].df, rows["Pure error"].ss], [cells.df_resid, cells.ssr])
    assert_allclose([rows["Residual"].ss, rows["Total"].ss], [oracle.ssr, oracle.centered_tss])


def test_coefficients_in_coded_and_own_units_with_their_inflation(surface):
    coded, y, _ = surface
    full, oracle = analysed(X := CENTRE + UNIT * coded, y).full, ols(QUADRATIC, coded, y)
    assert_coefficients(full, oracle)
    assert_coefficients(full.in_own_units, ols(QUADRATIC, X, y))
    assert_allclose([c.p for c in full.coefficients], oracle.pvalues, rtol=1e-6)
    inflation = [variance_inflation_factor(oracle.model.exog, k) for k in range(1, 10)]
    assert_allclose([c.vif for c in full.coefficients[1:]], inflation)


def test_the_three_r2_and_the_diagnostics(surface):
    coded, y, _ = surface
    full, oracle = analysed(CENTRE + UNIT * coded, y).full, ols(QUADRATIC, coded, y)
    influence = oracle.get_influence()
    assert_allclose(
        [full.r2, full.adjusted_r2, full.predicted_r2],
        [oracle.rsquared, oracle.rsquared_adj, 1 - influence.ess_press / oracle.centered_tss],
    )
    assert_allclose(full.leverage, influence.hat_matrix_diag)
    assert_allclose(full.studentised, influence.resid_studentized_external)
    assert_allclose(full.cooks_distance, influence.cooks_distance[0])


def test_blocks_come_out_first_and_pure_error_stays_within_them(surface):
    coded, y, blocks = surface
    full = analysed(coded, y, blocks).full
    rows, cell = sources(full), list(map(str, np.c_[coded, blocks]))
    oracle = ols(f"C(block, Sum) + {QUADRATIC}", coded, y, block=blocks)
    assert_row(rows["Blocks"], anova_lm(oracle).iloc[0][["df", "sum_sq", "F", "PR(>F)"]])
    assert_row(rows["Model"], comparison(ols("C(block)", coded, y, block=blocks), oracle))
    assert_row(rows["Lack of fit"], comparison(oracle, ols("C(cell)", coded, y, cell=cell)))
    assert_coefficients(full, oracle, [name for name in oracle.params.index if "block" not in name])


def test_a_category_is_tested_as_a_whole():
    X = np.array(list(product((-1.0, 1.0), (0.0, 1.0, 2.0))) * 3)[1:]
    y = X[:, 0] * (X[:, 1] == 2) + np.random.default_rng(0).normal(size=len(X))
    full = analysed(X, y, inputs=(Column("a"), Column("b", ("PU", "lime", "latex")))).full
    partial = anova_lm(ols("a * C(b, Sum)", X, y), typ=3)[["df", "sum_sq", "F", "PR(>F)"]]
    for ours, theirs in {"a": "a", "b": "C(b, Sum)", "a × b": "a:C(b, Sum)"}.items():
        assert_row(sources(full)[ours], partial.loc[theirs])
    names = ["Intercept", "a", "C(b)[T.1.0]", "C(b)[T.2.0]", "a:C(b)[T.1.0]", "a:C(b)[T.2.0]"]
    assert_coefficients(full.in_own_units, ols("a * C(b)", X, y), names)


def test_reduction_keeps_the_hierarchy_and_matches_refitting_at_each_step(surface):
    coded, y, _ = surface
    terms = dict.fromkeys(QUADRATIC.split(" + "))
    while True:
        needed = {letter for term in terms if term[1:] for letter in term}
        p = dict(zip(terms, ols(" + ".join(terms), coded, y).pvalues[1:], strict=True))
        weakest = max((term for term in terms if term not in needed), key=p.get)
        if p[weakest] < 0.1:
            break
        del terms[weakest]
    reduced = analysed(coded, y).reduced
    assert_coefficients(reduced, ols(" + ".join(terms), coded, y))
    assert len(terms) < 9
    assert sources(reduced)["c"].p > 0.1  # Only its square keeps it.


def test_each_order_is_tested_against_the_one_before(surface):
    coded, y, _ = surface
    fits = [ols(terms, coded, y) for terms in ("1", "a + b + c", "(a + b + c)**2", QUADRATIC)]
    for order, smaller, larger in zip(analysed(coded, y).orders, fits[:-1], fits[1:], strict=True):
        assert_row(order.gain, comparison(smaller, larger))


def test_the_stationary_point_is_where_a_search_finds_the_top(surface):
    coded, y, _ = surface
    point, oracle = analysed(CENTRE + UNIT * coded, y).stationary_point, ols(QUADRATIC, coded, y)
    b = oracle.params.to_numpy()
    bends = np.diag(b[7:]) + np.array([[0, b[4], b[5]], [b[4], 0, b[6]], [b[5], b[6], 0]]) / 2
    top = optimize.minimize(lambda x: -(b[0] + b[1:4] @ x + x @ bends @ x), np.zeros(3))
    assert (point.nature, point.inside) == ("maximum", True)
    assert_allclose([*point.recipe, point.value], [*CENTRE + UNIT * top.x, -top.fun], rtol=1e-5)
    assert_allclose(point.eigenvalues, np.linalg.eigvalsh(bends)[::-1])


@pytest.mark.parametrize(
    ("bend", "shift", "nature", "inside"), [(1, 0.5, "minimum", True), (-1, 3, "saddle", False)]
)
def test_the_nature_of_the_stationary_point(bend, shift, nature, inside):
    X = pydoe.ccdesign(2)
    point = analysed(X, (X[:, 0] - shift) ** 2 + bend * X[:, 1] ** 2).stationary_point
    assert (point.nature, point.inside) == (nature, inside)
    assert_allclose(point.recipe, [shift, 0], atol=1e-9)


def test_box_cox_follows_the_profile_likelihood_and_finds_a_logarithm():
    X = pydoe.fullfact([4, 4, 3]) - 1
    y = np.exp(X @ [1.0, 0.7, -0.5] + np.random.default_rng(2).normal(0, 0.05, len(X)))

    def likelihood(power):
        return ols(QUADRATIC, X, stats.boxcox(y, power)).llf + (power - 1) * np.log(y).sum()

    found = analysed(X, y).box_cox
    best = optimize.minimize_scalar(lambda power: -likelihood(power), bounds=(-1, 1))
    assert found.best == pytest.approx(best.x, abs=0.01)
    limit = -best.fun - stats.chi2.ppf(0.95, 1) / 2
    ends = [optimize.brentq(lambda power: likelihood(power) - limit, best.x, k) for k in (-2, 2)]
    assert_allclose(found.interval, ends, atol=0.01)
    assert found.advised == pytest.approx(0, abs=0.1)
    assert analysed(X, y - y.mean()).box_cox is None


def test_an_unreplicated_factorial_is_judged_by_lenths_method():
    X = pydoe.ff2n(4)
    y = 70 + 9 * X[:, 0] + 6 * X[:, 0] * X[:, 2] + np.random.default_rng(3).normal(size=16)
    analysis = analysed(X, y)
    with np.errstate(all="ignore"):
        saturated = 2 * ols("a * b * c * d", X, y).params
    names = [name.replace(" × ", ":") for name in analysis.effects.names]
    assert_allclose(analysis.effects.values, saturated[names])
    sizes = saturated[1:].abs()
    pseudo = 1.5 * sizes[sizes < 2.5 * 1.5 * sizes.median()].median()
    assert analysis.effects.margin_of_error == pytest.approx(stats.t.ppf(0.975, 5) * pseudo)
    assert analysis.reduced.model.names == ["Intercept", "a", "c", "a × c"]
    assert analysed(np.r_[X, X], np.r_[y, y + X[:, 1]]).effects is None


def test_centre_points_test_for_curvature():
    X = np.r_[pydoe.ff2n(3), np.zeros((4, 3))]
    y = X[:, 0] + 3 * X[:, 1] ** 2 + np.random.default_rng(4).normal(size=12)
    row = sources(analysed(X, y).full)["Curvature"]
    ss = 8 * 4 * (y[:8].mean() - y[8:].mean()) ** 2 / 12
    f = ss / y[8:].var(ddof=1)
    assert_row(row, [1, ss, f, stats.f.sf(f, 1, 3)])


def test_a_mixture_gets_scheffes_model_in_pseudo_components_and_its_own_units():
    pseudo = np.r_[pydoe.simplex_lattice_design(3, 3), np.eye(3)]
    X = [10, 20, 30] + 40 * pseudo
    pairs = sum(8 * pseudo[:, i] * pseudo[:, j] for i, j in combinations(range(3), 2))
    y = pseudo @ [5, 6, 7] + pairs + np.random.default_rng(5).normal(0, 0.2, len(X))
    analysis, oracle = analysed(X, y), ols(SCHEFFE, pseudo, y)
    full, rows = analysis.full, sources(analysis.full)
    assert_coefficients(full, oracle)
    assert_coefficients(full.in_own_units, ols(SCHEFFE, X, y))
    assert_row(rows["Model"], comparison(ols("1", X, y), oracle))
    assert rows["Linear mixture"].ss == pytest.approx(ols("a + b", X, y).ess)
    assert full.adjusted_r2 == pytest.approx(oracle.rsquared_adj)
    blends = pydoe.simplex_lattice_design(3, 150)
    top = blends[oracle.predict(pd.DataFrame(blends, columns=list("abc"))).argmax()]
    assert_allclose(analysis.stationary_point.coded, top, atol=0.01)


def test_a_term_that_the_blocks_hide_is_named_and_left_out():
    X = pydoe.ff2n(3)
    analysis = analysed(X, np.arange(8.0) ** 2, (X[:, 0] == X[:, 1]).astype(np.intp))
    assert analysis.inestimable == ("a × b",)
