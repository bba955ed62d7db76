"""Which series of a file are the sound reduction index R, and what the others seem to be."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from hushfit._core.arrays import Flags, Floats
from hushfit._core.wording import abridged
from hushfit.acoustics.plausibility import are_contours, level_between, median
from hushfit.errors import Parameter, Parts, Step, TableError
from hushfit.measurements import headers, vocabulary
from hushfit.measurements.descriptions import descriptions, said_under
from hushfit.measurements.fields import field_of
from hushfit.measurements.labels import Label, Quantity, read_label, says_what_it_is, whole_words
from hushfit.measurements.spectra import Spectra

AS_GIVEN = ("If the values are right, use ", Parameter("as_given"), ".")

_OF_A_ROOM = (Quantity.L1, Quantity.L2, Quantity.BACKGROUND, Quantity.T)
_TECHNICAL = (Quantity.LEVEL, Quantity.IMPACT, Quantity.DIFFERENCE, Quantity.ABSORPTION)
_REFERENCE, _SUMMARY = "a reference curve", "a summary of the others"
_LONGEST_REVERBERATION_S, _QUIETEST_SOURCE_DB = 5, 70
# An empty opening measures a little below zero.
_LEAST_R_DB, _MOST_R_DB, _MOST_COEFFICIENT = -4, 100, 1.3
_FALL_DB, _RISE_DB, _DECAY_FALL = 4, 6, 1.3
_MOST_BESIDE_R = 7
_NOTHING = Label()
_AFTER_NAME = re.compile(r"(?<=\w) R(?: \(dB\))?$")


def only_r(spectra: Spectra, *, as_given: bool = False) -> Spectra:
    """The series of R, with a notice of the others. A file that has none is refused."""
    labels = _labels(spectra)
    says_r = [label.quantity is Quantity.R for label in labels]
    if _are_room_levels(spectra, labels) and not any(says_r):
        raise not_reduced(spectra.source.name, then="rate")
    others = dict(_others(spectra, labels))
    kept = [series for series in range(len(labels)) if series not in others]
    if not kept:
        ((what, _),) = Counter(others.values()).most_common(1)
        first = next(series for series, its in others.items() if its == what)
        raise _not_r(spectra, what, f"see {spectra.cited(first)}", _remedy(what))
    cited, are_runs = defaultdict(list), len(set(spectra.headings)) > 1
    for series, what in others.items():
        # Where runs of bands stand side by side, every row has each of them.
        run = spectra.headings[series] * (are_runs and spectra.places[series].startswith("row"))
        cited[what].append(f"the bands under {run!r}" if run else spectra.cited(series))
    notices = [f"Left out {abridged(list(dict.fromkeys(own)))}: {it}." for it, own in cited.items()]
    spectra = spectra.take(kept) if others else spectra
    if not as_given:
        _check_values(spectra, np.array(says_r)[kept], AS_GIVEN)
    names = _names(spectra, [labels[series] for series in kept])
    return replace(spectra, names=names, notices=(*spectra.notices, *notices))


def refuse_all_but_r(spectra: Spectra, remedy: Parts) -> None:
    """For a table whose every row is to be rated."""
    labels = _labels(spectra)
    for series, what in _others(spectra, labels):
        raise _not_r(spectra, what, f"see {spectra.cited(series)}", remedy)
    _check_values(spectra, np.array([label.quantity is Quantity.R for label in labels]), remedy)


def holds_room_levels(spectra: Spectra) -> bool:
    """Whether a file is one to reduce."""
    labels = _labels(spectra)
    return _are_room_levels(spectra, labels) and all(it.quantity is not Quantity.R for it in labels)


def are_predicted(spectra: Spectra) -> Flags:
    """Which of the series that `only_r` kept are a model's, and were not measured."""
    word = whole_words(vocabulary.PREDICTED)
    return np.array([bool(word.search(vocabulary.lowered(name))) for name in spectra.names])


