"""The default model's method: fit an accurate teacher, then search for a short formula like it."""

from hushfit._search.distill.distil import distil

__all__ = ["distil"]
