"""What the forms for recipes share: a row of limits for each input, and the sheet to download."""

import re

from fastapi import Response

from hushfit.app.forms import Form
from hushfit.app.pages import download
from hushfit.design.batch import Batch
from hushfit.design.limits import Limits
from hushfit.errors import HushfitError


def row_texts(form: Form, row: int, *fields: str) -> list[str]:
    return [form.text(f"{field}-{row}") for field in fields]


def listed_in(form: Form, name: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, form.text(name).split(";"))))


def row_limits(form: Form, row: int, label: str) -> Limits:
    low, high, only = row_texts(form, row, "from", "to", "only")
    if re.fullmatch(r"\d+,\d+", only):
        raise HushfitError(f"Write {only.replace(',', '.')}, or else {only.replace(',', '; ')}.")
    level = form.text(f"level-{row}")
    return Limits(
        fix=(f"{label}={level}",) if level else (),
        ranges=(f"{label}={low}..{high}",) if low or high else (),
        levels=(f"{label}={only}",) if only else (),
    )


def joined(first: Limits, second: Limits) -> Limits:
    return Limits(
        fix=(*first.fix, *second.fix),
        ranges=(*first.ranges, *second.ranges),
        levels=(*first.levels, *second.levels),
    )


def sheet(batch: Batch | None, form: Form) -> Response | None:
    """The batch as a file, if that is what was asked for. The same form gives the same batch."""
    if batch and form.text("sheet"):
        number = batch.suggestions[0].specimen.rpartition("-")[0]
        name = f"specimens-{number}.{'csv' if form.text('sheet') == 'csv' else 'xlsx'}"
        return download(name, batch.file(name))
    return None
