import csv
import html
import io
import re

import pytest
from matplotlib.figure import Figure

from hushfit.acoustics.curves import RATED_BANDS_HZ
from hushfit.measurements.band_files import read_spectra
from hushfit.measurements.results import rate_spectra
from hushfit.report.acoustics.sheet import make_sheet
from hushfit.tables import to_csv

HEADER = ["Specimen", "Client", "Colour", *RATED_BANDS_HZ]
FLAT = ["30.25"] * 21


def text_of(path):
    page = re.sub(r"<style.*?</style>", "", path.read_text(encoding="utf-8"), flags=re.DOTALL)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


def test_a_sheet_shows_details_bands_flags_and_ratings(run, tmp_path):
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


def test_names_stay_text_and_each_gets_its_own_file(run, tmp_path):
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


def test_the_curve_is_drawn_at_the_scale_of_the_form(tmp_path):
    (tmp_path / "a.csv").write_text(to_csv(HEADER, [["A", "", "", *FLAT]]), encoding="utf-8")
    figure = Figure(dpi=25.4)  # so that a pixel is a millimetre
    make_sheet(rate_spectra(read_spectra(tmp_path / "a.csv")), 0, {}).chart.draw(figure)
    (axes,) = figure.axes
    start, step = axes.transData.transform([(0, 0), (1, 10)])
    assert step - start == pytest.approx([5, 20])
    assert axes.lines[1].get_ydata()[[0, 7, 15]].tolist() == [11, 30, 34]


def test_too_many_sheets_are_refused_before_any_is_drawn(run, tmp_path):
    rows = [[f"S{number}", "", "", *FLAT] for number in range(501)]
    result = run("rate", to_csv(HEADER, rows), "--out", tmp_path / "out")
    assert "limit of 500 sheets" in result.stderr
    assert not (tmp_path / "out").exists()
