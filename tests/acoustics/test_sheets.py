import csv
import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest

from hushfit.acoustics.curves import RATED_BANDS_HZ
from hushfit.tables import to_csv

HEADER = ["Specimen", "Client", "Colour", *RATED_BANDS_HZ]
FLAT = ["30.25"] * 21


def test_a_sheet_shows_details_bands_flags_and_ratings(run, text_of, tmp_path):
    row = ["Wall", "Panel works", "black", *FLAT[:10], ">=30.25", *FLAT[11:]]
    options = ("--detail", "Laboratory=North hall", "--detail", "client=overruled")
    assert run("rate", to_csv(HEADER, [row]), "--out", tmp_path, *options).exit_code == 0
    text = text_of(tmp_path / "sheet-Wall.html")
    for expected in (
        "Laboratory North hall Report number Client Panel works",
        "Colour black",
        "400 30.3 29 1.8 500 ≥ 30.3 30 1.8",
        "≥ 30 (0; 0) dB",
        "30.9 ± 2.4 dB",
        "Limit of measurement at 500 Hz",
    ):
        assert expected in text
    assert "Wall ≥ 30 0 0 ≥ 30 ≥ 30" in text_of(tmp_path / "ratings.html")


def test_names_stay_text_and_each_gets_its_own_file(run, text_of, tmp_path):
    names = ["<b>$x_$</b>", "=1+1", "../a", "A"]
    rows = [[name, name, "", *FLAT] for name in names]
    rows[-1][3:] = [""] * 21
    result = run("rate", to_csv(HEADER, rows), "--out", tmp_path / "out")
    assert [row[0] for row in csv.reader(io.StringIO(result.stdout))][1:3] == [names[0], "'=1+1"]
    assert {path.stem for path in (tmp_path / "out").iterdir()} == {
        *("ratings", "sheet-b-x-b", "sheet-1-1", "sheet-a", "sheet-A_2")
    }
    overview = (tmp_path / "out" / "ratings.html").read_text(encoding="utf-8")
    assert "<b>$x" not in overview
    assert "&lt;b&gt;$x_$&lt;/b&gt;</text>" in overview
    assert "cannot be given" in text_of(tmp_path / "out" / "sheet-A_2.html")


def drawn(run, folder, values):
    """A sheet's drawing, and the points of its lines by their class."""
    run("rate", to_csv(HEADER, [["A", "", "", *values]]), "--out", folder, "--as-given")
    page = (folder / "sheet-A.html").read_text(encoding="utf-8")
    svg = ElementTree.fromstring(re.search("<svg.*</svg>", page, re.DOTALL)[0])
    lines = {"measured": [], "reference": []}
    for line in svg.iter("polyline"):
        points = [point.split(",") for point in line.get("points").split()]
        lines[line.get("class")].append(np.array(points, dtype=float))
    return svg, lines


def places(svg, axis):
    return {text.text: float(text.get(axis, "nan")) for text in svg.iter("text")}


def test_the_curve_is_drawn_at_the_scale_of_the_form(run, tmp_path):
    svg, lines = drawn(run, tmp_path, FLAT)
    assert svg.get("viewBox").split()[2] == "120"  # as many units as the print has millimetres
    x, y = places(svg, "x"), places(svg, "y")
    assert (x["250"] - x["125"], y["20"] - y["30"]) == (15, 20)
    ((measured,), (reference,)) = lines.values()
    assert measured[10] == pytest.approx([x["500"], y["30"] - 0.5])
    assert reference[[0, 7, 15], 0].tolist() == [x["125"] - 5, x["500"], x["4000"] - 5]
    assert (30 + (y["30"] - reference[[0, 7, 15], 1]) / 2).tolist() == [11, 30, 34]


def test_a_missing_band_breaks_the_curve_and_a_tall_one_fits_the_plot(run, tmp_path):
    svg, lines = drawn(run, tmp_path, [-20, *FLAT[1:8], "", *FLAT[9:20], ">=140"])
    assert [len(stroke) for stroke in lines["measured"]] == [8, 12]
    assert lines["reference"] == []
    y = places(svg, "y")
    assert lines["measured"][0][0, 1] == y["−20"] == 120
    assert lines["measured"][1][-1, 1] == y["140"] == 0
    assert svg.find("path[@class='limit']").get("d").startswith("M102.5,0.0")


def test_too_many_sheets_are_refused_before_any_is_drawn(run, tmp_path):
    rows = [[f"S{number}", "", "", *FLAT] for number in range(501)]
    result = run("rate", to_csv(HEADER, rows), "--out", tmp_path / "out")
    assert "limit of 500 sheets" in result.stderr
    assert not (tmp_path / "out").exists()
