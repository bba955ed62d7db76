"""Faults in what a user gave us. Each message names the place and the remedy."""


class HushfitError(ValueError):
    """Bad input. Commands print the message, without a traceback, and exit with 2."""


class TableError(HushfitError):
    """A table cannot be read, or does not hold what the job needs."""


class ModelFileError(HushfitError):
    """A model file is missing, damaged or from a later release."""


class ExtrapolationWarning(UserWarning):
    """A prediction was asked for where the model has no support."""
