"""Working out what a table's columns mean, by weighing evidence and asking where it is mixed."""

from hushfit.tables.guessing.describing import Claims, describe

__all__ = ["Claims", "describe"]