def not_reduced(name: str, *, then: str) -> TableError:
    return TableError(
        f"{name} holds room levels, not the sound reduction index. Turn them into R with ",
        Step("reduce"),
        f", and {then} its output.",
    )


def _labels(spectra: Spectra) -> list[Label]:
    """A specimen's own name counts only where it cannot be one, as LZeq cannot."""
    labels, rising = [], _rise_like_r(spectra)
    for text, name, rises in zip(descriptions(spectra), spectra.names, rising, strict=True):
        label = read_label(text) if text and says_what_it_is(text) else _NOTHING
        if not label.quantity and name != text and not rises and says_what_it_is(name):
            own = read_label(name)
            label = own if own.is_plain and own.quantity in _TECHNICAL else label
        labels.append(label)
    return labels


def _are_room_levels(spectra: Spectra, labels: list[Label]) -> bool:
    """Specimens called L1, L2 and T1 are not enough: the values must be such as well."""
    typical = median(spectra.values)
    l1, l2, t = (
        typical[[label.quantity is quantity for label in labels]]
        for quantity in (Quantity.L1, Quantity.L2, Quantity.T)
    )
    are_named = all(it.is_plain for it in labels if it.quantity in (Quantity.L1, Quantity.L2))
    are_loud = np.any(np.append(l1, l2) > _QUIETEST_SOURCE_DB)
    return bool(
        l1.size and l2.size and (are_named or are_loud or any(t < _LONGEST_REVERBERATION_S))
    )


def _others(spectra: Spectra, labels: list[Label]) -> Iterator[tuple[int, str]]:
    """The series that their labels or their shape show to be something else, and what."""
    are_levels, rising = _are_room_levels(spectra, labels), _rise_like_r(spectra)
    contours, is_alone = are_contours(spectra.values, spectra.frequencies_hz), len(labels) == 1
    specimens = said_under(spectra, headers.is_specimen)
    # Beside a column called just "R", the others are not R. Beside columns A to Q, it is a name.
    bare_r = sum(label.quantity is Quantity.R and not label.name for label in labels)
    is_report = 0 < len(labels) <= (1 + _MOST_BESIDE_R) * bare_r
    # An analyser labels its bands LZeq, whatever was later typed below them.
    is_template = len(set(spectra.headings)) == 1 and spectra.headings[0] not in spectra.names
    is_detail = {text: bool(field_of(text)) for text in set(spectra.headings)}
    for series, label in enumerate(labels):
        quantity, name = label.quantity, spectra.names[series]
        if quantity is Quantity.R:
            if label.is_spread or (label.is_mean and not label.name and len(labels) > 2):
                yield series, _SUMMARY
        elif contours[series] and (not contours.all() or _is_called_reference(name)):
            yield series, _REFERENCE
        elif not is_alone and is_detail[spectra.headings[series]]:
            yield series, "details of the test"
        elif quantity is Quantity.LEVEL and is_template and rising[series]:
            continue
        elif quantity and (label.is_plain or are_levels or _is_only_symbol(label, labels)):
            yield series, quantity.value
        elif (label.is_mean or label.is_spread) and not (
            label.name or is_alone or specimens[series]
        ):
            yield series, _SUMMARY
        elif (is_report or are_levels) and not label.is_predicted:
            yield series, "not labelled as R"


def _is_called_reference(name: str) -> bool:
    return bool(whole_words(vocabulary.REFERENCE).search(vocabulary.lowered(name)))


def _is_only_symbol(label: Label, labels: list[Label]) -> bool:
    """Whether every series is headed D, or L2 and a microphone: specimens' names would vary."""
    return (
        not label.name
        and all(other.quantity is label.quantity for other in labels)
        and (label.quantity is Quantity.DIFFERENCE or len(labels) == 1 or bool(label.room))
    )


