"""Writing results so that a failure, an interruption or a second run loses nothing."""

import os
import shutil
import uuid
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path

from hushfit.errors import HushfitError

MODEL_FILE = "model.json"
EARLIER_RUNS = "earlier"
_RUN_CONTENTS = (MODEL_FILE, "report.html", "tables.xlsx", "figures")


def write_files(contents: Mapping[Path, str | bytes], *, inputs: Iterable[Path] = ()) -> None:
    """Write every file beside its place, and only then move them all into place.

    `inputs` are the user's own files, which are never overwritten.
    """
    refuse_to_overwrite(contents, inputs)
    drafts = {path: path.with_name(f".{uuid.uuid4().hex}.tmp") for path in contents}
    try:
        for path, content in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with drafts[path].open("xb") as draft:
                draft.write(_encoded(content))
                draft.flush()
                os.fsync(draft.fileno())
        for path in contents:
            drafts[path].replace(path)
    except OSError as error:
        raise _cannot_write(path, error) from error
    finally:
        for leftover in filter(os.path.exists, drafts.values()):
            leftover.unlink()


def write_run(
    folder: Path, contents: Mapping[str, str | bytes], *, inputs: Iterable[Path] = ()
) -> Path | None:
    """Write a run's files, `MODEL_FILE` among them, into `folder`.

    A different model that is already there is kept, with its report. Returns where.
    """
    from filelock import FileLock

    files = {folder / name: content for name, content in contents.items()}
    refuse_to_overwrite(files, inputs)
    model = folder / MODEL_FILE
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"):
            if not model.exists() or model.read_bytes() == _encoded(files[model]):
                write_files(files)
                return None
            kept, earlier_files = _copy_aside(folder)
            write_files(files)
            for stale in earlier_files - files.keys() - {Path(path) for path in inputs}:
                stale.unlink()
            return kept
    except OSError as error:
        raise _cannot_write(folder, error) from error


def refuse_to_overwrite(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    existing = [path for path in outputs if path.exists()]
    for source in filter(os.path.exists, inputs):
        if any(path.samefile(source) for path in existing):
            raise HushfitError(f"{source} is an input and would be overwritten. Change --out.")


def _copy_aside(folder: Path) -> tuple[Path, set[Path]]:
    numbered = (folder / EARLIER_RUNS / str(number) for number in count(1))
    kept = next(path for path in numbered if not path.exists())
    tops = [folder / name for name in _RUN_CONTENTS]
    files = {path for top in tops for path in (top, *top.glob("*")) if path.is_file()}
    for path in files:
        copy = kept / path.relative_to(folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(path, copy)
    return kept, files


def _encoded(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def _cannot_write(path: Path, error: OSError) -> HushfitError:
    return HushfitError(
        f"Cannot write {path}: {error.strerror or error}. Close the file if it is open, "
        "free some space or choose another place."
    )
