"""What the name of a series says: its quantity, its position, and which specimen it is of."""

import re
from dataclasses import dataclass
from enum import Enum
from functools import cache, lru_cache

from hushfit.measurements import vocabulary as words
from hushfit.measurements.vocabulary import lowered

_LONGEST_LABEL = 200
_NUMBERED = r"[ .#-]*(?:(?:no|nr)[ .]*)?(\d+|(?<= )[a-h](?![a-z\d]))"
_DECIBELS = r"db(?: re [^)\]]*)?"
_SECONDS = r"(?<=[(\[/,]) ?(?:s|secs?|seconds)(?! ?\d)|in s|(?<= )(?:s|sec)$"
_WEIGHTED = r"db ?\(?[ac]|l[ac][fsi]?(?:eq)?"
_SPECIMEN = (
    rf"(?:{words.SPECIMEN}|wall|door|window|board|mix)"
    r"(?:[ #-]*(?!l[12](?!\d)|t[236]0)(?:[a-z]{0,3}-?\d+[a-z]?|[a-z]))?"
)
_SHORT_SOURCE, _SHORT_MICROPHONE = r"s ?([1-9])(?!\d)", r"m ?0?([1-9]\d?)(?!\d)"
_PUNCTUATION = " .,;:/-–()[]"


class Quantity(Enum):
    """What a series holds, in the words of a message."""

    R = "the sound reduction index"
    L1 = "source room levels"
    L2 = "receiving room levels"
    BACKGROUND = "background levels"
    T = "reverberation times"
    LEVEL = "sound pressure levels"
    IMPACT = "impact sound levels"
    DIFFERENCE = "level differences"
    ABSORPTION = "absorption coefficients"
    WORKING = "values worked out from others"


# The first that fits is meant. The symbols come last, since B, D and T1 also name specimens.
_QUANTITIES = (
    (Quantity.DIFFERENCE, words.DIFFERENCE),
    (Quantity.IMPACT, words.IMPACT),
    (Quantity.ABSORPTION, words.ABSORPTION),
    (Quantity.WORKING, words.WORKING),
    (Quantity.BACKGROUND, words.BACKGROUND),
    (Quantity.T, words.REVERBERATION),
)
_SYMBOLS = (
    (Quantity.BACKGROUND, r"b|n(?=[12])"),
    (Quantity.T, "t"),
    (Quantity.DIFFERENCE, r"d(?![\d'])|delta|δ"),
)
_ROOMS = (
    (2, r"l[ p]?2(?!\d)|lr"),
    (1, r"l[ p]?1(?!\d)|ls(?! ?\d)"),
    (2, words.RECEIVING_ROOM),
    (1, words.SOURCE_ROOM),
)
_NUMBERED_ROOM = r"(?:room|raum) ?([12])(?!\d)"
_ANY_QUANTITY = "|".join(
    [
        *(pattern for _, pattern in (*_QUANTITIES, *_SYMBOLS, *_ROOMS)),
        *(words.SOUND_LEVEL, words.INSULATION, words.MEAN, words.SPREAD, words.PREDICTED),
        *(_NUMBERED_ROOM, _SECONDS, _WEIGHTED, _DECIBELS),
    ]
)


@dataclass(frozen=True, slots=True)
class Position:
    name: str = ""
    is_spelt_out: bool = False
    """As in "mic 2". M2 and a bare 2 could also be specimens."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Label:
    quantity: Quantity | None = None
    is_plain: bool = False
    """Whether no specimen would be called so: "LZeq" and "Noise", but not "Noise wall" or T1."""
    room: int | None = None
    """1 is the source room, and 2 the receiving room."""
    source: Position = Position()
    microphone: Position = Position()
    name: str = ""
    """The words that are left."""
    is_specimen: bool = False
    """Whether `name` says that it is a specimen's, as "Sample 2" does."""
    is_mean: bool = False
    is_spread: bool = False
    """A maximum, a percentile, a standard deviation or the like."""
    is_weighted: bool = False
    is_corrected: bool = False
    is_predicted: bool = False


class _Text:
    """A label from which each part is struck out as it is understood."""

    def __init__(self, text: str) -> None:
        self._given, self._left = text, lowered(text)

    def find(self, pattern: str) -> re.Match[str] | None:
        return whole_words(pattern).search(self._left)

    def take(self, pattern: str) -> re.Match[str] | None:
        first = self.find(pattern)
        if first:
            self._left = whole_words(pattern).sub(lambda match: " " * len(match[0]), self._left)
        return first

    def rest(self, kept: re.Match[str] | None = None) -> str:
        spared = range(*kept.span()) if kept else ()
        letters = (
            given if at in spared or (left != " " and left not in "()[]") else " "
            for at, (given, left) in enumerate(zip(self._given, self._left, strict=True))
        )
        parts = "".join(letters).replace("_", " ").split()
        return " ".join(part for part in parts if part.strip(_PUNCTUATION)).strip(_PUNCTUATION)


@cache
def whole_words(pattern: str) -> re.Pattern[str]:
    """A digit ends a word too, so that L2S1M3 has three."""
    return re.compile(rf"(?<![^\W\d])(?:{pattern})(?:(?<=\d)|(?![^\W\d]))")


def says_what_it_is(text: str) -> bool:
    """A quick test, which spares the names of a long list of specimens from being read."""
    return bool(whole_words(_ANY_QUANTITY).search(lowered(text[:_LONGEST_LABEL])))


