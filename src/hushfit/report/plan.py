"""What a first plan can estimate, as a table for the terminal and the app."""

from hushfit.design.plans.evaluation import EFFECT, Evaluation
from hushfit.report.table import Table


def precision_table(evaluation: Evaluation) -> Table:
    return Table(
        title="Precision of each coded coefficient",
        headers=["Term", "Standard error (σ)", "VIF", "Power (%)"],
        rows=[(it.name, it.se, it.vif, 100 * it.power) for it in evaluation.coefficients],
        formats={1: ".3f", 2: ".2f", 3: ".0f"},
        note=(
            f"Power is the chance of p < 0.05 for a term that changes the result by {EFFECT:g} σ; "
            "80% is the usual aim. A variance inflation factor (VIF) of 1 means that the term is "
            "estimated independently of the others."
        ),
    )
