"""Each executable export is run by its own program, and compared with its model."""

import inspect
import io
import re
import shutil
import subprocess
import warnings
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import hushfit
from hushfit._core.columns import Column
from hushfit.acoustics.surface_mass import SurfaceMass
from hushfit.export import export
from hushfit.export.code import to_code
from hushfit.export.languages import MATLAB, PYTHON, C
from hushfit.export.workbook import to_workbook
from hushfit.formula import Formula, Indicator, Input, Operator, Scale, Term, WorkingRange
from hushfit.model.acoustic.panel import with_single_leaf
from hushfit.model.bounds import Bounds
from hushfit.model.calibrating import guarded
from hushfit.model.predictors import Equation
from hushfit.tables import Dataset

SQUARE, CUBE, SQRT, EXP, LOG, ADD, SUBTRACT, MULTIPLY, DIVIDE, POWER, ADD3, MULTIPLY3 = Operator
a, b, c = map(Input, range(3))
HOSTILE = (
    "=1+1",
    '"""\nraise SystemExit #',
    "*/ #error ??/\n\\",
    "it's 100%s %{ {{ 7*7 }}",
    "<b>$x_$ \x1b[2J",
    "плотность",
)


class Anywhere:
    safeguards = ()

    def objections(self, X, predicted):
        return []

    def remarks(self, X, predicted):
        return {}


def unguarded(formula, **parts):
    """A model with no rule but its working range."""
    return replace(
        hushfit.load("rubber-pu"), predictor=Equation(formula), domain=Anywhere(), **parts
    )


def formula(inputs, *terms, within=(0.5, 3.0), intercept=0.25, target="y", **rest):
    inputs = tuple(item if isinstance(item, Column) else Column(item) for item in inputs)
    edges = [(0.0, len(item.levels) - 1.0) if item.levels else within for item in inputs]
    return Formula(
        inputs=inputs,
        target=Column(target),
        working_range=WorkingRange(*zip(*edges, strict=True)),
        intercept=intercept,
        terms=tuple(Term(*term) for term in terms),
        **rest,
    )


def case(formula, X=None, **parts):
    """By default, rows inside the working range, then one below it, one above it and one empty."""
    if X is None:
        edges = formula.working_range
        X = np.random.default_rng(0).uniform(edges.lower, edges.upper, (7, len(formula.inputs)))
        categories = [bool(column.levels) for column in formula.inputs]
        X[:, categories] = np.arange(7)[:, None] % (np.array(edges.upper)[categories] + 1)
        if not categories[0]:
            X[-3:, 0] = -1e6, 1e300, np.nan
    return unguarded(formula, **parts), np.array(X, dtype=float)


def single_leaf(**panel):
    """Too low for light panels, and too high for heavy ones. No recipe is far from a specimen."""
    inputs = ["Thickness (mm)", "Density (g/cm³)", "cap", "min", "broken"]
    steep = formula(inputs, (9.0, a), (16.0, b), intercept=-30.0, target="Rw (dB)")
    X = np.random.default_rng(0).uniform(0.5, 3, (90, 5))
    X[:5, :2] = [[3, 3], [0.5, 0.5], [0.2, 3], [9, 3], [-1, 2]]
    measured = X[5:]
    y = np.linspace(5, 30, len(measured))
    data = Dataset(inputs=steep.inputs, target=steep.target, X=measured + 1e-3, y=y, specimens=())
    model = with_single_leaf(guarded("linear", Equation(steep), data), single_leaf=True)
    bounds = Bounds(cap=replace(model.bounds.cap, **panel))
    return replace(model, bounds=bounds, domain=replace(model.domain, reach=np.inf)), X


def tied_inputs():
    """The specimens lie along a line, on the logarithm of one input. No recipe is near the edge."""
    tied = formula("ab", (1.0, LOG(a)), (0.1, b), within=(0.001, 10.0))
    steps = np.linspace(0, 1, 30)
    X = np.column_stack([10 ** (4 * steps - 3), 0.5 + 9 * steps])
    data = Dataset(inputs=tied.inputs, target=tied.target, X=X, y=tied.evaluate(X), specimens=())
    return guarded("linear", Equation(tied), data), np.vstack([X[::6], X[::6] * [1, -1] + [0, 10]])


