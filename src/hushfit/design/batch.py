"""Specimens to make, as a sheet that the laboratory fills in and passes to `fit`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from hushfit.arrays import significant
from hushfit.columns import Column
from hushfit.design.proposal import Estimate, Recipe
from hushfit.errors import HushfitError
from hushfit.files import write_files
from hushfit.limits import MAX_BATCH
from hushfit.predicting import ANSWER_COLUMNS
from hushfit.tables import table_file, to_csv


@dataclass(frozen=True, slots=True, kw_only=True)
class Suggestion:
    specimen: str
    recipe: Recipe
    estimate: Estimate | None = None
    """None in a first plan, which has no model."""
    candidate: int | None = None
    """Its position among the candidates that were given."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Batch:
    target: Column
    suggestions: tuple[Suggestion, ...]
    """The most useful first."""
    notices: tuple[str, ...] = ()

    @property
    def headers(self) -> list[str]:
        first = self.suggestions[0]
        answers = ANSWER_COLUMNS if first.estimate else ()
        return ["Specimen", *first.recipe.texts(), self.target.label, *answers]

    def rows(self) -> list[list[object]]:
        """The sheet's cells. The target's are empty."""
        return [
            [item.specimen, *item.recipe.record().values(), "", *_answer_cells(item.estimate)]
            for item in self.suggestions
        ]

    def to_csv(self) -> str:
        return to_csv(self.headers, self.rows())

    def file(self, name: str | Path) -> bytes:
        """As a workbook or as CSV, whichever the name ends in."""
        return table_file(name, self.headers, self.rows())

    def save(self, path: Path) -> None:
        """An earlier sheet may hold results, so it is never replaced."""
        if path.exists():
            raise HushfitError(f"{path} exists, and may hold results. Choose another name.")
        write_files({path: self.file(path)})

    def records(self) -> list[dict[str, object]]:
        return [
            {
                "specimen": item.specimen,
                "recipe": item.recipe.record(),
                **(item.estimate or Estimate()).record(),
            }
            for item in self.suggestions
        ]


def checked_count(asked: int | None, usual: int) -> int:
    count = min(usual, MAX_BATCH) if asked is None else asked
    if not 1 <= count <= MAX_BATCH:
        raise HushfitError(f"A batch holds 1 to {MAX_BATCH} specimens, not {count}.")
    return count


def shortage(found: int, asked: int) -> list[str]:
    if found == asked:
        return []
    return [f"Only {found} of the {asked} specimens are listed: no other new recipe is allowed."]


def fresh_names(count: int, taken: Iterable[str] = ()) -> Sequence[str]:
    """B1-01 and so on for a first plan, and the next batch number after that.

    Continuing the laboratory's own numbers could reuse that of a specimen left out of the fit.
    """
    numbered = (re.fullmatch(r"[Bb](\d{1,9})-\d+", name) for name in taken)
    batch = 1 + max((int(match[1]) if match else 1 for match in numbered), default=0)
    return [f"B{batch}-{number:02}" for number in range(1, count + 1)]


def _answer_cells(estimate: Estimate | None) -> list[object]:
    if estimate is None:
        return []
    numbers = estimate.predicted, estimate.lower, estimate.upper
    return [*(significant(number, 5) for number in numbers), estimate.note]
