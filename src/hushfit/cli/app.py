"""`hushfit app`: the same jobs in a browser."""

import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import click

from hushfit.cli.terminal import notify


@click.command(short_help="Do all of this in a browser.")
@click.option(
    "--folder",
    type=click.Path(file_okay=False, path_type=Path),
    default="hushfit-work",
    show_default=True,
    help="Where your tables, models and reports are kept.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="[default: the first free one from 8765]",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(folder: Path, port: int | None, no_browser: bool) -> None:
    """Fit, calculate, design and rate in a browser. Nothing leaves this computer.

    Each project is a folder that the other commands read too, as in
    `hushfit predict hushfit-work/panels density=900`.
    """
    from hushfit.app.server import listen, serve
    from hushfit.app.workspace import Workspace

    workspace, listener = Workspace(folder.resolve()), listen(port)
    address = "http://{}:{}/".format(*listener.getsockname())
    click.echo(f"hushfit is at {address}")
    notify(f"Your work is kept in {workspace.folder}. Press Ctrl-C to stop.")
    if not no_browser:
        # Some browsers return only when they are closed.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    with suppress(KeyboardInterrupt):
        serve(workspace, listener)
    for project in workspace.projects():
        if project.runner.is_busy():
            notify(f"The work on {project.name} goes on. Start the app again to see or cancel it.")
