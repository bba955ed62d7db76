import csv
import io
import json
import subprocess
import sys
from importlib.resources import files

import openpyxl
import pytest

from hushfit.measurements.band_files import read_spectra

BANDS = "50 63 80 100 125 160 200 250 315 400 500 630 800 1000 1250 1600 2000 2500 3150 4000 5000"
BANDS = BANDS.split()
ANNEX_C = "18.7 19.2 20.0 20.4 16.3 17.7 22.6 22.4 22.7 24.8 26.6 28.0 30.5 31.8 32.5 33.4 33.0"
ANNEX_C = [*ANNEX_C.split(), "31.0", "25.5", "26.8", "29.2"]
RIGHT = {"rw": "30", "c": "-2", "ctr": "-3", "ctr_50_5000": "-4", "stc": "29", "oitc": "25"}
COMMAS = [value.replace(".", ",") for value in ANNEX_C]
SAMPLE = files("hushfit") / "samples" / "spectra_simulated.csv"


def lines(*rows, between=","):
    return "".join(between.join(row) + "\n" for row in rows)


def down(*columns):
    return zip(*columns, strict=True)


def across(values=ANNEX_C, bands=BANDS):
    return lines(["Specimen", *bands], ["Wall", *values])


def changed(band, cell):
    return [cell if label == band else value for label, value in down(BANDS, ANNEX_C)]


def rows_of(result):
    assert result.exit_code == 0, result.output
    return list(csv.DictReader(io.StringIO(result.stdout)))