def rubber_pu():
    known = [[0, 1100, 1340], [0, 1200, 1340], [0, 1100, 880], [100, 585, 1340], [35, 750, 200]]
    box = np.random.default_rng(0).uniform([0, 585, 296], [100, 1100, 1340], (90, 3))
    return hushfit.load("rubber-pu"), np.vstack([known, box])


def weighted_sum(labels, **rest):
    return formula(labels, *((k + 2.0, SQRT(Input(k))) for k in range(len(labels))), **rest)


def make_cases():
    everything = formula(
        ["a", "b", "c", Column("Binder", ("A", "a", "B*"))],
        (-1.0, SQUARE(SUBTRACT(a, b))),
        (1 / 3, CUBE(SUBTRACT(-0.5, c))),
        (0.7, POWER(POWER(a, b), c)),
        (0.01, POWER(a, POWER(b, -0.5))),
        (1.0, MULTIPLY3(SQRT(a), EXP(DIVIDE(-1, b)), LOG(ADD3(a, b, 4e-5)))),
        (-2.0, DIVIDE(a, MULTIPLY(b, ADD(c, 2)))),
        (0.1, POWER(SUBTRACT(-1, a), 3)),
        (0.3, SQUARE(-2)),
        (1.0, DIVIDE(1, 2)),
        (2.0, Indicator(3, 1)),
    )
    halves = DIVIDE(Indicator(0, 1), ADD3(Indicator(0, 0), Indicator(0, 1), Indicator(0, 1)))
    deep = a
    for _ in range(49):
        deep = LOG(ADD(2, deep))
    cases = {
        "all operators": case(everything),
        "scaled, with the exp link": case(
            replace(
                everything,
                link="exp",
                terms=tuple(Term(term.weight / 9, term.gene) for term in everything.terms),
                scaling=(Scale(0.25, 2), Scale(-1, 3), Scale(0, 7), Scale(0, 1)),
            )
        ),
        "only a category": case(formula([Column("kind", ("1", "2"))], (1.0, halves))),
        "constant": case(formula("a")),
        "small weight": case(
            formula("a", (4e-5, SQUARE(a)), intercept=3.0, within=(500.0, 1100.0))
        ),
        **{
            f"undefined {gene.operator.name}": case(
                formula("ab", (1.0, gene), within=(-9.0, 800.0)),
                [[-2, 3], [0, 1], [0, 0], [-8, 1 / 3], [-2, -2], [0, -1], [4, 0.5], [800, 800]],
            )
            for gene in (LOG(a), DIVIDE(b, a), SQUARE(SQRT(a)), POWER(a, b), EXP(a))
        },
        "names of functions": case(
            weighted_sum(["N", "exp", "lambda", "x2", "x1", "glue dose", "glue_dose", "2", "end"])
        ),
        "hostile names": case(
            formula(
                [*HOSTILE, Column("".join(HOSTILE), HOSTILE)],
                *((k + 1.0, MULTIPLY(Input(k), Indicator(6, k))) for k in range(6)),
                target="".join(HOSTILE),
            )
        ),
        "a thousand terms": case(
            formula("ab", *((1 / (k + 1), DIVIDE(a, ADD(b, k))) for k in range(1000)))
        ),
        "a hundred levels deep": case(formula("a", (1.0, SQRT(deep)))),
        "bounded, and with a caution": case(
            formula("a", (2.0, a)), bounds=Bounds(2.5, 4.0), cautions=HOSTILE
        ),
        "tied inputs": tied_inputs(),
        "rubber-pu": rubber_pu(),
        "single leaf": single_leaf(),
        "single leaves of one mass": single_leaf(mass=SurfaceMass((), 3.0)),
    }
    models = [
        cases[name][0]
        for name in ("all operators", "rubber-pu", "single leaf", "bounded, and with a caution")
    ]
    code = "".join(to_code(it, language) for it in models for language in (PYTHON, MATLAB, C))
    words = sorted(set(re.findall(r"\b[a-z]\w*", re.sub(r"(#|%|//) .*|.*: .*", "", code))))
    named = weighted_sum(words)
    cases["names that the code uses"] = case(
        replace(
            formula([*words, Column("k", ("A", "B"))]),
            terms=(*named.terms, *everything.terms[:-1], Term(1.0, Indicator(len(words), 1))),
        )
    )
    return cases


CASES = make_cases()


def recipes(model, X):
    """The rows as a user gives them, with categories by level."""
    return [
        [c.levels[int(v)] if c.levels else v for c, v in zip(model.inputs, row, strict=True)]
        for row in X.tolist()
    ]


