"""A fitted model: its formula, its guard, its interval and its file."""

from hushfit.model.file import load, save, to_json
from hushfit.model.fitted import FittedModel
from hushfit.model.model import Answers, Model
from hushfit.model.rubber_pu import RubberPU
from hushfit.model.specimens import Specimens

__all__ = ["Answers", "FittedModel", "Model", "RubberPU", "Specimens", "load", "save", "to_json"]
