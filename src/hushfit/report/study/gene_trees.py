"""Figure 18: the genes of a formula, drawn as trees."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hushfit.formula import Constant, Expression, Formula, Indicator, Input, Operation
from hushfit.formula.expression import OPERATORS, walk
from hushfit.formula.printing import gene_text
from hushfit.report.chart import Chart
from hushfit.report.table import Table, number
from hushfit.report.theme import BLUE, GREY, RULE, WIDTH, label

# Across, the unit is the room for one leaf; down, it is one level of a tree.
_LEAVES_ACROSS = 15
_LEAST_GENE_WIDTH = 2.4
_INCHES_PER_LEVEL = 0.42
_KEY_LINE = 0.4


@dataclass(frozen=True, slots=True)
class _Node:
    expression: Expression
    x: float
    y: float
    parent: "_Node | None"


def gene_trees(formula: Formula) -> Chart:
    genes = [
        (f"Gene {position}", term.weight, gene_text(term.gene, formula.inputs))
        for position, term in enumerate(formula.terms, start=1)
    ]
    return Chart(
        name="figure-18-gene-trees",
        title="The genes of the final equation",
        caption=(
            f"The prediction is {number(formula.intercept)} plus each gene times its weight. "
            "Read a tree from its leaves upward."
        ),
        numbers=Table(
            title="Genes, over inputs scaled to 0–1",
            headers=["Part", "Weight", "Expression"],
            rows=[("Intercept", formula.intercept, "1"), *genes],
        ),
        draw=partial(_draw, formula),
    )


def _draw(formula: Formula, figure: Figure) -> None:
    widths = [max(_leaves(term.gene), _LEAST_GENE_WIDTH) for term in formula.terms]
    across = max([_LEAVES_ACROSS, *widths])
    axes = figure.add_axes((0.01, 0, 0.98, 1), xlim=(0, across))
    axes.set_axis_off()
    used = {node for term in formula.terms for node in walk(term.gene)}
    inputs = sorted((node for node in used if isinstance(node, Input | Indicator)), key=repr)
    symbols: dict[Expression, str] = {leaf: f"x{k + 1}" for k, leaf in enumerate(inputs)}

    left = top = bottom = 0.0
    for position, (term, width) in enumerate(zip(formula.terms, widths, strict=True), start=1):
        if left + width > across:
            left, top = 0.0, bottom
        nodes = list(_place(term.gene, left + (width - _leaves(term.gene)) / 2, top + 1.1))
        heading = f"Gene {position}: × {number(term.weight)}"
        axes.text(nodes[0].x, top + 0.4, heading, ha="center", va="center", weight="bold")
        for node in nodes:
            _draw_node(axes, node, symbols, size=8 * _LEAVES_ACROSS / across)
        left += width + 0.2
        bottom = max(bottom, *(node.y + 0.7 for node in nodes))

    for line, leaf in enumerate(inputs):
        scaled = f"{formula.inputs[leaf.index].label}, scaled to 0–1"
        meaning = scaled if isinstance(leaf, Input) else gene_text(leaf, formula.inputs)
        text = label(f"{symbols[leaf]} = {meaning}", 110, lines=1)
        axes.text(0.1, bottom + _KEY_LINE * line, text, va="top")
    depth = bottom + _KEY_LINE * len(inputs) + 0.2
    axes.set_ylim(depth, 0)
    figure.set_size_inches(WIDTH, depth * _INCHES_PER_LEVEL)


def _leaves(expression: Expression) -> int:
    return sum(not isinstance(node, Operation) for node in walk(expression))


def _place(
    expression: Expression, left: float, y: float, parent: _Node | None = None
) -> Iterator[_Node]:
    """The nodes, root first, each centred over its leaves."""
    node = _Node(expression, left + _leaves(expression) / 2, y, parent)
    yield node
    for argument in expression.arguments if isinstance(expression, Operation) else ():
        yield from _place(argument, left, y + 1, node)
        left += _leaves(argument)


def _draw_node(axes: Axes, node: _Node, symbols: dict[Expression, str], size: float) -> None:
    match node.expression:
        case Operation(operator):
            text, fill, edge = OPERATORS[operator].sign, "white", BLUE
        case Constant(value):
            text, fill, edge = number(value), "white", GREY
        case leaf:
            text, fill, edge = symbols[leaf], RULE, GREY
    if node.parent:
        axes.plot([node.parent.x, node.x], [node.parent.y, node.y], color=GREY, linewidth=0.8)
    box = {"boxstyle": "round,pad=0.4", "fc": fill, "ec": edge, "lw": 0.9}
    axes.text(node.x, node.y, text, ha="center", va="center", size=size, bbox=box)
