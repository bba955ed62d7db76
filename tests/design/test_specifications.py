"""Several results, a cost and a chance, on a simulated board whose truth is known."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import norm

import hushfit
from hushfit.design.optimise import Search
from hushfit.design.problem import pose
from hushfit.design.recipes import design
from hushfit.design.request import Specification, Target
from hushfit.design.suggestions import SuggestRequest, suggest
from hushfit.errors import NoSkillError
from hushfit.fitting import FitSettings
from hushfit.fitting import fit as fit_dataset
from hushfit.measurements.panels import load_dataset
from hushfit.tables import Roles, to_csv

HEADERS = [
    "Specimen",
    "Thickness (mm)",
    "Binder (%)",
    "Resin",
    "Strength (MPa)",
    "Mass (kg)",
    "Notes",
]
NOISE = np.array([0.6, 0.15])
WISHES = {
    "require": ("Strength>=30", "Mass <= 13 kg"),
    "cost": "thickness*(1 + binder/10)",
    "prices": ("resin=epoxy=6",),
}
WORDS = [
    *("--require", "Strength>=30", "--require", "Mass<=13"),
    *("--cost", WISHES["cost"], "--price", "resin:epoxy=6"),
]


def truth(X):
    thickness, binder, is_epoxy = X.T
    return np.column_stack([thickness + 1.2 * binder + 4 * is_epoxy, thickness / 2 + binder / 5])


def cost(X):
    return X[:, 0] * (1 + X[:, 1] / 10) + 6 * X[:, 2]


def passes(X):
    strength, mass = truth(X).T
    return (strength >= 30) & (mass <= 13)


EVERY = np.reshape(np.meshgrid(range(100, 301), range(20, 161), (0, 10)), (3, -1)).T / 10
LEAST_COST = cost(EVERY[passes(EVERY)]).min()


def rows_of(X, rng, name="S"):
    Y = (truth(X) + NOISE * rng.normal(size=(len(X), 2))).round(2)
    return [
        [f"{name}{at}", *x[:2], ("acrylic", "epoxy")[int(x[2])], *y, ""]
        for at, (x, y) in enumerate(zip(X.tolist(), Y.tolist(), strict=True), start=1)
    ]


def recipes(batch):
    return np.array([item.recipe.values for item in batch.suggestions])


@pytest.fixture
def fitted(run):
    """Saves "board.json", of 20 scattered specimens and any more rows."""

    def fit(more=(), unweighed=0):
        rng = np.random.default_rng(0)
        corners = [[10, 2, 0], [30, 16, 1], [10, 16, 1], [30, 2, 1]]
        rows = rows_of(np.vstack([corners, rng.choice(EVERY, 16)]), rng)
        for row in rows[len(rows) - unweighed :]:
            row[5] = ""
        Path("board.csv").write_text(to_csv(HEADERS, [*rows, *more]), encoding="utf-8")
        dataset = load_dataset(["board.csv"], Roles(target=("Strength", "Mass")))
        fit_dataset(dataset, FitSettings(model="linear")).model.save("board.json")
        return hushfit.load("board.json")

    return fit


def test_the_recipe_truly_passes_near_the_least_cost_though_a_dear_test_was_skipped(fitted):
    best = design(fitted(unweighed=6), Specification(**WISHES))
    X = np.array([best.recipe.values])
    assert passes(X).all()
    assert best.cost == pytest.approx(cost(X)[0])
    assert best.cost < 1.12 * LEAST_COST
    assert 0.9 <= best.chance < 0.92
    assert best.chance == pytest.approx(np.prod([it.chance for it in best.verdicts]))
    assert [it.result.name for it in best.binding] == ["Strength"]
    chances, costs = zip(*((it.chance, it.cost) for it in best.by_chance), strict=True)
    assert (len(chances), list(chances), list(costs)) == (5, sorted(chances), sorted(costs))


def test_easing_a_limit_saves_what_designing_for_it_would(fitted):
    model = fitted()
    best = design(model, Specification(**WISHES))
    easing = best.easings[0]
    eased = WISHES | {"require": (f"Strength>={easing.eased}", "Mass<=13")}
    assert (easing.result, easing.side) == ("Strength (MPa)", "at least")
    assert easing.eased < 30
    saving = best.cost - design(model, Specification(**eased)).cost
    assert easing.saving == pytest.approx(saving, abs=0.3)
    assert saving > 1


def test_the_stated_chance_holds_although_the_search_picks_lucky_errors(fit):
    rng, true_chances = np.random.default_rng(0), []
    for _ in range(16):
        X = rng.uniform(1, 10, (24, 4)).round(1)
        y = 8 + X[:, 0] + 3 * np.log(X[:, 1]) + rng.normal(0, 0.7, 24)
        wishes = Specification(target=Target(at_least=17), cost="a + b + c/10 + d/10")
        search = Search(pose(fit("abcd", X, y, family="linear"), wishes))
        ((a, b, *_),) = search.best([search.goal])
        true_chances.append(norm.sf(17, 8 + a + 3 * np.log(b), 0.7))
    assert 0.88 <= np.mean(true_chances) <= 0.98


def test_where_none_is_sure_enough_the_obstacle_and_a_batch_are_given(fitted, run):
    fitted()
    result = run("design", "board.json", *WORDS, "--require", "mass<=8.1", "--json")
    found = json.loads(result.stdout)
    assert result.exit_code == 1
    assert 0.05 < found["chance"] < 0.9
    assert found["binding"][0] == "Mass (kg)"
    assert set(found["results"]) == {"Strength (MPa)", "Mass (kg)"}
    assert len(found["batch"]) == 4
    assert all(item["chance"] <= found["chance"] + 0.01 for item in found["batch"])


def test_without_a_cost_two_results_are_traded_off(fitted):
    curve = design(fitted(), Specification(maximize="strength", require=("mass<=12",))).trade_off
    assert curve.target_label == "Mass (kg), at most"
    assert curve.cost_label == "Strength (MPa), safe to expect"
    assert np.all(np.diff([best.cost for _, best in curve.points]) >= 0)
    assert len(curve.points) >= 5
    for limit, best in curve.points:
        strength, mass = truth(np.array([best.recipe.values]))[0]
        assert mass <= limit
        assert strength >= truth(EVERY)[truth(EVERY)[:, 1] <= limit, 0].max() - 2.5


def test_a_campaign_nears_the_least_cost_and_then_says_to_stop(fitted, run):
    rng, more = np.random.default_rng(1), []
    for number in (2, 3):
        batch = suggest(fitted(more), SuggestRequest(**WISHES, count=5))
        assert all("likely to pass" in item.why for item in batch.suggestions)
        more += rows_of(recipes(batch), rng, f"B{number}-")
    X = np.array([[*row[1:3], row[3] == "epoxy"] for row in more])
    assert cost(X[passes(X)]).min() < 1.02 * LEAST_COST
    model = fitted(more)
    assert "unlikely to pay" in suggest(model, Specification(**WISHES)).notices[-1]
    history = design(model, Specification(**WISHES)).history
    measured = [
        (cost(x[None])[0], row[0])
        for x, row in zip(X, more, strict=True)
        if row[4] >= 30 and row[5] <= 13
    ]
    assert [step.specimens for step in history] == [20, 25, 30]
    assert (history[-1].cost, history[-1].best) == min(measured)


def test_awaited_specimens_are_counted_on_and_failed_ones_avoided(fitted):
    first = suggest(fitted(), SuggestRequest(**WISHES, count=4))
    X = recipes(first)
    awaited = [[*row[:4], "", "", ""] for row in rows_of(X, np.random.default_rng(0), "B2-")]
    second = suggest(fitted(awaited), SuggestRequest(**WISHES, count=4))
    assert "unlikely to pay" not in first.notices[-1]
    assert "unlikely to pay" in second.notices[-2]
    assert cdist(X, recipes(second)).min() > 0
    failed = [[*row[:4], "", "", "broke"] for row in awaited]
    third = suggest(fitted(failed), SuggestRequest(**WISHES, count=4))
    assert cdist(X / (20, 14, 1), recipes(third) / (20, 14, 1)).min() >= 0.1
    assert "failed" in third.notices[-1]


def test_the_sheet_and_the_report_have_every_result(fitted, run):
    fitted()
    run("suggest", "board.json", *WORDS, "--count", "2", "--out", "next.csv")
    with Path("next.csv").open(encoding="utf-8-sig", newline="") as file:
        row = next(csv.DictReader(file))
    assert (row["Strength (MPa)"], row["Mass (kg)"]) == ("", "")
    assert float(row["lower [Mass (kg)]"]) < float(row["predicted [Mass (kg)]"])
    assert "Cost is" in row["why"]
    assert run("design", "board.json", *WORDS, "--report", "design.html").exit_code == 0
    report = Path("design.html").read_text(encoding="utf-8")
    for text in ("Where every limit holds", "Strength at least 30", "Mass (kg)", "surer recipe"):
        assert text in report


def test_a_model_of_noise_designs_nothing_and_says_why(fit, run):
    rng = np.random.default_rng(0)
    model = fit("abc", rng.uniform(1, 9, (14, 3)), rng.normal(20, 3, 14), family="linear")
    model.save("noise.json")
    with pytest.raises(NoSkillError):
        design(model, Specification(maximize=True))
    result = run("design", "noise.json", "--maximize", "Rw")
    assert (result.exit_code, result.stdout) == (1, "")
    assert model.cautions[0] in result.stderr
    assert model.cautions[0] in run("suggest", "noise.json", "--maximize").stderr


def test_a_limit_that_the_result_cannot_reach_is_refused(fitted):
    with pytest.raises(hushfit.HushfitError, match="never below 0"):
        design(fitted(), Specification(require=("mass<=-1",)))