def run(program, *arguments, folder):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    done = subprocess.run([program, *arguments], cwd=folder, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout.decode()


def is_flag(note):
    return "held" in note or "Extrapolated" in note


def python_function(model):
    module = {}
    exec(to_code(model, PYTHON), module)
    return module["predict"]


def run_python(folder):
    for model, X in CASES.values():
        predict = python_function(model)
        for recipe in recipes(model, X):
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                yield predict(*recipe), any(is_flag(str(item.message)) for item in caught)


def run_c(folder):
    def literal(value):
        if isinstance(value, str):
            return '"' + "".join(f"\\x{byte:x}" for byte in value.encode()) + '"'
        return repr(value).replace("nan", "NAN")

    sources, calls = ["#include <stdio.h>"], []
    for number, (model, X) in enumerate(CASES.values()):
        (folder / f"{number}.c").write_text(to_code(model, C), encoding="utf-8")
        sources += [f"#define {name} {name}_{number}" for name in ("predict", "hold_input")]
        sources += [f'#include "{number}.c"', "#undef predict", "#undef hold_input"]
        for recipe in recipes(model, X):
            calls += [f"y = predict_{number}({', '.join(map(literal, recipe))}, &held);"]
            calls += [r'printf("%.17g %d\n", y, held);']
    sources += ["int main(void) { double y; int held;", *calls, "}"]
    (folder / "main.c").write_text("\n".join(sources), encoding="utf-8")
    flags = "-std=c99 -pedantic -Wall -Wextra -Werror main.c -o main -lm"
    run("gcc", *flags.split(), folder=folder)
    return np.loadtxt(run(str(folder / "main"), folder=folder).splitlines())


def run_matlab(folder):
    def array(values):
        if isinstance(values[0], str):
            return "{" + ";".join(f"char({list(value.encode())})" for value in values) + "}"
        return f"[{';'.join(map(repr, values))}]"

    script = []
    for number, (model, X) in enumerate(CASES.values()):
        name, code = export(model, "matlab", name=f"Case {number}")
        (folder / name).write_text(code, encoding="utf-8")
        columns = ", ".join(map(array, zip(*recipes(model, X), strict=True)))
        script += [f"[y, held] = case_{number}({columns});"]
        script += [r"assert(isreal(y)); fprintf('%.17g %d\n', [y, held]');"]
    (folder / "main.m").write_text("\n".join(script), encoding="utf-8")
    output = run("octave", "--no-gui", "--norc", "--no-history", "main.m", folder=folder)
    return np.loadtxt(output.splitlines())


def calculated(names, folder):
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    options = ["--headless", "--convert-to", "xlsx", "--outdir", "calculated"]
    run("soffice", profile, *options, *names, folder=folder)
    return [folder / "calculated" / name for name in names]


def run_excel(folder):
    names = [f"{number}.xlsx" for number in range(len(CASES))]
    for name, (model, X) in zip(names, CASES.values(), strict=True):
        book = openpyxl.load_workbook(io.BytesIO(to_workbook(model)))
        sheet = book["Predict"]
        sheet.delete_rows(len(X) + 2, sheet.max_row)
        for row, recipe in enumerate(recipes(model, X), start=2):
            for column, value in enumerate(recipe, start=1):
                cell = sheet.cell(row, column)
                if isinstance(value, str):  # Chosen from the drop-down list.
                    level = book["Levels"].cell(int(X[row - 2, column - 1]) + 1, column)
                    cell.value, cell.data_type = level.value, "s"
                else:
                    cell.value = None if np.isnan(value) else value
        book.save(folder / name)
    for path, (model, X) in zip(calculated(names, folder), CASES.values(), strict=True):
        sheet = openpyxl.load_workbook(path, data_only=True)["Predict"]
        for row in list(sheet.values)[1 : len(X) + 1]:
            value, note = row[len(model.inputs) :][:2]
            yield np.nan if value in (None, "") else value, is_flag(note or "")


@pytest.fixture(scope="module", params=[run_python, run_c, run_matlab, run_excel])
def results(request, tmp_path_factory):
    """For each case, the program's values and its flags. One process runs all the cases."""
    rows = np.array(list(request.param(tmp_path_factory.mktemp("program"))), dtype=float)
    ends = np.cumsum([len(X) for _, X in CASES.values()])
    return dict(zip(CASES, np.split(rows, ends[:-1]), strict=True))


def test_exports_give_the_models_numbers_and_flag_what_it_does_not_support(results):
    for name, (model, X) in CASES.items():
        values, flagged = results[name].T
        expected = model.evaluate(X)
        if name == "rubber-pu":
            edges = model.formula_.working_range
            expected = model.answer(np.clip(X, edges.lower, edges.upper)).predicted
        given = np.isfinite(expected)
        assert given.sum() >= 2, name
        assert_allclose(values, expected, rtol=1e-9, err_msg=name)
        assert_array_equal(flagged[given], ~model.supported(X)[given], err_msg=name)


def first_answer(path_or_content):
    """What a reader that calculates nothing sees in the first row."""
    sheet = openpyxl.load_workbook(path_or_content, data_only=True)["Predict"]
    note = [cell.value for cell in sheet[1]].index("note")
    return tuple("" if it.value is None else it.value for it in sheet[2][note - 1 : note + 1])


def test_a_workbook_stores_the_answer_that_its_cells_calculate(tmp_path):
    leaf, plain = CASES["single leaf"][0], formula("a", (2.0, a))
    models = [
        CASES["all operators"][0],
        CASES["rubber-pu"][0],
        CASES["tied inputs"][0],
        replace(leaf, bounds=Bounds(cap=replace(leaf.bounds.cap, mass=SurfaceMass((), 1.0)))),
        unguarded(plain, bounds=Bounds(0.0, 1.0)),
        unguarded(formula("a", (1.0, LOG(SUBTRACT(1, a))))),
    ]
    stored, names = [], [f"{number}.xlsx" for number in range(len(models))]
    for name, model in zip(names, models, strict=True):
        stored.append(first_answer(content := io.BytesIO(to_workbook(model))))
        openpyxl.load_workbook(content).save(tmp_path / name)  # This drops the stored values.
    assert stored[4] == (1.0, "Clipped to what the result can be.")
    assert len({note for _, note in stored}) >= 5
    for path, answer in zip(calculated(names, tmp_path), stored, strict=True):
        assert first_answer(path) == pytest.approx(answer)


def test_the_cases_meet_every_rule():
    notes = " ".join(
        note
        for name in ("rubber-pu", "single leaf")
        for note in CASES[name][0].answer(CASES[name][1]).notes
    )
    for rule in ("by the mass law", "passes 38.5", "differ by", "far beyond", "single-leaf bound"):
        assert rule in notes


def test_python_says_why_it_gives_no_number():
    with pytest.warns(UserWarning, match="No number: the equation passes 38.5 dB"):
        assert np.isnan(python_function(hushfit.load("rubber-pu"))(0, 1100, 1340))


def test_python_refuses_a_level_that_it_does_not_know():
    predict = python_function(CASES["all operators"][0])
    with pytest.raises(ValueError, match="Binder must be one of"):
        predict(a=1, b=1, c=1, binder="C")


def test_names_in_any_script_can_be_told_apart_in_code():
    names = {
        "Плотность (кг/м³)": "plotnost",
        "Толщина слоя": "tolshchina_sloya",
        "密度": "midu",
        "Πάχος": "pachos",
        "ρ (kg/m³)": "rho",
        "ΔT": "delta_t",
        "λ_max": "lambda_max",
        "µ": "mu",
        "Größe": "grosse",
        "Gęstość płyty": "gestosc_plyty",
        "SiO₂ °": "sio2",
        Column("温度", symbol="T"): "t",
    }
    predict = python_function(unguarded(weighted_sum(list(names))))
    assert list(inspect.signature(predict).parameters) == list(names.values())


@pytest.mark.parametrize("name", ["a thousand terms", "a hundred levels deep", "hostile names"])
def test_workbook_cells_keep_within_excels_limits_and_users_text_is_never_a_formula(name):
    model = CASES[name][0]
    book = openpyxl.load_workbook(io.BytesIO(to_workbook(model)))
    live = [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    assert min(cell.row for cell in live) == 2
    assert min(cell.column for cell in live) == len(model.inputs) + 1
    assert {cell.parent.title for cell in live} == {"Predict"}
    assert max(len(cell.value) for cell in live) <= 8192
    assert max(deepest(cell.value) for cell in live) <= 64


def test_matlab_brackets_keep_within_its_limit():
    assert deepest(to_code(CASES["a hundred levels deep"][0], MATLAB)) <= 32


def deepest(text):
    return np.cumsum([(letter == "(") - (letter == ")") for letter in text]).max()
