"""The sample files, all of them simulated, and copying them to a user's folder."""

from dataclasses import dataclass
from importlib.resources import files
from os.path import lexists
from pathlib import Path

from hushfit._core.files import write_files


@dataclass(frozen=True, slots=True, kw_only=True)
class Examples:
    ready: tuple[Path, ...]
    """Files that now hold the sample, whether they were written or already there."""
    kept: tuple[Path, ...]
    """Files that differ from the sample of their name, and were left alone."""


def write_examples(folder: Path) -> Examples:
    """Write the samples that `folder` lacks. No existing file is touched."""
    samples = {it.name: it for it in files(__name__).iterdir() if not it.name.startswith("__")}
    contents = {folder / name: samples[name].read_bytes() for name in sorted(samples)}
    write_files({path: content for path, content in contents.items() if not lexists(path)})
    kept = tuple(path for path, content in contents.items() if not _holds(path, content))
    return Examples(ready=tuple(path for path in contents if path not in kept), kept=kept)


def _holds(path: Path, content: bytes) -> bool:
    try:
        return path.read_bytes() == content
    except OSError:
        return False
