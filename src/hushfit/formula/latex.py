"""Users' text as LaTeX that pdfLaTeX compiles with no package but amsmath."""

import re
import unicodedata

from hushfit._core.wording import printable

_GREEK_NAMES = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi o pi rho "
    "varsigma sigma tau upsilon varphi chi psi omega "
    "A B Gamma Delta E Z H Theta I K Lambda M N Xi O Pi P Sigma T Upsilon Phi X Psi Omega"
)
_GREEK = {
    letter: "\\" * (len(name) > 1) + name
    for letter, name in zip(
        "αβγδεζηθικλμνξοπρςστυφχψωΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ", _GREEK_NAMES.split(), strict=True
    )
}
_SPELT_OUT = {name[1:].removeprefix("var"): name for name in _GREEK.values() if name[1:]}
_MATH = (
    _GREEK
    | {"µ": r"\mu", "°": r"^\circ", "·": r"\cdot", "⋅": r"\cdot", "×": r"\times", "−": "-"}
    | {"±": r"\pm", "≤": r"\leq", "≥": r"\geq", "′": "'", "<": "<", ">": ">", "|": "|"}
    | {raised: f"^{{{plain}}}" for raised, plain in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-", strict=True)}
    | {lowered: f"_{digit}" for digit, lowered in enumerate("₀₁₂₃₄₅₆₇₈₉")}
)
_CHARACTERS = (
    {character: rf"\ensuremath{{{{}}{math}}}" for character, math in _MATH.items()}
    | {character: "\\" + character for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "–": "--", "—": "---"}
    | {"ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "æ": r"\ae{}"}
    | {"ı": r"\i{}", "đ": "d", "Đ": "D", "‰": r"\textperthousand{}", "€": r"\texteuro{}"}
)
# By the combining mark that each puts on a letter.
_ACCENTS = {
    chr(0x300 + offset): command
    for offset, command in zip(
        (0, 1, 2, 3, 4, 6, 7, 8, 10, 11, 12, 39), "`'^~=u.\"rHvc", strict=True
    )
}
_SYMBOL = re.compile(r"([^\W\d_]+)(?:_([^\W_]+)|([0-9]+))?")


def latex_text(text: str) -> str:
    """For text mode. A character that pdfLaTeX's fonts lack is written as its code point."""
    return "".join(map(_character, unicodedata.normalize("NFC", printable(text))))


def latex_name(name: str) -> str:
    """For math mode: m, ρ, rho, T0 and f_c as symbols, and any other name as text."""
    if not is_symbol(name):
        text = re.sub(r'^"(.*)"$', r"``\1''", latex_text(name))
        return rf"\text{{{text}}}"
    letter, word, digits = _SYMBOL.findall(name)[0]
    base = _SPELT_OUT.get(letter) or _MATH.get(letter, letter)
    subscript = digits or (word and rf"\text{{{latex_text(word)}}}")
    return f"{base}_{{{subscript}}}" if subscript else base


def is_symbol(name: str) -> bool:
    """Whether it is one Latin or Greek letter, with or without a subscript."""
    letter = match[1] if (match := _SYMBOL.fullmatch(name)) else ""
    return letter in (*_SPELT_OUT, *_GREEK, "µ") or (len(letter) == 1 and letter.isascii())


def _character(character: str) -> str:
    if character in _CHARACTERS or character.isascii():
        return _CHARACTERS.get(character, character)
    letter, *marks = list(unicodedata.normalize("NFKD", character))
    if not marks and letter != character:
        return _character(letter)
    if not (letter.isascii() or letter in _GREEK):
        return f"[U+{ord(character):04X}]"
    if letter.isascii() and marks[0] in _ACCENTS:
        return rf"\{_ACCENTS[marks[0]]}{{{letter}}}"
    return "".join(_character(part) for part in (letter, *marks) if not unicodedata.combining(part))
