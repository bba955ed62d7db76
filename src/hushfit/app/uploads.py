"""Uploaded files. A browser's file name is only a hint, and never a path."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files
from itertools import count

_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(?:com|lpt)\w", re.IGNORECASE)
_LONGEST_STEM = 50


@dataclass(frozen=True, slots=True)
class Upload:
    hint: str
    content: bytes

    def folder_name(self, taken: Iterable[str]) -> str:
        return _unused(self._parts()[0], "", taken)

    def file_name(self, taken: Iterable[str] = ()) -> str:
        return _unused(*self._parts(), taken)

    def _parts(self) -> tuple[str, str]:
        """A stem and a suffix that every file system allows."""
        name = re.split(r"[/\\]", self.hint)[-1]
        suffix = "".join(re.findall(r"\.[A-Za-z]{1,5}\Z", name))
        stem = "-".join(re.findall(r"\w+", name.removesuffix(suffix)))[:_LONGEST_STEM] or "table"
        return f"{stem}-table" if _WINDOWS_DEVICE.fullmatch(stem) else stem, suffix


def sample(name: str) -> Upload:
    """One of the simulated sample files, as if it had been chosen."""
    return Upload(name, (files("hushfit") / "samples" / name).read_bytes())


def _unused(stem: str, suffix: str, taken: Iterable[str]) -> str:
    known = {name.casefold() for name in taken}
    names = (f"{stem}-{copy}{suffix}" if copy > 1 else stem + suffix for copy in count(1))
    return next(name for name in names if name.casefold() not in known)
