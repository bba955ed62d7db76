"""The process that runs the job of the project folder that it is given."""

import sys
import time
from functools import partial
from pathlib import Path

from hushfit._core.garbage import collect_garbage_seldom
from hushfit._core.wording import COMPILING
from hushfit.app.naming import as_label
from hushfit.app.project import Project
from hushfit.app.records import Choices, Fitted, Job
from hushfit.errors import HushfitError
from hushfit.tables.naming import find_rows

_SECONDS_BETWEEN_REPORTS = 0.3
_ALL_CORES = -1
_AUDITING = "The paper's results are ready below. The audit follows; cancelling keeps them."


class _Reporter:
    """Keeps the job's file up to date."""

    def __init__(self, job: Job, folder: Path) -> None:
        self._job, self._folder, self._reported = job, folder, 0.0

    def __call__(self, stage: str, done: int, total: int) -> None:
        if stage != self._job.stage or time.monotonic() > self._reported + _SECONDS_BETWEEN_REPORTS:
            self.update(stage=stage, done=done, total=total)

    def update(self, **changes: object) -> None:
        self._job, self._reported = self._job.but(**changes), time.monotonic()
        self._job.write(self._folder)

    def mention_compiling(self) -> None:
        from hushfit._search.genetic import is_compiled

        if not is_compiled():
            self.update(message=COMPILING)


def run(project: Project, job: Job) -> None:
    """Any fault but the user's ends the process with its traceback, and shows as a crash."""
    reporter = _Reporter(job, project.folder)
    try:
        {"fit": _fit, "study": _study}[job.kind](project, job.choices, reporter)
    except HushfitError as error:
        reporter.update(state="refused", message=error.worded(as_label))
    else:
        reporter.update(state="finished", message="")


def _fit(project: Project, choices: Choices, reporter: _Reporter) -> None:
    from hushfit.fitting import fit
    from hushfit.fitting.spectra import fit_spectrum
    from hushfit.report import spectrum
    from hushfit.report.fit import write_fit

    dataset = project.dataset(project.table(choices), choices)
    if choices.fit.searches:
        reporter.mention_compiling()
    if choices.spectrum:
        curves = fit_spectrum(dataset, choices.fit, n_jobs=_ALL_CORES, progress=reporter)
        write = partial(spectrum.write_spectrum, curves)
    else:
        result = fit(dataset, choices.fit, n_jobs=_ALL_CORES, progress=reporter)
        write = partial(write_fit, result, figures=choices.figures)
    reporter("Writing the report", 0, 1)
    write(project.folder)
    Fitted(choices=choices).write(project.folder)


def _study(project: Project, choices: Choices, reporter: _Reporter) -> None:
    from hushfit.report.study import write_study
    from hushfit.study import run_study

    write = partial(write_study, folder=project.folder, progress=reporter)
    table = project.table(choices)
    dataset = project.dataset(table, choices).alone()
    reporter.mention_compiling()
    study = run_study(
        dataset,
        project.study_settings(),
        seed=choices.fit.seed,
        test_rows=find_rows([choices.test_rows], table, dataset) if choices.test_rows else None,
        pick=choices.pick,
        n_jobs=_ALL_CORES,
        progress=reporter,
    )
    write(study)
    Fitted(choices=choices).write(project.folder)
    if choices.audit:
        reporter.update(message=_AUDITING)
        write(study.audited(n_jobs=_ALL_CORES, progress=reporter))


if __name__ == "__main__":
    collect_garbage_seldom()
    folder = Path(sys.argv[1])
    if job := Job.read(folder):
        run(Project(folder), job)
