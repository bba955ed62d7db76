"""The manual's commands and snippets run, and its reference agrees with the program."""

import re
import shlex
from importlib import import_module
from inspect import signature
from pathlib import Path

import click
import pytest

import hushfit.study
from hushfit import limits
from hushfit.cli import COMMANDS, main
from hushfit.estimators.formula import FormulaRegressor
from hushfit.report.chart import Chart
from hushfit.study import Settings, run_study
from tests.commands import invoke

ROOT = Path(__file__).parents[2]
TUTORIAL = ROOT / "docs" / "tutorial.md"
# The other pages use the folders that the tutorial makes.
PAGES = list(dict.fromkeys([TUTORIAL, ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]))
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
NUMBER = re.compile(r"(\d+(?:\.\d+)?(?:e-?\d+)?)")
SMALL_STUDY = Settings(
    split={"repeats": 1},
    smote={"clusters": [1], "neighbours": [3]},
    forest={"trees": 2, "min_leaf": [2]},
    boosting={"rates": [0.5], "max_splits": [2], "trees": [3]},
    multigene={"genes": [3], "depths": [2], "population": 30, "generations": 8, "runs": 1},
)


def read(page):
    return page.read_text(encoding="utf-8")


def prose(page):
    return BLOCK.sub("", read(page))


def commands(language, block):
    """Each command's words, and the lines that the page shows as its output."""
    block = block.replace("\\\n", " ")
    items = re.split(r"(?m)^\$ ", block) if language == "console" else block.splitlines()
    for line, *shown in (item.splitlines() for item in items if item):
        if words := shlex.split(line, comments=True):
            yield words, shown


def assert_shown(shown, output, tolerance):
    """The output holds these words in order, with any text at `...`, and these numbers."""
    parts = NUMBER.split(" ".join(" ".join(shown).split()))
    words = (".*?".join(re.escape(it.strip()) for it in part.split("...")) for part in parts[::2])
    found = re.search(rf" ?{NUMBER.pattern} ?".join(words), " ".join(output.split()))
    assert found, "\n".join([*shown, "is not in", output])
    printed, expected = ([float(number) for number in it] for it in (found.groups(), parts[1::2]))
    assert printed == pytest.approx(expected, rel=tolerance), output


def section(title):
    """The text under a heading of the reference of commands."""
    pattern = rf"^#+ {title.replace('-', ' ')}\n(.*?)(?=^#|\Z)"
    return re.search(pattern, read(ROOT / "docs" / "commands.md"), re.I | re.S | re.M)[1]


@pytest.fixture
def quickly(monkeypatch):
    """Share equal fits between pages, and spare the study its full grids and its drawing."""
    fitted, find = {}, FormulaRegressor._find_formula

    def find_once(self, data):
        key = (data.X.tobytes(), data.y.tobytes(), data.inputs, data.target, repr(self))
        if key not in fitted:
            fitted[key] = find(self, data), self.front_
        formula, self.front_ = fitted[key]
        return formula

    def small_study(data, settings, **options):
        return run_study(data, SMALL_STUDY, **options)

    monkeypatch.setattr(FormulaRegressor, "_find_formula", find_once)
    monkeypatch.setattr(hushfit.study, "run_study", small_study)
    monkeypatch.setattr(Chart, "_render", lambda self, **options: b"<svg></svg>")


def parse_command(words):
    main.get_command(click.Context(main), words[1]).make_context(words[1], words[2:])


def rests_on_a_search(words):
    """A search may end a little elsewhere on a processor that rounds differently."""
    return "results" in words or "--max-constants" in words


def run_command(words, outputs):
    """What it prints. Set-up, benchmarks, clusters and the app are only parsed."""
    if words[0] != "hushfit":
        scripts = [word for word in words if word.endswith(".py") or word.startswith(".ci/")]
        assert all((ROOT / script).is_file() for script in scripts), words
        return None
    if words[1] == "app" or "--scheduler" in words:
        parse_command(words)
        return None
    if (line := shlex.join(words)) not in outputs:
        result = invoke(*words[1:])
        assert result.exit_code == 0, f"{line}\n{result.output}"
        outputs[line] = result.output
    return outputs[line]


@pytest.mark.usefixtures("quickly")
def test_every_command_and_snippet_runs_and_prints_what_is_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outputs = {}
    for page in PAGES:
        names = {}
        for language, block in BLOCK.findall(read(page)):
            if language == "python":
                exec(compile(block, page.name, "exec"), names)
            elif language in ("sh", "console"):
                for words, shown in commands(language, block):
                    if (output := run_command(words, outputs)) is not None:
                        assert_shown(shown, output, 0.05 if rests_on_a_search(words) else 0)
            else:
                for line in re.findall("(?m)^hushfit .*", block):
                    parse_command(shlex.split(line, comments=True))
    assert {line.split()[1] for line in outputs} >= set(COMMANDS) - {"app"}


@pytest.mark.parametrize("name", COMMANDS)
def test_the_reference_lists_exactly_the_options_of_each_command(name):
    own = section(name)
    shared = [section(title) for title in re.findall(r"\]\(#([\w-]+)\)", own)]
    cells = re.findall(r"(?m)^\| (`--.*?) \|", "\n".join([own, *shared]))
    command = main.get_command(click.Context(main), name)
    options = [
        word
        for param in command.params
        if isinstance(param, click.Option)
        for word in param.opts + param.secondary_opts
    ]
    assert sorted(re.findall(r"`(--[\w-]+)", " ".join(cells))) == sorted(options)


def test_every_name_in_the_python_reference_can_be_imported():
    reference = read(ROOT / "docs" / "python.md").partition("## Reference")[2]
    assert sorted(re.findall(r"(?m)^- `(\w+)", reference)) == sorted(hushfit.__all__)
    rows = re.findall(r"(?m)^\| `(hushfit[\w.]+)` \| (.*)", reference)
    assert rows
    for module, cell in rows:
        for name, arguments in re.findall(r"`(\w+)([^`]*)`", cell):
            found = getattr(import_module(module), name)
            assert set(re.findall(r"(\w+)=", arguments)) <= set(signature(found).parameters)


def test_the_limits_shown_are_the_programs():
    rows = re.findall(r"\| ([\d,]+)( MB)? \| `(\w+)` \|", read(ROOT / "docs" / "limits.md"))
    shown = {name: int(n.replace(",", "")) * (10**6 if mb else 1) for n, mb, name in rows}
    assert shown == {name: value for name, value in vars(limits).items() if name.isupper()}


def test_the_settings_shown_are_the_defaults(tmp_path):
    page = read(ROOT / "docs" / "study.md")
    (settings,) = (block for language, block in BLOCK.findall(page) if language == "toml")
    (path := tmp_path / "shown.toml").write_text(settings, encoding="utf-8")
    assert Settings.read(path) == Settings()


def test_the_readme_lists_every_page():
    readme = read(ROOT / "README.md")
    assert [
        page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme
    ] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_relative_link_finds_its_file_and_its_heading(page):
    for link in re.findall(r"\]\((?!\w+:)([^)]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / (name or page.name)
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", prose(target))
            anchors = [re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings]
            assert anchor in anchors, link
