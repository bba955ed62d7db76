"""The main job: a formula for a table, with its error on rows that it never saw."""

from typing import TYPE_CHECKING

from hushfit.fitting.result import Contender, FitResult, Size
from hushfit.fitting.settings import MODELS, FitSettings
from hushfit.fitting.summary import summary
from hushfit.fitting.verdicts import Verdict, verdicts

if TYPE_CHECKING:
    from hushfit.fitting.workflow import fit

__all__ = [
    "MODELS",
    "Contender",
    "FitResult",
    "FitSettings",
    "Size",
    "Verdict",
    "fit",
    "summary",
    "verdicts",
]


def __getattr__(name: str) -> object:
    """`fit` loads scikit-learn, for which those who only need the settings should not wait."""
    if name != "fit":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from hushfit.fitting.workflow import fit

    return fit
