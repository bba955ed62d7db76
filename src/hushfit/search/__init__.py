"""The compiled multigene search. It takes arrays, and serves both estimators."""

from hushfit.search.running import Finalists, is_compiled, search
from hushfit.search.settings import Settings

__all__ = ["Finalists", "Settings", "is_compiled", "search"]
