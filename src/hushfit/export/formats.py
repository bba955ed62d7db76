"""The seven exports, by name."""

from collections.abc import Callable
from functools import partial

from hushfit.errors import HushfitError
from hushfit.export.code import to_code
from hushfit.export.languages import MATLAB, PYTHON, C
from hushfit.export.wording import working_range
from hushfit.export.workbook import to_workbook
from hushfit.formula import Formula
from hushfit.formula.printing import legend, to_latex, to_mathml, to_text
from hushfit.model import Model
from hushfit.model.spectrum import SpectrumModel


def _text(formula: Formula) -> str:
    return "\n".join([to_text(formula), "", *_footnotes(formula), ""])


def _latex(formula: Formula) -> str:
    comments = [f"% {line}" for line in _footnotes(formula)]
    return "\n".join([*comments, r"\[", to_latex(formula), r"\]", ""])


def _footnotes(formula: Formula) -> list[str]:
    return [*legend(formula), "Working range:", *(f"  {line}" for line in working_range(formula))]


_WRITERS: dict[str, tuple[str, Callable[[Formula], str | bytes]]] = {
    "python": ("predict.py", partial(to_code, language=PYTHON)),
    "excel": ("formula.xlsx", to_workbook),
    "matlab": ("predict.m", partial(to_code, language=MATLAB)),
    "c": ("predict.c", partial(to_code, language=C)),
    "latex": ("formula.tex", _latex),
    "mathml": ("formula.mml", lambda formula: to_mathml(formula) + "\n"),
    "text": ("formula.txt", _text),
}
FORMATS = tuple(_WRITERS)


def export(model: Model, to: str) -> tuple[str, str | bytes]:
    """A file name and its content, for one of `FORMATS`. Only the workbook is bytes."""
    if to not in _WRITERS:
        raise HushfitError(f"There is no export to {to!r}. Choose from {', '.join(FORMATS)}.")
    if isinstance(model, SpectrumModel):
        raise HushfitError(
            "A spectrum model is more than a formula, so it cannot be exported. Tabulate it with "
            "`hushfit predict --out`, or fit without --spectrum for a formula of Rw."
        )
    name, write = _WRITERS[to]
    return name, write(model.formula_)
