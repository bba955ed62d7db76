from dataclasses import replace

import numpy as np
import pytest

import hushfit
from hushfit._core.columns import Column
from hushfit.design.limits import Limits
from hushfit.design.problem import pose
from hushfit.design.recipes import design
from hushfit.design.request import DesignRequest, Requirement, Target
from hushfit.design.tradeoff import trade_off
from hushfit.errors import HushfitError
from hushfit.tables.mixtures import Mixture, find_mixtures


def grid(*axes):
    return np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, len(axes))


def measured_axes(model, points):
    return [np.linspace(values.min(), values.max(), points) for values in model.specimens.X.T]


def meeting(model, X, target, **more):
    outcomes = (problem := pose(model, DesignRequest(target=target, **more))).outcomes(X)
    return outcomes.supported & (outcomes.forecast.chances(problem.ends).prod(axis=0) >= 0.9)


def surface_mass(X):
    return X[:, 0] * X[:, 1]


@pytest.mark.parametrize(
    ("target", "choice", "cost"),
    [
        (Target(at_least=22), {"minimize": "density"}, lambda X: X[:, 1]),
        (Target(at_least=25), {"minimize": "thickness * density"}, surface_mass),
        (Target(at_most=16), {"maximize": "thick*dens"}, lambda X: -surface_mass(X)),
        (Target(at_least=20, at_most=22), {"minimize": "thickness"}, lambda X: X[:, 0]),
        (
            Target(at_least=24),
            {"prices": ("thickness=3", "density=0,05", "fine=0.2")},
            lambda X: X @ (3, 0.05, 0.2),
        ),
    ],
)
def test_a_recipe_is_within_one_percent_of_a_dense_grid(panels, target, choice, cost):
    X = grid(*measured_axes(panels, 30))
    best = cost(X[meeting(panels, X, target)]).min()
    found = design(panels, DesignRequest(target=target, **choice))
    recipe = np.array([found.recipe.values])
    assert found.met
    assert meeting(panels, recipe, target).all()
    assert cost(recipe)[0] <= best + 0.01 * abs(best)
    assert found.cost == pytest.approx(abs(cost(recipe)[0]))
    assert np.all((X.min(axis=0) <= recipe) & (recipe <= X.max(axis=0)))


@pytest.mark.parametrize(("at_least", "index"), [(30, 1), (20, 2), (36, 1)])
def test_the_built_in_model_matches_a_dense_grid_and_is_called_optimistic(at_least, index):
    model, target = hushfit.load("rubber-pu"), Target(at_least=at_least)
    X = grid(np.linspace(0, 100, 21), np.linspace(585, 1100, 130), np.linspace(296, 1340, 60))
    found = design(model, DesignRequest(target=target, minimize=model.inputs[index].label))
    assert meeting(model, np.array([found.recipe.values]), target).all()
    assert found.cost <= 1.01 * X[meeting(model, X, target), index].min()
    assert all(value == round(value, 1) for value in found.recipe.values)
    assert "optimistic" in found.notices[0]


def test_fixed_values_levels_and_ranges_are_kept(panels):
    limits = Limits(fix=("fine=12,34",), levels=("thickness=10;12,5;20",), ranges=("dens=800..",))
    target = Target(at_least=19.5)
    found = design(panels, DesignRequest(target=target, minimize="thick*dens", limits=limits))
    X = grid([10, 12.5, 20], np.linspace(800, 1090, 2000), [12.34])
    X = X[meeting(panels, X, target)]
    assert found.recipe.values == pytest.approx(X[surface_mass(X).argmin()], rel=0.005)
    assert found.recipe.values[::2] == (12.5, 12.34)


def test_a_range_can_reach_past_the_specimens_but_not_past_the_models_support(panels):
    limits = Limits(ranges=("density=0..1e9",))
    found = design(panels, DesignRequest(maximize="density", limits=limits))
    assert panels.specimens.X[:, 1].max() < found.cost <= panels.formula_.working_range.upper[1]
    assert panels.supported(np.array([found.recipe.values])).all()


def test_a_mixture_keeps_its_sum_and_the_best_category_is_chosen(blend):
    target = Target(at_least=22)
    found = design(blend, DesignRequest(target=target, minimize="rubber"))
    rubber, cork, sand, heat, _ = measured_axes(blend, 80)
    X = grid(rubber, cork, [0], heat[-1:], [0, 1, 2])
    X[:, 2] = 100 - X[:, 0] - X[:, 1]
    X = X[meeting(blend, X, target) & (X[:, 2] >= sand[0]) & (X[:, 2] <= sand[-1])]
    assert found.met
    assert found.cost <= 1.01 * X[:, 0].min()
    assert sum(found.recipe.values[:3]) == pytest.approx(100, abs=1e-9)
    assert all(value == round(value, 2) for value in found.recipe.values)
    assert found.recipe.record()["Binder"] == "PU"
    assert found.notices == ("Keeping the mixture Rubber + Cork + Sand = 100.",)


