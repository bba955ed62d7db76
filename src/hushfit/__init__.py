"""A short formula, an honest error figure and the next recipe, from a small laboratory table.

These names, and the paths that the manual shows, are public. Everything else is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hushfit.acoustics import rate
    from hushfit.design.suggestions import suggest
    from hushfit.errors import ExtrapolationWarning, HushfitError
    from hushfit.estimators.formula import FormulaRegressor
    from hushfit.estimators.law import LawRegressor
    from hushfit.estimators.multigene import MultigeneRegressor
    from hushfit.fitting.workflow import fit
    from hushfit.formula import Formula
    from hushfit.measurements.panels import load_dataset
    from hushfit.model import Model, load

__version__ = "0.1.0"
__all__ = [
    "ExtrapolationWarning",
    "Formula",
    "FormulaRegressor",
    "HushfitError",
    "LawRegressor",
    "Model",
    "MultigeneRegressor",
    "fit",
    "load",
    "load_dataset",
    "rate",
    "suggest",
]

# Each name is imported when first used, so that a prediction never waits for numba.
_HOMES = {
    "ExtrapolationWarning": "errors",
    "Formula": "formula",
    "FormulaRegressor": "estimators.formula",
    "HushfitError": "errors",
    "LawRegressor": "estimators.law",
    "Model": "model",
    "MultigeneRegressor": "estimators.multigene",
    "fit": "fitting.workflow",
    "load": "model",
    "load_dataset": "measurements.panels",
    "rate": "acoustics",
    "suggest": "design.suggestions",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'hushfit' has no attribute {name!r}")
    return getattr(import_module(f"hushfit.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
