"""The seven exports, by name. Programs carry the guard; typeset text is the formula alone."""

import re

from hushfit.errors import HushfitError, Parameter, Step
from hushfit.export.code import to_code
from hushfit.export.identifiers import claim, identifier
from hushfit.export.languages import MATLAB, PYTHON, C, Language
from hushfit.export.wording import bounds, warnings_of, working_range
from hushfit.formula.printing import legend, to_latex, to_mathml, to_text
from hushfit.model import Fitted, Model, as_model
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


_SUFFIXES = {
    "python": ".py",
    "excel": ".xlsx",
    "matlab": ".m",
    "c": ".c",
    "latex": ".tex",
    "mathml": ".mml",
    "text": ".txt",
}
FORMATS = tuple(_SUFFIXES)


def export(model: Model | Fitted, to: str, *, name: str = "") -> tuple[str, str | bytes]:
    """A file name and its content, for one of `FORMATS`. Only the workbook is bytes.

    The file is called `name`, or as near to that as its language allows.
    """
    model = as_model(model)
    if to not in FORMATS:
        raise HushfitError(f"There is no export to {to!r}. Choose from {', '.join(FORMATS)}.")
    if isinstance(model, SpectrumModel):
        raise HushfitError(
            "A spectrum model is more than a formula, so it cannot be exported. For a formula of "
            "Rw, fit the same table without ",
            Parameter("spectrum"),
            ". Another rating, such as STC, can be the ",
            Parameter("target"),
            ". ",
            Step("predict"),
            " tabulates the curves.",
        )
    stem = _stem(model, to, name)
    return stem + _SUFFIXES[to], _content(model, to, stem)


def _stem(model: Model, to: str, wish: str) -> str:
    match to:
        case "python":
            return _as_name(wish or "predict", PYTHON)
        case "matlab":  # MATLAB has a `predict` of its own, which predict.m would hide.
            return _as_name(wish or f"predict_{identifier(model.target.name)}", MATLAB)
    return wish or ("predict" if to == "c" else "formula")


def _as_name(stem: str, language: Language) -> str:
    """A file is imported, or called, by its name."""
    is_allowed = re.fullmatch(r"[A-Za-z]\w{,62}", stem, re.ASCII)
    return claim(stem if is_allowed else identifier(stem, longest=63), set(language.reserved))


def _content(model: Model, to: str, stem: str) -> str | bytes:
    match to:
        case "python":
            return to_code(model, PYTHON)
        case "matlab":
            return to_code(model, MATLAB, function=stem)
        case "c":
            return to_code(model, C)
        case "excel":
            return _workbook(model)
        case "latex":
            return _latex(model)
        case "mathml":
            return to_mathml(model.formula_) + "\n"
    return _text(model)
