import json
import os
import random
import shutil
from dataclasses import replace
from functools import reduce
from operator import getitem
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import hushfit
from hushfit.errors import HushfitError, ModelFileError
from hushfit.formula import Input, Operator, Scale, Term
from hushfit.model import to_json
from hushfit.model.file import parse
from hushfit.model.predictors import Equation

FORMAT_1 = Path(__file__).with_name("format_1.json")


def edited(model, path, value):
    document = json.loads(to_json(model))
    reduce(getitem, path[:-1], document)[path[-1]] = value
    return json.dumps(document).encode()


def test_a_saved_model_opens_anywhere_and_answers_identically(model, frame, tmp_path):
    model.save(tmp_path / "old" / "model.json")
    shutil.move(tmp_path / "old" / "model.json", tmp_path)
    (tmp_path / "old").rmdir()
    loaded = hushfit.load(tmp_path)
    assert loaded.formula_ == model.formula_
    assert_array_equal(loaded.predict_interval(frame), model.predict_interval(frame))
    assert_array_equal(loaded.specimens.groups, model.specimens.groups)
    assert to_json(loaded) == to_json(model)


def test_every_operator_the_scaling_and_missing_residuals_survive(model):
    terms = [Term(1 / 3, op(*[Input(0), 0.1 + 0.2, Input(1)][: op.arity])) for op in Operator]
    scaling = (Scale(0.5, 2), Scale(0, 1e-7), Scale(0, 1))
    residuals = np.append(np.nan, model.interval.residuals[1:])
    changed = replace(
        model,
        predictor=Equation(replace(model.formula_, terms=tuple(terms), scaling=scaling)),
        interval=replace(model.interval, residuals=residuals),
    )
    text = to_json(changed)
    assert json.loads(text)["held_out"]["residuals"][0] is None
    loaded = parse(text.encode("utf-8-sig"))
    assert loaded.formula_ == changed.formula_
    assert_array_equal(loaded.interval.residuals, residuals)


def test_the_built_in_model_can_be_saved_too():
    built_in = hushfit.load("rubber-pu")
    assert parse(to_json(built_in).encode()) is built_in
    assert parse(b'{"format_version": 1, "kind": "rubber-pu"}') is built_in


def test_a_format_1_file_predicts_as_it_did_when_written():
    # The file is a quadratic fit to the simulated panels. Never regenerate it.
    recipes = [[35, 750, 600], [0, 900, 380], [100, 915, 1340]]
    pinned = [15.026036077289088, 17.04361692048265, 30.457141853798888]
    assert_allclose(hushfit.load(FORMAT_1).predict(recipes), pinned, rtol=1e-12)
    limits = [[11.145496, 18.906576], [13.209629, 20.877605], [26.434408, 34.479876]]
    assert_allclose(hushfit.load(FORMAT_1).predict_interval(recipes), limits, atol=1e-6)


def test_a_failed_save_leaves_the_earlier_model(model, tmp_path, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    path = Path(shutil.copy(FORMAT_1, tmp_path / "model.json"))
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(HushfitError, match="No space left"):
        model.save(path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == FORMAT_1.read_bytes()


def test_a_model_that_could_not_be_opened_is_not_saved(model):
    with pytest.raises(ModelFileError, match=r"cannot be saved.*finite"):
        to_json(replace(model, predictor=Equation(replace(model.formula_, intercept=np.nan))))


GENE = ("formula", "terms", 0, "gene")
FIRST_INPUT = ("formula", "inputs", 0)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("format_version",), 999, "format 999.*Upgrade"),
        (("format_version",), True, "not a model"),
        (("kind",), "hologram", "kind 'hologram'.*Upgrade"),
        (("surprise",), 1, "at surprise"),
        (("formula", "intercept"), "1", "formula.intercept"),
        (("formula", "intercept"), float("nan"), "damaged"),
        (("formula", "intercept"), 10**400, "formula.intercept"),
        (GENE, ["__import__", 1], "not an operator"),
        (GENE, ["add", 1], "ends too soon"),
        (GENE, [1, 2], "after its end"),
        (GENE, [{"input": 3}], "no input 3"),
        (GENE, [{"input": -1}], "gene.0.*greater than or equal"),
        (GENE, [{"input": 2}], "needs a level"),
        (GENE, [{"input": 2, "level": 3}], "no level 3"),
        (GENE, ["sqrt"] * 5000 + [1], "depth limit of 100"),
        (GENE, ["add", 1] * 5001, "10,000 nodes"),
        ((*FIRST_INPUT, "lower"), 99, "upside down"),
        ((*FIRST_INPUT, "span"), 2, "scaling is incomplete"),
        ((*FIRST_INPUT, "label"), "Binder", "same label"),
        (("specimens", "measured"), [1], "differ in length"),
        (("specimens", "inputs", 0), [1, 2], "one value for each input"),
        (("specimens", "inputs", 0, 2), 0.5, "level"),
        (("held_out", "spreads", 0), 0, "greater than 0"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_damage_is_named(model, path, value, message):
    with pytest.raises(ModelFileError, match=message):
        parse(edited(model, path, value))


@pytest.mark.parametrize(
    "content", [b"", b"words", b"\x80\x04pickle", b"[]", b"{}", b"[" * 100_000], ids=len
)
def test_a_file_that_is_no_model_is_refused(content):
    with pytest.raises(ModelFileError, match="not a model"):
        parse(content)


def test_a_missing_or_oversized_file_is_named(tmp_path, monkeypatch):
    with pytest.raises(ModelFileError, match=r"Cannot read.*model\.json.*rubber-pu"):
        hushfit.load(tmp_path)
    monkeypatch.setattr("hushfit.model.file.MAX_UNPACKED_BYTES", 100)
    with pytest.raises(ModelFileError, match="passes the limit"):
        hushfit.load(FORMAT_1)


def _paths(node, path=()):
    children = node.items() if isinstance(node, dict) else enumerate(node[:3])
    for key, child in children:
        yield (*path, key)
        if isinstance(child, dict | list):
            yield from _paths(child, (*path, key))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_random_damage_is_refused_in_one_line_or_leaves_a_model_that_answers(model):
    rng = random.Random(0)
    original = to_json(model).encode()
    paths = list(_paths(json.loads(original)))
    junk = [None, True, -1, 0, 7, 1e-320, 1e149, 1e308, 2**70, "", "ln", "\n", [], {}, [[1]]]
    refusals, answered = [], 0
    for _ in range(300):
        cut = rng.randrange(len(original))
        flipped = original[:cut] + rng.randbytes(1) + original[cut + 1 :]
        for content in (flipped, edited(model, rng.choice(paths), rng.choice(junk))):
            try:
                damaged = parse(content)
            except ModelFileError as error:
                refusals.append(str(error))
            else:
                answered += len(damaged.answer(damaged.specimens.X[:1]).notes)
    assert len(refusals) > 300
    assert answered > 30
    assert all(message.isprintable() and len(message) < 400 for message in refusals)
