"""The tables of a design, for the terminal, the app and the report."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from hushfit._core.arrays import significant
from hushfit._core.wording import chance_text, rounded
from hushfit.report.table import Cell, Table, number, spec_near

if TYPE_CHECKING:
    from hushfit.design.batch import Batch
    from hushfit.design.history import Milestone
    from hushfit.design.judging import Judged
    from hushfit.design.recipes import Design
    from hushfit.design.tradeoff import TradeOff


def design_tables(best: "Design") -> Iterator[Table]:
    """Those that have something to say."""
    if any(it.recipe != best.recipe for it in best.by_chance):
        yield chance_table(best)
    if best.easings:
        yield easing_table(best)
    if best.trade_off and best.trade_off.points:
        yield trade_off_table(best.trade_off)
    if best.batch:
        yield settling_table(best.batch)
    if best.cost_label and best.history[1:] and best.history[-1].best:
        yield history_table(best.history, best.cost_label)


def results_table(best: "Judged") -> Table:
    return Table(
        title="Every result of this recipe",
        headers=["Result", "Limit", "Predicted", "From", "To", "Chance"],
        rows=[
            [
                it.result.label,
                str(it.target),
                *(number(n, spec_near(it.estimate.predicted)) for n in it.estimate.numbers),
                _chance(it.chance),
            ]
            for it in best.verdicts
        ],
        note=f"From and to are the ends of the formula's {best.level * 100:g}% interval.",
    )


def chance_table(best: "Design") -> Table:
    return Table(
        title="What a surer recipe costs",
        headers=["Chance", *_recipe_headers(best)],
        rows=[[_chance(it.chance), *_recipe_cells(it)] for it in best.by_chance],
        marked=frozenset(at for at, it in enumerate(best.by_chance) if it.recipe == best.recipe),
    )


def easing_table(best: "Design") -> Table:
    rows: list[list[Cell]] = []
    for it in best.easings:
        limit = f"{it.result} {it.side} {it.eased:g}, not {it.asked:g}"
        gain = _chance(it.best.chance) if it.saving is None else _saving(it.saving, best.cost)
        rows.append([limit, _rounded(it.best.cost), gain])
    return Table(
        title="If one limit were easier",
        headers=["Limit", best.cost_heading, "Gain" if best.met else "Chance"],
        rows=rows,
    )


def trade_off_table(curve: "TradeOff") -> Table:
    is_input = curve.cost_label in [column.label for column in curve.inputs]
    costs = [] if is_input else [curve.cost_label]
    return Table(
        title="The best recipe for each target",
        headers=[curve.target_label, *costs, *(column.label for column in curve.inputs)],
        rows=[
            [limit, *([_rounded(best.cost)] if costs else []), *best.recipe.record().values()]
            for limit, best in curve.points
        ],
        marked=frozenset(at for at, (limit, _) in enumerate(curve.points) if limit == curve.asked),
    )


def settling_table(batch: "Batch") -> Table:
    first = batch.suggestions[0]
    costs = [] if first.cost is None else ["Cost"]
    return Table(
        title="Specimens that would settle it",
        headers=["Chance", *costs, *first.recipe.record()],
        rows=[
            [
                _chance(it.chance),
                *(_rounded(it.cost) for _ in costs),
                *it.recipe.record().values(),
            ]
            for it in batch.suggestions
        ],
    )


def history_table(history: Sequence["Milestone"], cost_label: str) -> Table:
    return Table(
        title="The best specimen that has passed",
        headers=["After batch", "Specimens", "Passed", "Best", cost_label],
        rows=[
            [str(it.batch), it.specimens, it.passed, it.best, _rounded(it.cost)] for it in history
        ],
    )


def _recipe_headers(best: "Judged") -> list[str]:
    return list({best.cost_heading: None} | best.recipe.record())


def _recipe_cells(best: "Judged") -> list[Cell]:
    return list(({best.cost_heading: _rounded(best.cost)} | best.recipe.record()).values())


def _rounded(cost: float | None) -> float | None:
    return cost and significant(cost, 4)


def _chance(chance: float | None) -> str:
    return "" if chance is None else chance_text(chance)


def _saving(saving: float, cost: float | None) -> str:
    if not saving:
        return "none"
    share = f" ({saving / abs(cost):.1%})" if cost else ""
    return f"{rounded(saving, 3)}{share}"
