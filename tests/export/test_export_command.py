import pytest

import hushfit
from hushfit.export import FORMATS, export
from tests.commands import invoke


def hushfit_export(*arguments):
    return invoke("export", *arguments)


@pytest.mark.parametrize("to", FORMATS)
def test_each_format_is_written_into_a_folder_under_its_own_name(to, tmp_path):
    name, content = export(hushfit.load("rubber-pu"), to)
    assert hushfit_export("rubber-pu", "--to", to, "--out", tmp_path).exit_code == 0
    if isinstance(content, str):
        assert "48.7" in content
        assert (tmp_path / name).read_text(encoding="utf-8") == content
        assert hushfit_export("rubber-pu", "--to", to).stdout == content
    else:
        assert (tmp_path / name).read_bytes().startswith(b"PK")


@pytest.mark.parametrize(
    ("out", "file", "function"),
    [("", "predict_rw.m", "predict_rw"), ("Cork.m", "Cork.m", "Cork"), ("a b.m", "a b.m", "a_b")],
)
def test_a_matlab_function_bears_its_files_name(tmp_path, out, file, function):
    result = hushfit_export("rubber-pu", "--to", "matlab", "--out", tmp_path / out)
    code = (tmp_path / file).read_text(encoding="utf-8")
    assert code.startswith(f"function [predicted, held] = {function}(")
    assert (f"Rename it {function}.m" in result.stderr) == (file != f"{function}.m")


def test_a_workbook_is_not_poured_into_the_terminal():
    result = hushfit_export("rubber-pu", "--to", "excel")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "--out formula.xlsx" in result.stderr


def test_the_model_file_is_never_overwritten(tmp_path):
    hushfit.load("rubber-pu").save(tmp_path / "model.json")
    assert hushfit_export(tmp_path, "--out", tmp_path / "model.json").exit_code == 2
    assert hushfit.load(tmp_path).target.label == "Rw (dB)"


def test_an_unknown_format_is_refused_with_the_choices():
    with pytest.raises(hushfit.HushfitError, match="python, excel"):
        export(hushfit.load("rubber-pu"), "fortran")
