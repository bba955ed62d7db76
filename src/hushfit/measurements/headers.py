"""The labels under which people say which specimen, quantity and position a series is."""

import re
from collections.abc import Callable

from hushfit._core.columns import Column, simplified
from hushfit.measurements import vocabulary as words

_NUMBERED = "(?:po[sz]|position)?(?:id|name|no|nr|number)?"
_FREQUENCY = r"(?:f|fre[qk]\w*|frecuencia|czestotliwosc|band|terz\w*|pojas)(?:in)?(?:hz)?|hz"


def _one_of(pattern: str) -> Callable[[str], bool]:
    return lambda label: bool(re.fullmatch(pattern, simplified(words.lowered(Column(label).name))))


is_specimen = _one_of(f"(?:test)?(?:{words.SPECIMEN}){_NUMBERED}|name|id")
is_frequency = _one_of(_FREQUENCY)
# With the bands in rows, the columns' names stand beside the word "Frequency".
is_quantity = _one_of(
    "quantity|type|kind|measurement|signal|parameter|room|raum|(?:mess)?gro(?:ss)?e|velicina"
    f"|grandeur|magnitud|{_FREQUENCY}"
)
is_source = _one_of(f"(?:{words.LOUDSPEAKER}){_NUMBERED}")
is_microphone = _one_of(f"(?:{words.MICROPHONE}){_NUMBERED}")


def is_key(label: str) -> bool:
    return any(test(label) for test in (is_specimen, is_quantity, is_source, is_microphone))
