"""Sound insulation on arrays: bands, ratings and their physics. Nothing here reads a file."""

from hushfit.acoustics.rating import Rating, rate

__all__ = ["Rating", "rate"]
