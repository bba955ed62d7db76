"""Each plan meets its definition, says truly how precise it is, and reads back as planned."""

import csv
import json
from collections import Counter
from itertools import combinations, combinations_with_replacement, product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from hushfit.design.limits import Limits
from hushfit.design.plan import PlanRequest, first_plan
from hushfit.errors import HushfitError
from hushfit.measurements.panels import load_dataset
from tests.commands import invoke

BLEND = {"ranges": ("a=0..100", "b=0..100", "c=0..100"), "mixtures": ("a+b+c=100",)}


def plan(design, inputs=0, ranges=(), levels=(), mixtures=(), constraints=(), steps=(), **choices):
    ranges = (*(f"x{k}=-1..1" for k in range(inputs)), *ranges)
    limits = Limits(
        ranges=ranges, levels=levels, mixtures=mixtures, constraints=constraints, steps=steps
    )
    return first_plan(PlanRequest(limits=limits, design=design, **choices))


def runs(made):
    return np.array([it.recipe.values for it in made.suggestions])


def counted(X):
    return Counter(map(tuple, np.asarray(X, dtype=float).tolist()))


def quadratic(X):
    pairs = combinations_with_replacement(X.T, 2)
    return np.column_stack([np.ones(len(X)), *X.T, *(a * b for a, b in pairs)])


def mean_variance(X, region):
    moments = quadratic(region).T @ quadratic(region) / len(region)
    return np.trace(np.linalg.solve(quadratic(X).T @ quadratic(X), moments))


def test_a_factorial_has_every_combination_in_a_random_order():
    made = plan("factorial", 2, levels=("Glue=PU,lime,latex",), replicates=2, centre_points=3)
    expected = [*product((-1, 1), (-1, 1), range(3))] * 2 + [(0, 0, k) for k in range(3)]
    assert counted(runs(made)) == counted(expected)
    assert runs(plan("factorial", 4)).tolist() != runs(plan("factorial", 4, seed=1)).tolist()


# The word length patterns of minimum aberration, from Chen, Sun and Wu (1993).
@pytest.mark.parametrize(
    ("inputs", "count", "pattern"),
    [
        (7, 8, [7, 7, 0]),
        (5, 16, [0, 0, 1]),
        (8, 16, [0, 14, 0]),
        (9, 16, [4, 14, 8]),
        (7, 32, [0, 1, 2]),
        (9, 32, [0, 6, 8]),
        (10, 32, [0, 10, 16]),
        (11, 32, [0, 25, 0]),
        (10, 64, [0, 2, 8]),
    ],
)
def test_a_fraction_has_minimum_aberration(inputs, count, pattern):
    X = runs(plan("fractional", inputs, count=count))
    words = [
        sum(not np.ptp(X[:, word].prod(axis=1)) for word in combinations(range(inputs), length))
        for length in range(1, 6)
    ]
    assert (len(counted(X)), words) == (count, [0, 0, *pattern])


def test_the_aliases_are_the_products_that_are_equal():
    made = plan("fractional", 4)
    assert len(runs(made)) == 8
    assert {"x0 = x1 × x2 × x3", "x0 × x1 = x2 × x3"} < set(made.evaluation.aliases)
    assert len(made.evaluation.aliases) == 7
    assert len(runs(plan("fractional", 8, resolution=5))) == 64


def test_twelve_runs_screen_eleven_inputs():
    X = np.c_[np.ones(12), runs(plan("fractional", 11, count=12))]
    assert_allclose(X.T @ X, 12 * np.eye(12))


@pytest.mark.parametrize(("inputs", "count"), [(2, 13), (3, 20), (5, 32)])
def test_a_central_composite_is_rotatable_and_stays_in_the_ranges(inputs, count):
    X = runs(plan("central-composite", inputs))
    assert (len(X), X.min(), X.max()) == (count, -1, 1)
    assert np.sum(X[:, 0] ** 4) == pytest.approx(3 * np.sum((X[:, 0] * X[:, 1]) ** 2), rel=0.02)
    assert set(runs(plan("central-composite", inputs, alpha=1)).flat) == {-1, 0, 1}


def test_a_box_behnken_design_has_the_middles_of_the_edges():
    edges = [run for run in product((-1, 0, 1), repeat=4) if np.count_nonzero(run) == 2]
    assert counted(runs(plan("box-behnken", 4, count=29))) == counted(edges + [(0,) * 4] * 5)


