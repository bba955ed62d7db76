"""Writing results so that a failure, an interruption or a second run loses nothing."""

import errno
import os
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from hushfit.errors import HushfitError

MODEL_FILE = "model.json"
EARLIER_RUNS = "earlier"
_RUN_CONTENTS = (
    "report.html",
    "tables.xlsx",
    "formula.tex",
    "figures/figure-[0-9]*-*",
    "figures/figure-audit.*",
)
_SECONDS_TO_WRITE = 10
_OPEN_FILES_ARE_LOCKED = os.name == "nt"
_PATIENCE_S = 5

Result = TypeVar("Result")


class _InUseError(HushfitError):
    """A file cannot be replaced, because another program keeps it open."""

    def __init__(self, path: Path, remedy: str = "Close it, and try again.") -> None:
        super().__init__(f"Cannot replace {path}, which is open in another program. {remedy}")
        self.path = path


def patiently(action: Callable[..., Result], *arguments: Path) -> Result:
    """Read, move or delete a file, waiting while a reader or a virus scanner has it open."""
    deadline = time.monotonic() + _PATIENCE_S
    while _OPEN_FILES_ARE_LOCKED and time.monotonic() < deadline:
        with suppress(PermissionError):
            return action(*arguments)
        time.sleep(0.02)
    return action(*arguments)


def read_at_most(path: Path, size: int) -> bytes:
    """Windows says only "Permission denied" of a folder, and of a file that is locked."""
    if path.is_dir():
        raise OSError(errno.EISDIR, "It is a folder", str(path))
    try:
        with patiently(lambda: path.open("rb")) as file:
            return file.read(size)
    except PermissionError as error:
        if _OPEN_FILES_ARE_LOCKED:
            error.strerror = "It is locked by another program, or is not yours to read"
        raise


def write_files(contents: Mapping[Path, str | bytes], *, inputs: Iterable[Path] = ()) -> None:
    """Write every file beside its place, and only then move them all into place.

    `inputs` are the user's own files, which are never overwritten.
    """
    refuse_to_overwrite(contents, inputs)
    with _drafted(contents) as land:
        land(contents)


def write_keeping(
    contents: Mapping[Path, str | bytes], *, inputs: Iterable[Path] = ()
) -> Path | None:
    """Write files into one folder. Any others that they replace are kept. Returns where."""
    refuse_to_overwrite(contents, inputs)
    (folder,) = {path.parent for path in contents}
    with _explained(folder):
        differing = [it for it, new in contents.items() if it.is_file() and not _holds(it, new)]
        _, *rest = contents
        return _replace(folder, contents, kept=differing, removed=list(filter(Path.is_file, rest)))


