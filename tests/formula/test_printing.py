import re
import xml.etree.ElementTree as ET
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from hushfit._core.columns import Column
from hushfit.formula import Constant, Derived, Indicator, Input, Operator, Scale
from hushfit.formula.expression import log10
from hushfit.formula.latex import latex_name
from hushfit.formula.printing import gene_text, legend, to_latex, to_mathml, to_text

SQUARE, CUBE, SQRT, EXP, LOG, ADD, SUBTRACT, MULTIPLY, DIVIDE, POWER, ADD3, MULTIPLY3 = Operator
a, b, c = map(Input, range(3))
ABC = tuple(map(Column, "abc"))


@pytest.mark.parametrize(
    ("gene", "text"),
    [
        (ADD(a, -3), "a - 3"),
        (SUBTRACT(a, -3), "a + 3"),
        (ADD(a, ADD(-2, b)), "a - 2 + b"),
        (SUBTRACT(a, ADD(-2, b)), "a - (-2 + b)"),
        (ADD(a, MULTIPLY(b, -2)), "a - b*2"),
        (MULTIPLY(a, DIVIDE(b, c)), "a*b/c"),
        (DIVIDE(a, MULTIPLY(b, c)), "a/(b*c)"),
        (MULTIPLY3(ADD(a, b), c, SQUARE(a)), "(a + b)*c*a^2"),
        (SQUARE(-2), "(-2)^2"),
        (MULTIPLY(-3, SQUARE(a)), "-3*a^2"),
        (POWER(POWER(a, b), c), "(a^b)^c"),
        (POWER(a, POWER(b, c)), "a^(b^c)"),
        (POWER(a, -0.5), "a^(-0.5)"),
        (LOG(SQRT(EXP(ADD3(a, b, 4e-5)))), "ln(sqrt(exp(a + b + 4e-5)))"),
    ],
)
def test_brackets_and_signs_are_only_those_needed(gene, text):
    assert gene_text(gene, ABC) == text


def _random_gene(rng, depth):
    if depth == 0 or rng.random() < 0.2:
        return Input(int(rng.integers(3))) if rng.random() < 0.6 else Constant(rng.normal())
    operator = Operator(rng.integers(12))
    return operator(*(_random_gene(rng, depth - 1) for _ in range(operator.arity)))


def _read_back(text, **inputs):
    """Python's parser is the oracle: it groups signs and powers as mathematics does."""
    code = re.sub(r"\d[\d.]*(e-?\d+)?", r"number(\g<0>)", text.removeprefix("y = "))
    names = {"ln": np.log, "exp": np.exp, "sqrt": np.sqrt, "number": np.float64}
    with np.errstate(all="ignore"):
        return eval(code.replace("^", "**"), names | inputs)


def test_printed_text_computes_what_the_formula_does(formula_of):
    rng = np.random.default_rng(0)
    X = rng.uniform(0.2, 2, (5, 3))
    compared = 0
    for _ in range(300):
        terms = [(rng.choice([1, -1, rng.normal()]), _random_gene(rng, 3)) for _ in range(2)]
        formula = formula_of(*terms, intercept=rng.choice([0, -1.5]))
        expected = formula.evaluate(X)
        read = _read_back(str(formula), a=X[:, 0], b=X[:, 1], c=X[:, 2]) + np.zeros(len(X))
        assert_allclose(np.where(np.isfinite(read), read, np.nan), expected, rtol=1e-9, atol=1e-12)
        compared += np.isfinite(expected).sum()
    assert compared > 500


def test_digits_round_for_display_only(formula_of):
    formula = formula_of((1 / 3, a), (-1.00001, ADD(b, c)), intercept=1234.5678)
    assert to_text(formula, 3) == "y = 1230 + 0.333*a - (b + c)"
    assert to_text(formula) == "y = 1234.5678 + 0.3333333333333333*a - 1.00001*(b + c)"


def test_a_formula_with_no_terms_is_its_intercept(formula_of):
    assert str(formula_of()) == "y = 0"


