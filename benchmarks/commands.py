"""Wall time and peak memory of whole commands, imports included, on simulated tables.

    python benchmarks/commands.py

Needs Linux, and an installation whose search and bytecode are already compiled.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import hushfit

ROWS = (27, 270, 10_000)
COMMANDS = (
    "--help",
    "fit table.csv --out model",
    "predict model table.csv",
    "export model --to excel --out formula.xlsx",
    "design model --at-least 20 --minimize adhesive",
    "suggest model",
)


def write_table(path, rows):
    rng = np.random.default_rng(rows)
    law = hushfit.load("rubber-pu").formula_
    X = rng.uniform(law.working_range.lower, law.working_range.upper, (rows, 3))
    table = np.c_[X, law.evaluate(X) + rng.normal(0, 0.9, rows)]
    np.savetxt(path, table, "%.2f", ",", header="fine,density,adhesive,Rw", comments="")


def run(command, folder):
    start, quiet = time.perf_counter(), subprocess.DEVNULL
    arguments = [sys.executable, "-m", "hushfit", *command.split()]
    process = subprocess.Popen(arguments, cwd=folder, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"hushfit {command} failed.")
    return f"{time.perf_counter() - start:.2f} s, {usage.ru_maxrss / 1000:.0f} MB"


def main():
    columns = []
    for rows in ROWS:
        with tempfile.TemporaryDirectory() as folder:
            write_table(Path(folder) / "table.csv", rows)
            columns.append([run(command, folder) for command in COMMANDS])
    print("| Command |", *(f"{rows:,} rows |" for rows in ROWS))
    print("|---" * (1 + len(ROWS)) + "|")
    for command, *cells in zip(COMMANDS, *columns, strict=True):
        print(f"| `{command.split()[0]}` |", *(f"{cell} |" for cell in cells))


if __name__ == "__main__":
    main()