@pytest.mark.parametrize(
    ("design", "inputs", "blocks"),
    [("factorial", 5, 4), ("box-behnken", 4, 3), *(("central-composite", 3, n) for n in (2, 3))],
)
def test_blocks_are_orthogonal_to_the_model(design, inputs, blocks):
    made = plan(design, inputs, blocks=blocks)
    columns, block = quadratic(runs(made)), np.array(made.blocks)
    assert sorted(made.blocks) == list(made.blocks)
    for number in range(1, blocks + 1):
        assert_allclose(columns[block == number].mean(axis=0), columns.mean(axis=0), atol=0.005)


def test_blocks_take_the_highest_interaction_and_say_what_is_lost():
    made = plan("factorial", 4, blocks=2)
    assert abs(np.corrcoef(runs(made).prod(axis=1), made.blocks)[0, 1]) == pytest.approx(1)
    assert plan("factorial", 3, blocks=4).evaluation.inestimable[0] == "x0 × x1"


def test_a_mixture_has_the_simplex_centroid_or_the_extreme_vertices():
    X = runs(plan("mixture", **BLEND))
    assert_allclose(X.sum(axis=1), 100)
    assert sorted(X.max(axis=1).round()) == [33, 50, 50, 50, 67, 67, 67, 100, 100, 100]
    cut = runs(plan("mixture", **BLEND | {"ranges": ("a=0..80", "b=10..95", "c=5..50")}))
    vertices = [(80, 15, 5), (80, 10, 10), (40, 10, 50), (0, 50, 50), (0, 95, 5), (40, 36, 24)]
    assert counted(vertices) < counted(cut)


def test_an_optimal_plan_is_as_good_as_the_best_of_all_on_the_grid():
    grid = np.array([*product((-1.0, 0.0, 1.0), repeat=2)])
    region = np.array([*product(np.linspace(-0.99, 0.99, 100), repeat=2)])
    moments = quadratic(region).T @ quadratic(region) / len(region)
    every = quadratic(grid)[[*combinations_with_replacement(range(9), 8)]]
    information = every.transpose(0, 2, 1) @ every + 1e-9 * np.eye(6)
    best = np.trace(np.linalg.inv(information) @ moments, axis1=1, axis2=2).min()
    made = plan("optimal", 2, count=8)
    assert mean_variance(runs(made), region) <= best
    stated = made.evaluation.mean_prediction_se**2
    assert stated == pytest.approx(mean_variance(runs(made), region), rel=0.02)


def test_an_optimal_plan_keeps_its_limits_and_steps_and_beats_filling_the_space():
    limits = {"constraints": ("x0+x1<=0.5",), "steps": ("x2=0.5",), "count": 15}
    X, filled = (runs(plan(design, 3, **limits)) for design in ("optimal", "space-filling"))
    assert len(X) == 15
    assert X[:, :2].sum(axis=1).max() == pytest.approx(0.5)
    assert not (X[:, 2] % 0.5).any()
    region = np.random.default_rng(0).uniform(-1, 1, (5000, 3))
    region = region[region[:, :2].sum(axis=1) <= 0.5]
    assert mean_variance(X, region) < 0.85 * mean_variance(filled, region)


def test_the_standard_errors_and_the_power_are_those_of_the_runs():
    made = plan("box-behnken", 3)
    matrix, stated = quadratic(runs(made)), made.evaluation
    errors = np.sqrt(np.linalg.inv(matrix.T @ matrix).diagonal())
    assert_allclose(sorted(it.se for it in stated.coefficients), sorted(errors))
    assert (stated.lack_of_fit_df, stated.pure_error_df) == (3, 2)
    limit, shift = stats.t.ppf(0.975, 5), 1 / errors[1]
    power = stats.nct.sf(limit, 5, shift) + stats.nct.cdf(-limit, 5, shift)
    assert stated.coefficients[1].power == pytest.approx(power)


@pytest.mark.parametrize("design", ["space-filling", "optimal", "central-composite"])
def test_a_range_of_decades_is_spread_over_its_logarithm(design):
    doses = runs(plan(design, 1, ranges=("Dose=0.01..100",)))[:, 1]
    assert 0.3 < np.median(doses) < 3