def write_run(
    folder: Path,
    contents: Mapping[str, str | bytes],
    *,
    inputs: Iterable[Path] = (),
    interim_model: str | None = None,
) -> Path | None:
    """Write a run's files, `MODEL_FILE` among them, into `folder`.

    An earlier run is kept, unless it gave the same model and is unedited. Returns where.
    `interim_model` is one that this same run wrote earlier, and is not worth keeping.
    If one of the earlier files stays open, it is this run that is kept, and the error says where.
    """
    from filelock import FileLock

    model, inputs = folder / MODEL_FILE, tuple(inputs)
    files = {folder / name: contents[name] for name in sorted(contents, key=MODEL_FILE.__ne__)}
    refuse_to_overwrite(files, inputs)
    with _explained(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"):
            # Without a model the files are the user's own, and only those in the way are moved.
            displaced = _run_files(folder) if model.exists() else filter(Path.is_file, files)
            earlier = [path for path in displaced if not _is_among(path, inputs)]
            is_interim = interim_model is not None and _holds(model, interim_model)
            is_own = (is_interim or _holds(model, files[model])) and not _is_edited(earlier, model)
            removed = [path for path in earlier if path != model]
            try:
                kept = _replace(folder, files, kept=[] if is_own else earlier, removed=removed)
            except _InUseError as error:
                shelf = _next_shelf(folder)
                write_files({shelf / name: content for name, content in contents.items()})
                remedy = f"The new results are in {shelf} instead. Close it before the next run."
                raise _InUseError(error.path, remedy) from error
            if is_interim and is_own:
                _drop_needless_copy(folder, files[model])
            return kept


def refuse_to_overwrite(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    for source in filter(os.path.exists, inputs):
        if _is_among(source, outputs):
            raise HushfitError(
                f"{source} is an input and would be overwritten. Choose another place."
            )


def _holds(path: Path, content: str | bytes) -> bool:
    return path.is_file() and _read(path) == _encoded(content)


def _is_edited(run: Iterable[Path], model: Path) -> bool:
    """Whether the user has saved one of a run's files since it was written."""
    return any(path.stat().st_mtime > model.stat().st_mtime + _SECONDS_TO_WRITE for path in run)


def _run_files(folder: Path) -> list[Path]:
    found = (path for pattern in (*_RUN_CONTENTS, MODEL_FILE) for path in folder.glob(pattern))
    return [path for path in found if path.is_file()]


def _replace(
    folder: Path, files: Mapping[Path, str | bytes], kept: Sequence[Path], removed: Sequence[Path]
) -> Path | None:
    """Copy what is `kept`, clear away what is `removed`, and put the `files` in, in their order.

    Wherever that is cut short, nothing is lost, and no old file stands beside a new one.
    """
    shelf = _next_shelf(folder)
    copies = {shelf / path.relative_to(folder): _read(path) for path in kept}
    first, *rest = files
    with _drafted({**copies, **files}) as land, ExitStack() as undo:
        undo.callback(_unlink, copies)
        land(copies)
        for path, copy in zip(kept, copies, strict=True):
            os.utime(copy, (path.stat().st_atime, path.stat().st_mtime))
        asides = {path: _beside(path) for path in removed}
        for path, aside in asides.items():
            # On Windows this fails for a file that is open, before anything has been replaced.
            with _explained(path), _unless_in_use(path):
                patiently(path.replace, aside)
            undo.callback(patiently, aside.replace, path)
        land([first])
        undo.pop_all()
        _unlink(asides.values())
        land(rest)
    return shelf if kept else None


@contextmanager
def _drafted(contents: Mapping[Path, str | bytes]) -> Iterator[Callable[[Iterable[Path]], None]]:
    """Write each file beside its place. The function that is given moves some of them there."""
    drafts = {path: _beside(path) for path in contents}

    def land(paths: Iterable[Path]) -> None:
        for path in paths:
            with _explained(path), _unless_in_use(path):
                patiently(drafts[path].replace, path)

    try:
        for path, content in contents.items():
            _refuse_to_replace(path)
            with _explained(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                with drafts[path].open("xb") as draft:
                    draft.write(_encoded(content))
                    draft.flush()
                    os.fsync(draft.fileno())
        yield land
    finally:
        _unlink(drafts.values())


def _beside(path: Path) -> Path:
    return path.parent / f".{uuid.uuid4().hex}.tmp"


def _read(path: Path) -> bytes:
    with _unless_in_use(path):
        return patiently(path.read_bytes)


def _unlink(paths: Iterable[Path]) -> None:
    """These are only spare copies, so one that stays open is left, and fails nothing."""
    for path in filter(os.path.exists, paths):
        with suppress(PermissionError):
            patiently(path.unlink)


def _next_shelf(folder: Path) -> Path:
    return folder / EARLIER_RUNS / str(_last_kept(folder) + 1)


def _last_kept(folder: Path) -> int:
    """The highest number in use. A failed run may have left a folder with no results in it."""
    root = folder / EARLIER_RUNS
    used = (path.relative_to(root).parts[0] for path in root.rglob("[!.]*") if path.is_file())
    return max((int(name) for name in used if name.isdecimal()), default=0)


def _drop_needless_copy(folder: Path, model: str | bytes) -> None:
    """A repeated run's interim model has set aside the very model that the run ends with."""
    kept = folder / EARLIER_RUNS / str(_last_kept(folder))
    if _holds(kept / MODEL_FILE, model) and not _is_edited(_run_files(kept), kept / MODEL_FILE):
        _unlink(_run_files(kept))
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


@contextmanager
def _unless_in_use(path: Path) -> Iterator[None]:
    try:
        yield
    except PermissionError as error:
        if _OPEN_FILES_ARE_LOCKED:
            raise _InUseError(path) from error
        raise


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise HushfitError(
            f"Cannot write {path}: {error.strerror or error}. "
            "Free some space, or choose another place."
        ) from error
