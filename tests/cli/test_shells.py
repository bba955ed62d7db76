"""Arguments and output under any shell, and above all under Windows' own."""

import errno
import io
import os
import subprocess
import sys

import pytest

from hushfit.cli import main
from tests.commands import invoke

TABLE = "ρ,Strength ≥ 28 d\n" + "".join(f"{x},{x * x + x % 3 / 7}\n" for x in range(1, 13))


@pytest.fixture(autouse=True)
def tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mix[1].csv").write_text(TABLE, encoding="utf-8")
    (tmp_path / "mix1.csv").write_text(TABLE.replace("\n1", "\n2"), encoding="utf-8")


def inspected(*words):
    result = invoke("inspect", *words)
    assert result.exit_code == 0, result.output
    return result.output


def test_a_name_with_brackets_is_not_a_pattern():
    command = [sys.executable, "-m", "hushfit", "inspect", "mix[1].csv"]
    printed = subprocess.run(command, capture_output=True, check=True).stdout.decode()
    assert printed.splitlines() == inspected("mix[1].csv").splitlines()
    assert printed.splitlines() != inspected("mix1.csv").splitlines()


def test_tables_can_be_named_by_wildcards_that_the_shell_left(tmp_path):
    (tmp_path / "~$mix1.csv").write_bytes(b"Excel's mark of an open file")
    assert inspected("*.csv") == inspected("mix1.csv", "mix[1].csv")
    assert inspected("mix[1].*") == inspected("mix[1].csv")
    assert "none*.csv" in invoke("inspect", "none*.csv").stderr


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    invoke("export", "rubber-pu", "--out", f"~{os.sep}rw.txt")
    assert (tmp_path / "home" / "rw.txt").is_file()


def test_redirected_output_is_utf8_whatever_the_code_page(monkeypatch):
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(file := io.BytesIO(), "cp1252"))
    main(["inspect", "mix1.csv"], standalone_mode=False)
    assert "Strength ≥ 28 d" in file.getvalue().decode()


@pytest.mark.parametrize("code", [errno.EPIPE, errno.EINVAL])
def test_a_reader_that_has_had_enough_ends_the_command_quietly(monkeypatch, code):
    def refuse(*args, **options):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr("click.echo", refuse)
    result = invoke("export", "rubber-pu")
    assert (result.exit_code, result.output) == (1, "")


def test_a_closed_pipe_leaves_no_error_behind():
    command = [sys.executable, "-m", "hushfit", "export", "rubber-pu"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
