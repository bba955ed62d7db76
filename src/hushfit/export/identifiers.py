"""Users' names, in any script, as names that Python, MATLAB and C all allow."""

import re
import unicodedata
from itertools import chain, count

from anyascii import anyascii

# A Greek letter that is no part of a Greek word is a symbol, and is known by its name.
_GREEK_SYMBOL = re.compile(r"(?<![ά-ώ])[α-ω](?![ά-ώ])")


def identifier(name: str, longest: int = 40) -> str:
    """In small Latin letters: Плотность gives plotnost, 密度 gives midu and ΔT gives delta_t."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    spelt = _GREEK_SYMBOL.sub(lambda letter: f" {_name_of(letter[0])} ", folded)
    # Letters, their marks and digits are spelt in Latin. Signs such as ° are left out.
    latin = "".join(anyascii(it) if unicodedata.category(it)[0] in "LMN" else it for it in spelt)
    plain = latin.encode("ascii", "ignore").decode().lower().replace("`", "")
    words = "_".join(re.findall(r"[a-z0-9]+", plain))[:longest]
    return words if words[:1].isalpha() else f"x{words}"


def claim(wish: str, taken: set[str]) -> str:
    """`wish`, or failing that `wish_2` and so on. The name is added to `taken`."""
    candidates = chain([wish], (f"{wish}_{number}" for number in count(2)))
    name = next(name for name in candidates if name not in taken)
    taken.add(name)
    return name


def _name_of(letter: str) -> str:
    return unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")
