"""Gathering all that a file says of what each series is."""

from collections.abc import Callable, Sequence

from hushfit.measurements import headers
from hushfit.measurements.labels import Quantity, read_label, says_what_it_is
from hushfit.measurements.spectra import Spectra

_SEARCHED_SERIES = 100


def quantity_columns(spectra: Spectra) -> list[str]:
    """The details that say what was measured: by their label, or by naming both rooms."""
    known = [label for label in spectra.details if headers.is_quantity(label)]
    others = [
        label
        for label, cells in spectra.details.items()
        if label not in known and _names_both_rooms(cells[:_SEARCHED_SERIES])
    ]
    # Specimens may well be called L1 and L2, so their names are the last resort.
    is_said = any(_names_both_rooms(spectra.details[label]) for label in known)
    is_said |= _names_both_rooms(spectra.headings[:_SEARCHED_SERIES])
    return known + ([] if is_said else others)


def descriptions(spectra: Spectra) -> list[str]:
    columns = [spectra.details[label] for label in quantity_columns(spectra)]
    return [" ".join(filter(None, texts)) for texts in zip(*columns, spectra.headings, strict=True)]


def said_under(spectra: Spectra, is_wanted: Callable[[str], bool]) -> Sequence[str]:
    """The first detail with such a label, or blanks."""
    taken = quantity_columns(spectra)
    found = (
        own for label, own in spectra.details.items() if is_wanted(label) and label not in taken
    )
    return next(found, [""] * len(spectra.names))


def specimen_names(texts: Sequence[str]) -> tuple[str, ...]:
    """What receiving room levels are called besides, longest first. Beside A, B is a name too."""
    labels = map(read_label, dict.fromkeys(texts))
    names = {it.name for it in labels if it.quantity is Quantity.L2 and not it.is_specimen}
    names |= {"B", "D"} if names & {"A", "a"} else set()
    # A bare number would also be found in "mic 1".
    words = (name for name in names if any(map(str.isalpha, name)))
    return tuple(sorted(words, key=lambda name: (-len(name), name)))


def _names_both_rooms(cells: Sequence[str]) -> bool:
    found = {read_label(cell).quantity for cell in set(cells) if says_what_it_is(cell)}
    return found >= {Quantity.L1, Quantity.L2}
