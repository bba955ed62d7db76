"""Formulas for people to read: plain text, LaTeX and MathML, in the user's own column names.

Every number is exact unless `digits` is given, which rounds for display only.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from html import escape

import numpy as np

from hushfit._core.arrays import significant
from hushfit._core.columns import Column
from hushfit._core.wording import printable
from hushfit.formula.expression import Expression, Indicator, Input, Operator, walk
from hushfit.formula.formula import Formula, Scale
from hushfit.formula.latex import is_symbol, latex_name
from hushfit.formula.rendering import Binding, Notation, Piece, Renderer, Rule, powers, product
from hushfit.formula.symbols import level_symbol, symbols

# Scaling is made of the user's own measurements, which should stay recognisable.
_LEAST_SCALING_DIGITS = 6
# Chromium never breaks a line of MathML, but it does wrap the items of a flexible box.
_MATH = (
    '<math xmlns="http://www.w3.org/1998/Math/MathML" display="block" '
    'style="display:flex;flex-wrap:wrap;align-items:baseline;row-gap:0.5em">{}</math>'
)


@dataclass(frozen=True, slots=True, kw_only=True)
class _Style:
    """A notation, and how it writes what surrounds the arithmetic."""

    notation: Notation
    name: Callable[[str], str]
    scaled: Callable[[str], str]
    indicator: str
    equals: str = " = "
    exp: tuple[str, str]


def shortest(value: float) -> str:
    """The fewest characters that read back as the same number: 3, 0.25, 4e-5."""
    text = repr(float(value))
    if abs(value) >= 1e6 and text.endswith("0000.0"):
        text = np.format_float_scientific(value, trim="-")
    mantissa, _, exponent = text.partition("e")
    return mantissa.removesuffix(".0") + (f"e{int(exponent)}" if exponent else "")


def _typeset_number(plain: str, scientific: str, minus: str) -> Callable[[float], Piece]:
    def write(value: float) -> Piece:
        mantissa, _, exponent = shortest(value).partition("e")
        if not exponent:
            return Piece(plain.format(mantissa))
        return Piece(scientific.format(mantissa, exponent.replace("-", minus)), Binding.PRODUCT)

    return write


def _mathml_name(name: str) -> str:
    parts = name.split("_") if is_symbol(name) else [name]
    texts = "".join(f"<mtext>{escape(part)}</mtext>" for part in parts)
    return f"<msub>{texts}</msub>" if parts[1:] else texts


_TEXT = _Style(
    notation=Notation(
        rules={
            **powers("{0}^{1}"),
            Operator.POWER: Rule("{0}^{1}", Binding.POWER, (Binding.ATOM, Binding.ATOM)),
            Operator.SQRT: Rule("sqrt({0})"),
            Operator.EXP: Rule("exp({0})"),
            Operator.LOG: Rule("ln({0})"),
            Operator.MULTIPLY: product("*", right=Binding.PRODUCT),
            Operator.DIVIDE: product("/"),
        },
        number=lambda value: Piece(shortest(value)),
        log10="lg({})",
    ),
    name=str,
    scaled="{}'".format,
    indicator="[{} = {}]",
    exp=("exp(", ")"),
)
_LATEX = _Style(
    notation=Notation(
        rules={
            **powers("{{{0}}}^{{{1}}}"),
            Operator.SQRT: Rule(r"\sqrt{{{0}}}", Binding.POWER),
            Operator.EXP: Rule(r"\exp\left({0}\right)", Binding.POWER),
            Operator.LOG: Rule(r"\ln\left({0}\right)", Binding.POWER),
            Operator.MULTIPLY: product(r" \cdot ", right=Binding.PRODUCT),
            Operator.DIVIDE: Rule(r"\frac{{{0}}}{{{1}}}", Binding.POWER),
        },
        number=_typeset_number("{}", r"{} \times 10^{{{}}}", "-"),
        brackets=r"\left({}\right)",
        log10=r"\lg\left({}\right)",
    ),
    name=latex_name,
    scaled=lambda symbol: f"{latex_name(symbol)}'",
    indicator="[{} = {}]",
    exp=(r"\exp\bigl(", r"\bigr)"),
)
_BRACKETS = "<mrow><mo>(</mo>{0}<mo>)</mo></mrow>"
_MATHML = _Style(
    notation=Notation(
        rules={
            **powers(
                "<msup><mrow>{0}</mrow><mrow>{1}</mrow></msup>",
                two="<mn>2</mn>",
                three="<mn>3</mn>",
            ),
            Operator.SQRT: Rule("<msqrt>{0}</msqrt>", Binding.POWER),
            Operator.EXP: Rule("<mi>exp</mi>" + _BRACKETS, Binding.POWER),
            Operator.LOG: Rule("<mi>ln</mi>" + _BRACKETS, Binding.POWER),
            Operator.MULTIPLY: product("<mo>⋅</mo>", right=Binding.PRODUCT),
            Operator.DIVIDE: Rule("<mfrac><mrow>{0}</mrow><mrow>{1}</mrow></mfrac>", Binding.POWER),
        },
        number=_typeset_number(
            "<mn>{}</mn>", "<mn>{}</mn><mo>×</mo><msup><mn>10</mn><mn>{}</mn></msup>", "−"
        ),
        plus='<mo form="infix">+</mo>',
        minus='<mo form="infix">−</mo>',
        negative='<mo form="prefix">−</mo>',
        brackets=_BRACKETS,
        log10="<mi>lg</mi>" + _BRACKETS,
    ),
    name=_mathml_name,
    scaled=lambda symbol: f"<mtext>{escape(symbol)}′</mtext>",
    indicator="<mrow><mo>[</mo>{}<mo>=</mo>{}<mo>]</mo></mrow>",
    equals='<mo form="infix">=</mo>',
    exp=('<mi>exp</mi><mo stretchy="false">(</mo>', '<mo stretchy="false">)</mo>'),
)


def to_text(formula: Formula, digits: int | None = None) -> str:
    """One line, and one more for each scaled or derived input: `Rw = 5.1 + 0.02*Density^2`."""
    parts, definitions = _equation(formula, _TEXT, digits)
    return "\n".join(["".join(parts), *(f"  where {line}" for line in definitions)])


def to_latex(formula: Formula, digits: int | None = None) -> str:
    """An `aligned` block for math mode (amsmath), with three summands to a line."""
    parts, definitions = _equation(formula, replace(_LATEX, equals=" &= "), digits)
    lines = ["".join(parts[start : start + 3]) for start in range(0, len(parts), 3)]
    rows = [
        lines[0],
        *(rf"&\quad{{}}{line}" for line in lines[1:]),
        *(rf"\text{{where }} {line}" for line in definitions),
    ]
    return "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"


def to_mathml(formula: Formula, digits: int | None = None) -> str:
    """One `<math>` element that wraps between terms. Users' text is escaped."""
    parts, definitions = _equation(formula, _MATHML, digits)
    where = '<mrow style="flex-basis:100%"><mtext>where</mtext><mspace width="0.5em"></mspace>'
    rows = [f"<mrow>{part}</mrow>" for part in parts]
    return _MATH.format("".join(rows + [f"{where}{line}</mrow>" for line in definitions]))


