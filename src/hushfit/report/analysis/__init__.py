"""The section on the analysis of variance, for `analysis.html`, the workbook and the terminal."""

from dataclasses import dataclass

from hushfit.explain.regression import Analysis
from hushfit.report.analysis import prose, tables
from hushfit.report.analysis.diagnostics import diagnostics_chart, half_normal_chart
from hushfit.report.analysis.maps import surface_charts
from hushfit.report.chart import Chart
from hushfit.report.table import Table
from hushfit.tables import Dataset


@dataclass(frozen=True, slots=True, kw_only=True)
class AnalysisSection:
    introduction: str
    findings: list[str]
    cautions: list[str]
    reduction: str
    tables: dict[str, Table]
    """By the name of each one's sheet in a workbook."""
    half_normal: Chart | None
    maps: list[Chart]
    diagnostics: Chart | None

    @property
    def charts(self) -> list[Chart]:
        return [it for it in (self.half_normal, *self.maps, self.diagnostics) if it]


def analysis_section(analysis: Analysis, dataset: Dataset) -> AnalysisSection:
    response = prose.response(analysis, dataset)
    return AnalysisSection(
        introduction=prose.introduction(analysis, dataset),
        findings=prose.findings(analysis, dataset),
        cautions=prose.cautions(analysis, dataset),
        reduction=prose.reduction(analysis),
        tables=tables.sheets(analysis, dataset),
        half_normal=half_normal_chart(analysis.effects, response) if analysis.effects else None,
        maps=surface_charts(analysis, response),
        diagnostics=diagnostics_chart(analysis, response) if analysis.full.error.df > 1 else None,
    )
