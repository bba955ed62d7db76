"""Tables of results, and numbers as a person would write them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median

Cell = str | int | float | None

NO_NUMBER = "–"
_MOST_DECIMALS = 6
_MOST_CHARACTERS = 12


def number(value: float | None, spec: str = "") -> str:
    """Three significant digits unless `spec`, such as ".2f", says otherwise."""
    if value is None or not math.isfinite(value):
        return NO_NUMBER
    spec = spec or (".0f" if isinstance(value, int) else spec_near(value))
    text = format(value, spec)
    if len(text) > _MOST_CHARACTERS:
        text = f"{value:.3g}"
    # A value that rounds to zero has no sign.
    return text.lstrip("+-") if not text.strip("+-0.") else text.replace("-", "−")


def quantity(value: float, unit: str) -> str:
    """A number with its unit, such as "1.25 dB"."""
    return f"{number(value)} {unit}" if unit and math.isfinite(value) else number(value)


def with_unit(name: str, unit: str) -> str:
    """A heading such as "RMSE (dB)"."""
    return f"{name} ({unit})" if unit else name


def score_headings(unit: str) -> list[str]:
    """For the fields of `Scores`, in their order."""
    return ["R²", with_unit("RMSE", unit), with_unit("MAE", unit), "MAPE (%)"]


def spec_near(value: float) -> str:
    """The format that shows three digits of a number of this size."""
    magnitude = math.floor(math.log10(abs(value))) if value and math.isfinite(value) else 2
    return f".{max(0, 2 - magnitude)}f" if -4 <= magnitude < 7 else ".3g"


@dataclass(frozen=True, slots=True, kw_only=True)
class Table:
    """Cells keep their full precision, for a workbook; a page shows them rounded."""

    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    formats: Mapping[int, str] = field(default_factory=dict)
    """Format specs by column position. Other columns get decimals that suit their values."""
    marked: frozenset[int] = frozenset()
    """The positions of the rows to highlight."""

    @property
    def numeric(self) -> list[bool]:
        """Which columns hold numbers, and so align to the right."""
        return [any(isinstance(cell, int | float) for cell in cells) for cells in self._columns()]

    def shown(self) -> list[tuple[str, ...]]:
        """The rows as text."""
        columns = []
        for position, cells in enumerate(self._columns()):
            spec = self.formats.get(position) or _column_spec(cells)
            columns.append([c if isinstance(c, str) else number(c, spec) for c in cells])
        return list(zip(*columns, strict=True))

    def _columns(self) -> list[list[Cell]]:
        return [[row[position] for row in self.rows] for position in range(len(self.headers))]


def _column_spec(cells: Sequence[Cell]) -> str:
    values = [float(c) for c in cells if isinstance(c, int | float) and c and math.isfinite(c)]
    # Measured values are short, and are shown as they were typed.
    for decimals in range(_MOST_DECIMALS + 1):
        if all(round(value, decimals) == value for value in values):
            return f".{decimals}f"
    return spec_near(median(map(abs, values)))