def _ends(spectra: Spectra) -> tuple[Floats, Floats]:
    low, high = (100, 315), (1000, 3150)
    values, bands = spectra.values, spectra.frequencies_hz
    return level_between(values, bands, *low), level_between(values, bands, *high)


def _rise_like_r(spectra: Spectra) -> Flags:
    low, high = _ends(spectra)
    return (low < 45) & (high > low + _RISE_DB)


def _check_values(spectra: Spectra, says_r: Flags, remedy: Parts) -> None:
    """Refuse curves that no partition has, and a table whose title says that it is not of R."""
    values, (low, high) = spectra.values, _ends(spectra)
    typical, is_unsaid = median(values), ~says_r
    # One falling curve among many may be of a small, stiff specimen.
    falls = is_unsaid & (low > 30) & (high < low - _FALL_DB)
    falls &= (low > 55) | (2 * falls.sum() > len(falls))
    are_fractions = (np.fmin.reduce(values, axis=1) >= 0) & (typical > 0)
    are_fractions &= np.fmax.reduce(values, axis=1) <= _MOST_COEFFICIENT
    are_times = (
        is_unsaid & (low < _LONGEST_REVERBERATION_S) & (high > 0) & (low > _DECAY_FALL * high)
    )
    for flags, what, why in (
        (typical < _LEAST_R_DB, "R with the wrong sign, or from swapped rooms", "is negative"),
        (are_fractions, "absorption or transmission coefficients", "lies between 0 and 1"),
        ((typical > _MOST_R_DB) | (is_unsaid & (low > 80)), Quantity.LEVEL.value, "is too high"),
        (are_times, Quantity.T.value, "is small, and falls with frequency"),
        (falls, "sound levels, such as a meter's or a tapping machine's", "falls with frequency"),
    ):
        for series in np.flatnonzero(flags).tolist():
            raise _not_r(spectra, what, f"{spectra.cited(series)} {why}", remedy)
    titles = [(text, read_label(text)) for text in spectra.captions]
    if says_r.any() or any(label.quantity is Quantity.R for _, label in titles):
        return
    for text, label in titles:
        is_borne_out = label.quantity is Quantity.DIFFERENCE or not _rise_like_r(spectra).any()
        if label.quantity and label.quantity in _TECHNICAL and label.is_plain and is_borne_out:
            raise _not_r(spectra, label.quantity.value, f"it is headed {text[:80]!r}", remedy)


def _not_r(spectra: Spectra, what: str, evidence: str, remedy: Parts) -> TableError:
    return TableError(
        f"{spectra.source.name} seems to hold {what}: {evidence}. Only the sound reduction index R "
        "has an Rw. ",
        *remedy,
    )


def _remedy(what: str) -> Parts:
    if what in (it.value for it in (*_OF_A_ROOM, Quantity.LEVEL, Quantity.DIFFERENCE)):
        return (
            "Put the levels of both rooms (L1, L2) and the reverberation time (T) in one file, "
            "and turn them into R with ",
            Step("reduce"),
            ".",
        )
    if what == Quantity.IMPACT.value:
        return ("Impact sound is rated to ISO 717-2, which hushfit does not do.",)
    return ("If it is R, label it so.",)


def _names(spectra: Spectra, labels: list[Label]) -> list[str]:
    """A heading such as "R (dB)" is no name, and a prediction is named as one."""
    pairs = zip(spectra.names, labels, strict=True)
    names = [_AFTER_NAME.sub("", name) if label.quantity else name for name, label in pairs]
    if len(names) == 1 and (own := read_label(names[0])).quantity is Quantity.R and not own.name:
        names = [spectra.stem]
    are_alike = len(set(spectra.headings)) == 1
    for series, (label, heading) in enumerate(zip(labels, spectra.headings, strict=True)):
        if label.is_predicted and not read_label(names[series]).is_predicted:
            names[series] += " (predicted)"
        elif not are_alike and names[series] == spectra.places[series]:
            names[series] = heading or names[series]
    return names
