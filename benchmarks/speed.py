"""Time every command, Python call and app action, at the usual size and at ten times it.

    python benchmarks/speed.py [--specimens N] [PATTERN]

It prints the tables of docs/speed.md. PATTERN, a regular expression, chooses rows by their section
and name: `^Command`, or `predict|rate`. Needs Linux and the `test` extra.
"""

import argparse
import compileall
import re
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from speed_app import App
from speed_calls import Calls
from speed_commands import Commands
from speed_lab import write_inputs

import hushfit


def warm_up():
    """Compile what an installation compiles once: the bytecode and the search."""
    compileall.compile_dir(Path(hushfit.__file__).parent, quiet=1)
    hushfit.FormulaRegressor().fit([[x] for x in range(1, 11)], [x * x for x in range(10)])


def duration(seconds):
    scale, unit = (1, "s") if seconds > 0.1 else (1e3, "ms") if seconds > 1e-4 else (1e6, "µs")
    value = scale * seconds
    return f"{float(f'{value:.2g}'):g} {unit}" if value < 10 else f"{value:.0f} {unit}"


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def print_section(section, names, folders):
    memory = ["Memory (MB)"] if section is Commands else []
    headers = [section.TITLE, "Wall", "CPU", "Wall at 10×", "CPU at 10×", "Growth", *memory]
    print_row(*headers)
    print("|---" * len(headers) + "|")
    with ExitStack() as stack:
        labs = [section(folder, stack) for folder in folders]
        for name in names:
            usual, large = (lab.cost(name) for lab in labs)
            print_row(
                name,
                *map(duration, (*usual, *large)),
                f"{large.cpu / usual.cpu:.1f}",
                *(", ".join(f"{lab[name].peak_mb:.0f}" for lab in labs) for _ in memory),
            )
    print()


def main(pattern, specimens):
    warm_up()
    with TemporaryDirectory() as scratch:
        folders = [write_inputs(Path(scratch), n) for n in (specimens, 10 * specimens)]
        for section in (Commands, Calls, App):
            if names := [n for n in section.JOBS if re.search(pattern, f"{section.TITLE} {n}")]:
                print_section(section, names, folders)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="")
    parser.add_argument("--specimens", type=int, default=30, help="the usual size")
    main(**vars(parser.parse_args()))
