"""The default model's method: fit an accurate teacher, then search for a short formula like it."""

from hushfit.distilling.distil import Choice, distil

__all__ = ["Choice", "distil"]
