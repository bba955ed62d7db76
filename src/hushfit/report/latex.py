"""A formula for a paper: a LaTeX document with the equation in symbols, and its legend."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from hushfit._core.arrays import Floats
from hushfit._core.columns import Column
from hushfit._core.wording import abridged, rounded
from hushfit.formula import Formula, Indicator
from hushfit.formula.formula import with_derived
from hushfit.formula.latex import is_symbol, latex_name, latex_text
from hushfit.formula.printing import leaves_of, to_latex
from hushfit.report.fit_text import DISPLAY_DIGITS


def latex_document(sections: Sequence[str]) -> str:
    preamble = [r"\documentclass{article}", r"\usepackage{amsmath}", r"\begin{document}"]
    return "\n".join([*preamble, *sections, r"\end{document}", ""])


def equation_with_legend(formula: Formula, X: Floats, y: Floats) -> str:
    """The legend gives each symbol's meaning, unit and measured range."""
    leaves = leaves_of(formula)
    used = sorted({leaf.index for leaf in leaves})
    formula = _in_symbols(formula, used)
    values = with_derived(X, formula.derived)

    def line(column: Column, own: Floats) -> str:
        ends = f"{rounded(own.min(), 4)} to {rounded(own.max(), 4)}".replace("-", "−")
        span = abridged(column.levels) or ends
        cells = map(latex_text, (column.name, column.unit, span))
        return " & ".join([f"${latex_name(column.symbol)}$", *cells]) + r" \\"

    return "\n".join(
        [
            r"\begin{equation}",
            to_latex(formula, DISPLAY_DIGITS),
            r"\end{equation}",
            r"\begin{center}",
            r"\begin{tabular}{lllp{4cm}}",
            r"Symbol & Quantity & Unit & Measured range \\ \hline",
            line(formula.target, y),
            *(line(formula.columns[index], values[:, index]) for index in used),
            r"\end{tabular}",
            r"\end{center}",
            "A condition in square brackets is 1 where it holds, and 0 elsewhere."
            * any(isinstance(leaf, Indicator) for leaf in leaves),
        ]
    )


def _in_symbols(formula: Formula, used: Sequence[int]) -> Formula:
    """A column keeps the user's symbol or a name that is one. The others become x1, x2 and y."""
    columns = [*formula.columns, formula.target]
    taken = {column.symbol or column.name for column in columns}
    names = Counter(column.name for column in columns)
    fresh = (name for number in count(1) if (name := f"x{number}") not in taken)
    for index in (*used, -1):
        column = columns[index]
        own = column.name if is_symbol(column.name) and names[column.name] == 1 else ""
        own = column.symbol or own or ("y" if index < 0 and "y" not in taken else next(fresh))
        columns[index] = replace(column, symbol=own)
    width = len(formula.inputs)
    derived = zip(formula.derived, columns[width:], strict=False)
    return replace(
        formula,
        inputs=tuple(columns[:width]),
        derived=tuple(replace(it, column=column) for it, column in derived),
        target=columns[-1],
    )
