"""The look of every figure: colours, type and margins."""

import math
import textwrap
from functools import partial
from typing import Any, Literal

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from hushfit._core.columns import Column
from hushfit.report.table import with_unit

# Okabe and Ito's palette, whose colours stay distinct under the common colour blindnesses.
BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY = PALETTE = (
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#e69f00",
    "#cc79a7",
    "#56b4e9",
)
INK, GREY, RULE = "#1c2733", "#7d8894", "#e4e8ec"

WIDTH = 7.2
"""Inches. Every figure is a page wide, so that its type is the same size as the others'."""

STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 8.5,
    "axes.titleweight": "bold",
    "axes.titley": 1.0,  # A fixed place spares Matplotlib from measuring every tick.
    "font.size": 8,
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "image.cmap": "cividis",
    "legend.frameon": False,
    "lines.linewidth": 1.5,
    "lines.markersize": 4.5,
    "svg.fonttype": "none",
    "text.color": INK,
    "text.parse_math": False,
    "xtick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.color": GREY,
    "ytick.labelcolor": INK,
}


def panels(
    figure: Figure,
    count: int = 1,
    *,
    columns: int = 3,
    height: float = 2.2,
    left: float = 0.7,
    right: float = 0.15,
    top: float = 0.3,
    bottom: float = 0.55,
    gap: float | None = None,
) -> list[Axes]:
    """Lay out `count` axes, each `height` tall, and size the figure to hold them.

    All lengths are in inches. Fixed margins cost a fraction of what a layout engine does.
    `gap` separates columns; by default it leaves each the same room for labels as `left`.
    """
    columns = min(columns, count)
    gap = left + right if gap is None else gap
    width = (WIDTH - left - right - gap * (columns - 1)) / columns
    pitch = top + height + bottom
    total = pitch * math.ceil(count / columns)
    figure.set_size_inches(WIDTH, total)
    laid_out = []
    for position in range(count):
        row, column = divmod(position, columns)
        x, y = left + column * (width + gap), total - (row + 1) * pitch + bottom
        axes = figure.add_axes((x / WIDTH, y / total, width / WIDTH, height / total))
        axes.locator_params(nbins=5)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(partial(_tick, axis))
        laid_out.append(axes)
    return laid_out


def legend_above(axes: Axes, *, loc: Literal["lower left", "lower right"] = "lower left") -> None:
    """One row of legend in the top margin, where it hides no data."""
    axes.legend(
        loc=loc,
        bbox_to_anchor=(0, 1, 1, 0),
        ncols=len(PALETTE),
        borderaxespad=0,
        columnspacing=1.0,
        handlelength=1.2,
        handletextpad=0.4,
    )


def label(text: str, width: int = 36, *, lines: int = 2) -> str:
    """A user's text, wrapped and cut to fit a margin. A unit at its end survives the cut."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    wrapped = textwrap.wrap(printable, width)
    if wrapped[lines:]:
        ending = with_unit("…", Column(printable).unit[: width // 2])
        wrapped[lines - 1 :] = [" ".join(wrapped[lines - 1 :])[: width - len(ending)] + ending]
    return "\n".join(wrapped)


def _tick(axis: Axis, value: float, position: int) -> str:
    """The whole number, since a multiplier in the axes' corner collides and is overlooked."""
    low, high = axis.get_view_interval()
    if abs(value) < 1e-9 * abs(high - low):
        return "0"
    mantissa, _, exponent = f"{value:.6g}".partition("e")
    return (f"{mantissa}e{int(exponent)}" if exponent else mantissa).replace("-", "−")
