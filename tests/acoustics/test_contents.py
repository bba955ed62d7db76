"""What a file holds: which columns are averaged, which are rated, and what the sheet is told."""

import csv
import io
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from hushfit.acoustics.curves import RATED_BANDS_HZ
from hushfit.tables import to_csv
from tests.commands import invoke

ROOM = ("--area", 0.8, "--volume", 56.5)


def case(name):
    (path,) = Path(__file__).with_name("faults").glob(f"{name}.*")
    return path.read_text(encoding="utf-8")


# The example of ISO 717-1, Annex C, whose Rw is 30.
L2 = np.loadtxt(io.StringIO(case("no-background")), delimiter=",", skiprows=1)[:, 2]
R, L1, T = (86.23 - L2).round(1), np.full(21, 95), np.full(21, 1.5)
LEVELS = {"L1": L1, "L2": L2, "T": T}


def down(columns):
    return to_csv(["Frequency", *columns], zip(RATED_BANDS_HZ, *columns.values(), strict=True))


def across(rows):
    return to_csv(["Specimen", *RATED_BANDS_HZ], ([name, *own] for name, own in rows.items()))


def changed(values, band, value):
    return np.where(np.equal(RATED_BANDS_HZ, band), value, values)


def ratings(result, key="rw"):
    assert result.exit_code == 0, result.output
    return {row["specimen"]: row[key] for row in csv.DictReader(io.StringIO(result.stdout))}


@pytest.mark.parametrize(
    ("name", "right", "shown"),
    [
        ("two-specimens", {"Sample 1": "30", "Sample 2": "40"}, "L2 from column E"),
        ("two-receiving", {"cork": "30", "rubber": "40"}, "L2 from column D ('L2 rubber')"),
        ("names-above", {"Panel A": "30", "Panel B": "40"}, "T from column G"),
        ("names-like-sources", {"S01": "30", "S02": "40"}, "L1 from column D"),
        ("difference-column", {"input": "30"}, "Left out column D ('L1-L2')"),
        ("noise-column", {"input": "30"}, "background from column D"),
        ("decay-time", {"input": "30"}, "T from column D"),
    ],
)
def test_each_column_is_taken_for_what_it_is(run, name, right, shown):
    reduced = run("reduce", case(name), *ROOM)
    assert shown in reduced.stderr
    assert ratings(run("rate", reduced.stdout)) == right


def test_each_specimen_keeps_its_own_area(run):
    reduced = run("reduce", case("two-areas"), "--volume", 56.5).stdout
    assert ratings(run("rate", reduced)) == {"Small": "30", "Door": "33"}
    stated = "Test area: 1.9 m²\nVolume,56.5,m³\n\n" + down(LEVELS)
    assert ratings(run("rate", run("reduce", stated).stdout)) == {"input": "33"}


def test_a_meters_export_may_name_each_quantity_above_its_bands(run):
    above = ["", *(cell for name in LEVELS for cell in (name, *[""] * 20))]
    rows = [["Specimen", *RATED_BANDS_HZ * 3], ["A", *L1, *L2, *T], ["B", *L1, *(L2 - 10), *T]]
    reduced = run("reduce", to_csv(above, rows), *ROOM).stdout
    assert ratings(run("rate", reduced)) == {"A": "30", "B": "40"}


def test_only_the_receiving_rooms_decay_and_background_count(run):
    others = {"T source room": 2 * T, "Background source room": L2 - 3}
    assert ratings(run("rate", run("reduce", down(LEVELS | others), *ROOM).stdout)) == {
        "input": "30"
    }


QUESTIONS = {
    "gives 'Door' a test area of 1.9 m², but --area is 0.8": (case("two-areas"), ROOM),
    "has no 'Test area (m²)'": (down(LEVELS), ROOM[2:]),
    "look swapped": (down(LEVELS), ("--area", 56.5, "--volume", 0.8)),
    "may be in another unit": (down(LEVELS), ("--area", 8000, "--volume", 56.5)),
    "the rooms look swapped": (down(LEVELS | {"L1": L2, "L2": L1}), ROOM),
    "may be of the two rooms": (down({"L1": L1, "L2": L2, "T1": 2 * T, "T2": T}), ROOM),
    "5.96 dB at 500 Hz is far": (down(LEVELS | {"L2": changed(L2, 500, 5.96)}), ROOM),
    "15 s at 160 Hz is far": (down(LEVELS | {"T": changed(T, 160, 15)}), ROOM),
    "10 dB from the other mic": (
        down({"L1": L1, "L2 mic 1": L2, "L2 mic 2": L2 - 10, "T": T}),
        ROOM,
    ),
    "as both 0.8 and 1.9": (
        "\n".join(f"Panel {area}\nArea (m2),{area}\n{down(LEVELS)}" for area in (0.8, 1.9)),
        ROOM[2:],
    ),
    "of one measurement": (down(LEVELS | {"L2 (2)": L2 - 1}), ROOM),
    "not known to be positions": (down({"L1": L1, "L2 1": L2, "L2 2": L2 - 10, "T": T}), ROOM),
}


