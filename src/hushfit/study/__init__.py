"""The paper's protocol: each step as a call, the whole of it, and its audit."""

from hushfit.study.audit import Audit, run_audit
from hushfit.study.ensembles import search_boosting, search_forests
from hushfit.study.multigene import search_multigene
from hushfit.study.protocol import Study, run_study
from hushfit.study.regressions import fit_regressions
from hushfit.study.sampling import sampling_plan
from hushfit.study.settings import Settings
from hushfit.study.smote import smote
from hushfit.study.split import search_splits

__all__ = [
    "Audit",
    "Settings",
    "Study",
    "fit_regressions",
    "run_audit",
    "run_study",
    "sampling_plan",
    "search_boosting",
    "search_forests",
    "search_multigene",
    "search_splits",
    "smote",
]
