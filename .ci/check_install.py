"""Install hushfit alone, away from the checkout, and run the main job and the app.

With no argument it builds and checks a wheel. Otherwise it installs its argument: a git URL, say.
`--installed` checks a `hushfit` command that is already there.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import urllib.request
import zipfile
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def run(*command, cwd=None):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE).stdout


def build_wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, ROOT)
    (wheel,) = folder.glob("*.whl")
    tracked = set(run("git", "ls-files", cwd=ROOT / "src").decode().splitlines())
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert packed == tracked, f"The wheel and src/ differ in {sorted(packed ^ tracked)}"
    return wheel


def install(source, environment):
    programs = environment / ("Scripts" if os.name == "nt" else "bin")
    run(sys.executable, "-m", "venv", environment)
    run(programs / "python", "-m", "pip", "install", "--quiet", "--no-compile", source)
    return programs / "hushfit"


def check_main_job(hushfit, folder):
    run(hushfit, "example", ".", cwd=folder)
    printed = run(hushfit, "fit", "panels_simulated.csv", "--out", "fit", "--json", cwd=folder)
    scores = json.loads(printed)["held_out"]
    assert scores["formula"]["rmse"] < scores["linear"]["rmse"], scores
    assert "<svg" in (folder / "fit" / "report.html").read_text(encoding="utf-8")
    for to in ("c", "excel"):
        run(hushfit, "export", "fit", "--to", to, "--out", "fit", cwd=folder)
    for command in ("predict fit panels_simulated.csv", "design fit --at-least 30", "suggest fit"):
        assert run(hushfit, *command.split(), cwd=folder), command
    run(hushfit, "rate", "spectra_simulated.csv", "--out", "rated", cwd=folder)


@contextmanager
def running_app(hushfit, folder):
    """Gives a function that fetches a path, or posts a form to it."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    command = [hushfit, "app", "--no-browser", "--port", "0", "--folder", folder / "work"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as app:
        try:
            address = app.stdout.readline().split()[-1].rstrip("/")
            yield lambda path, form=None: opener.open(address + path, form, 120).read().decode()
        finally:
            app.terminate()


def check_app(hushfit, folder):
    """A fit that one app starts must outlive it, and be found by the next."""
    project = "/projects/panels_simulated"
    with running_app(hushfit, folder) as fetch:
        assets = re.findall(r'"(/static/[^"]+)"', fetch("/"))
        assert assets
        assert all(map(fetch, assets))
        fetch("/projects", b"sample=yes")
        fetch(f"{project}/data", b"run=fit")
    with running_app(hushfit, folder) as fetch:
        deadline = time.monotonic() + 600
        while 'id="job"' in fetch(f"{project}/report") and time.monotonic() < deadline:
            time.sleep(0.5)
        assert "<svg" in fetch(f"{project}/report/shown")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", nargs="?")
    parser.add_argument("--installed", metavar="COMMAND")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        hushfit = given.installed or install(given.source or build_wheel(folder), folder / "venv")
        check_main_job(hushfit, folder)
        check_app(hushfit, folder)
    print(f"From {given.installed or given.source or 'a wheel'}, the main job and the app run.")


if __name__ == "__main__":
    main()