@pytest.mark.parametrize("message", QUESTIONS)
def test_doubtful_levels_get_a_question(run, message):
    text, options = QUESTIONS[message]
    result = run("reduce", text, *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        (case("decay-time"), "room levels"),
        (case("meter-levels"), "sound pressure levels"),
        (case("impact-ln"), "impact sound levels"),
        (case("negative-r"), "R with the wrong sign"),
        (down({"DnT (dB)": R}), "level differences"),
        (across({"Floor": np.linspace(66, 54, 21)}), "sound levels"),
        (across({"Foam": np.linspace(0.1, 0.9, 21)}), "absorption"),
        (across({"Hall": np.linspace(2.5, 1.1, 21)}), "reverberation times"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_not_r_is_named_and_gets_no_sheet(run, tmp_path, text, holds):
    result = run("rate", text, "--out", tmp_path / "out")
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"hold {holds}" in result.stderr.replace("holds", "hold")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("text", "right"),
    [
        (case("details-as-specimens"), {"A": "30", "B": "40"}),
        (case("reference-column"), {"input": "30"}),
        (case("spectra-phantom-rows"), {"Thin": "33", "Thick": "39"}),
        (across({"A": R}) + "\nThickness,20\nOperator,AB\n", {"A": "30"}),
        (",A,B\n" + down({"R": R, "Q": R + 10}).replace("Q", "R"), {"A": "30", "B": "40"}),
        (down({"Door": R, "Humidity": np.linspace(50, 52, 21)}), {"Door": "30"}),
        (down({"R": R, "Ln": L2}), {"input": "30"}),
        (down(dict.fromkeys(["T1", "Noise wall"], R)), {"T1": "30", "Noise wall": "30"}),
    ],
    ids=range(8),
)
def test_only_the_spectra_of_r_are_rated(run, text, right):
    assert ratings(run("rate", text)) == right


def test_a_slipped_decimal_and_zeros_are_named_and_not_rated(run):
    result = run("rate", case("slip-band"))
    assert list(ratings(result, "stc").values()) == ["38", "", "38"]
    assert list(ratings(result).values()) == ["38", "", ""]
    assert "3.28 dB at 500 Hz" in ratings(result, "note")["slip"]
    assert "The zeros at 50–100 Hz" in result.stderr
    assert ratings(run("rate", case("slip-band"), "--as-given"), "stc")["slip"] == "11"


def test_no_edge_case_of_the_ratings_is_taken_for_a_mistake(run, cases):
    found = ratings(run("rate", Path(__file__).with_name("ratings.csv").read_text("utf-8")))
    assert found == {name: row["expected_rw"] for name, row in cases.items()}


@pytest.mark.parametrize("file", ["r.csv", "r.xlsx"])
def test_the_reductions_warnings_reach_the_sheet(run, text_of, tmp_path, file):
    swapped = down(LEVELS | {"L1": L2, "L2": L1})
    run("reduce", swapped, *ROOM, "--as-given", "--out", tmp_path / file)
    invoke("rate", tmp_path / file, "--as-given", "--out", tmp_path)
    text = text_of(tmp_path / "sheet-input.html")
    for words in ("No background at 50–5000 Hz", "ISO 10140 asks for", "the rooms look swapped"):
        assert words in text
    assert "Test area (m²) 0.8" in text


def test_a_lone_spectrum_takes_a_name_and_the_typed_area(run, text_of, tmp_path):
    options = ("--name", "Door 7", "--area", 1.9, "--detail", "Seal=brush", "--out", tmp_path)
    assert ratings(run("rate", down({"R (dB)": R}), *options)) == {"Door 7": "30"}
    text = text_of(tmp_path / "sheet-Door-7.html")
    assert "Test area (m²) 1.9" in text
    assert "Seal brush" in text
    assert "holds 2 specimens" in run("rate", across({"A": R, "B": R}), *options).stderr


def test_a_typed_area_is_never_overruled_in_silence(run, tmp_path):
    reduced = run("reduce", down(LEVELS), *ROOM).stdout
    assert "but --area is 1.9" in run("rate", reduced, "--area", 1.9, "--out", tmp_path).stderr


def test_details_are_shown_as_the_workbook_shows_them(text_of, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Specimen", "Material", "Mass", "Gap", "Fill", *RATED_BANDS_HZ])
    book.active.append(["Cork", "Cork", 55 / 3, 2.5, 0.1234, *R])
    for cell, code in {"C2": "0.0", "D2": "0.00", "E2": "0%"}.items():
        book.active[cell].number_format = code
    book.save(tmp_path / "book.xlsx")
    invoke("rate", tmp_path / "book.xlsx", "--out", tmp_path)
    text = text_of(tmp_path / "sheet-Cork.html")
    assert "Material Cork Mass 18.3 Gap 2.50 Fill 12%" in text
    assert "Specimen Cork" not in text
