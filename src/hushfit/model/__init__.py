"""A fitted model: its predictor, domain, interval and bounds, and its file."""

from hushfit.model.file import load, save, to_json
from hushfit.model.model import Answers, Fitted, Model, as_model
from hushfit.model.specimens import Specimens

__all__ = ["Answers", "Fitted", "Model", "Specimens", "as_model", "load", "save", "to_json"]
