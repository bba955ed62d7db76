"""A fitted model: its predictor, domain, interval and bounds, and its file."""

from hushfit.model.file import load, save, to_json
from hushfit.model.model import Answers, Model
from hushfit.model.specimens import Specimens

__all__ = ["Answers", "Model", "Specimens", "load", "save", "to_json"]
