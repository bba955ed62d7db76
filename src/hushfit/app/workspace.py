"""The work folder: a plain folder for each project, and one for each rating of spectra."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from hushfit._core.files import MODEL_FILE, write_files
from hushfit.app.project import CHANGING, TABLES, Project
from hushfit.app.records import Choices
from hushfit.app.shelves import Shelf
from hushfit.app.uploads import Upload
from hushfit.model.acoustic import rubber_pu
from hushfit.model.file import parse
from hushfit.tables import ReadOptions

_SPECTRA = "spectra"


@dataclass(frozen=True, slots=True)
class Workspace:
    """A name from a request is only ever compared with those in the folder."""

    folder: Path

    @property
    def built_in(self) -> Project:
        return Project(self.folder / rubber_pu.NAME)

    @property
    def shelves(self) -> dict[str, Shelf]:
        """A folder that a command wrote is a project too."""
        reserved = (rubber_pu.NAME, _SPECTRA)
        return {
            "projects": Shelf(self.folder, (Choices.FILE, MODEL_FILE), reserved),
            "spectra": Shelf(self.folder / _SPECTRA),
        }

    def projects(self) -> list[Project]:
        """The latest first."""
        return list(map(Project, self.shelves["projects"].folders().values()))

    def project(self, name: str) -> Project | None:
        is_known = name == rubber_pu.NAME or name in {it.name for it in self.folder.glob("[!.]*/")}
        return Project(self.folder / name) if is_known else None

    def add_project(self, uploads: Sequence[Upload], reading: ReadOptions) -> Project:
        with CHANGING:
            project = self._new_project(uploads[0])
            project.add_tables(uploads, reading)
        return project

    def add_model(self, upload: Upload) -> Project:
        parse(upload.content, name=upload.file_name())
        with CHANGING:
            project = self._new_project(upload)
            write_files({project.folder / MODEL_FILE: upload.content})
        return project

    def ratings(self) -> dict[str, Path]:
        """The folders of rated spectra by name, the latest first."""
        return self.shelves["spectra"].folders()

    def add_rating(self, upload: Upload, contents: Mapping[str, str | bytes]) -> str:
        with CHANGING:
            folder = self.shelves["spectra"].place_for(upload)
            files = {folder / name: content for name, content in contents.items()}
            write_files(files | {folder / TABLES / upload.file_name(): upload.content})
        return folder.name

    def _new_project(self, upload: Upload) -> Project:
        return Project(self.shelves["projects"].place_for(upload))
