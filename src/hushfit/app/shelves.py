"""Folders of work side by side. Each can be renamed, removed and put back."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from hushfit._core.files import patiently
from hushfit.app.uploads import Upload
from hushfit.errors import HushfitError

_REMOVED = ".removed"


@dataclass(frozen=True, slots=True)
class Shelf:
    """A name from a request is only ever compared with those in the folder."""

    folder: Path
    signs: tuple[str, ...] = ("",)
    """A folder is on the shelf if it holds one of these files."""
    reserved: tuple[str, ...] = ()

    def folders(self) -> dict[str, Path]:
        """By name, the latest first."""
        found = (it for it in self.folder.glob("[!.]*/") if it.name not in self.reserved)
        own = [it for it in found if any((it / name).exists() for name in self.signs)]
        return {it.name: it for it in sorted(own, key=changed, reverse=True)}

    def removed(self) -> dict[str, Path]:
        return Shelf(self.folder / _REMOVED).folders()

    def place_for(self, hint: Upload) -> Path:
        """A folder that is not yet taken."""
        taken = (it.name for it in self.folder.glob("*"))
        return self.folder / hint.folder_name([*self.reserved, *taken])

    def rename(self, name: str, wish: str) -> None:
        if wish and wish != name:
            _move(self.folders(), name, self.place_for(Upload(wish, b"")))

    def remove(self, name: str) -> None:
        _move(self.folders(), name, Shelf(self.folder / _REMOVED).place_for(Upload(name, b"")))

    def restore(self, name: str) -> None:
        _move(self.removed(), name, self.place_for(Upload(name, b"")))


def changed(path: Path) -> datetime:
    """When a file, or the latest file in a folder, was written."""
    files = [it for it in path.glob("[!.]*") if it.is_file()] or [path]
    return datetime.fromtimestamp(max(it.stat().st_mtime for it in files))


def _move(folders: dict[str, Path], name: str, to: Path) -> None:
    """A name that has gone, as after a double click, needs nothing more."""
    try:
        if name in folders:
            to.parent.mkdir(exist_ok=True)
            patiently(folders[name].rename, to)
    except OSError as error:
        raise HushfitError(
            f"Cannot move {name}: {error.strerror}. Close any of its files that are open."
        ) from error
