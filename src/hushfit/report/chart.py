"""A figure that carries the numbers behind it, and renders as SVG or PNG."""

import io
import re
import threading
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import matplotlib.style
from markupsafe import Markup
from matplotlib.figure import Figure

from hushfit.report.table import Table
from hushfit.report.theme import STYLE

# Matplotlib's settings are global, and the web app renders from several threads.
_DRAWING = threading.Lock()
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))


@dataclass(frozen=True, kw_only=True, eq=False)
class Chart:
    """`draw` fills an empty figure, usually starting from `theme.panels`.

    Mathtext is off, so that users' text stays text: give a logarithmic axis a plain formatter.
    """

    name: str
    """The file's stem. It also salts the SVG's ids, so it must be unique within a page."""
    title: str
    caption: str = ""
    numbers: Table
    draw: Callable[[Figure], None]

    @cached_property
    def svg(self) -> str:
        """A whole SVG file. The same chart always gives the same text."""
        text = self._render(format="svg", metadata=_NO_METADATA).decode()
        # Groups are numbered alike in every figure, and nothing refers to them.
        return re.sub(r'<g id="[^"]*"', "<g", text)

    @property
    def inline(self) -> Markup:
        """The SVG as an element of a page."""
        return Markup(self.svg[self.svg.index("<svg") :])

    @cached_property
    def png(self) -> bytes:
        return self._render(format="png", dpi=300)

    def _render(self, **options: Any) -> bytes:
        style = {**STYLE, "svg.hashsalt": self.name}
        with _DRAWING, matplotlib.style.context(style, after_reset=True), warnings.catch_warnings():
            # A browser draws the SVG's text in its own fonts, which cover every script.
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            figure = Figure()
            self.draw(figure)
            figure.savefig(file := io.BytesIO(), **options)
        return file.getvalue()