def test_a_stated_mixture_holds_beside_a_fixed_share_and_a_fixed_category(blend):
    limits = Limits(mixtures=("rubber+cork+sand=100,5",), fix=("sand=20", "binder=resin"))
    recipe = design(blend, DesignRequest(maximize="Rw", limits=limits)).recipe.record()
    assert recipe["Rubber"] + recipe["Cork"] == pytest.approx(80.5)
    assert (recipe["Sand"], recipe["Binder"]) == (20, "resin")


def test_mixtures_are_found_among_other_inputs_and_not_invented():
    rng = np.random.default_rng(0)
    first, second = (100 * rng.dirichlet([3, 3, 0.5], 20)).round(1), rng.dirichlet([1, 1], 20)
    X = np.column_stack([rng.uniform(500, 900, 20), first, rng.uniform(0, 0.01, 20), second])
    inputs = [Column(f"x{k}") for k in range(7)]
    assert find_mixtures(X, inputs) == [Mixture((1, 2, 3), 100), Mixture((5, 6), 1)]
    assert not any(find_mixtures(rng.uniform(1, 2, (8, 7)), inputs) for _ in range(200))


def test_another_models_inputs_are_matched_by_name(panels, strength):
    target, strong = Target(at_least=22), Target(at_least=0.9)
    request = DesignRequest(target=target, minimize="density")
    found = design(panels, replace(request, require=(Requirement(strength, strong),)))
    thickness, density, fine = measured_axes(panels, 40)
    lowest_fine, longest_curing = strength.specimens.X[:, 0].min(), strength.specimens.X[:, 1].max()
    X = grid(thickness[::3], density, fine[fine >= lowest_fine], [longest_curing])

    def meets_both(X):
        return meeting(panels, X, target, require=(Requirement(strength, strong),))

    assert meets_both(np.array([found.recipe.values])).all()
    assert design(panels, request).cost < found.cost <= 1.01 * X[meets_both(X), 1].min()
    assert "Curing (d) is not an input" in found.notices[0]


def test_another_models_levels_are_matched_by_name(blend, fit):
    X = grid([0.0, 1.0], np.linspace(20, 80, 10))
    price = fit((Column("binder", ("pu", "Resin")), "Heat"), X, 9 - 5 * X[:, 0], "Price", "linear")
    request = DesignRequest(maximize="Rw", require=(Requirement(price, Target(at_most=5)),))
    found = design(blend, request)
    assert found.recipe.record()["Binder"] == "resin"
    assert found.verdicts[1].estimate.predicted == pytest.approx(4)


def test_models_in_different_units_are_refused(panels, fit):
    X = np.linspace(0.6, 1.1, 12)[:, None]
    other = fit(["Density (g/cm³)"], X, X[:, 0], "Strength")
    with pytest.raises(HushfitError, match="different unit"):
        design(panels, DesignRequest(require=(Requirement(other, Target(at_least=1)),)))


def test_an_unreachable_target_gives_the_nearest_recipe(panels):
    X = grid(*measured_axes(panels, 20))
    found = design(panels, DesignRequest(target=Target(at_least=90), minimize="density"))
    assert not found.met
    assert "beyond every measured one" in found.notices[0]
    assert found.verdicts[0].estimate.lower >= 0.99 * np.nanmax(panels.answer(X).lower)


def test_too_few_rows_for_the_level_are_explained(panels):
    with pytest.raises(HushfitError, match=r"at least 99 rows.* has 40 rows"):
        design(panels, DesignRequest(target=Target(at_least=20), level=0.99))


def test_names_that_hold_operators_or_tiny_values_are_usable(fit):
    X = np.random.default_rng(0).uniform((1e-7, 1e6), (9e-7, 9e6), (20, 2))
    model = fit(["a+b", "c*d (x=1)"], X, X @ (1e7, 1e-6), family="linear")
    found = design(model, DesignRequest(target=Target(at_least=10), minimize="2*a+b*c*d (x=1)"))
    assert found.met
    assert found.cost == pytest.approx(2 * np.prod(found.recipe.values))
    assert all(value == float(f"{value:.5g}") for value in found.recipe.values)


@pytest.mark.parametrize("side", ["at_least", "at_most"])
def test_each_point_of_the_trade_off_matches_a_dense_grid(panels, side):
    sign, verb = (1, "minimize") if side == "at_least" else (-1, "maximize")
    request = DesignRequest(target=Target(**{side: 21.3}), limits=Limits(fix=("fine=40",)))
    curve = trade_off(panels, replace(request, **{verb: "thick*dens"}))
    X = grid(*measured_axes(panels, 70)[:2], [40])
    forecast = pose(panels, request).outcomes(X).forecast
    cautious = sign * forecast.sure_of(0.9, above=sign > 0)[0]
    limits, costs = zip(*((limit, found.cost) for limit, found in curve.points), strict=True)
    assert len(limits) >= 6
    assert 21.3 in limits
    assert list(costs) == sorted(costs)
    for limit, cost in zip(limits, costs, strict=True):
        best = (sign * surface_mass(X))[cautious >= sign * limit].min(initial=np.inf)
        assert sign * cost <= best + 0.01 * abs(best)
