"""What a user can choose about a fit, and the estimator that follows from it."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from hushfit.errors import HushfitError, Parameter
from hushfit.estimators.choices import FAMILIES, directions, law_for
from hushfit.estimators.deriving import inherited
from hushfit.formula.law import Law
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
    max_constants: int | None = None
    max_nodes: int | None = None
    increasing: tuple[str, ...] = ()
    decreasing: tuple[str, ...] = ()
    single_leaf: bool | None = None
    """Whether Rw is held to the mass law. By default a found formula is, if the specimens are."""
    formula: str | None = None
    """The user's own law for the main result, such as "a*lg(m) + b"."""
    start: dict[str, float] = field(default_factory=dict)
    """Starting values for any of its constants."""
    correct: bool = False
    """Whether to search for what it misses too."""

    def __post_init__(self) -> None:
        if self.model not in MODELS:
            raise HushfitError(
                f"There is no model {self.model!r}. Choose from {', '.join(MODELS)}."
            )
        if self.formula is None and (self.start or self.correct):
            raise HushfitError(
                Parameter("start"),
                " and ",
                Parameter("correct"),
                " apply to your own ",
                Parameter("formula"),
                ". Give one.",
            )
        if self.formula is not None and self.model != "formula":
            raise HushfitError(
                Parameter("formula"),
                " is a model itself, so leave out ",
                Parameter("model", self.model),
                ".",
            )
        if self.method != "formula" and self.is_limited:
            other = Parameter("model", self.model) if self.formula is None else Parameter("formula")
            raise HushfitError(
                "Limits on a formula's size or direction apply only to the default model. Leave "
                "them out, or leave out ",
                other,
                ".",
            )

    @property
    def is_limited(self) -> bool:
        """Whether the formula is held to a size or a direction."""
        sizes = self.max_constants, self.max_nodes
        return sizes != (None, None) or bool(self.increasing or self.decreasing)

    @property
    def method(self) -> str:
        """The model, or "law" for the user's own formula."""
        return self.model if self.formula is None else "law"

    @property
    def chooses_terms(self) -> bool:
        """Whether the rows have a say in the formula's form."""
        return self.correct or self.method in ("formula", "multigene")

    @property
    def searches(self) -> bool:
        """Whether the model needs the compiled search."""
        return self.model == "multigene"

    def directions(self, dataset: Dataset) -> tuple[int, ...]:
        """For each input, and each derived one: 1 if it is increasing, -1 if decreasing, or 0."""
        return inherited(directions(dataset.columns, self.increasing, self.decreasing), dataset)

    def law(self, dataset: Dataset) -> Law | None:
        """The user's own formula, as it is read for this table."""
        return None if self.formula is None else law_for(dataset, self.formula, self.start)

    def without_law(self) -> "FitSettings":
        return replace(self, formula=None, start={}, correct=False)

    def for_another_result(self) -> "FitSettings":
        single_leaf = self.single_leaf and None
        return replace(self.without_law(), increasing=(), decreasing=(), single_leaf=single_leaf)

    def check(self, dataset: Dataset) -> None:
        """Refuse what does not suit the table, before any fold starts."""
        self.panel(dataset)
        self.directions(dataset)
        self.law(dataset)
        self.estimator(dataset)

    def panel(self, dataset: Dataset, training: Dataset | None = None) -> Panel | None:
        """What a model of Rw keeps of its test, as the `training` rows, or all, show it."""
        if not isinstance(dataset, Panels):
            if self.single_leaf:
                raise HushfitError(*NEEDS_MASS)
            return None
        panel, rows = (
            Panel(area_m2=dataset.area_m2, mass=dataset.mass_of_inputs),
            training or dataset,
        )
        if self.single_leaf is None and self.formula is None:
            return panel.as_shown_by(rows.X, rows.y)
        return replace(panel, single_leaf=bool(self.single_leaf))

    def estimator(self, dataset: Dataset) -> "FormulaEstimator":
        """A new, unfitted estimator. Each is slow to import, so it waits until chosen."""
        if self.formula is not None:
            from hushfit.estimators.law import LawRegressor

            return LawRegressor(self.formula, start=self.start, correct=self.correct)
        if self.model == "formula":
            from hushfit.estimators.formula import FormulaRegressor

            signs = dict(zip(dataset.columns, self.directions(dataset), strict=True))
            offered = dataset.offered().inputs
            return FormulaRegressor(
                max_constants=self.max_constants,
                max_nodes=self.max_nodes,
                increasing=[it.label for it in offered if signs[it] > 0],
                decreasing=[it.label for it in offered if signs[it] < 0],
                random_state=self.seed,
            )
        if self.model == "multigene":
            from hushfit.estimators.multigene import MultigeneRegressor

            return MultigeneRegressor(random_state=self.seed)
        from hushfit.estimators.baselines import quadratic_terms
        from hushfit.estimators.regressions import RegressionFamily

        cells = len(dataset.y) * quadratic_terms(dataset.offered())
        if self.model in ("interaction", "quadratic") and cells > MAX_REGRESSION_CELLS:
            raise HushfitError(
                f"The {self.model} model is limited to {MAX_REGRESSION_CELLS:,} rows times terms; "
                f"this table has about {cells:,}. Use fewer ",
                Parameter("inputs"),
                ", or another ",
                Parameter("model"),
                ".",
            )
        return RegressionFamily(self.model)