@lru_cache(maxsize=4096)
def read_label(label: str, names: tuple[str, ...] = ()) -> Label:
    """`names` are known to be specimens', so that in "T1 Background" or "L2 B" they are no more."""
    text = _Text(label[:_LONGEST_LABEL])
    specimen = text.take(_SPECIMEN)
    is_specimen = bool(specimen)
    if names and not specimen and text.rest() not in names:
        specimen = text.take("|".join(re.escape(lowered(name)) + r"(?!\d)" for name in names))
    is_weighted, is_spread = bool(text.find(_WEIGHTED)), bool(text.find(words.SPREAD))
    in_seconds = bool(text.take(_SECONDS))
    text.take(rf"db ?\(?[acz]|{_DECIBELS}")
    source = None
    # Alone, "Source 2" is the second reading in the source room.
    if text.find(
        rf"l[ p]?[12]|room|send\w*|{words.RECEIVING_ROOM}|{words.BACKGROUND}|t|rt|mic\w*|m\d+"
    ):
        source = text.take(rf"(?:{words.LOUDSPEAKER})(?: ?po[sz][a-z]*)?{_NUMBERED}")
    microphone = text.take(rf"(?:mi[ck]\w* )?(?:{words.MICROPHONE}){_NUMBERED}")
    in_seconds |= bool(microphone and microphone[0].startswith("decay"))
    quantity, room, said = _quantity(text, in_seconds=in_seconds)
    text.take(words.SPREAD)
    is_mean, is_corrected, is_predicted = (
        bool(text.take(pattern)) for pattern in (words.MEAN, words.CORRECTED, words.PREDICTED)
    )
    text.take(words.FILLER)
    positions = _positions(text, source, microphone, after=said.start() if said else 0)
    name = text.rest(specimen)
    is_symbol = bool(said and re.fullmatch(r"\w ?\d?|delta", said[0]))
    is_technical = quantity in (Quantity.LEVEL, Quantity.IMPACT, Quantity.DIFFERENCE)
    return Label(
        quantity=quantity,
        is_plain=in_seconds or (bool(said) and not is_symbol and (is_technical or not name)),
        room=room,
        source=positions[0],
        microphone=positions[1],
        name=name,
        is_specimen=is_specimen,
        is_mean=is_mean,
        is_spread=is_spread,
        is_weighted=is_weighted,
        is_corrected=is_corrected,
        is_predicted=is_predicted,
    )


def _quantity(
    text: _Text, *, in_seconds: bool
) -> tuple[Quantity | None, int | None, re.Match[str] | None]:
    """The quantity, the room, and the words that gave the first."""
    found = [(kind, match) for kind, pattern in _QUANTITIES if (match := text.take(pattern))]
    if match := text.take(r"l[12][ ,]?b(?!\d)"):
        return Quantity.BACKGROUND, int(match[0][1]), match
    rooms = [(room, match) for room, pattern in _ROOMS if (match := text.take(pattern))]
    if not rooms and (match := text.take(_NUMBERED_ROOM)):
        rooms = [(int(match[1]), match)]
    level = text.take(words.SOUND_LEVEL)
    # In "B1 L2", B1 is the specimen.
    if not (found or (rooms and rooms[0][1][0].startswith("l") and not in_seconds)):
        kinds = ((Quantity.R, words.INSULATION), *_SYMBOLS)
        for kind, pattern in kinds:
            # An analyser labels every band LZeq, whatever the row holds. But T1 is a specimen.
            is_symbol = kind is Quantity.BACKGROUND or (
                kind is Quantity.T and text.find(r"t(?!\d)")
            )
            if (is_symbol or not level) and (match := text.take(pattern)):
                found = [(kind, match)]
                break
    found += [(Quantity.L1 if room == 1 else Quantity.L2, match) for room, match in rooms]
    found += [(Quantity.LEVEL, level)] if level else []
    quantity, said = found[0] if found else (None, None)
    if in_seconds and quantity is not Quantity.WORKING:
        quantity = Quantity.T
    return quantity, rooms[0][0] if rooms else None, said


def _positions(
    text: _Text, source: re.Match[str] | None, microphone: re.Match[str] | None, *, after: int
) -> tuple[Position, Position]:
    """After the quantity, S2, M3 and a bare 3 are positions. S02, or a leading M3, is a name."""
    short_source, short_microphone = (
        match if (match := text.find(pattern)) and match.start() > after else None
        for pattern in (_SHORT_SOURCE, _SHORT_MICROPHONE)
    )
    positions = [Position(), Position()]
    if source:
        positions[0] = Position(source[1].lstrip("0"), is_spelt_out=True)
    elif short_source:
        text.take(_SHORT_SOURCE)
        then = microphone or short_microphone
        positions[0] = Position(short_source[1], bool(then and then.start() > short_source.start()))
    if microphone:
        positions[1] = Position(microphone[1].lstrip("0"), is_spelt_out=True)
    elif short_microphone:
        text.take(_SHORT_MICROPHONE)
        positions[1] = Position(short_microphone[1])
    elif (
        (number := text.find(r"\d\d?"))
        and number.start() > after
        and number[0] == text.rest().lstrip("#")
    ):
        text.take(r"#?\d+")
        positions[1] = Position(number[0].lstrip("0"))
    return positions[0], positions[1]
