import click
from click.testing import CliRunner

from hushfit.cli import table_options
from hushfit.cli.terminal import notify
from hushfit.measurements.panels import load_dataset
from hushfit.tables import describe_dataset


@click.command()
@click.argument("path")
@table_options.roles
@table_options.reading
def command(path, roles, options):
    notify(*describe_dataset(load_dataset([path], roles, options)))


def test_options_reach_the_reader_and_the_account_goes_to_standard_error(save, panels):
    path = save(panels.replace(",", "\t").replace(".", ","))
    arguments = "--delimiter tab --decimal comma --ignore fines --ignore shift --exclude S2"
    result = CliRunner().invoke(command, [str(path), *arguments.split()])
    assert result.stdout == ""
    assert result.stderr.splitlines() == [
        "Read lab.csv: utf-8, tab-separated, decimal comma",
        "Rows left out (1):",
        "  S2: excluded, as asked",
        "Result: Rw (dB): 12.1 to 22.5 in 8 rows",
        "Input:  Density (kg/m³): 700 to 1250; whole numbers",
        "Columns left out (3):",
        "  Specimen: specimen names",
        "  Fines (%), Shift (mm): ignored, as asked",
    ]


def test_a_long_list_is_shortened_and_control_characters_are_not_printed(save, panels):
    unmeasured = "".join(f"T\x1b{number},1,2,3,\n" for number in range(30))
    result = CliRunner().invoke(command, [str(save(panels + unmeasured))])
    assert r"T\x1b7 and 22 more: no value for Rw (dB)" in result.stderr
