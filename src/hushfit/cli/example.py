"""`hushfit example`: sample files to start from."""

from pathlib import Path

import click

from hushfit.cli.terminal import notify
from hushfit.samples import write_examples


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def command(folder: Path) -> None:
    """Write simulated sample files to try the other commands on.

    A file that you have changed is never overwritten.
    """
    examples = write_examples(folder)
    for path in examples.ready:
        click.echo(path)
    for path in examples.kept:
        notify(f"Kept {path}, which differs from the sample. Delete it to get the sample back.")
    notify("The samples are simulated, not measured; README.txt says how.")
    notify(f'Try: hushfit fit "{folder / "panels_simulated.csv"}"')
