"""Sound insulation: from room levels to spectra, ratings and their physics.

The modules that read files are not imported here, since `hushfit.tables` needs `bands`.
"""

from hushfit.acoustics.rating import Rating, rate

__all__ = ["Rating", "rate"]
