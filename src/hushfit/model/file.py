"""Saving a model as one JSON file, and opening it again. Nothing in the file is executed."""

import json
from codecs import BOM_UTF8
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError
from pydantic_core import from_json

from hushfit._core.files import MODEL_FILE, read_at_most, write_files
from hushfit._core.wording import printable
from hushfit.errors import ModelFileError
from hushfit.limits import MAX_UNPACKED_BYTES
from hushfit.model.acoustic import rubber_pu
from hushfit.model.acoustic.spectrum import SpectrumModel
from hushfit.model.model import Model
from hushfit.model.schema import FORMAT_VERSION, FormulaFile, RubberPUFile
from hushfit.model.spectrum_schema import SpectrumFile

ModelFile = Annotated[FormulaFile | SpectrumFile | RubberPUFile, Field(discriminator="kind")]

_REMEDY = "Use a model.json that hushfit saved, or fit again."
_UPGRADE = "Upgrade hushfit to open it."


def save(model: Model, path: str | PathLike[str]) -> None:
    """A failure leaves any earlier file at `path` as it was."""
    write_files({Path(path): to_json(model)})


def to_json(model: Model) -> str:
    """The model file's text. The same model always gives the same text."""
    try:
        record = _record(model)
    except ValidationError as error:
        raise ModelFileError(f"This model cannot be saved: {_first_fault(error)}.") from error
    return record.model_dump_json(indent=2, exclude_none=True) + "\n"


def _record(model: Model) -> ModelFile:
    if isinstance(model, SpectrumModel):
        return SpectrumFile.of_spectra(model)
    return FormulaFile.of_results(model) if model.specimens else RubberPUFile()


def load(source: str | PathLike[str]) -> Model:
    """Open a model.

    Parameters
    ----------
    source : str or path
        A model file, the folder that holds one, or the built-in "rubber-pu".

    Examples
    --------
    >>> hushfit.load("rubber-pu").predict([[35, 750, 600]]).round(1)
    array([15.9])
    """
    if source == rubber_pu.NAME:
        return rubber_pu.MODEL
    try:
        path = locate(source)
        content = read_at_most(path, MAX_UNPACKED_BYTES + 1)
    except OSError as error:
        raise ModelFileError(
            f"Cannot read the model {error.filename or source}: {error.strerror}. Give a "
            f"{MODEL_FILE}, the folder that holds one, or {rubber_pu.NAME}."
        ) from error
    return parse(content, name=str(path))


def locate(source: str | PathLike[str]) -> Path:
    """The model file that a path or a folder stands for."""
    path = Path(source)
    return path / MODEL_FILE if path.is_dir() else path


def parse(content: bytes, *, name: str = MODEL_FILE) -> Model:
    """The model in a file's bytes. `name` is for messages."""
    # A model holds its table, and so may be as large as an unpacked workbook.
    if len(content) > MAX_UNPACKED_BYTES:
        raise ModelFileError(
            f"{name} passes the limit of {MAX_UNPACKED_BYTES // 10**6} MB for a model. {_REMEDY}"
        )
    content = content.removeprefix(BOM_UTF8)
    try:
        document = from_json(content, allow_inf_nan=False)
    except ValueError as error:
        raise ModelFileError(f"{name} is damaged or is not a model: {error}. {_REMEDY}") from error
    version = document.get("format_version") if isinstance(document, dict) else None
    if type(version) is not int or version < 1:
        raise ModelFileError(f"{name} is not a model: it has no valid format_version. {_REMEDY}")
    if version > FORMAT_VERSION:
        raise ModelFileError(
            f"{name} has format {version}, but this release reads formats up to "
            f"{FORMAT_VERSION}. {_UPGRADE}"
        )
    if version == 1:
        content = json.dumps(_migrated(document, name)).encode()
    try:
        record: ModelFile = TypeAdapter(ModelFile).validate_json(content)
    except ValidationError as error:
        if error.errors()[0]["type"] == "union_tag_invalid":
            kind = repr(document["kind"])[:40]
            raise ModelFileError(f"{name} holds a model of kind {kind}. {_UPGRADE}") from error
        raise ModelFileError(f"{name} is damaged: {_first_fault(error, 1)}. {_REMEDY}") from error
    return record.build()


def _migrated(document: dict[str, Any], name: str) -> dict[str, Any]:
    from hushfit.model.migration import from_format_1  # It loads SciPy.

    try:
        return from_format_1(document)
    except ValueError as error:
        fault = _first_fault(error) if isinstance(error, ValidationError) else "it has too few rows"
        raise ModelFileError(f"{name} is damaged: {fault}. {_REMEDY}") from error


def _first_fault(error: ValidationError, skipped: int = 0) -> str:
    """What is wrong and where, leaving out the first `skipped` steps of the way there."""
    # A node of a gene fails once for each of its three forms, and the deepest try says most.
    fault = max(error.errors()[:3], key=lambda fault: len(fault["loc"]))
    place = printable(".".join(map(str, fault["loc"][skipped:])))[:200]
    reason = fault["msg"].removeprefix("Value error, ")
    return (f"at {place}, " if place else "") + reason[0].lower() + reason[1:]
