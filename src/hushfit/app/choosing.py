"""The Data page's fields, to and from a project's choices. Only what the user changed is stored."""

from collections.abc import Mapping
from dataclasses import asdict

from starlette.datastructures import MultiDict

from hushfit._core.columns import Column
from hushfit.acoustics.physics import Window
from hushfit.app.forms import Form
from hushfit.app.records import Choices
from hushfit.estimators.choices import parse_starts
from hushfit.fitting import FitSettings
from hushfit.formula.printing import shortest
from hushfit.tables import Dataset, Roles

CHANGED = "changed"
"""Each value names a field that was changed, or one box of a list, as in "inputs=Density"."""

Fields = dict[str, list[str]]


def fields_of(choices: Choices, dataset: Dataset | None) -> Fields:
    """What each field shows. Where the user has chosen no columns, those that were found."""
    roles, fit = choices.roles, choices.fit
    inputs = (
        [it.label for it in dataset.described.inputs if it.is_offered] if dataset else roles.inputs
    )
    others = [it.target.label for it in dataset.others] if dataset else roles.targets[1:]
    values: Mapping[str, object] = asdict(choices.reading) | {
        "target": roles.targets[:1],
        "results": others,
        "inputs": inputs,
        "group": roles.group,
        "block": roles.block,
        "ignore": ", ".join(roles.ignore),
        "exclude": ", ".join(roles.exclude),
        "confirm": ", ".join(roles.confirm),
        "blank": "; ".join(roles.blank),
        "bounds": "; ".join(roles.bounds),
        "derive": "; ".join(roles.derive),
        "symbol": "; ".join(roles.symbol),
        "formula": fit.formula,
        "start": "; ".join(f"{name}={shortest(value)}" for name, value in fit.start.items()),
        "correct": ["on"] * fit.correct,
        "figures": ["on"] * choices.figures,
        "area": choices.area_m2,
        "spectrum": ["on"] * choices.spectrum,
        "single-leaf": fit.single_leaf,
        "model": fit.model,
        "seed": fit.seed,
        "max-constants": fit.max_constants,
        "increasing": fit.increasing,
        "decreasing": fit.decreasing,
        "test-rows": choices.test_rows,
        "pick": choices.pick,
        "audit": ["on"] * choices.audit,
    }
    return {
        name: list(value)
        if isinstance(value, list | tuple)
        else ["" if value is None else str(value)]
        for name, value in values.items()
    }


def changed_fields(form: Form) -> set[str]:
    """A request that does not say what it changed sets every field that it has."""
    return {key.partition("=")[0] for key in form.values.getlist(CHANGED) or form.values}


def chosen(form: Form, earlier: Choices, dataset: Dataset | None) -> Choices:
    """The earlier choices, with the form's changes. A field at fault keeps its earlier value."""
    fields = _with_changes(fields_of(earlier, dataset), form)
    whole = Form(as_values(fields), errors=form.errors)
    choices = earlier.but(
        roles=_roles(whole, changed_fields(form), earlier.roles, dataset),
        test_rows=whole.text("test-rows"),
        pick=whole.whole("pick"),
        spectrum="spectrum" in whole.values,
        figures="figures" in whole.values,
        audit="audit" in whole.values,
    )
    if (reading := whole.reading()) != earlier.reading:
        choices = choices.but(reading=reading, description=None)
    with whole.blaming("area"):
        area_m2 = whole.number("area", Column("Test area (m²)"))
        if area_m2 is not None:
            Window.square(area_m2)  # Refuses an area that no window has.
        choices = choices if "area" in form.errors else choices.but(area_m2=area_m2)
    formula, start = whole.text("formula") or None, earlier.fit.start
    with whole.blaming("start"):
        start = parse_starts([whole.text("start")])
    with whole.blaming("model", "formula"):
        settings = FitSettings(
            model=whole.text("model") or "formula",
            seed=whole.whole("seed", least=0) or 0,
            max_constants=whole.whole("max-constants"),
            single_leaf=whole.yes_or_no("single-leaf"),
            increasing=tuple(fields["increasing"]),
            decreasing=tuple(fields["decreasing"]),
            formula=formula,
            start=start if formula else {},
            correct=bool(formula) and "correct" in whole.values,
        )
        if form.errors.keys().isdisjoint(["seed", "max-constants"]):
            choices = choices.but(fit=settings)
    return choices


def as_values(fields: Fields) -> MultiDict:
    return MultiDict([(name, value) for name, values in fields.items() for value in values])


def _with_changes(fields: Fields, form: Form) -> Fields:
    for key in form.values.getlist(CHANGED) or form.values:
        name, is_box, box = key.partition("=")
        sent = form.values.getlist(name)
        if is_box and name in fields:
            fields[name] = [it for it in fields[name] if it != box] + [box] * (box in sent)
        elif name in fields:
            fields[name] = sent
    return fields


def _roles(form: Form, changed: set[str], earlier: Roles, dataset: Dataset | None) -> Roles:
    """The results, and the inputs, are left to the library until the user changes one of them."""
    group, block = form.text("group") or None, form.text("block") or None
    inputs, others = form.values.getlist("inputs"), form.values.getlist("results")
    if "inputs" in changed:
        others = [it for it in others if it not in inputs]
    found = [it.target.label for it in dataset.results] if dataset else []
    main = form.text("target")
    if "target" in changed and main in found:
        others = found  # The main result then only changes places with another.
    elif "results" in changed and not main:
        main, *_ = found or others or [""]
    targets = tuple(dict.fromkeys([main, *others])) if main else ()
    taken = {*targets, block, group if "group" in changed else None}
    inputs = (
        [it for it in inputs if it not in taken] if earlier.inputs or "inputs" in changed else []
    )
    if "inputs" in changed and not inputs and dataset:
        inputs = [it.column.label for it in dataset.derived]
    if "inputs" in changed and not inputs:
        form.errors["inputs"] = "A formula needs at least one input."
        inputs = list(earlier.inputs)
    return Roles(
        target=targets if targets[1:] else main or None,
        inputs=tuple(inputs),
        ignore=_items(form.text("ignore")),
        group=group,
        block=block,
        exclude=_items(form.text("exclude")),
        confirm=_items(form.text("confirm")),
        blank=_items(*form.text("blank").split(";")),
        bounds=_items(*form.text("bounds").split(";")),
        derive=_items(*form.text("derive").split(";")),
        symbol=_items(*form.text("symbol").split(";")),
    )


def _items(*texts: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, texts)))
