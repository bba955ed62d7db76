"""The fields of the standard's report form, and the labels under which files give them."""

import re
from collections.abc import Iterable, Iterator, Sequence

from hushfit._core.columns import Column, simplified
from hushfit._core.units import is_unit
from hushfit.measurements import vocabulary as words

AREA = "Test area (m²)"
SURFACE_MASS = "Surface mass (kg/m²)"
VOLUME = "Receiving room volume (m³)"
WARNINGS = "Reduction notes"
"""The column in which `reduce` passes its warnings on to the sheet."""

UNITS = {
    AREA: {"m2": 1, "sqm": 1, "dm2": 1e-2, "cm2": 1e-4, "mm2": 1e-6, "ft2": 0.3048**2},
    VOLUME: {"m3": 1, "dm3": 1e-3, "l": 1e-3, "ft3": 0.3048**3},
}

_OF_THE_TEST = f"(?:test|the|of|free|opening|window|partition|element|{words.SPECIMEN})*"
_AREA = r"area|(?:pruf|trenn|proben?)?flache|surface|superficie|povrsina(?:uzorka)?|oppervlakte?"
_VOLUME = "(?:room|raum)?(?:volumen?|obujam)"
_IN_A_ROOM = "(?:room|raum|of|the|des|de|la|du|salle|sala|local|prostorij[ae]|s)*"
_SIZE_UNIT = "(?:in)?([cdm]?m[23]|ft[23]|sqm|l)"


def _volume(room: str, number: int) -> str:
    room = f"{_IN_A_ROOM}(?:{room}){_IN_A_ROOM}"
    return f"(?:{_VOLUME}|v){room}|{room}(?:{_VOLUME}|v)|(?:{_VOLUME}|v){number}"


FORM = {
    "Laboratory": "lab|labor|laborato(?:ry|ire|rij|rio)",
    "Report number": "(?:test)?report(?:no|nr|number)?|(?:pruf)?bericht(?:nr)?",
    "Client": "client|customer|auftraggeber|kunde|narucitelj",
    "Date of test": "(?:test)?date(?:oftest)?|(?:pruf|mess)?datum",
    "Manufacturer": "manufacturer|maker|hersteller|fabricant|proizvodac",
    "Mounting": "mounting|einbau|montage",
    AREA: f"s?{_OF_THE_TEST}(?:{_AREA}){_OF_THE_TEST}s?(?:{_SIZE_UNIT})?|s{_SIZE_UNIT}",
    SURFACE_MASS: "(?:surface|areal?)(?:mass|density)|massperunitarea",
    "Source room volume (m³)": f"(?:sourceroom|{_volume(words.SOURCE_ROOM, 1)})(?:{_SIZE_UNIT})?",
    VOLUME: f"(?:receivingroom|{_VOLUME}|{_volume(words.RECEIVING_ROOM, 2)})v?(?:{_SIZE_UNIT})?"
    f"|v{_SIZE_UNIT}",
    "Temperature (°C)": "(?:air)?temperatur[ea]?",
    "Relative humidity (%)": "(?:relative)?humidity",
    "Static pressure (kPa)": "staticpressure",
    "Facility limit R′max (dB)": "(?:facilitylimit)?rmax|facilitylimit",
}
_STATEMENT = re.compile(r"[#/ ]*([^:=]{1,60}?) ?[:=] ?(.+)")
_WITH_UNIT = re.compile(r"(\d[\d.,]*) ?(\D.*)")


def field_of(label: str) -> str | None:
    """The field of `FORM` that a label names."""
    column = Column(label)
    name, whole = (simplified(words.lowered(text)) for text in (column.name, label))
    for field, pattern in FORM.items():
        # A size is known by its unit too: "Volume (%)" is an ingredient's.
        is_size = field in UNITS
        if re.fullmatch(pattern, whole if is_size else name) and not (is_size and "%" in label):
            return field
    return None


def unit_of(label: str) -> str:
    """The unit of area or volume in which a label ends, as `UNITS` spells it, or ""."""
    match = re.search(rf"(?<![a-z/]){_SIZE_UNIT}\W*$", words.lowered(label).replace("^", ""))
    return match[1] if match else ""


def stated_fields(rows: Iterable[Sequence[str]]) -> dict[str, str]:
    """By label, the fields that these rows give for a whole file, as in "Test area: 1.9 m²"."""
    pairs = ((label, text, field_of(label)) for row in rows for label, text in _pairs(row))
    # "Receiving room" also heads a column of levels, and then another header follows it.
    return {
        label: text
        for label, text, field in pairs
        if field and (re.fullmatch(r"[-−]?\d[\d., ]*", text) or not Column(field).unit)
    }


def _pairs(row: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each cell as a label, with the next one as its value; the unit goes into the label."""
    cells = [part for cell in filter(None, row) for part in _parts(cell)]
    for label, text, after in zip(cells, cells[1:], [*cells[2:], ""], strict=False):
        label, unit = label.strip("#/:= "), after
        if (match := _WITH_UNIT.fullmatch(text)) and is_unit(match[2]):
            text, unit = match.groups()
        if not (text.endswith(":") or field_of(text)):
            yield f"{label} ({unit})" if is_unit(unit) and not Column(label).unit else label, text


def _parts(cell: str) -> Sequence[str]:
    match = _STATEMENT.fullmatch(cell)
    return match.groups() if match else [cell]
