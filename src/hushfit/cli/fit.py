"""`hushfit fit`: a table in; a model, a report and honest scores out."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hushfit.cli import options as shared
from hushfit.cli import panel_options, table_options
from hushfit.cli.naming import as_option
from hushfit.cli.terminal import (
    mention_compiling,
    notify,
    print_json,
    print_paragraphs,
    print_table,
    progress_bar,
)

if TYPE_CHECKING:
    from hushfit.fitting import FitResult
    from hushfit.fitting.spectra import SpectrumResult
    from hushfit.tables import ReadOptions, Roles


@click.command("fit", short_help="Find a formula for a table, and test it.")
@table_options.tables
@click.option(
    "--out",
    type=Path,
    metavar="DIR",
    help="Folder for model.json and report.html.  [default: hushfit-<table's name>]",
)
@table_options.roles
@click.option(
    "--model",
    default="formula",
    show_default=True,
    metavar="NAME",
    help="formula, multigene, linear, exponential, interaction, quadratic, log-linear or log-log.",
)
@click.option(
    "--max-constants",
    type=click.IntRange(min=1),
    metavar="N",
    help="Fit no more constants than this; the report shows what each size costs.",
)
@click.option(
    "--max-nodes",
    type=click.IntRange(min=1),
    metavar="N",
    help="A limit on the inputs, operators and constants inside the terms.",
)
@click.option(
    "--increasing", multiple=True, metavar="COLUMN", help="The result never falls as this rises."
)
@click.option(
    "--decreasing", multiple=True, metavar="COLUMN", help="The result never rises as this rises."
)
@click.option(
    "--formula", metavar="EXPRESSION", help='Fit the constants of your own law: "a*lg(m)+b".'
)
@click.option(
    "--start", multiple=True, metavar="CONSTANT=VALUE", help="A starting value for one of them."
)
@click.option("--correct", is_flag=True, help="Also search for what your formula misses.")
@click.option("--figures", is_flag=True, help="Also write the figures, tables and LaTeX as files.")
@click.option("--spectrum", is_flag=True, help="Model R in every band, and not only Rw.")
@panel_options.area
@panel_options.single_leaf
@table_options.reading
@shared.seed
@shared.jobs
@shared.scheduler
@shared.as_json
def command(
    tables: tuple[Path, ...],
    out: Path | None,
    roles: "Roles",
    options: "ReadOptions",
    start: tuple[str, ...],
    figures: bool,
    spectrum: bool,
    area_m2: float | None,
    jobs: int,
    as_json: bool,
    **choices: Any,
) -> None:
    """Find a short formula for a table, and test it on rows that it never saw.

    TABLE is a CSV, TSV, xlsx, xls or ods file with one specimen to a row. Several tables are
    stacked, or joined on the specimen's name. Every result in it is fitted. Columns of
    frequency bands are rated, for Rw. A different model already in DIR is kept.
    """
    from hushfit._core.files import MODEL_FILE
    from hushfit.measurements.panels import Panels, load_dataset
    from hushfit.report.folder import REPORT_FILE, check_folder
    from hushfit.tables import describe_dataset

    dataset = load_dataset(tables, roles, options, area_m2=area_m2, spectrum=spectrum)
    folder = out or Path(f"hushfit-{tables[0].stem}")
    check_folder(folder, inputs=tables)
    notify(*describe_dataset(dataset))
    if isinstance(dataset, Panels) and dataset.bands and not spectrum:
        notify("The table has bands. To predict whole curves, and not only Rw, add --spectrum.")

    from hushfit.estimators.choices import parse_starts
    from hushfit.fitting import FitSettings

    settings = FitSettings(start=parse_starts(start), **choices)
    if figures and spectrum:
        raise click.UsageError("--figures is for a formula. Leave it out, or leave out --spectrum.")
    if settings.searches:
        mention_compiling()
    fit, write, summary, show = _spectrum_steps() if spectrum else _formula_steps(figures)
    with progress_bar() as progress:
        result = fit(dataset, settings, n_jobs=jobs, progress=progress)
        progress("Writing the report", 0, 1)
        kept = write(result, folder, inputs=tables)
    if as_json:
        print_json(summary(result))
    else:
        show(result)
    if kept:
        notify(f"The earlier model and its report are kept in {kept}")
    notify(f"Model:  {folder / MODEL_FILE}", f"Report: {(folder / REPORT_FILE).resolve()}")
    if figures:
        notify(f"For a paper: figures, tables.xlsx and formula.tex in {folder}")


def _formula_steps(figures: bool) -> tuple[Callable[..., Any], ...]:
    from hushfit.fitting import fit, summary
    from hushfit.report.fit import write_fit

    return fit, partial(write_fit, figures=figures), summary, _show


def _spectrum_steps() -> tuple[Callable[..., Any], ...]:
    from hushfit.fitting.spectra import SpectrumResult, fit_spectrum
    from hushfit.report.spectrum import write_spectrum

    return fit_spectrum, write_spectrum, SpectrumResult.summary, _show_spectrum


def _show(result: "FitResult") -> None:
    from hushfit.report.fit_tables import overview_table

    for own in result.results:
        _show_one(own)
    if result.others:
        print_table(overview_table(result))


def _show_one(result: "FitResult") -> None:
    from hushfit.fitting import verdicts
    from hushfit.formula.printing import legend, to_text
    from hushfit.report import certainty, fit_text
    from hushfit.report.acoustics.diagnosis import sentences
    from hushfit.report.analysis import prose
    from hushfit.report.analysis.tables import anova_table
    from hushfit.report.effects import tie_cautions
    from hushfit.report.fit_tables import score_table

    shown = fit_text.for_display(result)
    is_exact = shown == result.formula
    click.echo("\n" + to_text(shown, None if is_exact else fit_text.DISPLAY_DIGITS))
    remarks = legend(shown) + ([] if is_exact else ["rounded for display only"])
    if remarks:
        click.echo(f"  ({'; '.join(remarks)})")
    if result.found and result.certainty.constants.estimates:
        print_table(certainty.constant_table(result))
    if result.found:
        click.echo(f"The default formula:\n{to_text(result.found)}")
    scores = score_table(result)
    print_table(scores)
    print_paragraphs(
        scores.note,
        *(verdict.worded(as_option) for verdict in verdicts(result)),
        fit_text.scatter_sentence(result) if result.scatter or result.readings else "",
        fit_text.grouping_sentence(result),
        certainty.recurrence_sentence(result.certainty) if result.has_skill else "",
        fit_text.interval_sentence(result),
        fit_text.outlier_sentence(result),
        *tie_cautions(result.explanation),
        *sentences(result.diagnosis),
    )
    if analysis := result.analysis:
        print_table(anova_table(analysis.full, f"Analysis of variance of {analysis.title}"))
        print_paragraphs(
            *prose.findings(analysis, result.dataset), *prose.cautions(analysis, result.dataset)
        )


def _show_spectrum(result: "SpectrumResult") -> None:
    from hushfit.fitting.spectra import verdict
    from hushfit.formula.printing import legend, to_text
    from hushfit.report import spectrum
    from hushfit.report.acoustics.diagnosis import sentences
    from hushfit.report.fit_text import DISPLAY_DIGITS

    shown = spectrum.shown_formula(result)
    click.echo("\n" + to_text(shown, DISPLAY_DIGITS))
    click.echo(f"  ({'; '.join([*legend(shown), 'it gives the outline of each curve'])})")
    print_table(spectrum.score_table(result))
    print_paragraphs(
        verdict(result).text,
        spectrum.choice_sentence(result),
        *sentences(result.diagnosis),
    )
