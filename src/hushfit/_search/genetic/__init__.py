"""The compiled multigene search. It takes arrays."""

from hushfit._search.genetic.running import Finalists, is_compiled, search
from hushfit._search.genetic.settings import Settings

__all__ = ["Finalists", "Settings", "is_compiled", "search"]
