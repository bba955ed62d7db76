"""Tables 1 to 3: the specimens, and the data sets made from them."""

from collections.abc import Iterator

from hushfit.formula.features import feature_matrix, features_of
from hushfit.formula.printing import gene_text
from hushfit.report.table import Cell, Table, quantity, with_unit
from hushfit.study import Study
from hushfit.study.split import REAL, TEST
from hushfit.tables import Dataset


def sampling_plan(study: Study) -> Table:
    plan, target = study.plan, study.dataset.target
    places = [
        [factor.show(level) for factor, level in zip(plan.factors, cell.levels, strict=True)]
        for cell in plan.cells
    ]
    headers = [factor.label for factor in plan.factors] or ["Specimens"]
    places.append(["All", *[""] * (len(headers) - 1)])
    limit = quantity(2.8 * plan.total.repeatability, target.unit)
    note = (
        "No recipe was measured twice, so this table cannot show repeatability."
        if plan.total.recipes == plan.total.specimens
        else "Repeatability is the standard deviation pooled over specimens with equal inputs. "
        f"Two such specimens should differ by less than {limit} 95 times in 100."
    )
    return Table(
        title="Sampling plan",
        headers=[
            *headers,
            "Number of specimens",
            "Distinct recipes",
            f"Mean {target.label}",
            with_unit("Repeatability", target.unit),
        ],
        rows=[
            (*place, cell.specimens, cell.recipes, cell.mean, cell.repeatability)
            for place, cell in zip(places, (*plan.cells, plan.total), strict=True)
        ],
        note=("The inputs with the fewest levels make the rows. " if plan.cells else "") + note,
        marked=frozenset({len(plan.cells)}),
    )


def similarity(study: Study) -> Table:
    best = study.split.best
    comparisons = {
        "Train vs. synthetic": best.against_synthetic,
        "Train vs. test": best.against_test,
    }
    chosen = "the given split" if study.split.is_fixed else f"split {best.split}"
    if best.clusters:
        chosen += f", clusters = {best.clusters}, neighbours = {best.neighbours}"
    return Table(
        title=f"Statistics for the chosen configuration ({chosen})",
        headers=["Comparison", "Variable", "KS p", "t-test p", "Levene p", "Cohen’s d"],
        rows=[
            (comparison, variable, *statistics[position].tolist())
            for position, variable in enumerate((study.dataset.target.label, "Inputs (mean)"))
            for comparison, statistics in comparisons.items()
            if statistics is not None
        ],
        formats=dict.fromkeys(range(2, 6), ".4f"),
        note=(
            "For the inputs, each p is a mean and d is the mean of |d|. The configuration was "
            "chosen for these values, so they describe it; they are not tests that it passed."
        ),
    )


def descriptive_statistics(study: Study) -> Table:
    return Table(
        title="Descriptive statistics of the data sets",
        headers=["Data set", "Rows", "Variable", "Min", "Max", "Mean", "SD"],
        rows=[
            (name, len(rows.y), *line)
            for name, rows in study.partition.parts.items()
            for line in _described(rows)
        ],
        formats=dict.fromkeys(range(3, 7), ".5g"),
    )


def all_rows(study: Study) -> Table:
    """Every row of the study, for whoever wants to repeat it elsewhere."""
    partition, data = study.partition, study.dataset
    real = [REAL] * len(partition.training.y) + ["Synthetic"] * partition.synthetic_rows
    parts = ((partition.augmented, real), (partition.test, [TEST] * len(partition.test.y)))
    return Table(
        title="Training, synthetic and test rows",
        headers=["Specimen", "Role", *(column.label for column in (*data.inputs, data.target))],
        rows=[
            (
                name,
                role,
                *(c.show(v) if c.levels else v for c, v in zip(data.inputs, x, strict=True)),
                y,
            )
            for rows, roles in parts
            for name, role, x, y in zip(rows.specimens, roles, rows.X, rows.y, strict=True)
        ],
    )


def _described(rows: Dataset) -> Iterator[tuple[Cell, ...]]:
    """A category is described by the indicator of each level."""
    features = features_of(rows.inputs, first_level=True)
    labels = [
        gene_text(feature, rows.inputs) if column.levels else column.label
        for feature in features
        for column in [rows.inputs[feature.index]]
    ]
    columns = [*feature_matrix(features, rows.X).T, rows.y]
    for label, values in zip([*labels, rows.target.label], columns, strict=True):
        yield label, values.min(), values.max(), values.mean(), values.std(ddof=1)
