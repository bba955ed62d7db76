"""Refusing an output folder before the work starts, rather than after it."""

import os
from collections.abc import Iterable
from pathlib import Path

from hushfit._core.files import MODEL_FILE, refuse_to_overwrite
from hushfit.errors import HushfitError, Parameter

REPORT_FILE = "report.html"


def check_folder(folder: Path, *, inputs: Iterable[Path] = ()) -> None:
    """Raise what `files.write_run` would surely meet there. Nothing is created."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise HushfitError(
            f"{nearest} is a file, not a folder. Give ", Parameter("out"), " a folder."
        )
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise HushfitError(
            f"You may not write in {nearest}. Give ", Parameter("out"), " another folder."
        )
    outputs = [folder / MODEL_FILE, folder / REPORT_FILE]
    for path in filter(os.path.isdir, outputs):
        raise HushfitError(
            f"{path} is a folder, where a file must go. Give ",
            Parameter("out"),
            " another folder.",
        )
    refuse_to_overwrite(outputs, inputs)
