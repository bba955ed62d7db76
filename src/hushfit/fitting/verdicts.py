"""What the held-out scores mean, in plain words."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from hushfit._core.wording import percent
from hushfit.errors import Naming, Parameter, Parts, worded
from hushfit.estimators.choices import FAMILIES
from hushfit.fitting.result import Contender, FitResult
from hushfit.model import Model
from hushfit.tables.designs.polynomial import model_name

AnyModel = TypeVar("AnyModel", bound=Model)

# As shares of the formula's error.
_LEAST_GAIN_OVER_LINE = 0.01
_LEAST_CLEAR_LEAD = 0.05
# As a share of the target's spread. Between two exact fits, a smaller lead is only rounding.
_NEGLIGIBLE = 1e-3
# Where an F test finds effects, a model with this held-out R² has caught some of them.
_LEAST_PROVED_R2 = 0.2


@dataclass(frozen=True, slots=True)
class Verdict:
    tone: Literal["good", "neutral", "caution"]
    finding: str
    remedy: Parts = ()

    @property
    def text(self) -> str:
        return self.worded(str)

    def worded(self, naming: Naming) -> str:
        return f"{self.finding} {worded(self.remedy, naming)}".rstrip()


def verdicts(result: FitResult) -> list[Verdict]:
    """At least one, the weightiest first."""
    working = None if result.has_skill else _working_rival(result)
    remedy = _remedy(result, working) if working else ()
    found = [
        _against_line(result)
        if result.has_skill
        else Verdict("caution", result.model.cautions[0], remedy)
    ]
    if result.settings.correct:
        found.append(_of_correction(result))
    if result.found and _clear_winner(result) is not result.held_out["found"]:
        found.append(_against_default(result))
    if (winner := _clear_winner(result)) and winner is not working:
        lead = percent(-winner.gap.value / result.chosen.scores.rmse)
        whose = "your" if result.found else "the"
        text = f"{winner.title} clearly beats {whose} formula, with an error {lead} lower."
        found.append(Verdict("caution", text, _remedy(result, winner)))
    elif result.has_skill and (intended := _against_design(result)):
        found.append(intended)
    if result.found:
        found += [Verdict("caution", text) for text in result.certainty.constants.cautions()]
    if missing := result.rows_without_number:
        text = (
            f"The formula gave no number for {missing:,} of {len(result.folds):,} held-out rows. "
            "Each is scored as a guess of the mean. The default model has no such gaps."
        )
        found.insert(0, Verdict("caution", text))
    return found


def reconsidered(result: FitResult) -> Model:
    """The model, with any doubt of its skill weighed against the rest of the evidence.

    A design has so few runs that their held-out errors seldom prove what its F test does.
    """
    model = result.model
    if model.has_skill:
        return model
    if _is_proved(result, result.chosen) and result.formula.terms:
        return replace(model, has_skill=True, cautions=())
    if not (best := _working_rival(result)):
        return model
    text = (
        "The formula is not clearly better than the mean of the results, so do not use it to "
        f"choose recipes. {best.title} does better, with a held-out R² of {best.scores.r2:.2f}."
    )
    return replace(model, cautions=(text,))


def _working_rival(result: FitResult) -> Contender | None:
    rivals = (it for it in result.held_out.values() if it is not result.chosen)
    best = min(rivals, key=lambda rival: rival.scores.rmse)
    return best if _beats_mean(result, best) or _is_proved(result, best) else None


def _is_proved(result: FitResult, contender: Contender) -> bool:
    analysis, are_independent = result.analysis, result.dataset.groups is None
    has_effects = bool(analysis and analysis.design and are_independent and analysis.finds_effects)
    return has_effects and contender.scores.r2 > _LEAST_PROVED_R2


def with_cautions(model: AnyModel, found: Iterable[Verdict]) -> AnyModel:
    """The model, carrying those verdicts that warn."""
    cautions = (verdict.finding for verdict in found if verdict.tone == "caution")
    return replace(model, cautions=tuple(dict.fromkeys([*model.cautions, *cautions])))


def _against_line(result: FitResult) -> Verdict:
    beats_mean = f"The formula's error is {_saving(result, 'mean')} lower than that of the mean"
    gap = result.held_out["linear"].gap
    if result.settings.model == "linear":
        return Verdict("good", f"{beats_mean}, which is more than chance would give.")
    if not gap.value > _least_lead(result, _LEAST_GAIN_OVER_LINE):
        remedy = ("Use ", Parameter("model", "linear"), " to get the line.")
        return Verdict(
            "neutral" if result.found else "caution",
            f"{beats_mean}, but it does no better than a straight line.",
            () if _clear_winner(result) or result.found else remedy,
        )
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


def _against_design(result: FitResult) -> Verdict | None:
    """Which is the better: a formula that was searched for, or the model that the runs suit."""
    design = result.analysis and result.analysis.design
    if not design or result.settings.model in FAMILIES or design.model.coding.logarithms:
        return None
    if design.order == "linear" or (rival := result.held_out.get(design.order)) is None:
        return None
    intended = f"The experiment was made for {model_name(design.order, design.model.coding)}"
    if abs(rival.gap.value) <= _least_lead(result, _LEAST_CLEAR_LEAD):
        return Verdict("neutral", f"{intended}, and the formula predicts about as well.")
    if rival.gap.value > 0:
        lead = _saving(result, rival.name)
        return Verdict(
            "neutral", f"{intended}. The formula is the better, with an error {lead} lower."
        )
    lead = percent(-rival.gap.value / result.chosen.scores.rmse)
    return Verdict(
        "neutral",
        f"{intended}, which is the better: its error is {lead} lower, though chance could give "
        "that.",
        _remedy(result, rival),
    )


def _beats_mean(result: FitResult, rival: Contender) -> bool:
    from hushfit.validation import replicate_groups, rmse_difference

    data, mean = result.dataset, result.held_out["mean"].predicted
    groups = replicate_groups(data.X, data.groups)
    return (
        rmse_difference(data.y, mean, rival.predicted, groups, seed=result.settings.seed).lower > 0
    )


def _clear_winner(result: FitResult) -> Contender | None:
    least = _least_lead(result, _LEAST_CLEAR_LEAD)
    ahead = [c for c in result.held_out.values() if c.gap.upper < 0 and -c.gap.value > least]
    ahead = [c for c in ahead if c.name == "found"] or ahead
    return min(ahead, key=lambda contender: contender.gap.value, default=None)


def _least_lead(result: FitResult, share: float) -> float:
    return max(share * result.chosen.scores.rmse, _NEGLIGIBLE * result.dataset.y.std())


def _remedy(result: FitResult, best: Contender) -> Parts:
    settings = result.settings
    if best.name == "mean":
        return ("The formula has learnt noise.",)
    if best.name == "law":
        return ("Fit it without the correction.",)
    if settings.formula is not None:
        hope = "" if settings.correct else ", which a correction may find"
        return (f"Yours misses something{hope}.",)
    if best.name in FAMILIES and best.name != settings.model:
        return "Use ", Parameter("model", best.name), " to get it."
    if settings.model != "formula":
        return "Try the default model: leave out ", Parameter("model", settings.model), "."
    if settings.is_limited:
        return ("Your limits on the formula may be the cause: try it without them.",)
    return ("The table holds a pattern that a short formula does not capture.",)


def _saving(result: FitResult, name: str) -> str:
    gap = result.held_out[name].gap.value
    return percent(gap / (gap + result.chosen.scores.rmse))
