"""Designed experiments: recognising one, and the polynomial that it was made for."""

from hushfit.tables.designs.aliases import aliases
from hushfit.tables.designs.polynomial import Coding, Polynomial, Term
from hushfit.tables.designs.recognition import Design, recognise

__all__ = ["Coding", "Design", "Polynomial", "Term", "aliases", "recognise"]
