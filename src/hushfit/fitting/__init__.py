"""The main job: a formula for a table, with its error on rows that it never saw."""

from hushfit.fitting.result import Contender, FitResult, Size
from hushfit.fitting.settings import MODELS, FitSettings
from hushfit.fitting.summary import summary
from hushfit.fitting.verdicts import Verdict, verdicts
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
