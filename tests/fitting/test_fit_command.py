import hashlib
import json
import os
import signal
import subprocess
import sys
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest

import hushfit
from hushfit._core.columns import Column
from hushfit.fitting import MODELS

COMMAND = [sys.executable, "-m", "hushfit", "fit"]


class Page(HTMLParser):
    def __init__(self, folder):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(Path(folder, "report.html").read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data

    def values(self, *names):
        return [value for name, value in self.attributes if name in names]


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_a_fit_writes_a_model_and_a_report_that_stands_alone(run, write_table):
    table = write_table(name="panels_simulated.csv")
    done = run(table, "--model", "quadratic", "--seed", "3")
    folder = Path("hushfit-panels_simulated")
    assert done.exit_code == 0
    assert str(folder / "report.html") in done.stderr
    assert "Gaussian process" in done.stdout
    page = Page(folder)
    checksum = hashlib.sha256(Path(table).read_bytes()).hexdigest()
    for fact in (str(hushfit.load(folder).formula_), checksum, hushfit.__version__, "seed 3"):
        assert fact in page.text
    assert "Simulated data" in page.text
    assert "Rounded for display only" in page.text
    ids = page.values("id")
    assert len(ids) == len(set(ids))
    assert set(page.values("href", "src", "xlink:href")) <= {"data:,", *(f"#{id}" for id in ids)}


def test_the_same_seed_gives_the_same_files_for_any_jobs_and_in_a_fresh_process(run, write_table):
    arguments = [write_table(), "--seed", "7", "--json"]
    printed = [run(*arguments, "--jobs", jobs, "--out", jobs).stdout for jobs in "123"]
    fresh = subprocess.run([*COMMAND, *arguments, "--out", "4"], capture_output=True, check=True)
    assert [json.loads(text) for text in printed] == [json.loads(fresh.stdout)] * 3
    for name in ("model.json", "report.html"):
        assert len({Path(folder, name).read_bytes() for folder in "1234"}) == 1
    assert json.loads(printed[0]).keys() >= {"target", "inputs", "rows", "formula", "nodes"}


def test_the_help_names_every_model(run):
    text = "".join(run("--help").stdout.split())
    assert all(model in text for model in MODELS)


def test_the_papers_search_is_scored_under_the_name_formula(run, write_table):
    found = json.loads(run(write_table(), "--model", "multigene", "--json").stdout)
    assert found["model"] == hushfit.load("hushfit-panels").method == "multigene"
    assert next(iter(found["held_out"])) == "formula"


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_an_interrupt_leaves_earlier_output_whole_and_the_next_fit_keeps_it(run, write_table):
    run(write_table(), "--model", "linear", "--out", "out")
    before = contents("out")
    # Ctrl-C arrives from within the run, so that it surely falls among the tasks.
    script = (
        "import os, signal\n"
        "from hushfit.cli import main\n"
        "from hushfit.estimators import baselines\n"
        "forest, signals = baselines._forest, iter([signal.SIGINT])\n"
        "baselines._forest = lambda *a: os.kill(os.getpid(), next(signals, 0)) or forest(*a)\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "main()"
    )
    arguments = ["fit", "panels.csv", "--model", "quadratic", "--out", "out", "--jobs", "2"]
    stopped = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True)
    assert stopped.returncode == 128 + signal.SIGINT
    assert b"Traceback" not in stopped.stderr
    assert contents("out") == before

    assert "earlier" in run("panels.csv", "--model", "quadratic", "--out", "out").stderr
    assert hushfit.load("out").method == "quadratic"
    assert Path("out/earlier/1/model.json").read_bytes() == before[Path("out/model.json")]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", [], "empty"),
        ("Dear all,\nthe panels came today.\nRegards\n", [], "bad.csv"),
        ("a,y\n" + "".join(f"{k * k},12\n" for k in range(20)), ["--target", "y"], "'y'"),
        ("a,y\n" + "".join(f"{k * k},12\n" for k in range(20)), [], "'y'"),
        (None, ["--target", "strenth"], "Did you mean 'Strength (MPa)'"),
        (None, ["--out", "bad.csv"], "is a file, not a folder"),
        (None, ["--out", "bad.csv/below"], "is a file, not a folder"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(run, write_table, text, options, message):
    table = Path(write_table(name="bad.csv"))
    if text is not None:
        table.write_text(text, encoding="utf-8")
    done = run("bad.csv", *options)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr
    assert len(done.stderr.splitlines()) == 1
    assert list(Path().iterdir()) == [table]


def test_a_table_is_never_overwritten(run, write_table):
    done = run(write_table(name="report.html"), "--out", ".")
    assert done.exit_code == 2
    assert Path("report.html").read_text(encoding="utf-8").startswith("Specimen")


@pytest.mark.filterwarnings("error")
def test_hostile_names_stay_text_and_tied_inputs_are_named(run, write_table, make_dataset):
    names = ["<script>x</script> $x_$", "[bold]{{ 7*7 }} 密度 (<i>)", "\x1b[31m<img src=x>"]
    rng = np.random.default_rng(0)
    share = rng.uniform(10, 90, 20).round()
    data = make_dataset(lambda a, b: a / 9, X=np.c_[share, 100 - share, np.arange(20) % 2])
    data.y[4] += 3
    data = replace(
        data,
        inputs=(Column(names[0]), Column(names[1]), Column(names[2], ("<u>", "$\\frac$"))),
        target=Column('"><marquee> ($a^$)'),
        specimens=tuple(f"<blink>\x1b[2J{k}" for k in range(20)),
    )
    done = run(write_table(data), "--model", "linear", "--out", "out")
    page = Page("out")
    assert page.tags.isdisjoint({"script", "i", "img", "u", "marquee", "blink"})
    assert all(name in page.text for name in names[:2])
    assert "\x1b" not in done.output
    assert "<blink>" in done.stdout
    assert "cannot be told apart" in page.text
    assert "Simulated" not in page.text
