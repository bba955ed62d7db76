"""Sound insulation on paper: a sheet for each specimen, and all of them compared."""

from hushfit.report.acoustics.pages import OVERVIEW, rating_pages

__all__ = ["OVERVIEW", "rating_pages"]
