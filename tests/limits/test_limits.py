import errno
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from hushfit import limits
from tests.commands import invoke

MANUAL = Path(__file__).parents[2] / "docs" / "limits.md"
CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from hushfit.cli import main
main()
"""


def table(rows, columns):
    numbers = np.random.default_rng(0).integers(100, 999, (min(rows, 1000), columns))
    lines = [",".join(map(str, row)) for row in numbers.tolist()]
    header = ",".join(f"share {k}" for k in range(columns))
    return "\n".join([header, *(lines[k % len(lines)] for k in range(rows))])


FIT, PREDICT = ["fit", "input"], ["predict", "rubber-pu", "input"]
BEYOND = {
    "50 MB": (FIT, lambda: "1" * 50_000_001),
    "100,000 rows": (FIT, lambda: table(100_001, 3)),
    "1,000,000 rows": (PREDICT, lambda: "fine,density,pu\n" + "35,750,600\n" * 1_000_001),
    "10,000,000 cells": (["rate", "input"], lambda: "100,125,160\n" + "1,2,3,4,5,6\n" * 2_000_001),
    "2,000 columns": (FIT, lambda: table(10, 2001)),
    "limit of 50.": (FIT, lambda: table(60, 52)),
    "at least 8": (FIT, lambda: table(7, 3)),
}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
@pytest.mark.parametrize("limit", BEYOND)
def test_input_past_a_limit_is_refused_by_name_within_2_gb(limit, tmp_path):
    arguments, content = BEYOND[limit]
    (tmp_path / "input").write_text(content(), encoding="utf-8")
    # Each thread of the linear algebra reserves address space, whether it is used or not.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", CAPPED, *arguments]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    (message,) = done.stderr.splitlines()
    assert limit in message
    assert [path.name for path in tmp_path.iterdir()] == ["input"]


def test_the_manual_gives_every_limit_its_value():
    rows = re.findall(r"\| ([\d,]+)( MB)? \| `(\w+)` \|", MANUAL.read_text(encoding="utf-8"))
    listed = {name: int(n.replace(",", "")) * (10**6 if mb else 1) for n, mb, name in rows}
    assert listed == {name: value for name, value in vars(limits).items() if name.isupper()}


@pytest.mark.parametrize(
    ("error", "message"),
    [(MemoryError(), "Out of memory"), (OSError(errno.ENOSPC, "No space left"), "No space left")],
)
def test_a_machine_that_runs_out_gets_one_message(monkeypatch, error, message):
    def fail(*args, **options):
        raise error

    monkeypatch.setattr("click.echo", fail)
    done = invoke("export", "rubber-pu", "--to", "c")
    assert done.exit_code == 2
    assert message in done.stderr


def test_a_kernel_runs_when_no_folder_takes_its_compiled_code(tmp_path, monkeypatch):
    def refuse(*args, **options):
        raise PermissionError

    source = tmp_path / "kernel.py"
    source.write_text(
        "from hushfit._search.genetic.compiling import entry_point\n"
        "@entry_point\n"
        "def twice(x):\n"
        "    return 2 * x\n",
        encoding="utf-8",
    )
    monkeypatch.setattr("tempfile.TemporaryFile", refuse)
    assert runpy.run_path(str(source))["twice"](21) == 42
    assert not list(tmp_path.rglob("*.nbi"))
