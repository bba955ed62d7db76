"""A short formula, an honest error figure and the next recipe, from a small laboratory table."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Each name is imported when first used, so that a prediction never waits for numba.
_HOMES = {
    "FormulaRegressor": "hushfit.estimators.formula",
    "HushfitError": "hushfit.errors",
    "LawRegressor": "hushfit.estimators.law",
    "MultigeneRegressor": "hushfit.estimators.multigene",
    "load": "hushfit.model",
    "rate": "hushfit.acoustics",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'hushfit' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