KILO = [f"{int(band) / 1000:g} kHz".replace(".", ",") for band in BANDS]
LAYOUTS = {
    "across": across(),
    "descending": across(ANNEX_C[::-1], BANDS[::-1]),
    "totals": across(["61", *ANNEX_C, "40", "41"], ["LAeq", *BANDS, "Total A", "Lin"]),
    "wider range": across(["9", *ANNEX_C, "9"], [f"LZeq {b}Hz" for b in ["31.5", *BANDS, "8k"]]),
    "european": lines(["Prüfung"], ["Probe", *KILO], ["Wall", *COMMAS], between=";"),
    "units, repeat and mean": lines(
        *[["Specimen", *BANDS], ["", *["dB"] * 21], ["Wall", *ANNEX_C]],
        *[["Specimen", *BANDS], ["Mean", *["9"] * 21]],
    ),
    "two header rows": lines(["Specimen", "R (dB)"], ["", *BANDS], ["Wall", *ANNEX_C]),
    "analyser": lines(
        *[["XL2 Spectrum:", "", "a.txt"], ["# Hardware"], ["", "Sensitivity:", "21.5"]],
        *[["# RTA Results"], ["", "Band [Hz]", *(f"{band:>7}.0" for band in BANDS)]],
        *[["", "", *["[dB]"] * 21], ["", "Wall   ", *ANNEX_C], ["#CheckSum"], ["", "3F2A"]],
        between="\t",
    ),
    "comments": lines(["// svan"], ["// filter", "Z"], ["File", *BANDS], ["Wall", *ANNEX_C]),
    "down": lines(["Frequency (Hz)", "Wall"], *down(BANDS, ANNEX_C)),
    "down, dressed": lines(
        *[["Report 12"], ["Client:", "Panel works"], ["No", "f", "Wall", "Notes"]],
        ["", "Hz", "dB"],
        *down(map(str, range(1, 22)), KILO, COMMAS, ["ok"] * 21),
        ["", "Total A", "55"],
        between=";",
    ),
    "down, with details": lines(
        ["Specimen", "Wall"], ["Thickness (mm)", "20"], ["f", "R"], *down(BANDS, ANNEX_C)
    ),
    "long": lines(
        ["Specimen", "Hz", "R"],
        *down(["Wall"] * 21, BANDS, ANNEX_C),
        *down(["Wall 2"] * 21, BANDS[::-1], ANNEX_C[::-1]),
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_ratings(run, layout):
    rows = rows_of(run("rate", LAYOUTS[layout]))
    assert [row["specimen"] for row in rows] == ["Wall", "Wall 2"][: 1 + (layout == "long")]
    assert all(row.items() >= RIGHT.items() for row in rows)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_windows_encodings(run, encoding):
    (row,) = rows_of(run("rate", LAYOUTS["european"], encoding=encoding))
    assert row.items() >= RIGHT.items()


def test_a_spectrum_without_a_header_takes_the_files_name(run):
    (row,) = rows_of(run("rate", lines(*down(BANDS, ANNEX_C))))
    assert (row["specimen"], row["rw"]) == ("input", "30")


def test_a_workbook_with_numbers_for_bands(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Specimen", *map(int, BANDS)])
    book.active.append([7, *map(float, ANNEX_C[:-1]), "≥ 29.2"])
    book.save(tmp_path / "book.xlsx")
    spectra = read_spectra(tmp_path / "book.xlsx")
    assert spectra.names == ["7"]
    assert spectra.values.tolist() == [list(map(float, ANNEX_C))]
    assert spectra.bands_where(spectra.at_limit[0]) == [5000]


def test_octaves_are_rated_even_beside_densities_that_look_like_bands(run):
    rows = [[f"S{n}", str(n), "14", "23", "30", "33", "34"] for n in range(300, 1700, 20)]
    result = run("rate", lines(["Specimen", "Density", *BANDS[4:17:3]], *rows))
    found = {(row["rw"], row["ctr"], row["stc"], row["rw_uncertainty"]) for row in rows_of(result)}
    assert found == {("32", "-6", "", "")}


@pytest.mark.parametrize("cell", ["≥ 25.5", ">=25.5", ">25.5", "25.5*"])
def test_a_limit_mark_makes_rw_a_lower_bound(run, cell):
    values = changed("3150", cell)
    for text in (across(values), lines(["Hz", "Wall"], *down(BANDS, values))):
        (row,) = rows_of(run("rate", text))
        assert (row["rw"], row["lower_bounds"]) == ("30", "rw stc oitc")
        assert "Limit of measurement at 3150 Hz" in row["note"]


def test_a_limit_mark_outside_the_range_of_rw_leaves_it_alone(run):
    (row,) = rows_of(run("rate", across(changed("5000", ">29.2"))))
    assert row["lower_bounds"] == "c_50_5000 ctr_50_5000 c_100_5000 ctr_100_5000"


def test_a_missing_band_is_named_and_the_other_ratings_are_given(run):
    result = run("rate", across(changed("100", "n/a")))
    (row,) = rows_of(result)
    assert (row["rw"], row["c"], row["stc"], row["oitc"]) == ("", "", "29", "")
    assert row["note"] == "No Rw or OITC without 100 Hz."
    assert "No Rw for 1 of 1" in result.stderr


def test_json_has_fine_steps_uncertainty_and_octaves(run):
    (record,) = json.loads(run("rate", across(["30"] * 21), "--json", "--situation", "C").stdout)
    assert (record["rw"], record["rw_fine"], record["rw_uncertainty"]) == (30, 30.6, 0.8)
    assert record["octaves_hz"] == [63, 125, 250, 500, 1000, 2000, 4000]
    (record,) = json.loads(run("rate", across(["20", "30", "30"] * 7), "--json").stdout)
    assert record["octaves_db"] == [24.0] * 7  # (0.01 + 0.001 + 0.001) / 3 is 10^−2.398


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Specimen,Density,Rw\nA,800,20\nB,1000,25\n", "has no frequency bands"),
        (across([*ANNEX_C, "9"], [*BANDS, "1259"]), "1250 Hz band is already in row 1, column P"),
        (lines(["Hz", "A"], *down(BANDS, ANNEX_C), ["1k", "3"]), "row 23, column A: the 1000 Hz"),
        (across(changed("500", "26.6x")), "row 2, column '500 Hz': '26.6x' is not a number"),
        (across(changed("500", "<26.6")), "'<26.6' is not a number"),
        (across(changed("500", "-999")), "row 2, 500 Hz: -999 cannot be"),
        (lines(["Specimen", *BANDS]), "no rows of specimens"),
        (lines(["Hz"], *down(BANDS)), "no column of numbers"),
        (lines(["Hz", "A"], *down(BANDS, COMMAS)), "row 2, column C: this column has no name"),
        (lines(["Hz", "A"], *down(BANDS, changed("500", "26,6"))), "row 12, column C"),
    ],
    ids=lambda value: value[-30:],
)
def test_bad_files_get_one_message(run, text, message):
    result = run("rate", text)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_rating_a_file_imports_nothing_heavy():
    script = (
        "import sys; from hushfit.cli import main;"
        "main(['rate', sys.argv[1]], standalone_mode=False);"
        "sys.exit(str({'numba', 'sklearn', 'scipy', 'matplotlib'} & sys.modules.keys()))"
    )
    done = subprocess.run([sys.executable, "-c", script, str(SAMPLE)], capture_output=True)
    assert done.stdout.count(b"(simulated)") == 6
    assert done.stderr.splitlines()[-1] == b"set()"
