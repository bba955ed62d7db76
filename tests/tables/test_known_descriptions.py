"""Simulated sheets, written from a known description, give it back or raise a question."""

import itertools

import numpy as np
import pytest

from hushfit.errors import TableError
from hushfit.measurements.panels import load_dataset
from hushfit.tables import table_file

# The names of specimens, inputs and results; then the words for a mean and a deviation.
# The last two languages, and some words of the others, are not in hushfit's vocabulary.
LANGUAGES = [
    "Specimen|Filler,Cure,Talc,Twist|Strength,Modulus,Peel|Mean|SD",
    "Probe|Füllstoff,Temperatur,Kreide,Zeit|Festigkeit,Härte,Rückprall|Mittelwert|Stabw",
    "Éprouvette|Talc,Température,Liant,Durée|Résistance,Dureté,Brillance|Moyenne|Écart-type",
    "Uzorak|Punilo,Temperatura,Vezivo,Vrijeme|Čvrstoća,Tvrdoća,Odskok|Prosjek|Devijacija",
    "Mẫu|Chất độn,Nhiệt độ,Keo,Thời gian|Độ bền,Độ cứng,Độ nảy|Trung bình|Lệch chuẩn",
    "Sampuli|Kijazo,Joto,Gundi,Muda|Nguvu,Ugumu,Mdundo|Wastani|Mchepuko",
]
INPUT_UNITS, RESULT_UNITS = ["%", "°C", "phr", "min"], ["MPa", "N", "mm"]
RANGES = [(10, 40), (120, 180), (2, 8), (30, 90)]
SHEETS = 150


def recipes(rng, inputs):
    low, high = np.transpose(RANGES[:inputs])
    if rng.random() < 0.5:
        shares = np.array(list(itertools.product(np.linspace(0, 1, 6 - inputs), repeat=inputs)))
    else:
        shares = rng.random((rng.integers(16, 40), inputs))
    return shares, (low + shares * (high - low)).round(1)


def sheet(rng):
    """Its header and rows, and the inputs and results that it holds, by column."""
    name, settings, outcomes, mean, deviation = rng.choice(LANGUAGES).split("|")
    shares, X = recipes(rng, rng.integers(2, 5))
    has_units, header, columns, results = rng.random() < 0.7, [], [*X.T], []

    def label(text, unit):
        return f"{text} ({unit})" if has_units else text

    header += map(label, settings.split(",")[: X.shape[1]], INPUT_UNITS)
    for outcome, unit in zip(outcomes.split(",")[: rng.integers(1, 4)], RESULT_UNITS, strict=False):
        slopes = rng.uniform(0.3, 1, X.shape[1]) * rng.choice([-1, 1], X.shape[1])
        size = rng.choice([5, 30, 200])
        y = size * (3 + shares @ slopes + 0.4 * shares[:, 0] ** 2 + rng.normal(0, 0.05, len(X)))
        readings = (y + rng.normal(0, 0.03 * size, (3, len(y)))).round(2)
        form = rng.choice(["value", "value", "deviation", "readings"])
        if form == "readings":
            header += [label(f"{outcome} {k}", unit) for k in "123"]
            columns += [*readings]
            results.append(readings.mean(axis=0))
        else:
            header.append(label(outcome, unit))
            columns.append(y.round(2))
            results.append(columns[-1])
        if form == "deviation":
            header.append(f"{outcome} {deviation}")
            columns.append(readings.std(axis=0, ddof=1).round(2))
    values = np.column_stack(columns)
    rows = [[f"P{k + 1}", *row] for k, row in enumerate(values.tolist())]
    layout = rng.choice(["plain", "summaries", "titled", "across"])
    if layout == "summaries":
        rows += [[mean, *values.mean(0).round(2)], [deviation, *values.std(0, ddof=1).round(2)]]
    lines = [[name, *header], *rows]
    lines = {"titled": [["2026"], [], *lines], "across": list(zip(*lines, strict=True))}.get(
        layout, lines
    )
    return lines, X, results


def test_a_known_description_comes_back_or_a_question_does(save, record_property):
    questions = 0
    # In the last three, only another result's scatter shows what a column is.
    for seed in (*range(SHEETS), 1248, 2216, 2395):
        lines, X, results = sheet(np.random.default_rng(seed))
        try:
            dataset = load_dataset([save(table_file("a.csv", lines[0], lines[1:]))])
        except TableError as question:
            assert question.parameters, seed  # noqa: PT017
            questions += 1
            continue
        assert dataset.X.tolist() == X.tolist(), seed
        found = sorted(it.y.tolist() for it in dataset.results)
        assert found == [pytest.approx(it) for it in sorted(map(list, results))], seed
    record_property("questions", questions)
    assert questions <= 0.1 * SHEETS


def test_a_result_that_agrees_with_its_neighbours_numbered_readings_stays_apart(save):
    rng = np.random.default_rng(0)
    X = np.array([(talc, heat) for talc in (10, 20, 30, 40) for heat in (120, 150, 180)] * 2)
    values = (X @ (5, 1) + rng.normal(0, 3, (4, len(X)))).T.round(1)
    header = ["Talc", "Heat", "Hardness", "Gloss 1", "Gloss 2", "Gloss 3"]
    dataset = load_dataset([save(table_file("a.csv", header, np.c_[X, values].tolist()))])
    assert {it.target.label: it.y.tolist() for it in dataset.results} == {
        "Hardness": values[:, 0].tolist(),
        "Gloss": pytest.approx(values[:, 1:].mean(axis=1)),
    }
