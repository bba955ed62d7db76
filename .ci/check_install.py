"""Install hushfit alone, away from the checkout, and run the main job and the app.

With no argument it builds and checks a wheel. Otherwise it installs its argument: a git URL, say.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import urllib.request
import zipfile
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
    run(hushfit, "export", "fit", "--to", "c", cwd=folder)


def check_app(hushfit, folder):
    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    command = [hushfit, "app", "--no-browser", "--port", "0", "--folder", folder / "work"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as app:
        try:
            address = app.stdout.readline().split()[-1].rstrip("/")
            page = fetch(address, timeout=60).read().decode()
            assets = re.findall(r'"(/static/[^"]+)"', page)
            assert assets, page
            for asset in assets:
                assert fetch(address + asset, timeout=60).read(), asset
        finally:
            app.terminate()


def main(source=None):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        hushfit = install(source or build_wheel(folder), folder / "environment")
        check_main_job(hushfit, folder)
        check_app(hushfit, folder)
    print(f"Installed from {source or 'a wheel'}, the main job and the app run.")


if __name__ == "__main__":
    main(*sys.argv[1:])
