import json
import random
from functools import reduce
from operator import getitem
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import hushfit
from hushfit.errors import ModelFileError
from hushfit.model import to_json
from hushfit.model.acoustic.spectrum import adapted
from hushfit.model.file import parse

PINNED = Path(__file__).with_name("format_1")
CORRECTION = ("spectrum", "correction")


def edited(text, path, value):
    document = json.loads(text)
    reduce(getitem, path[:-1], document)[path[-1]] = value
    return json.dumps(document).encode()


def test_a_saved_model_answers_identically(sheet, components):
    for model in (sheet, components, adapted(sheet, rating="STC", area_m2=3, single_leaf=True)):
        loaded, X = parse(to_json(model).encode()), model.specimens.X
        ours, theirs = (each.answer_spectra(X, each.answer(X)) for each in (model, loaded))
        assert_array_equal(ours.upper, theirs.upper)
        assert_array_equal(model.predict_interval(X), loaded.predict_interval(X))
        assert to_json(loaded) == to_json(model)


@pytest.mark.parametrize(
    ("name", "rw", "octaves"),
    [
        ("sheet", 24.2, [17.4, 20.0, 21.6, 22.4, 23.1, 24.4, 27.0]),
        ("components", 25.0, [17.0, 18.3, 21.1, 22.3, 23.6, 26.4, 28.1]),
        ("single_leaf", 38.0827, None),
    ],
)
def test_format_1_files_predict_as_they_did_when_written(name, rw, octaves):
    # The files are fits to simulated panels. Never regenerate them.
    model, X = hushfit.load(PINNED / f"{name}.json"), np.array([[20, 900, 12.0]])
    assert_allclose(model.evaluate(X), rw, atol=1e-4)
    if octaves:
        assert_allclose(model.spectra(X)[0, 1::3], octaves)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("method",), "magic", "not a method"),
        (("method",), "principal-components", "does not suit the method"),
        (("panel",), None, "at panel"),
        (("panel", "area_m2"), 0, "panel.area_m2"),
        (("panel", "mass"), None, "needs a surface mass"),
        (("panel", "mass", "inputs"), [7], "input 7"),
        (("spectrum", "surprise"), 1, "spectrum.surprise"),
        (("spectrum", "rating"), "loud", "not a rating"),
        (("spectrum", "bands_hz", 0), 51.0, "rising third octaves"),
        (("spectrum", "bands_hz"), [100.0, 125.0], "lacks a band"),
        (("spectrum", "measured", 0), [1.0], "one value for each band"),
        (("spectrum", "measured", 0, 0), 999.0, "measured.0.0"),
        (("spectrum", "held_out"), [], "differ in number"),
        ((*CORRECTION, "scales", 0), 0, "scales.0"),
        ((*CORRECTION, "centres", 0), [1.0], "each scale"),
        ((*CORRECTION, "components", 0, "weights"), [], "each centre"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_damage_is_named(path, value, message):
    with pytest.raises(ModelFileError, match=message):
        parse(edited((PINNED / "sheet.json").read_bytes(), path, value))


def _paths(node, path=()):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node[:2]):
        yield (*path, key)
        if isinstance(child, dict | list):
            yield from _paths(child, (*path, key))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", ["sheet", "components"])
def test_random_damage_is_refused_or_leaves_a_model_that_answers(name):
    rng, text = random.Random(0), (PINNED / f"{name}.json").read_bytes()
    paths = list(_paths(json.loads(text)))
    junk = [None, True, -1, 0, 7, 1e-320, 1e69, 1e308, "", "ctr", [], {}, [[1]]]
    refused = answered = 0
    for _ in range(200):
        try:
            model = parse(edited(text, rng.choice(paths), rng.choice(junk)))
        except ModelFileError:
            refused += 1
        else:
            X = model.specimens.X[:1]
            answered += len(model.answer_spectra(X, model.answer(X)).records())
    assert refused > 100
    assert answered > 15
