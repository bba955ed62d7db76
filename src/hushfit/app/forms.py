"""What a form sent, and the faults in it, each kept with its field."""

import re
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Request
from starlette.datastructures import MultiDict

from hushfit._core.columns import Column
from hushfit.app.naming import as_label, field_of
from hushfit.app.uploads import Upload
from hushfit.errors import HushfitError
from hushfit.limits import MAX_COLUMNS, MAX_FILE_BYTES
from hushfit.tables import ReadOptions, parse_value

READING_FIELDS = ("encoding", "delimiter", "decimal", "sheet", "transpose")
# A browser forgets the chosen files when a page returns, so the last refused ones wait here.
_WAITING: dict[str, list[Upload]] = {}


@dataclass
class Form:
    values: MultiDict = field(default_factory=MultiDict)
    files: list[Upload] = field(default_factory=list)
    errors: dict[str, str] = field(default_factory=dict)
    """By the field's name."""

    def text(self, name: str) -> str:
        return str(self.values.get(name, "")).strip()

    def suggest(self, defaults: Mapping[str, object]) -> None:
        """Fill the fields that were not sent."""
        for name, value in defaults.items():
            self.values.setdefault(name, "" if value is None else str(value))

    @contextmanager
    def blaming(self, name: str, *others: str) -> Iterator[None]:
        """Keep a fault with the field `name`, or with one of `others` that it points to."""
        try:
            yield
        except HushfitError as error:
            named = list(map(field_of, error.parameters))
            quoted = [it for it in others if self.text(it) and repr(self.text(it)) in str(error)]
            culprit = next((found for found in named + quoted if found in others), name)
            self.errors.setdefault(culprit, error.worded(as_label))

    @contextmanager
    def reading_files(self) -> Iterator[None]:
        """Blame the files or a choice of how to read them, and keep them for another try."""
        with self.blaming("files", *READING_FIELDS):
            yield
        _WAITING.clear()
        self.values["waiting"] = uuid.uuid4().hex if self.errors and self.files else ""
        if self.text("waiting"):
            self.values["cells"] = ""  # Left standing, they would be used in place of the file.
            _WAITING[self.text("waiting")] = self.files

    def number(self, name: str, column: Column) -> float | None:
        """None if the field is empty or at fault."""
        with self.blaming(name):
            if self.text(name):
                return parse_value(self.text(name), column)
        return None

    def whole(self, name: str, least: int = 1, most: int = 2**32 - 1) -> int | None:
        """None if the field is empty or at fault."""
        text = self.text(name)
        if re.fullmatch(r"\d{1,10}", text) and least <= int(text) <= most:
            return int(text)
        if text:
            self.errors[name] = f"Give a whole number from {least} to {most:,}."
        return None

    def yes_or_no(self, name: str) -> bool | None:
        """None where it is left to hushfit."""
        return {"True": True, "False": False}.get(self.text(name))

    def reading(self) -> ReadOptions:
        return ReadOptions(
            encoding=self.text("encoding") or None,
            delimiter=self.values.get("delimiter") or None,
            decimal=self.text("decimal") or None,
            sheet=self.text("sheet") or None,
            transpose=self.yes_or_no("transpose"),
        )

    def uploads(self) -> list[Upload]:
        """The chosen files, or else the pasted cells as one."""
        if self.files:
            return self.files
        if not self.text("cells"):
            raise HushfitError("Choose a file, or paste cells together with their headers.")
        return [Upload("pasted.tsv", self.values["cells"].encode())]

    def upload(self) -> Upload:
        first, *others = self.uploads()
        if others:
            raise HushfitError("Give one file at a time.")
        return first


async def _submitted(request: Request) -> Form:
    form = Form(MultiDict(request.query_params))
    async with request.form(max_fields=3 * MAX_COLUMNS, max_part_size=MAX_FILE_BYTES) as body:
        for name, value in body.multi_items():
            if isinstance(value, str):
                form.values.append(name, value)
            elif value.filename:
                form.files.append(Upload(value.filename, await value.read()))
    if not (form.files or form.text("cells")):
        form.files = _WAITING.get(form.text("waiting"), [])
    return form


Submitted = Annotated[Form, Depends(_submitted)]
