"""The seven exports, by name. Programs carry the guard; typeset text is the formula alone."""

from collections.abc import Callable
from functools import partial

from hushfit.errors import HushfitError
from hushfit.export.code import to_code
from hushfit.export.languages import MATLAB, PYTHON, C
from hushfit.export.wording import bounds, warnings_of, working_range
from hushfit.formula.printing import legend, to_latex, to_mathml, to_text
from hushfit.model import Model
from hushfit.model.acoustic.spectrum import SpectrumModel


def _text(model: Model) -> str:
    return "\n".join([to_text(model.formula_), "", *_footnotes(model), ""])


def _latex(model: Model) -> str:
    comments = [f"% {line}" for line in _footnotes(model)]
    return "\n".join([*comments, r"\[", to_latex(model.formula_), r"\]", ""])


def _workbook(model: Model) -> bytes:
    from hushfit.export.workbook import to_workbook  # openpyxl is slow to import.

    return to_workbook(model)


def _footnotes(model: Model) -> list[str]:
    return [
        *legend(model.formula_),
        "Working range:",
        *(f"  {line}" for line in working_range(model.formula_)),
        *bounds(model),
        *(f"It lacks support where {rule.reason}." for rule in model.domain.safeguards),
        *warnings_of(model),
    ]


_WRITERS: dict[str, tuple[str, Callable[[Model], str | bytes]]] = {
    "python": ("predict.py", partial(to_code, language=PYTHON)),
    "excel": ("formula.xlsx", _workbook),
    "matlab": ("predict.m", partial(to_code, language=MATLAB)),
    "c": ("predict.c", partial(to_code, language=C)),
    "latex": ("formula.tex", _latex),
    "mathml": ("formula.mml", lambda model: to_mathml(model.formula_) + "\n"),
    "text": ("formula.txt", _text),
}
FORMATS = tuple(_WRITERS)


def export(model: Model, to: str) -> tuple[str, str | bytes]:
    """A file name and its content, for one of `FORMATS`. Only the workbook is bytes."""
    if to not in _WRITERS:
        raise HushfitError(f"There is no export to {to!r}. Choose from {', '.join(FORMATS)}.")
    if isinstance(model, SpectrumModel):
        raise HushfitError(
            "A spectrum model is more than a formula, so it cannot be exported. For a formula of "
            "Rw, fit the same table without --spectrum; --target Rw+Ctr or STC gives one of that. "
            "`hushfit predict --out` tabulates the curves."
        )
    name, write = _WRITERS[to]
    return name, write(model)
