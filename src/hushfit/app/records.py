"""The small JSON files in which a project remembers its choices and its latest run."""

from pathlib import Path
from typing import ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from hushfit.errors import HushfitError
from hushfit.files import write_files
from hushfit.fitting import FitSettings
from hushfit.tables import ReadOptions, Roles


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)
    FILE: ClassVar[str]

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        try:
            return cls.model_validate_json((folder / cls.FILE).read_bytes())
        except FileNotFoundError:
            return None
        except (OSError, ValidationError) as error:
            raise HushfitError(f"Cannot read {folder / cls.FILE}. Delete it to go on.") from error

    def write(self, folder: Path) -> None:
        write_files({folder / self.FILE: self.model_dump_json(indent=2) + "\n"})

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class Choices(Record):
    """What the options of `hushfit fit` and `hushfit study` would say."""

    FILE = "project.json"
    tables: tuple[str, ...] = ()
    reading: ReadOptions = ReadOptions()
    roles: Roles = Roles()
    area_m2: float | None = None
    fit: FitSettings = FitSettings()
    spectrum: bool = False
    test_rows: str = ""
    pick: int | None = None
    audit: bool = True


class Job(Record):
    FILE = "job.json"
    kind: Literal["fit", "study"]
    choices: Choices
    started: float
    state: Literal["running", "finished", "refused", "cancelled", "crashed"] = "running"
    stage: str = "Starting"
    done: int = 0
    total: int = 0
    message: str = ""
    """What to know while it runs, or why it was refused."""


class Cautions(Record):
    """What the run that made a model warned of."""

    FILE = "cautions.json"
    model_sha256: str
    texts: tuple[str, ...]
