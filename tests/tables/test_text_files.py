import io
import re
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from hushfit.errors import TableError
from hushfit.measurements.panels import load_dataset
from hushfit.tables import ReadOptions, read_grid, read_table

LABELS = ["Fines (%)", "Density (kg/m³)", "Shift (mm)", "Rw (dB)"]


def european(text):
    return text.replace(",", ";").replace(".", ",")


def each_line(text, change):
    return "".join(f"{change(line)}\n" for line in text.splitlines())


def with_header(text, header):
    return header + text[text.index("\n") :]


SAVED_AS = {
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "decimal commas": european,
    "thousands points": lambda text: re.sub(r";1(\d{3});", r";1.\1;", european(text)),
    "thousands commas": lambda text: re.sub(r",1(\d{3}),", r',"1,\1",', text),
    "thousands spaces": lambda text: re.sub(r",1(\d{3}),", ",1\u00a0\\1,", text),
    "quoted decimal commas": lambda text: re.sub(r"(-?\d+)\.(\d+)", r'"\1,\2"', text),
    "unicode minus": lambda text: text.replace("-", "−"),
    "percent signs": lambda text: re.sub(r"(S\d,\d+)", r"\1 %", text),
    "quoted and padded": lambda text: re.sub(r"[^,\n]+", r' "\g<0>" ', text),
    "windows lines": lambda text: text.replace("\n", "\r\n"),
    "old mac lines": lambda text: text.replace("\n", "\r"),
    "empty rows": lambda text: text.replace("\n", "\n\n,,,,\n"),
    "empty columns": lambda text: each_line(text, lambda line: f",{line},,"),
    "closing separators": lambda text: re.sub(r"(\d)\n", r"\1,\n", text),
    "titles": lambda text: f"Panels, March\nOperator:,Ann\nRoom (°C),21.5\n\n{text}",
    "separator hint": lambda text: f"sep=;\n{european(text)}",
    "heading over the header": lambda text: f",Recipe,,,Result\n{text}",
    "header in two rows": lambda text: with_header(
        text, "Specimen,Recipe,,,Rw (dB)\n,Fines (%),Density (kg/m³),Shift (mm),"
    ),
    "row of units": lambda text: with_header(
        text, "Specimen,Fines,Density,Shift,Rw\n-,%,kg/m³,[mm],dB"
    ),
    "line break in a label": lambda text: text.replace("Rw (dB)", '"Rw\n(dB)"'),
    "repeated header": lambda text: text.replace("S5", f"{text.splitlines()[0].upper()}\nS5"),
    "mean, deviation and count": lambda text: f"{text}Mean,45,927,0,17\nSD,44,200,1,4\nN,9,9,9,9\n",
    "means in between": lambda text: text.replace("S4", "Mix A mean,0,900,0.25,15.9\nS4"),
    "unnamed sum": lambda text: f"{text},405,8250,0.125,154.8\n",
    "unnamed mean": lambda text: f"{text},45,916.7,0.0139,17.2\n",
    "remarks": lambda text: text.replace("S5", "# second day\nS5") + "\nSource: lab book, p. 4\n",
}


def assert_is_panels(dataset, panels):
    expected = np.loadtxt(io.StringIO(panels), delimiter=",", skiprows=1, usecols=range(1, 5))
    assert [column.label for column in (*dataset.inputs, dataset.target)] == LABELS
    assert_array_equal(np.column_stack([dataset.X, dataset.y]), expected)
    assert dataset.specimens == tuple(f"S{number}" for number in range(1, 10))


@pytest.mark.parametrize("change", SAVED_AS)
def test_a_file_as_people_save_it_gives_the_clean_result(change, save, panels):
    assert_is_panels(load_dataset([save(SAVED_AS[change](panels))]), panels)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_common_encodings_are_detected(encoding, save, panels):
    assert_is_panels(load_dataset([save(panels, encoding=encoding)]), panels)


def test_options_replace_detection_and_are_reported(save):
    path = save("Gustoća:Čvrstoća\n1.100:2.500\n", encoding="cp1250")
    table = read_table(path, ReadOptions(encoding="cp1250", delimiter=":", decimal=","))
    assert table.labels == ("Gustoća", "Čvrstoća")
    assert table.numbers(0).tolist() == [1100]
    assert table.source.reading == "cp1250, ':'-separated, decimal comma"


