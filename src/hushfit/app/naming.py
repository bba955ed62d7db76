"""The app's names for the library's parameters and jobs."""

from hushfit.errors import Parameter, Step

_LABELS = {
    "target": "Result",
    "ignore": "Columns to ignore",
    "exclude": "Specimens to leave out",
    "group": "Groups",
    "block": "Blocks",
    "blank": "Empty inputs mean",
    "confirm": "Confirmed columns",
    "bounds": "Possible values",
    "transpose": "A specimen is",
    "area_m2": "Test area",
    "volume_m3": "Receiving room volume",
    "name": "Specimen’s name",
    "as_given": "Use the values as given",
    "spectrum": "Model every band",
    "delimiter": "Between cells",
    "decimal": "Decimal mark",
    "model": "Kind of formula",
    "max_constants": "Most constants",
    "increasing": "Never falls",
    "decreasing": "Never rises",
    "test_rows": "Test specimens",
    "pick": "Final equation",
    "level": "Certainty",
    "mixture": "Shares that keep their sum",
}
_FIELDS = {
    "area_m2": "area",
    "volume_m3": "volume",
    "increasing": "directions",
    "decreasing": "directions",
}
_PAGES = {"reduce": "Rate spectra", "fit": "Data", "predict": "Predict a table"}


def as_label(named: Parameter | Step) -> str:
    if isinstance(named, Step):
        return f"“{_PAGES[named.name]}”"
    label = _LABELS.get(named.name, named.name.replace("_", " ").capitalize())
    value = named.value
    if named.name == "transpose":
        value = "A column" if value else "A row"
    elif named.name in ("decimal", "delimiter", "model") and isinstance(value, str):
        value = value.capitalize()
    return f"“{label}: {value}”" if isinstance(value, str) else f"“{label}”"


def field_of(parameter: str) -> str:
    """The name of the form's field."""
    return _FIELDS.get(parameter, parameter.replace("_", "-"))
