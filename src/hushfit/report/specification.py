"""The report of a design: the recipe, every result beside its limit, and the other choices."""

import numpy as np

from hushfit.design.overlay import Overlay
from hushfit.design.recipes import Design
from hushfit.report.design_charts import chance_chart, history_chart, map_chart, profile_chart
from hushfit.report.design_tables import design_tables, results_table
from hushfit.report.page import render
from hushfit.report.tradeoff import trade_off_chart


def design_report(best: Design) -> str:
    """One HTML file that needs no network."""
    overlay = Overlay(best.problem, np.array(best.recipe.values))
    charts = [
        chance_chart(best),
        trade_off_chart(best.trade_off) if best.trade_off and best.trade_off.points else None,
        history_chart(best.history, best.cost_label),
    ]
    return render(
        "design_report.html",
        best=best,
        results=results_table(best),
        around=list(filter(None, [map_chart(overlay), profile_chart(best, overlay)])),
        tables=list(design_tables(best)),
        charts={chart.numbers.title: chart for chart in charts if chart},
    )
