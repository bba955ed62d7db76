"""What a user can choose about a fit, and the estimator that follows from it."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from hushfit.errors import HushfitError
from hushfit.estimators.choices import FAMILIES, directions
from hushfit.limits import MAX_REGRESSION_CELLS
from hushfit.measurements.panels import Panels
from hushfit.model.acoustic.panel import NEEDS_MASS, Panel
from hushfit.tables import Dataset

if TYPE_CHECKING:
    from hushfit.estimators.base import FormulaEstimator

MODELS = ("formula", "multigene", *FAMILIES)


@dataclass(frozen=True, slots=True, kw_only=True)
class FitSettings:
    """`increasing` and `decreasing` name inputs as a user types them, for the main result."""

    model: str = "formula"
    seed: int = 0
    max_nodes: int | None = None
    increasing: tuple[str, ...] = ()
    decreasing: tuple[str, ...] = ()
    single_leaf: bool | None = None
    """Whether Rw is held to the mass law. By default it is, if the specimens keep to it."""

    def __post_init__(self) -> None:
        if self.model not in MODELS:
            raise HushfitError(
                f"There is no model {self.model!r}. Choose from {', '.join(MODELS)}."
            )
        if self.model != "formula" and (
            self.max_nodes is not None or self.increasing or self.decreasing
        ):
            raise HushfitError(
                "--max-nodes, --increasing and --decreasing apply only to the default model. "
                f"Leave them out, or leave out --model {self.model}."
            )

    @property
    def searches(self) -> bool:
        """Whether the model needs the compiled search."""
        return self.model not in FAMILIES

    def directions(self, dataset: Dataset) -> tuple[int, ...]:
        """For each input: 1 if it is increasing, -1 if decreasing, or else 0."""
        return directions(dataset.inputs, self.increasing, self.decreasing)

    def for_another_result(self) -> "FitSettings":
        return replace(self, increasing=(), decreasing=(), single_leaf=self.single_leaf and None)

    def check(self, dataset: Dataset) -> None:
        """Refuse what does not suit the table, before any fold starts."""
        self.panel(dataset)
        self.directions(dataset)
        self.estimator(dataset)

    def panel(self, dataset: Dataset, training: Dataset | None = None) -> Panel | None:
        """What a model of Rw keeps of its test, as the `training` rows, or all, show it."""
        if not isinstance(dataset, Panels):
            if self.single_leaf:
                raise HushfitError(NEEDS_MASS)
            return None
        panel, rows = (
            Panel(area_m2=dataset.area_m2, mass=dataset.mass_of_inputs),
            training or dataset,
        )
        if self.single_leaf is None:
            return panel.as_shown_by(rows.X, rows.y)
        return replace(panel, single_leaf=self.single_leaf)

    def estimator(self, dataset: Dataset) -> "FormulaEstimator":
        """A new, unfitted estimator. Each is slow to import, so it waits until chosen."""
        if self.model == "formula":
            from hushfit.estimators.formula import FormulaRegressor

            return FormulaRegressor(
                max_nodes=self.max_nodes,
                increasing=self.increasing,
                decreasing=self.decreasing,
                random_state=self.seed,
            )
        if self.model == "multigene":
            from hushfit.estimators.multigene import MultigeneRegressor

            return MultigeneRegressor(random_state=self.seed)
        from hushfit.estimators.baselines import quadratic_terms
        from hushfit.estimators.regressions import RegressionFamily

        cells = len(dataset.y) * quadratic_terms(dataset.inputs)
        if self.model in ("interaction", "quadratic") and cells > MAX_REGRESSION_CELLS:
            raise HushfitError(
                f"The {self.model} model is limited to {MAX_REGRESSION_CELLS:,} rows times "
                f"terms; this table has about {cells:,}. Use fewer --inputs, or another --model."
            )
        return RegressionFamily(self.model)
