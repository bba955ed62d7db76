"""Writing results so that a failure, an interruption or a second run loses nothing."""

import os
import uuid
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from hushfit.errors import HushfitError

MODEL_FILE = "model.json"
EARLIER_RUNS = "earlier"
_RUN_CONTENTS = ("report.html", "tables.xlsx", "figures/figure-??-*", "figures/figure-audit.*")


def write_files(contents: Mapping[Path, str | bytes], *, inputs: Iterable[Path] = ()) -> None:
    """Write every file beside its place, and only then move them all into place.

    `inputs` are the user's own files, which are never overwritten.
    """
    refuse_to_overwrite(contents, inputs)
    drafts = {path: path.parent / f".{uuid.uuid4().hex}.tmp" for path in contents}
    try:
        for path, content in contents.items():
            _refuse_to_replace(path)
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
    folder: Path,
    contents: Mapping[str, str | bytes],
    *,
    inputs: Iterable[Path] = (),
    interim_model: str | None = None,
) -> Path | None:
    """Write a run's files, `MODEL_FILE` among them, into `folder`.

    A different model that is already there is kept, with its report. Returns where.
    `interim_model` is one that this same run wrote earlier, and is not worth keeping.
    """
    from filelock import FileLock

    model, inputs = _encoded(contents[MODEL_FILE]), tuple(inputs)
    # The model lands last, so that it is never newer than the report beside it.
    files = {folder / name: contents[name] for name in sorted(contents, key=MODEL_FILE.__eq__)}
    refuse_to_overwrite(files, inputs)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"):
            if interim_model and _holds(folder, _encoded(interim_model)):
                write_files(files)
                _drop_needless_copy(folder, model)
            elif _holds(folder, model):
                write_files(files)
            else:
                return _replace_run(folder, files, inputs)
    except OSError as error:
        raise _cannot_write(folder, error) from error
    return None


def refuse_to_overwrite(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    for source in filter(os.path.exists, inputs):
        if _is_among(source, outputs):
            raise HushfitError(f"{source} is an input and would be overwritten. Change --out.")


def _holds(folder: Path, model: bytes) -> bool:
    return (folder / MODEL_FILE).is_file() and (folder / MODEL_FILE).read_bytes() == model


def _run_files(folder: Path) -> list[Path]:
    found = (path for pattern in (*_RUN_CONTENTS, MODEL_FILE) for path in folder.glob(pattern))
    return [path for path in found if path.is_file()]


def _replace_run(
    folder: Path, files: Mapping[Path, str | bytes], inputs: Iterable[Path]
) -> Path | None:
    # Without a model the files are the user's own, and only those in the way are moved.
    displaced = _run_files(folder) if (folder / MODEL_FILE).exists() else files
    earlier = [path for path in displaced if path.is_file() and not _is_among(path, inputs)]
    kept = folder / EARLIER_RUNS / str(_last_kept(folder) + 1)
    copies = {kept / path.relative_to(folder): path.read_bytes() for path in earlier}
    # The copies land first, so a process that is killed halfway has lost nothing.
    write_files({**copies, **files})
    for stale in earlier - files.keys():
        stale.unlink()
    return kept if earlier else None


def _last_kept(folder: Path) -> int:
    """The highest number in use. A failed run may have left a folder with no results in it."""
    root = folder / EARLIER_RUNS
    used = (path.relative_to(root).parts[0] for path in root.rglob("[!.]*") if path.is_file())
    return max((int(name) for name in used if name.isdecimal()), default=0)


def _drop_needless_copy(folder: Path, model: bytes) -> None:
    """A repeated run's interim model has set aside the very model that the run ends with."""
    kept = folder / EARLIER_RUNS / str(_last_kept(folder))
    if _holds(kept, model):
        for path in _run_files(kept):
            path.unlink()
        for emptied in (kept / "figures", kept, kept.parent):
            with suppress(OSError):
                emptied.rmdir()


def _is_among(path: Path, others: Iterable[Path]) -> bool:
    return path.exists() and any(map(path.samefile, filter(os.path.exists, others)))


def _refuse_to_replace(path: Path) -> None:
    """Renaming over a file asks nothing of the file itself."""
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        raise HushfitError(f"{path} is read-only, or is not a plain file. Choose another place.")


def _encoded(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def _cannot_write(path: Path, error: OSError) -> HushfitError:
    return HushfitError(
        f"Cannot write {path}: {error.strerror or error}. Close the file if it is open, "
        "free some space or choose another place."
    )
