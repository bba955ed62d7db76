"""What every export tells its reader. Users' text is quoted, and fits on one line."""

from hushfit.formula import Formula
from hushfit.formula.symbols import quoted

CAUTION = (
    "An input beyond its working range is held at the edge. Only the ranges are checked here:",
    "`hushfit predict` also gives an interval, and refuses combinations that lack support.",
)


def working_range(formula: Formula) -> list[str]:
    """For each input, its label and the values that it may take."""
    edges = formula.working_range
    return [
        f"{quoted(column.label)}: "
        + (", ".join(map(quoted, column.levels)) or f"{lower:g} to {upper:g}")
        for column, lower, upper in zip(formula.inputs, edges.lower, edges.upper, strict=True)
    ]
