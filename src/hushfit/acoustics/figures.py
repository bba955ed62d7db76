"""The single figures that a model can aim at: Rw, Rw plus a term, STC and OITC."""

from dataclasses import dataclass

import numpy as np

from hushfit._core.arrays import Floats
from hushfit._core.columns import Column, simplified
from hushfit.acoustics.curves import TERMS
from hushfit.acoustics.rating import Rating, title


@dataclass(frozen=True, slots=True)
class Figure:
    name: str
    """One of `RATINGS`. A term stands for its sum with Rw."""

    @property
    def title(self) -> str:
        return f"Rw+{title(self.name)}" if self.name in TERMS else title(self.name)

    @property
    def column(self) -> Column:
        return Column(f"{self.title} (dB)")

    def of(self, rating: Rating) -> Floats:
        """For many spectra. Rw and its sums keep their tenths: rounding would only add noise."""
        if self.name in TERMS:
            return np.asarray(rating.rw_plus(self.name)).round(1)
        return getattr(rating, "rw_fine" if self.name == "rw" else self.name)

    def is_named_by(self, text: str) -> bool:
        return simplified(text) in (simplified(self.title), simplified(self.column.label))


FIGURES = tuple(map(Figure, ("rw", *TERMS, "stc", "oitc")))
RW = FIGURES[0]


def find_figure(text: str) -> Figure | None:
    return next((figure for figure in FIGURES if figure.is_named_by(text)), None)