def test_units_go_to_the_legend(formula_of):
    labels = ("fines %", "density (kg/m³)", "unused (mm)")
    formula = formula_of(a, (2.0, b), labels=labels, target="Rw (dB)")
    assert str(formula) == 'Rw = "fines %" + 2*density'
    assert legend(formula) == ["Rw in dB", "density in kg/m³"]


@pytest.mark.parametrize(
    ("labels", "text"),
    [
        (("a-b", "2", "exp"), '"a-b" + "2" + "exp"'),
        (("T (°C)", "T (K)", "log(x)"), '"T (°C)" + "T (K)" + "log(x)"'),
        (('a" + "b', "line\nbreak", "\x1b[2J"), r'"a\" + \"b" + "line\nbreak" + "\x1b[2J"'),
    ],
)
def test_names_that_could_mislead_are_quoted(formula_of, labels, text):
    assert str(formula_of(a, b, c, labels=labels)) == f"y = {text}"


def test_a_target_named_like_an_input_stays_distinct(formula_of):
    assert str(formula_of(a, labels=("y",))) == "y#2 = y"


def test_link_scaling_and_indicators_are_spelt_out(formula_of):
    formula = formula_of(
        SQUARE(a),
        (-2.0, Indicator(1, 1)),
        labels=("Density (kg/m³)", Column("Binder", ("A", "B")), "unused"),
        link="exp",
        scaling=(Scale(585, 1044), Scale(0, 1), Scale(1, 2)),
    )
    assert to_text(formula, 3).splitlines() == [
        "y = exp(Density'^2 - 2*[Binder = B])",
        "  where Density' = (Density - 585)/1044",
    ]


def test_latex_escapes_names_and_typesets_fractions(formula_of):
    formula = formula_of((4e-5, SQUARE(DIVIDE(a, b))), labels=("$x_1$ 5%", r"\input{a}"))
    assert to_latex(formula).splitlines()[1] == (
        r"y &= 4 \times 10^{-5} \cdot {\left(\frac{\text{"
        r"``\$x\_1\$ 5\%''}}{\text{``\textbackslash{}\textbackslash{}input\{a\}''}}\right)}^{2}"
    )


def test_mathml_is_well_formed_with_a_row_for_each_term_and_names_as_text(formula_of):
    genes = [operator(*[ADD(a, -1e-7), b, c][: operator.arity]) for operator in Operator]
    root = ET.fromstring(to_mathml(formula_of(*genes, labels=("<b>&", "b", "c"))))
    tags = {element: element.tag.partition("}")[2] for element in root.iter()}
    core = {"math", "mrow", "mi", "mn", "mo", "mtext", "msup", "mfrac", "msqrt"}
    assert set(tags.values()) == core
    assert all(len(element) == 2 for element, tag in tags.items() if tag in ("msup", "mfrac"))
    assert len(root) == len(genes)
    assert '"<b>&"' in root.itertext()


def test_a_derived_input_prints_by_name_and_is_computed_from_its_sources(formula_of):
    plain = formula_of((20, log10(Input(2))), labels=("Thickness (mm)", "Density"))
    formula = replace(
        plain,
        inputs=(plain.inputs[0], Column("Density", symbol="ρ")),
        derived=(Derived(Column("m (kg/m²)"), DIVIDE(Operator.MULTIPLY(a, b), 1000)),),
    )
    assert to_text(formula) == "y = 20*lg(m)\n  where m = Thickness*ρ/1000"
    assert legend(formula) == ["Thickness in mm", "ρ is Density", "m in kg/m²"]
    assert formula.evaluate(np.array([[50.0, 2000.0]]), hold=False) == pytest.approx([40])


@pytest.mark.parametrize(
    ("name", "latex"),
    [
        ("rho", r"\rho"),
        ("σ_max", r"\sigma_{\text{max}}"),
        ("T0", "T_{0}"),
        ("Gustoća", r"\text{Gusto\'{c}a}"),
        ("Δp", r"\text{\ensuremath{{}\Delta}p}"),
        ("密", r"\text{[U+5BC6]}"),
    ],
)
def test_latex_names_need_only_the_fonts_of_pdflatex(name, latex):
    assert latex_name(name) == latex
