"""Faults in what a user gave us. Each message names the place and the remedy."""


class HushfitError(ValueError):
    """Bad input. Commands print the message, without a traceback, and exit with 2."""


class TableError(HushfitError):
    """A table cannot be read, or does not hold what the job needs."""


class ModelFileError(HushfitError):
    """A model file is missing, damaged or from a later release."""


class ExpressionError(HushfitError):
    """Typed arithmetic cannot be read. `position` counts its characters from 0."""

    def __init__(self, text: str, position: int, problem: str) -> None:
        super().__init__(text, position, problem)
        self.text, self.position, self.problem = text, position, problem

    def __str__(self) -> str:
        shown = self.text if len(self.text) <= 200 else self.text[:200] + "…"
        place = f"character {self.position + 1}" if self.text[self.position :] else "the end"
        return f"In {shown!r}, at {place}: {self.problem}"


class ExtrapolationWarning(UserWarning):
    """A prediction was asked for where the model has no support."""
