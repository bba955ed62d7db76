"""Set hushfit up in .venv, then fit the simulated sample table or run the tests.

python3 quickstart.py         fit the sample, and say where the report is
python3 quickstart.py test    run the tests; further arguments go to pytest
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / "python"


def run(*command):
    status = subprocess.run([str(part) for part in command], cwd=ROOT).returncode
    if status:
        sys.exit(status)


def install(requirement, mark):
    """`mark` keeps the pyproject.toml last installed, so that later runs need no network."""
    project = (ROOT / "pyproject.toml").read_bytes()
    if mark.exists() and mark.read_bytes() == project:
        return
    print(f"Installing hushfit in {ENVIRONMENT}. This takes a minute or two.", flush=True)
    run(sys.executable, "-m", "venv", ENVIRONMENT)
    run(PYTHON, "-m", "pip", "install", "--quiet", "--editable", requirement)
    mark.write_bytes(project)


def fit_sample():
    install(".", ENVIRONMENT / "installed")
    example = Path("example")
    run(PYTHON, "-m", "hushfit", "example", example)
    run(PYTHON, "-m", "hushfit", "fit", example / "panels_simulated.csv", "--out", example / "fit")
    print(f"\nOpen that report in a browser. For your own table: {PROGRAMS / 'hushfit'} fit TABLE")


def test(arguments):
    install(".[test]", ENVIRONMENT / "installed-for-tests")
    run(PYTHON, "-m", "pytest", "--numprocesses=auto", "--maxprocesses=4", *arguments)


def main(arguments):
    if sys.version_info < (3, 11):  # noqa: UP036  This script is what meets an older Python.
        sys.exit(f"hushfit needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if not arguments:
        fit_sample()
    elif arguments[0] == "test":
        test(arguments[1:])
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
