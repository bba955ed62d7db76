"""The labels under which people say which specimen, quantity and position a series is."""

import re
from collections.abc import Callable

from hushfit.columns import simplified

_NUMBERED = "(?:pos|position)?(?:id|name|no|nr|number)?"


def _one_of(pattern: str) -> Callable[[str], bool]:
    return lambda label: bool(re.fullmatch(pattern, simplified(label)))


is_specimen = _one_of(f"(?:specimen|sample|probe|uzorak|panel){_NUMBERED}|name|id")
# With the bands in rows, the columns' names stand beside the word "Frequency".
is_quantity = _one_of(r"quantity|type|kind|measurement|signal|room|(?:f|freq\w*|band)(?:hz)?|hz")
is_source = _one_of(f"(?:source|(?:loud)?speaker|src|ls){_NUMBERED}")
is_microphone = _one_of(rf"(?:mic|decay)\w*|(?:pos|position|point|channel|reading){_NUMBERED}")


def is_key(label: str) -> bool:
    return any(test(label) for test in (is_specimen, is_quantity, is_source, is_microphone))
