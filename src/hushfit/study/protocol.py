"""The paper's protocol from end to end."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypedDict

from hushfit.errors import HushfitError, Parameter
from hushfit.explain import Explanation, explain
from hushfit.measurements.panels import Panels
from hushfit.model import Model
from hushfit.model.acoustic.panel import Panel
from hushfit.model.calibrating import calibrated, guarded
from hushfit.model.predictors import Equation
from hushfit.parallel import Progress, no_progress
from hushfit.study.audit import Audit, outer_folds, quick_check, run_audit
from hushfit.study.contender import Contender
from hushfit.study.ensembles import Boosted, Forests, search_boosting, search_forests
from hushfit.study.multigene import Multigene, search_multigene
from hushfit.study.regressions import Regressions, fit_regressions
from hushfit.study.sampling import SamplingPlan, sampling_plan
from hushfit.study.settings import PAPER, Settings
from hushfit.study.split import Partition, SplitSearch, search_splits
from hushfit.tables import Dataset
from hushfit.validation import HeldOut


@dataclass(frozen=True, kw_only=True, eq=False)
class Study:
    dataset: Dataset
    settings: Settings
    seed: int
    plan: SamplingPlan
    split: SplitSearch
    regressions: Regressions
    forests: Forests
    boosted: Boosted
    multigene: Multigene
    explanation: Explanation
    """Of the final equation."""
    quick_check: HeldOut
    audit: Audit | None = None
    before_audit: "Study | None" = None

    @property
    def partition(self) -> Partition:
        return self.split.partition

    @property
    def contenders(self) -> dict[str, Contender]:
        """The models of table 12, by name."""
        steps = (self.regressions, self.forests, self.boosted, self.multigene)
        return {name: model for step in steps for name, model in step.contenders.items()}

    @property
    def held_out(self) -> HeldOut:
        """The best evidence so far of how the multigene protocol does on unseen rows."""
        return self.audit.held_out["multigene"] if self.audit else self.quick_check

    @cached_property
    def model(self) -> Model:
        """The final equation with its guard. Its interval never rests on the test rows' errors."""
        data, panel = self.dataset, None
        if isinstance(data, Panels):
            panel = Panel(area_m2=data.area_m2, mass=data.mass_of_inputs).as_shown_by(
                data.X, data.y
            )
        model = guarded("multigene", Equation(self.multigene.final.formula), data, panel)
        folds = outer_folds(data, self.settings, self.seed)
        return calibrated(model, model.bounds.clip(data.X, self.held_out.scored), folds, self.seed)

    def audited(self, *, n_jobs: int = 1, progress: Progress = no_progress) -> "Study":
        """The same study with its audit, on whose predictions `model` is then calibrated."""
        audit = run_audit(
            self.dataset, self.settings, seed=self.seed, n_jobs=n_jobs, progress=progress
        )
        return replace(self, audit=audit, before_audit=self.before_audit or self)


class _Run(TypedDict):
    seed: int
    n_jobs: int
    progress: Progress


def run_study(
    dataset: Dataset,
    settings: Settings = PAPER,
    *,
    seed: int = 0,
    test_rows: Sequence[int] | None = None,
    pick: int | None = None,
    n_jobs: int = 1,
    progress: Progress = no_progress,
) -> Study:
    """Every result of the paper, for this table. `Study.audited` adds what the paper lacks.

    `test_rows`, positions from 0, fixes the split. `pick` is the ID of the final equation.
    """
    if dataset.derived:
        raise HushfitError(
            "The paper's protocol has no derived inputs. Leave out ", Parameter("derive"), "."
        )
    run = _Run(seed=seed, n_jobs=n_jobs, progress=progress)
    split = search_splits(dataset, settings, seed=seed, test_rows=test_rows, progress=progress)
    # The steps that can refuse their input come before the slow ones.
    multigene = search_multigene(split.partition, settings, pick=pick, **run)
    checked = quick_check(dataset, settings, **run)
    return Study(
        dataset=dataset,
        settings=settings,
        seed=seed,
        plan=sampling_plan(dataset),
        split=split,
        regressions=fit_regressions(split.partition, settings),
        forests=search_forests(split.partition, settings, **run),
        boosted=search_boosting(split.partition, settings, **run),
        multigene=multigene,
        explanation=explain(multigene.final.formula.evaluate, dataset.X, dataset.inputs, seed=seed),
        quick_check=checked,
    )
