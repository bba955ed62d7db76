"""Files of format 2, fitted to simulated rows, answer as they did. Never regenerate them."""

from pathlib import Path

import pytest
from numpy.testing import assert_allclose

import hushfit
from hushfit.model.file import parse

PINNED = Path(__file__).with_name("format_2")
PANEL = [25, 950, 12.5, 90.9]


@pytest.mark.parametrize(
    ("name", "recipe", "answers"),
    [
        (
            "results",
            [1, 0.01, 27, 959.5],
            [[30.383436, 29.732826, 31.034046], [42.063717, 40.189394, 43.93804]],
        ),
        ("sheet", PANEL, [[35.3, 29.674841, 40.490531]]),
        ("components", PANEL, [[35.8, 28.038574, 43.561426]]),
        ("plate", [41, 1059, 1.818], [[39.9, 38.233587, 41.566413]]),
    ],
)
def test_each_kind_gives_its_pinned_values_and_intervals(name, recipe, answers):
    given = (it.answer([recipe]) for it in hushfit.load(PINNED / f"{name}.json").results)
    assert_allclose([[*it.predicted, *it.lower, *it.upper] for it in given], answers, atol=1e-6)


def test_every_part_of_a_model_of_several_results_is_kept():
    model = hushfit.load(PINNED / "results.json")
    assert (model.description.specimen, model.description.group) == ("Specimen", "Batch")
    assert (model.others[0].bounds.lower, model.others[0].bounds.upper) == (0, 100)
    assert (model.unmeasured.names, model.unmeasured.failed.tolist()) == (("S15",), [True])
    assert [it.column.name for it in model.formula_.derived] == ["m"]
    assert (len(model.shorter), model.bounds.cap.single_leaf) == (1, True)


def test_the_built_in_model_is_only_named():
    assert parse(b'{"format_version": 2, "kind": "rubber-pu"}') is hushfit.load("rubber-pu")