def gene_text(expression: Expression, inputs: Sequence[Column], digits: int | None = None) -> str:
    """One gene or subtree as text."""
    return gene_texts([expression], inputs, digits)[0]


def gene_texts(
    expressions: Sequence[Expression], inputs: Sequence[Column], digits: int | None = None
) -> list[str]:
    return list(map(_renderer(_TEXT, inputs, symbols(inputs), digits).expression, expressions))


def legend(formula: Formula) -> list[str]:
    """What a printed formula leaves unsaid: "Rw in dB", "Density in kg/m³", and so on."""
    columns = (*formula.columns, formula.target)
    names = symbols(columns)
    leaves = leaves_of(formula)
    lines = []
    for index in (-1, *sorted({leaf.index for leaf in leaves})):
        column = columns[index]
        meaning = f" is {column.name}" if column.symbol else ""
        unit = f" in {column.unit}" if column.unit and not column.levels else ""
        if meaning or unit:
            lines.append(printable(names[index] + meaning + unit))
    if any(isinstance(leaf, Indicator) for leaf in leaves):
        lines.append("[... = ...] is 1 where it is true, and 0 elsewhere")
    return lines


def leaves_of(formula: Formula) -> set[Input | Indicator]:
    """What the printed formula names, in its terms or in defining a derived input."""
    nodes = {node for term in formula.terms for node in walk(term.gene)}
    for index, derived in enumerate(formula.derived, start=len(formula.inputs)):
        if Input(index) in nodes:
            nodes.update(walk(derived.expression))
    return {node for node in nodes if isinstance(node, Input | Indicator)}


def _equation(formula: Formula, style: _Style, digits: int | None) -> tuple[list[str], list[str]]:
    """The equation, cut before each term, and the definitions of scaled and derived inputs."""
    *names, target = symbols((*formula.columns, formula.target))
    used = {node for term in formula.terms for node in walk(term.gene)}
    scales = {
        index: scale
        for index, scale in enumerate(formula.scaling)
        if Input(index) in used and scale != Scale(0.0, 1.0)
    }
    parts = _renderer(style, formula.columns, names, digits, scaled=list(scales)).summands(formula)
    if formula.link == "exp":
        parts[0] = style.exp[0] + parts[0]
        parts[-1] += style.exp[1]
    parts[0] = style.name(target) + style.equals + parts[0]
    unscaled = _renderer(
        style, formula.columns, names, digits and max(digits, _LEAST_SCALING_DIGITS)
    )
    definitions = {style.scaled(names[k]): scale.of(Input(k)) for k, scale in scales.items()} | {
        style.name(names[index]): derived.expression
        for index, derived in enumerate(formula.derived, start=len(formula.inputs))
        if Input(index) in used
    }
    return parts, [
        name + style.equals + unscaled.expression(value) for name, value in definitions.items()
    ]


def _renderer(
    style: _Style,
    inputs: Sequence[Column],
    names: Sequence[str],
    digits: int | None,
    scaled: Sequence[int] = (),
) -> Renderer:
    def leaf(node: Input | Indicator) -> str:
        name = names[node.index]
        if isinstance(node, Input):
            return style.scaled(name) if node.index in scaled else style.name(name)
        level = level_symbol(inputs[node.index].levels[node.level])
        return style.indicator.format(style.name(name), style.name(level))

    def number(value: float) -> Piece:
        return style.notation.number(significant(value, digits) if digits else value)

    return Renderer(replace(style.notation, number=number), leaf)
