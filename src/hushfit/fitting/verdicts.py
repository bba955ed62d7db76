"""What the held-out scores mean, in plain words."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from hushfit.fitting.result import Contender, FitResult
from hushfit.model import Model
from hushfit.wording import percent

AnyModel = TypeVar("AnyModel", bound=Model)

# As shares of the formula's error.
_LEAST_GAIN_OVER_LINE = 0.01
_LEAST_CLEAR_LEAD = 0.05
# As a share of the target's spread. Between two exact fits, a smaller lead is only rounding.
_NEGLIGIBLE = 1e-3


@dataclass(frozen=True, slots=True)
class Verdict:
    tone: Literal["good", "neutral", "caution"]
    text: str


def verdicts(result: FitResult) -> list[Verdict]:
    """At least one, the weightiest first."""
    found = [
        _against_line(result) if result.has_skill else Verdict("caution", result.model.cautions[0])
    ]
    if result.settings.correct:
        found.append(_of_correction(result))
    if result.found and _clear_winner(result) is not result.held_out["found"]:
        found.append(_against_default(result))
    if winner := _clear_winner(result):
        lead = percent(-winner.gap.value / result.chosen.scores.rmse)
        whose = "your" if result.found else "the"
        text = f"{winner.title} clearly beats {whose} formula, with an error {lead} lower."
        found.append(Verdict("caution", f"{text} {_remedy(result, winner)}"))
    if result.found:
        found += [Verdict("caution", text) for text in result.certainty.constants.cautions()]
    if missing := result.rows_without_number:
        text = (
            f"The formula gave no number for {missing:,} of {len(result.folds):,} held-out rows. "
            "Each is scored as a guess of the mean. The default model has no such gaps."
        )
        found.insert(0, Verdict("caution", text))
    return found


def with_cautions(model: AnyModel, found: Iterable[Verdict]) -> AnyModel:
    """The model, carrying those verdicts that warn."""
    cautions = (verdict.text for verdict in found if verdict.tone == "caution")
    return replace(model, cautions=tuple(dict.fromkeys([*model.cautions, *cautions])))


def _against_line(result: FitResult) -> Verdict:
    beats_mean = f"The formula's error is {_saving(result, 'mean')} lower than that of the mean"
    gap = result.held_out["linear"].gap
    if result.settings.model == "linear":
        return Verdict("good", f"{beats_mean}, which is more than chance would give.")
    if not gap.value > _least_lead(result, _LEAST_GAIN_OVER_LINE):
        remedy = (
            "" if _clear_winner(result) or result.found else " Use --model linear to get the line."
        )
        text = f"{beats_mean}, but it does no better than a straight line.{remedy}"
        return Verdict("neutral" if result.found else "caution", text)
    beats_both = f"{beats_mean}, and {_saving(result, 'linear')} lower than that of a straight line"
    if gap.lower > 0:
        return Verdict("good", f"{beats_both}. Both gains are more than chance would give.")
    return Verdict("neutral", f"{beats_both}. The gain over the line could be chance.")


def _against_default(result: FitResult) -> Verdict:
    gap = result.held_out["found"].gap
    if gap.lower > 0 and gap.value > _least_lead(result, _LEAST_CLEAR_LEAD):
        saving = _saving(result, "found")
        return Verdict(
            "good", f"Your formula clearly beats the default, with an error {saving} lower."
        )
    return Verdict("neutral", "Neither your formula nor the default is clearly the more accurate.")


def _of_correction(result: FitResult) -> Verdict:
    gap = result.held_out["law"].gap
    if not gap.value > _least_lead(result, _LEAST_GAIN_OVER_LINE):
        text = "A correction gains nothing on held-out specimens. Keep to your formula alone."
        return Verdict("neutral", text)
    gain = f"The correction lowers your formula's error by {_saving(result, 'law')}"
    if gap.lower > 0:
        return Verdict("good", f"{gain}, which is more than chance would give.")
    return Verdict("neutral", f"{gain}, but that could be chance.")


def _clear_winner(result: FitResult) -> Contender | None:
    least = _least_lead(result, _LEAST_CLEAR_LEAD)
    ahead = [c for c in result.held_out.values() if c.gap.upper < 0 and -c.gap.value > least]
    ahead = [c for c in ahead if c.name == "found"] or ahead
    return min(ahead, key=lambda contender: contender.gap.value, default=None)


def _least_lead(result: FitResult, share: float) -> float:
    return max(share * result.chosen.scores.rmse, _NEGLIGIBLE * result.dataset.y.std())


def _remedy(result: FitResult, best: Contender) -> str:
    settings = result.settings
    if best.name == "mean":
        return "The formula has learnt noise."
    if best.name == "law":
        return "Leave out --correct."
    if settings.formula is not None:
        return "Your formula misses something" + (
            "." if settings.correct else ": --correct searches for it."
        )
    if best.name in ("linear", "quadratic") and best.name != settings.model:
        return f"Use --model {best.name} to get it."
    if settings.model != "formula":
        return f"Try the default model: leave out --model {settings.model}."
    if settings.max_nodes is not None or settings.increasing or settings.decreasing:
        return "Your limits on the formula may be the cause: try it without them."
    return "The table holds a pattern that a short formula does not capture."


def _saving(result: FitResult, name: str) -> str:
    gap = result.held_out[name].gap.value
    return percent(gap / (gap + result.chosen.scores.rmse))
