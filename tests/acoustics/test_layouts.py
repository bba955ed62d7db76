"""Known levels, written in many layouts, give the known R or a question, never another number."""

import random
from itertools import product

import numpy as np
import pytest

from hushfit.errors import HushfitError
from hushfit.measurements.band_files import read_spectra
from hushfit.measurements.levels import reduce_levels

BANDS = [100, 125, 160, 200, 250, 315, 400, 500, 630, 800, 1000, 1250, 1600, 2000, 2500, 3150]
WORDS = [
    {"L1": "L1", "L2": "L2", "B": "Background", "T": "T"},
    {"L1": "L1 (dB)", "L2": "L2 (dB)", "B": "L2 noise", "T": "Decay time (s)"},
    {"L1": "Source room", "L2": "Receiving room", "B": "Ambient", "T": "RT60"},
    {"L1": "Senderaum", "L2": "Empfangsraum", "B": "Fremdgeräusch", "T": "Nachhallzeit"},
    {"L1": "LZeq L1", "L2": "LZeq L2", "B": "B2", "T": "T20"},
    {"L1": "L1", "L2": "L2", "B": "L2 taustamelu", "T": "T"},  # in no list of words
]
NAMES = [
    ["Sample 1", "Sample 2", "Sample 3"],
    ["S01", "S02", "S03"],
    ["S1", "S2", "S3"],
    ["M1", "M2", "M3"],
    ["P1", "P2", "P3"],
    ["A", "B", "C"],
    ["1", "2", "3"],
    ["10 mm", "20 mm", "30 mm"],
    ["cork", "rubber", "felt"],
    ["before", "after", "sealed"],
    ["T1", "T2", "T3"],
]
POSITIONS = [("source {}", "mic {}"), ("S{}", "M{}"), ("LS{}", "pos {}"), ("src{}", "{}")]


def experiment(rng):
    """Series as (specimen, quantity, source, microphone, values), and R by the textbook."""
    noise, series, truth = np.random.default_rng(rng.getrandbits(32)), [], []
    sources, microphones = rng.choice([1, 1, 2]), rng.choice([1, 1, 2, 3])
    count, has_background, is_shared = (
        rng.choice([1, 2, 2, 3]),
        rng.random() < 0.7,
        rng.random() < 0.5,
    )
    for specimen in range(count):
        if not (specimen and is_shared):
            owner = None if is_shared else specimen
            t = (np.linspace(2, 1.2, 16) * noise.uniform(0.8, 1.2)).round(2)
            background = noise.normal(15, 1, 16).round(1)
            series += [(owner, "T", 0, 0, t), *[(owner, "B", 0, 0, background)] * has_background]
        index, passed = np.linspace(15, 35, 16) + specimen * rng.choice([3.5, 4, 10]), []
        for source in range(sources):
            l1 = noise.normal(100, 0.7, (microphones, 16)).round(1)
            l2 = noise.normal(95 - index, 0.7, (microphones, 16)).round(1)
            for (quantity, levels), at in product([("L1", l1), ("L2", l2)], range(microphones)):
                place = (source + 1) * (sources > 1), (at + 1) * (microphones > 1)
                series.append((specimen, quantity, *place, levels[at]))
            ratio = (10 ** (l2 / 10)).mean(axis=0) / (10 ** (l1 / 10)).mean(axis=0)
            passed.append(ratio * 0.16 * 56.5 / t / 0.8)
        truth.append(-10 * np.log10(np.mean(passed, axis=0)))
    if rng.random() < 0.3 and sources == microphones == 1:
        series.append((count - 1, "extra", 0, 0, (l1[0] - l2[0]).round(1)))
    if rng.random() < 0.3:
        series.append((None if is_shared else 0, "extra T", 0, 0, (1.5 * t).round(2)))
    series.sort(key=lambda it: count if it[0] is None else it[0])
    return series, truth


def written(rng, series, count):
    words, names, (source_word, microphone_word) = map(rng.choice, (WORDS, NAMES, POSITIONS))
    words = words | {
        "extra": rng.choice(["L1-L2", "D", "Level difference", "ΔL"]),
        "extra T": rng.choice(["T source room", "Nachhallzeit Senderaum"]),
    }
    layout = rng.choice(["name first", "name last", "name above", "labels", "long"])
    columns = []
    for specimen, quantity, source, microphone, values in series:
        name = "" if specimen is None or count == 1 else names[specimen]
        place = [source_word.format(source)] * bool(source)
        place += [microphone_word.format(microphone)] * bool(microphone)
        what = " ".join([words[quantity], *place])
        heads = {
            "name first": [f"{name} {what}".strip()],
            "name last": [f"{what} {name}".strip()],
            "name above": [name, what],
        }.get(layout, [name or "all", words[quantity], source or "", microphone or ""])
        columns.append([*heads, *values])
    labels = ["Specimen", "Quantity", "Source position", "Microphone"]
    if layout == "long":
        rows = [[*labels, "Hz", "Value"]]
        rows += ([*it[:4], *pair] for it in columns for pair in zip(BANDS, it[4:], strict=True))
    else:
        corner = {"name above": ["", "Frequency"], "labels": labels}.get(layout, ["Frequency"])
        rows = [[*corner, *BANDS], *columns]
        if layout == "name above" or rng.random() < 0.6:
            rows = [list(row) for row in zip(*rows, strict=True)]
        if layout == "name above" and rng.random() < 0.5:  # merged cells
            rows[0] = ["", *(b * (a != b) for a, b in zip(rows[0], rows[0][1:], strict=False))]
    text = "\n".join(";".join(map(str, row)) for row in rows)
    return rng.choice([text.replace(".", ","), text.replace(";", ","), text.replace(";", "\t")])


def outcome(seed, path):
    rng = random.Random(seed)
    series, truth = experiment(rng)
    path.write_text(written(rng, series, len(truth)), encoding="utf-8")
    try:
        return reduce_levels(read_spectra(path), area_m2=0.8, volume_m3=56.5), truth
    except HushfitError as question:
        return question, truth


def test_any_layout_gives_the_known_r_or_a_question(tmp_path):
    answered = 0
    for seed in range(200):
        found, truth = outcome(seed, tmp_path / "levels.csv")
        if not isinstance(found, HushfitError):
            assert found.values == pytest.approx(np.array(truth), abs=1e-6), seed
            answered += 1
    assert answered > 140
