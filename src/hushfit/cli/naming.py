"""The commands' names for the library's parameters and jobs."""

import re

from hushfit.errors import Parameter, Step

_OPTIONS = {"area_m2": "area", "volume_m3": "volume"}


def as_option(named: Parameter | Step) -> str:
    """As it is typed, in any shell."""
    if isinstance(named, Step):
        return f"`hushfit {named.name}`"
    option = _OPTIONS.get(named.name, named.name).replace("_", "-")
    if not isinstance(named.value, str):
        return f"--no-{option}" if named.value is False else f"--{option}"
    value = named.value if re.fullmatch(r"[\w.-]+", named.value) else f'"{named.value}"'
    return f"--{option} {value}"
