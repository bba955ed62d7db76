import io
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from openpyxl import load_workbook
from PIL import Image
from scipy import stats

from hushfit._core.columns import Column
from hushfit._core.files import write_run
from hushfit.estimators.regressions import RegressionFamily
from hushfit.explain.certainty import certainty
from hushfit.explain.constants import estimate_constants
from hushfit.explain.levels import level_curves
from hushfit.formula import Derived, Formula, Indicator, Input, Operator, Term, WorkingRange
from hushfit.formula.naming import with_names
from hushfit.report.latex import equation_with_legend, latex_document

RNG = np.random.default_rng(0)
X = RNG.uniform(1, 5, (30, 2))
Y = 3 + 2 * X[:, 0] - X[:, 1] + RNG.normal(0, 0.3, 30)


def test_the_band_of_a_line_is_the_textbook_one_until_the_refits_disagree():
    x, fit = X[:, 0], RegressionFamily().fit(X[:, :1], Y)
    (curve,) = certainty(
        fit.formula_, fit.constants_, [fit.formula_] * 5, X[:, :1], Y, given=None
    ).curves
    line = stats.linregress(x, Y)
    textbook = (
        line.stderr * np.sqrt(x.var() + (curve.grid - x.mean()) ** 2) * stats.t.ppf(0.975, 28)
    )
    assert_allclose(curve.half_width, textbook)
    assert_allclose(curve.adjusted, Y)
    shifted = [replace(fit.formula_, intercept=line.intercept + by) for by in (-2, -1, 0, 1, 2)]
    (wider,) = certainty(fit.formula_, fit.constants_, shifted, X[:, :1], Y, given=None).curves
    assert_allclose(wider.half_width, np.sqrt(4 / 5 * 10) * stats.t.ppf(0.975, 28))


def test_a_term_recurs_with_its_shape_and_sign_and_a_direction_with_any_shape():
    fit, (a, b) = RegressionFamily().fit(X, Y), map(Input, range(2))
    refits = [
        replace(fit.formula_, terms=terms)
        for terms in (
            (Term(1.9, a), Term(-1.1, b)),
            (Term(5, Operator.LOG(a)), Term(-0.9, b)),
            (Term(2, a), Term(0.1, b)),
            (Term(2, a),),
        )
    ]
    sure = certainty(fit.formula_, fit.constants_, refits, X, Y, given=None)
    assert sure.terms == {"x1": 3, "x2": 2}
    assert [(it.direction, it.agreeing) for it in sure.curves] == [("rises", 4), ("falls", 2)]


def test_a_derived_input_has_a_curve_only_if_no_fit_also_uses_its_sources():
    product = Operator.MULTIPLY(Input(0), Input(1))
    plain = RegressionFamily().fit(X, Y).formula_
    named = replace(plain, derived=(Derived(Column("m"), product),), terms=(Term(2, Input(2)),))
    constants = estimate_constants(with_names(named, inner=False), np.c_[X, X.prod(axis=1)], Y)
    rewritten = replace(named, terms=(Term(2, product),))
    alone, shared = (
        certainty(named, constants, [named, other], X, Y, given=None).curves
        for other in (named, rewritten)
    )
    assert [it.column.name for it in alone] == ["m"]
    assert [(it.column.name, it.agreeing) for it in shared] == [("x1", 2), ("x2", 2)]


def test_curves_are_drawn_for_the_levels_of_the_input_that_interacts():
    def predict(X):
        return X[:, 0] * X[:, 2] + 9 * X[:, 1]

    rows, inputs = np.c_[X, np.tile([1, 2, 3], 10)], [Column(name) for name in "abc"]
    other, curves = level_curves(predict, rows, predict(rows), inputs, 0, [1, 2])
    assert (other, [it.level for it in curves]) == (2, [1, 2, 3])
    assert_allclose(curves[2].adjusted, 3 * rows[2::3, 0] + 9 * X[:, 1].mean())


def test_figures_come_with_their_numbers_and_go_when_the_model_does(run, walls, tmp_path):
    words = ("fit", walls, "--inputs", "thickness,density", "--out", tmp_path, "--jobs", 1)
    result = run(*words, "--model", "log-linear", "--figures", "--json")
    book, figures = load_workbook(tmp_path / "tables.xlsx"), sorted(tmp_path.glob("figures/*.png"))
    assert [row[2:4] for row in book["Constants"].iter_rows(4, 6, values_only=True)] == [
        pytest.approx((it["value"], it["se"])) for it in result["constants"]
    ]
    assert sum("against-input" in path.name for path in figures) == 2
    for number, path in enumerate(figures, start=1):
        assert Image.open(io.BytesIO(path.read_bytes())).info["dpi"] == pytest.approx(
            (300, 300), 1e-3
        )
        assert "<svg" in path.with_suffix(".svg").read_text(encoding="utf-8")
        assert book[f"Figure {number}"].max_row > 4
    assert r"$x_{2}$ & Density & kg/m" in (tmp_path / "formula.tex").read_text(encoding="utf-8")
    write_run(tmp_path, {"model.json": "another"})
    assert not [*tmp_path.glob("figures/*"), *tmp_path.glob("*.tex")]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdfLaTeX")
def test_pdflatex_compiles_any_names(tmp_path):
    inputs = (
        Column("λ (W/m·K)"),
        Column("Gustoća ρ & $5_% {x} (kg/m³)", symbol="rho_0"),
        Column("Δθ \\input{x} 密度 Прочность (°C‰)"),
        Column("Vezivo đ", ("PU", "žbuka #2 ~ą")),
    )
    rows = np.c_[X, X[:, 0], X[:, 0] > 3]
    genes = (Input(0), Operator.SQUARE(Input(1)), Operator.LOG(Input(2)), Indicator(3, 1))
    formula = Formula(
        inputs=inputs,
        target=Column("σ_max (µm)"),
        working_range=WorkingRange.around(rows, inputs),
        intercept=-1e-7,
        terms=tuple(Term(2.5, gene) for gene in genes),
    )
    (tmp_path / "f.tex").write_text(latex_document([equation_with_legend(formula, rows, Y)]))
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "f.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False, timeout=60)
    assert done.returncode == 0, done.stdout[-2000:]
