"""The commands that benchmarks/speed.py times, each as a fresh process."""

import resource
import shlex
import shutil
import subprocess
import sys
from functools import partial
from typing import ClassVar, NamedTuple

from speed_lab import Lab

HUSHFIT = (sys.executable, "-m", "hushfit")
# A process starts with its parent's peak memory, so a small parent starts the command.
LAUNCHER = """import os, sys
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
process = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(process, 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000)
sys.exit(status != 0)"""
EXPORTS = ("text", "python", "excel", "matlab", "c", "latex", "mathml")
FIT, FIT_SPECTRA = "`fit`", "`fit --spectrum`"
FIT_THREE = "`fit`, three results"
WISH = "--require Rw>=25 --require Strength>=2 --require Shrinkage<=1.1 --cost thickness*density"
PLAN = "--range a=0..1 --range b=0..1 --range c=0..1 --range d=0..1"


class Usage(NamedTuple):
    cpu: float
    peak_mb: float


def run(command, folder=None):
    launch = [sys.executable, "-I", "-S", "-c", LAUNCHER, *command]
    finished = subprocess.run(launch, cwd=folder, capture_output=True, text=True)
    if finished.returncode:
        sys.exit(f"Failed: {' '.join(map(str, command))}\n{finished.stderr}")
    return Usage(*map(float, finished.stdout.split()))


def command(words, after=None):
    """The folder `out` starts empty."""

    def prepare(lab):
        if after:
            lab[after]
        shutil.rmtree(lab.folder / "out", ignore_errors=True)
        arguments = shlex.split(words.format(count=lab.plan_size))
        return partial(run, [*HUSHFIT, *arguments], lab.folder)

    return prepare


class Commands(Lab):
    TITLE = "Command"
    JOBS: ClassVar = {
        "`--help`": command("--help"),
        "`example`": command("example out"),
        "`inspect`": command("inspect results.csv"),
        FIT: command("fit panels.csv --out model"),
        "`fit --model quadratic`": command("fit panels.csv --model quadratic --out out"),
        FIT_THREE: command("fit results.csv --out three"),
        "`fit --formula`": command("fit panels.csv --formula a*lg(thickness*density)+b --out out"),
        "`fit --figures`": command("fit panels.csv --figures --out out"),
        "`shorten`": command("shorten model --pick 1 --out out", FIT),
        FIT_SPECTRA: command("fit spectra.csv --spectrum --out curves"),
        "`predict`, one recipe": command("predict model thick=15 dens=850 bind=10 fine=50", FIT),
        "`predict`, 1,000 rows": command("predict model recipes.csv", FIT),
        "`predict`, 100,000 rows": command("predict model grid.csv", FIT),
        "`predict`, 1,000 spectra": command("predict curves recipes.csv", FIT_SPECTRA),
        **{
            f"`export --to {to}`": command(f"export model --to {to} --out out/f", FIT)
            for to in EXPORTS
        },
        "`design`": command("design model --at-least 25 --minimize density", FIT),
        "`design --figure`": command(
            "design model --at-least 25 --minimize density --figure out/curve.svg", FIT
        ),
        "`design`, three results": command(f"design three {WISH}", FIT_THREE),
        "`design --report`": command(f"design three {WISH} --report out/r.html", FIT_THREE),
        "`suggest`, three results": command(f"suggest three {WISH}", FIT_THREE),
        "`suggest --design`": command(f"suggest {PLAN} --design central-composite"),
        "`suggest`": command("suggest model", FIT),
        "`suggest --candidates`, 1,000 rows": command(
            "suggest model --candidates recipes.csv", FIT
        ),
        "`suggest`, a first plan of 20": command(f"suggest {PLAN} --count {{count}}"),
        "`study --no-audit`": command("study panels.csv --no-audit --out out"),
        "`study`": command("study panels.csv --out out"),
        "`rate`": command("rate spectra.csv"),
        "`rate`, 9,000 spectra": command("rate archive.csv"),
        "`rate --out`": command("rate spectra.csv --out out"),
        "`reduce`": command("reduce levels.csv --area 0.8 --volume 50"),
    }

    def cpu_clock(self):
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
