"""What a form sent, and the faults in it, each kept with its field."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Request
from starlette.datastructures import MultiDict

from hushfit.app.uploads import Upload
from hushfit.columns import Column
from hushfit.errors import HushfitError
from hushfit.limits import MAX_COLUMNS, MAX_FILE_BYTES
from hushfit.tables import ReadOptions, parse_value

READING_FIELDS = ("encoding", "delimiter", "decimal", "sheet")

# The library's remedies name options of the commands. These are their fields, with the labels.
_OPTIONS = {
    "target": ("target", "Result"),
    "inputs": ("inputs", "Inputs"),
    "ignore": ("inputs", "Inputs"),
    "group": ("group", "Groups"),
    "exclude": ("exclude", "Specimens to leave out"),
    "area": ("area", "Test area"),
    "spectrum": ("spectrum", "Model every band"),
    "single-leaf": ("single-leaf", "Single leaf"),
    "encoding": ("encoding", "Encoding"),
    "delimiter": ("delimiter", "Between cells"),
    "decimal": ("decimal", "Decimal mark"),
    "sheet": ("sheet", "Sheet"),
    "model": ("model", "Kind of formula"),
    "max-nodes": ("max-nodes", "Most parts"),
    "increasing": ("directions", "Never falls"),
    "decreasing": ("directions", "Never rises"),
    "test-rows": ("test-rows", "Test specimens"),
    "pick": ("pick", "Final equation"),
    "level": ("level", "Certainty"),
    "at-least": ("at-least", "At least"),
    "minimize": ("goal", "Goal"),
}
_OPTION = re.compile(rf"(?<!\S)--({'|'.join(_OPTIONS)})\b")


def reworded(message: str) -> str:
    """A message with the app's labels in place of the commands' options."""
    return _OPTION.sub(lambda match: f"“{_OPTIONS[match[1]][1]}”", message)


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
            named = [_OPTIONS[option][0] for option in _OPTION.findall(str(error))]
            quoted = [it for it in others if self.text(it) and repr(self.text(it)) in str(error)]
            culprit = next((found for found in named + quoted if found in others), name)
            self.errors.setdefault(culprit, reworded(str(error)))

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

    def reading(self) -> ReadOptions:
        return ReadOptions(
            encoding=self.text("encoding") or None,
            delimiter=self.values.get("delimiter") or None,
            decimal=self.text("decimal") or None,
            sheet=self.text("sheet") or None,
        )

    def uploads(self) -> list[Upload]:
        """The chosen files, or else the pasted cells as one."""
        if self.files:
            return self.files
        if not self.text("cells"):
            raise HushfitError("Choose a file, or paste cells together with their headers.")
        return [Upload("pasted.tsv", self.values["cells"].encode())]


async def _submitted(request: Request) -> Form:
    form = Form(MultiDict(request.query_params))
    async with request.form(max_fields=3 * MAX_COLUMNS, max_part_size=MAX_FILE_BYTES) as body:
        for name, value in body.multi_items():
            if isinstance(value, str):
                form.values.append(name, value)
            elif value.filename:
                form.files.append(Upload(value.filename, await value.read()))
    return form


Submitted = Annotated[Form, Depends(_submitted)]