def test_units_after_commas_do_not_split_a_semicolon_file(table):
    read = table("Dicke, mm;Rw, dB\n10,5;30,2\n12,5;31,4\n")
    assert read.labels == ("Dicke, mm", "Rw, dB")
    assert read.numbers(0).tolist() == [10.5, 12.5]


def test_rows_are_counted_as_a_spreadsheet_counts_them(table):
    read = table('Title\n\na,b,note\n1,2,"two\nlines"\n\n3,x,\nTotal,2,\n')
    assert read.row_numbers == (4, 6)
    assert [row.what for row in read.rows_left_out] == ["lab.csv, row 7"]
    with pytest.raises(TableError, match=r"lab\.csv, row 6, column 'b': 'x' is not a number"):
        read.numbers(1)


def test_a_wordy_first_row_is_not_taken_for_the_header(table):
    read = table("Specimen,Binder,Rw\nS1,soft,broken\nS2,hard,12\nS3,soft,13\n")
    assert read.specimens == ("S1", "S2", "S3")


def test_a_specimen_named_like_a_unit_is_not_a_row_of_units(table):
    assert table("Specimen,a,b\nM2,,\nM3,1,2\n").specimens == ("M2", "M3")


def test_the_fourteenth_letter_is_a_specimen_and_not_a_count(table):
    assert table("Specimen,a,b\nL,1,2\nM,3,4\nN,5,7\n").specimens == ("L", "M", "N")


def test_a_header_of_frequencies_is_found_below_a_title(table):
    read = table("Wall tests\nSpecimen,100,125,160,200,250\nA,20,25,31.5,33,40\n")
    assert read.labels[1:] == ("100", "125", "160", "200", "250")
    assert read.specimens == ("A",)


def test_a_grid_assumes_no_header_and_follows_the_files_decimal_mark(save):
    grid = read_grid(save("Analyser 7\n\n1.000;45,5\n1.250;n/a\n1.600;loud\n"))
    assert list(grid.row_numbers) == [1, 3, 4, 5]
    assert_array_equal(grid.numbers([(1, 0), (2, 0)]), [1000, 1250])
    assert_array_equal(grid.numbers([(1, 1), (2, 1)]), [45.5, np.nan])
    with pytest.raises(TableError, match="row 5, column B: 'loud'"):
        grid.numbers([(3, 1)])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (" \n,,\n", "is empty"),
        ("Dear colleague,\nthe table follows tomorrow.\n", "no table of numbers"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01", "neither a workbook nor text"),
        ("1,2,3\n4,5,6\n", "has no header"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "row 3 has 3 cells"),
        ("a,b,note\n1,2,\n3,4,5,\n6,7,\n", "row 3 has 4 cells"),
        ("Dicke, mm\n10,5\n12,5\n", "delimiter: comma"),
        ('a,b,c\n1,2,"x\n3,4,y\n', "row 2 cannot be split"),
        ('a,b,note\n1,2,"\n3,4,"\n5,6,ok\n', "stray quotation mark"),
        ("a (mm),b\ncm,dB\n1,2\n", "contradicts"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_with_the_cause(content, message, table):
    with pytest.raises(TableError, match=message):
        table(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(TableError, match=r"Cannot read .*gone\.csv"):
        read_table(tmp_path / "gone.csv")


def test_a_file_over_50_mb_is_refused(tmp_path):
    path = tmp_path / "huge.csv"
    with path.open("wb") as file:
        file.truncate(50_000_001)
    with pytest.raises(TableError, match="limit of 50 MB"):
        read_table(path)


def test_one_very_wide_row_is_refused_before_the_rest_are_padded(table):
    with pytest.raises(TableError, match="limit of 10,000,000 cells"):
        table("a,b\n" + "1,2\n" * 6000 + "1," * 1900)


def test_rows_beyond_the_limit_are_refused(save, panels):
    with pytest.raises(TableError, match="limit of 8 rows"):
        read_table(save(panels), max_rows=8)


def test_readers_are_imported_only_when_needed():
    script = (
        "import sys, hushfit.cli.table_options; assert 'numpy' not in sys.modules; "
        "import hushfit.tables; "
        "assert not {'clevercsv', 'openpyxl', 'python_calamine', 'scipy'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_central_european_file_that_is_no_western_one_is_read(save):
    assert read_table(save("Hrúbka;Pevnosť\n1,5;2", encoding="cp1250")).labels == (
        "Hrúbka",
        "Pevnosť",
    )
