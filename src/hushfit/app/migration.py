"""A model of format 1 holds no cautions, so its project kept them in a file of their own."""

import hashlib
from dataclasses import replace
from pathlib import Path

from hushfit._core.files import MODEL_FILE
from hushfit.app.records import Record
from hushfit.model import Model


class _Cautions(Record):
    FILE = "cautions.json"
    model_sha256: str
    texts: tuple[str, ...]


def with_kept_cautions(model: Model, folder: Path) -> Model:
    kept = _Cautions.read(folder)
    if not (kept and kept.texts):
        return model
    is_its = kept.model_sha256 == hashlib.sha256((folder / MODEL_FILE).read_bytes()).hexdigest()
    return replace(model, cautions=kept.texts) if is_its else model
