"""The curve of cost against target, as a figure."""

from functools import partial

from matplotlib.figure import Figure

from hushfit.design.tradeoff import TradeOff
from hushfit.report.chart import Chart
from hushfit.report.design_tables import trade_off_table
from hushfit.report.theme import BLUE, VERMILION, label, legend_above, panels


def trade_off_chart(curve: TradeOff) -> Chart:
    return Chart(
        name="trade-off",
        title="What each target costs",
        caption=(
            "Each dot is the best recipe that is sure enough to meet that target. "
            "The curve ends where no recipe that the model supports can meet it."
        ),
        numbers=trade_off_table(curve),
        draw=partial(_draw, curve),
    )


def _draw(curve: TradeOff, figure: Figure) -> None:
    (axes,) = panels(figure, height=2.8, left=0.85)
    costs = {limit: design.cost or 0.0 for limit, design in curve.points}
    axes.plot(list(costs), list(costs.values()), "o-", color=BLUE, label="Best recipe")
    if curve.asked is not None:
        name = "Your target" if curve.asked in costs else "Your target, out of reach"
        axes.axvline(curve.asked, color=VERMILION, linestyle="--", linewidth=1, label=name)
    axes.set(xlabel=label(curve.target_label, 90), ylabel=label(curve.cost_label, 45))
    axes.locator_params(axis="x", nbins=10, steps=[1, 2, 2.5, 5, 10])
    legend_above(axes)