@pytest.mark.parametrize(
    ("design", "choices", "kind"),
    [
        ("factorial", {"inputs": 2, "target": ("Gloss", "Flow", "Tack")}, "factorial"),
        ("box-behnken", {"inputs": 2, "ranges": ("Age (d)=7..28",)}, "box-behnken"),
        ("fractional", {"inputs": 5, "target": ("Density", "Hardness")}, "fractional"),
        ("factorial", {"inputs": 2, "levels": ("Coat=-,+",), "blocks": 2}, "factorial"),
        ("fractional", {"inputs": 6, "centre_points": 2}, "fractional"),
        ("central-composite", {"inputs": 2, "levels": ("Mix=A,B",)}, "central-composite"),
        ("box-behnken", {"inputs": 3, "target": ("Strength (MPa)", "Yield (%)")}, "box-behnken"),
        ("mixture", BLEND, "mixture"),
        ("optimal", {"inputs": 3, "levels": ("Mix=1,2,3",), "blocks": 3}, "optimal"),
        ("optimal", {"inputs": 3, "constraints": ("x0+x1<=0.5",)}, "optimal"),
        ("space-filling", {"inputs": 1, "levels": ("Glue=a,b,c,d,e,f,g",), "count": 10}, None),
        ("space-filling", {"inputs": 2, "ranges": ("Cement strength (MPa)=30..55",)}, None),
    ],
)
def test_a_filled_sheet_reads_back_as_planned(design, choices, kind, tmp_path):
    made, rng = plan(design, **choices), np.random.default_rng(1)
    with (tmp_path / "sheet.csv").open("w", newline="", encoding="utf-8") as file:
        filled = (
            [round(rng.uniform(5, 9), 2) if cell == "" else cell for cell in row]
            for row in made.rows()
        )
        csv.writer(file).writerows([made.headers, *filled])
    read = load_dataset([tmp_path / "sheet.csv"])
    shown = [{c.label: c.show(x) for c, x in zip(read.inputs, row, strict=True)} for row in read.X]
    assert shown == [it.recipe.texts() for it in made.suggestions]
    assert {it.target for it in read.results} == set(made.results)
    assert (read.design and read.design.kind) == kind
    assert read.groups is None
    assert read.described.block == ("Block" if made.blocks else None)


@pytest.mark.parametrize(
    ("design", "choices", "message"),
    [
        ("optimal", {"inputs": 3, "count": 9}, "10 coefficients, so .* at least 10 specimens"),
        ("box-behnken", {"inputs": 3, "count": 12}, "needs at least 13 specimens, not 12"),
        ("fractional", {"inputs": 8, "count": 16, "resolution": 5}, "at least 64 specimens"),
        ("space-filling", {"inputs": 3, "count": 4}, "a fit needs at least 8"),
        ("optimal", {"inputs": 2, "constraints": ("x0+x1>=3",)}, "No recipe keeps"),
        ("mixture", BLEND | {"ranges": ("a=0..20", "b=0..30", "c=0..40")}, "between 0 and 90"),
        ("optimal", {"ranges": ("a=3..3",)}, "No input varies"),
        ("mixture", BLEND | {"ranges": ("a=10..50", "b=20..50", "c=70..90")}, "Only one blend"),
        ("mixture", {"inputs": 3}, "needs a mixture"),
        ("factorial", {"inputs": 2, "constraints": ("x0+x1<=1",)}, "Choose the optimal"),
        ("factorial", {"inputs": 40}, "over the limit of 200"),
        ("central-composite", {"inputs": 2, "steps": ("x0=1",)}, "step is too coarse"),
        ("factorial", {"inputs": 2, "levels": ("Coat=-,wax",)}, "Give that level a word"),
        ("factorial", {"inputs": 2, "levels": ("Notes=a,b",)}, "'Notes' would be left out"),
        ("factorial", {"inputs": 2, "blocks": 3}, "too few for 3 blocks"),
        ("factorial", {"inputs": 2, "alpha": 1}, "central composite design only"),
    ],
)
def test_a_plan_that_cannot_work_is_refused_before_anything_is_made(design, choices, message):
    with pytest.raises(HushfitError, match=message):
        plan(design, **choices)


def test_the_command_prints_the_sheet_or_its_evaluation():
    words = ["suggest", "--design", "fractional", "--blocks", "2", "--json"]
    words += [f"--range={name}=0..1" for name in "ABCD"]
    done = invoke(*words)
    assert [row["block"] for row in json.loads(done.stdout)] == [1] * 4 + [2] * 4
    assert "A × B = C × D" in done.stderr
    assert "Blocks = A × " in done.stderr
    evaluation = json.loads(invoke(*words, "--evaluate").stdout)
    assert evaluation["coefficients"][1]["se"] == pytest.approx(8**-0.5)
