"""Recipes that can be made: steps, mixtures, ties and typed limits."""

import numpy as np
import pytest

from hushfit.design.limits import Limits
from hushfit.design.problem import pose
from hushfit.design.recipes import design
from hushfit.design.request import DesignRequest, Target
from hushfit.design.suggestions import SuggestRequest, suggest
from hushfit.errors import HushfitError


def proposed(model, **limits):
    """The designed recipe, and then a batch."""
    best = design(model, DesignRequest(maximize="Rw", limits=Limits(**limits)))
    batch = suggest(model, SuggestRequest(count=4, limits=Limits(**limits)))
    return np.array([best.recipe.values, *(item.recipe.values for item in batch.suggestions)])


def allowed(model, **limits):
    problem = pose(model, DesignRequest(limits=Limits(**limits)))
    X = problem.space.weighable(2000, problem.specimens, np.random.default_rng(0))
    assert len(X) > 50
    return X


@pytest.fixture(scope="module")
def tied(fit):
    rng = np.random.default_rng(0)
    thickness, density = rng.choice([10, 15, 25], 24), rng.integers(600, 1100, 24)
    X = np.column_stack([thickness, density, thickness * density / 1000])
    y = 20 + 0.8 * X[:, 2] - 0.1 * thickness + rng.normal(0, 0.2, 24)
    return fit(["Thickness", "Density", "Surface mass"], X, y, family="linear")


@pytest.mark.parametrize("fix", [(), ("surface mass=14",)])
def test_a_tie_is_kept_even_when_the_tied_input_is_fixed(tied, fix):
    X = proposed(tied, fix=fix)
    assert X[:, 2] == pytest.approx(X[:, 0] * X[:, 1] / 1000, rel=1e-3 if fix else 1e-9)
    assert np.array_equal(X[:, :2], X[:, :2].round())


def test_percentages_do_not_pass_the_whole(fit):
    rng = np.random.default_rng(1)
    X = (100 * rng.dirichlet([3, 3, 1], 24)).round()[:, :2]
    y = X.sum(axis=1) + rng.normal(0, 0.1, 24)
    sums = proposed(fit(["Rubber (%)", "Cork (%)"], X, y, family="linear")).sum(axis=1)
    assert sums[0] == sums.max() == 100


def test_layers_are_whole_and_the_fewest_that_will_do(fit):
    X = np.array([[layers, mm] for layers in (1, 2, 3, 4) for mm in (10, 12, 15, 20)], float)
    model = fit(["Layers", "Thickness"], X, X @ (5, 0.01) + np.sin(range(16)) / 9, family="linear")
    found = design(model, DesignRequest(target=Target(at_least=11.5), minimize="layers"))
    assert found.recipe.values[0] == 3


@pytest.mark.parametrize("option", ["mixtures", "constraints"])
def test_a_limit_on_a_sum_is_no_total_and_leaves_the_found_mixture(blend, option):
    X = proposed(blend, **{option: ("cork+sand<=40",)})
    assert X[:, :3].sum(axis=1) == pytest.approx(100)
    assert X[:, 1:3].sum(axis=1).max() <= 40 + 1e-9
    assert X[0, 1:3].sum() < 30


@pytest.mark.parametrize(
    ("limit", "holds"),
    [
        ("rubber+cork=60", lambda r, c, s, heat: abs(r + c - 60) < 1e-9),
        ("rubber=2*cork", lambda r, c, s, heat: abs(r / c - 2) < 0.003),
        ("heat/rubber=1", lambda r, c, s, heat: heat == r),
        ("0.9<=cork/(rubber+sand)<=1", lambda r, c, s, heat: abs(c / (r + s) - 0.95) <= 0.0501),
        ("(rubber-40)^2+(heat-50)^2<=4", lambda r, c, s, heat: np.hypot(r - 40, heat - 50) <= 2),
    ],
)
def test_any_comparison_holds_beside_the_mixture(blend, limit, holds):
    X = allowed(blend, constraints=(limit,))
    assert X[:, :3].sum(axis=1) == pytest.approx(100)
    assert holds(*X.T[:4]).all()


def test_stated_steps_hold_within_a_mixture(blend):
    X = allowed(blend, steps=("rubber=5", "cork=2", "sand=5", "heat=2,5"))
    assert X[:, :3].sum(axis=1) == pytest.approx(100)
    assert not (X[:, :4] % (5, 2, 5, 2.5)).any()


def test_an_input_that_spans_decades_is_explored_in_all_of_them(fit):
    X = np.array([[10.0**power, heat] for power in range(-3, 3) for heat in (20, 40, 60)])
    model = fit(["Catalyst", "Heat"], X, np.cos(np.log10(X[:, 0])) + X[:, 1] / 20)
    batch = suggest(model, SuggestRequest(count=10))
    decades = {np.floor(np.log10(item.recipe.values[0])) for item in batch.suggestions}
    assert len(decades) >= 4


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        ({"constraints": ("rubber>=70", "cork>=40")}, "No recipe keeps .* cork>=40"),
        ({"constraints": ("rubber+cork",)}, "<=, >= or = is missing"),
        ({"mixtures": ("2*rubber+cork=50",)}, "not of the form"),
        ({"steps": ("heat=500",)}, "no multiple of 500"),
        ({"steps": ("heat=0",)}, "more than 0"),
        ({"steps": ("binder=1",)}, "is a category"),
    ],
)
def test_limits_that_cannot_be_kept_are_explained(blend, limits, message):
    with pytest.raises(HushfitError, match=message):
        allowed(blend, **limits)


def test_numbers_mean_what_their_words_do(blend):
    numbers = DesignRequest(
        require={"Rw": Target(at_least=20)},
        prices={"rubber": 1.125, "binder=PU": 3},
        limits=Limits(fix={"sand": 10}, ranges={"heat": (None, 60)}, steps={"heat": 2.5}),
    )
    words = DesignRequest(
        require=("Rw>=20",),
        prices=("rubber=1.1250", "binder=PU=3"),
        limits=Limits(fix=("sand=10",), ranges=("heat=..60",), steps=("heat=2,5",)),
    )
    first, second = pose(blend, numbers), pose(blend, words)
    assert (first.space.allowed, first.objective) == (second.space.allowed, second.objective)
    assert first.ends.tolist() == second.ends.tolist() == [[20, np.inf]]
