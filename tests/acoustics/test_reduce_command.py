import csv
import io
import json
from importlib.resources import files

import pytest

BANDS = "50,63,80,100,125,160,200,250,315,400,500,630,800,1000,1250,1600,2000,2500,3150,4000,5000"
ROOM = ("--area", 0.8, "--volume", 56.5)
HEADER = ["Specimen", "Quantity", "Source position", "Microphone"]
STARTS = {("L1", "1"): 103, ("L2", "1"): 70, ("L1", "2"): 100, ("L2", "2"): 71}
LEVELS = [
    ["A", quantity, source, str(step + 1), start + step]
    for (quantity, source), start in STARTS.items()
    for step in range(5)
]
BACKGROUND, DECAY = ["A", "Background", "", "1", 62], ["A", "T", "", "1", 1.5]
WORKED = [*LEVELS, BACKGROUND, DECAY]


def across(rows, header=HEADER):
    """Each row is its labels, then the value that it has in every band."""
    body = (",".join([*labels, *[str(value)] * 21]) for *labels, value in rows)
    return "\n".join([",".join([*header, BANDS]), *body])


def transposed(text):
    return "\n".join(map(",".join, zip(*csv.reader(text.splitlines()), strict=True)))


def named(pattern):
    rows = [[pattern.format(*row[1:4]), row[-1]] for row in LEVELS]
    return transposed(across([*rows, ["Background", 62], ["T (s)", 1.5]], ["Frequency (Hz)"]))


def spectra(result):
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


LONG = "Hz,Source,Mic,L1,L2,Lb,T\n" + "\n".join(
    f"{band},{source},{step},{STARTS['L1', source] + step},{STARTS['L2', source] + step},62,1.5"
    for band in BANDS.split(",")
    for source in "12"
    for step in range(5)
)
LAYOUTS = {
    "template": across(WORKED),
    "shuffled, with unused rows": across([["A", "L1", "3", "1", ""], *WORKED[::-1]]),
    "specimen called T2": across([["T2", *row[1:]] for row in WORKED]),
    "name given once": across([WORKED[0], *(["", *row[1:]] for row in WORKED[1:])]),
    "in words": across(WORKED).replace("L1", "Source room").replace("L2", "receiving room"),
    "transposed": transposed(across(WORKED)),
    "named columns": named("{} S{} M{}"),
    "named with underscores": named("{}_source{}_mic{} (dB)"),
    "long": LONG,
    "names beside Frequency": transposed(across(WORKED)).replace("Quantity", "Frequency"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_worked_example(run, layout):
    result = run("reduce", LAYOUTS[layout], *ROOM, "--json")
    (spectrum,) = spectra(result)
    assert spectrum["r_db"] == pytest.approx([22.15] * 21, abs=0.005)
    assert "source positions: 2, microphone positions: 5" in result.stderr


def test_numbered_columns_are_microphones(run):
    rows = [[f"{row[1]}_{row[3]}", row[-1]] for row in LEVELS[:10]] + [["Lb", 62], ["RT", 1.5]]
    result = run("reduce", transposed(across(rows, ["Hz"])), *ROOM, "--json")
    assert spectra(result)[0]["r_db"][0] == pytest.approx(24.66, abs=0.005)
    assert "ISO 10140 asks for 2, 5 and 6" in result.stderr


def test_specimens_share_the_room_and_keep_their_recipes(run):
    rows = [["900", *row] for row in LEVELS] + [["700", "B", *row[1:]] for row in LEVELS[:10]]
    rows += [["", "all", *row[1:]] for row in (BACKGROUND, DECAY)]
    first, second = spectra(run("reduce", across(rows, ["Density", *HEADER]), *ROOM, "--json"))
    assert [first["r_db"][0], second["r_db"][0]] == pytest.approx([22.15, 24.66], abs=0.005)
    assert (second["specimen"], second["details"]["Density"]) == ("B", "700")


def test_all_21_bands_are_rated_and_the_limit_reaches_the_rating(run):
    rows = [["L1", 80], ["L2", 36.2], ["Background", 30.2], ["T", 1.5]]
    reduced = run("reduce", across(rows, ["Quantity"]), *ROOM).stdout
    assert reduced.count(">=36.33") == 21  # 80 − 34.9 − 8.77
    (row,) = csv.DictReader(io.StringIO(run("rate", reduced).stdout))
    assert (row["rw"], row["lower_bounds"]) == ("36", "rw stc oitc")


def test_r_is_not_rounded_twice_on_its_way_to_the_rating(run):
    rows = [["L1", 82.149], ["L2", 60], ["T", 1]]
    result = run("reduce", across(rows, ["Quantity"]), "--area", 8, "--volume", 50)
    assert result.stdout.endswith(",22.14\n")
    assert "no background at 50–5000 Hz" in result.stderr


def test_a_band_without_a_reverberation_time_stays_empty(run):
    result = run("reduce", across(WORKED).removesuffix("1.5"), *ROOM, "--json")
    assert spectra(result)[0]["r_db"][-2:] == [pytest.approx(22.15, abs=0.005), None]
    assert "no R at 5000 Hz" in result.stderr


def test_the_template_reduces_to_a_file_but_never_over_itself(run, tmp_path):
    text = (files("hushfit") / "samples" / "room_levels_simulated.csv").read_text(encoding="utf-8")
    assert "asks for" not in run("reduce", text, *ROOM, "--out", tmp_path / "r.csv").stderr
    assert (tmp_path / "r.csv").read_text(encoding="utf-8").count(">=") == 2
    assert run("reduce", text, *ROOM, "--out", tmp_path / "input.csv").exit_code == 2


def test_rate_refuses_room_levels_but_not_specimens_with_similar_names(run):
    assert "`hushfit reduce`" in run("rate", across(WORKED)).stderr
    panels = across([["L1", 30], ["L2", 31], ["T1", 32]], ["Material"])
    assert run("rate", panels).stdout.count("\n") == 4


TWO_WALLS = [[wall, *row] for wall in "XY" for row in (["L1", 90], ["L2", 60], ["T", 1])]
BAD = {
    "has no T for 'A'": across(LEVELS),
    "has no L2 for 'A' at source position '2'": across([*LEVELS[:15], DECAY]),
    "row 2 does not say what was measured": across([["A", "L9", "1", "1", 3], *WORKED]),
    "row 2 names no source position": across([["A", "L1", "", "6", 99], *WORKED]),
    "row 2 names no specimen": across([["", *DECAY[1:]], ["B", *DECAY[1:]], *WORKED]),
    "0 is not a reverberation time": across([*LEVELS, [*DECAY[:4], 0]]),
    "a limit mark is not a reading": across([*WORKED, [*BACKGROUND[:4], ">20"]]),
    "differ in 'Wall'": across(TWO_WALLS, ["Wall", "Quantity"]),
    "may be of several specimens, source": across(WORKED).replace("Source position", "Sender"),
    "differ in their names": named("{} {} {}"),
}


@pytest.mark.parametrize("message", BAD)
def test_levels_that_cannot_be_reduced_get_one_message(run, message):
    result = run("reduce", BAD[message], *ROOM)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize("area", ["0", "-1", "nan", "inf"])
def test_the_area_must_be_positive(run, area):
    assert "above zero" in run("reduce", across(WORKED), "--area", area, "--volume", 50).stderr
