"""`hushfit study`: the paper's whole protocol on a table, and its audit."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from hushfit.cli import options as shared
from hushfit.cli import table_options
from hushfit.cli.terminal import (
    mention_compiling,
    notify,
    print_json,
    print_paragraphs,
    print_table,
    progress_bar,
)

if TYPE_CHECKING:
    from hushfit.study import Study
    from hushfit.tables import ReadOptions, Roles


def _show_settings(context: click.Context, option: click.Parameter, wanted: bool) -> None:
    if wanted:
        from hushfit.study import Settings

        click.echo(Settings().to_toml(), nl=False)
        context.exit()


@click.command("study", short_help="Run the paper's whole protocol, with every table and figure.")
@table_options.tables
@click.option(
    "--out",
    type=Path,
    metavar="DIR",
    help="Folder for the results.  [default: hushfit-<table's name>-study]",
)
@table_options.roles
@click.option(
    "--test-rows",
    multiple=True,
    metavar="SPECIMENS",
    help="Fix the split: names, or rows as a spreadsheet counts them: S03,S11,17.",
)
@click.option(
    "--pick", type=click.IntRange(min=1), metavar="ID", help="The final equation, from figure 13."
)
@click.option(
    "--settings",
    "settings_file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A TOML file that changes numbers of the protocol.",
)
@click.option(
    "--show-settings",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_settings,
    help="Print the paper's settings as such a file, and exit.",
)
@click.option("--no-audit", is_flag=True, help="Skip the rerun on rows that it never saw.")
@table_options.reading
@shared.seed
@shared.jobs
@shared.scheduler
@shared.as_json
def command(
    tables: tuple[Path, ...],
    out: Path | None,
    roles: "Roles",
    test_rows: tuple[str, ...],
    pick: int | None,
    settings_file: Path | None,
    no_audit: bool,
    options: "ReadOptions",
    seed: int,
    jobs: int,
    as_json: bool,
) -> None:
    """Run the paper's protocol: SMOTE, regressions, trees and the multigene search.

    DIR gets report.html, model.json, tables.xlsx and figures/. Then an audit reruns the protocol
    in folds that it never sees, and adds the error figure that is safe to quote.
    """
    from hushfit.measurements.band_tables import read_tables
    from hushfit.measurements.panels import make_dataset
    from hushfit.report.folder import REPORT_FILE, check_folder
    from hushfit.tables import describe_dataset

    table = read_tables(tables, options)
    dataset = make_dataset(table, roles).alone()
    folder = out or Path(f"hushfit-{tables[0].stem}-study")
    check_folder(folder, inputs=tables)
    notify(*describe_dataset(dataset))

    from hushfit.report.study import study_record, write_study
    from hushfit.study import Settings, run_study
    from hushfit.tables.naming import find_rows

    settings = Settings.read(settings_file) if settings_file else Settings()
    rows = find_rows(test_rows, table, dataset) if test_rows else None
    mention_compiling()
    with progress_bar() as progress:
        study = run_study(
            dataset, settings, seed=seed, test_rows=rows, pick=pick, n_jobs=jobs, progress=progress
        )
        kept = write_study(study, folder, inputs=tables, progress=progress)
    if not no_audit:
        notify(f"The paper's results are in {folder}. The audit follows; Ctrl-C keeps them.")
        with progress_bar() as progress:
            study = study.audited(n_jobs=jobs, progress=progress)
            kept = write_study(study, folder, inputs=tables, progress=progress) or kept
    if as_json:
        print_json(study_record(study))
    else:
        _show(study)
    if kept and kept.exists():
        notify(f"The earlier model and its report are kept in {kept}")
    notify(f"Report: {(folder / REPORT_FILE).resolve()}")


def _show(study: "Study") -> None:
    from hushfit.formula.printing import to_text
    from hushfit.report.fit_text import DISPLAY_DIGITS
    from hushfit.report.study import prose
    from hushfit.report.study.model_tables import overview

    final = study.multigene.final
    click.echo(f"\nEquation {final.id}, rounded for display:")
    click.echo(to_text(prose.readable(final.formula, study), DISPLAY_DIGITS))
    print_table(overview(study))
    print_paragraphs(prose.figure_to_quote(study), *prose.verdicts(study))
