"""The library's remedies name the commands' options. In the app, they name its fields."""

import re

# By option: the field, and its label.
_OPTIONS = {
    "target": ("target", "Result"),
    "inputs": ("inputs", "Inputs"),
    "ignore": ("ignore", "Columns to ignore"),
    "exclude": ("exclude", "Specimens to leave out"),
    "group": ("group", "Groups"),
    "block": ("block", "Blocks"),
    "blank": ("blank", "Empty inputs mean"),
    "confirm": ("confirm", "Far-out values are right in"),
    "bounds": ("bounds", "Possible values"),
    "transpose": ("transpose", "Each specimen is: A column"),
    "no-transpose": ("transpose", "Each specimen is: A row"),
    "area": ("area", "Test area"),
    "volume": ("volume", "Receiving room volume"),
    "name": ("name", "Specimen’s name"),
    "as-given": ("as-given", "Use the values as given"),
    "spectrum": ("spectrum", "Model every band"),
    "single-leaf": ("single-leaf", "Single leaf"),
    "encoding": ("encoding", "Encoding"),
    "delimiter": ("delimiter", "Between cells"),
    "decimal": ("decimal", "Decimal mark"),
    "sheet": ("sheet", "Sheet"),
    "model": ("model", "Kind of formula"),
    "formula": ("formula", "Formula"),
    "start": ("start", "Starting values"),
    "correct": ("correct", "Search for what it misses"),
    "derive": ("derive", "Derived inputs"),
    "max-constants": ("max-constants", "Most constants"),
    "seed": ("seed", "Seed"),
    "increasing": ("directions", "Never falls"),
    "decreasing": ("directions", "Never rises"),
    "test-rows": ("test-rows", "Test specimens"),
    "pick": ("pick", "Final equation"),
    "level": ("level", "Certainty"),
    "at-least": ("at-least", "At least"),
    "minimize": ("goal", "Goal"),
}
_OPTION = re.compile(
    rf"(?<![^\s(>])--({'|'.join(_OPTIONS)})\b"
    r"(?: (point|comma|semicolon|linear|quadratic|zero|above|missing)\b)?"
)
# Remedies that a change of name alone would garble, or that only a command offers.
_PHRASES = {
    r"give (?:the|its) (--\w+)": r"set \1",
    r"give the decimal mark with": "choose",
    r"Give (?=--delimiter)": "Choose ",
    r"--inputs (overrides|makes it a category)": r"a tick \1",
    r"--target fits it": "a tick fits it",
    r"leave out --model [\w-]+": "choose “Automatic” as the --model",
    r"--minimize, --maximize or --price": "a --minimize",
    r", or give more --candidates": "",
    r"with `hushfit suggest [^`]*`": "under “Plan specimens”",
    r"the output of `reduce`": "the spectra from “Rate spectra”",
    r"use (?=--as-given)": "tick ",
    r"turn them into R with `hushfit reduce`\.": "rate that.",
    r"`hushfit study --show-settings` prints": "A study's report lists",
    r"`hushfit fit` wrote": "hushfit saved",
    r"with `hushfit reduce`, and \w+ its output": "under “Rate spectra”, and use its spectra",
    # In reports.
    r"<code>hushfit predict</code>": "“Predict a table”",
    r"<code>hushfit export</code> writes": "“Downloads” has",
    r"with <code>hushfit shorten</code>": "under “Downloads”",
    r"<code>hushfit design</code>": "“Design a recipe”",
    r"<code>hushfit suggest</code>": "“Next specimens”",
    r"<code>design --rating [^<]*</code>": "the first also",
    r"<code>(--[\w-]+)</code>": r"\1",
    r"--pick ID makes": "Its ID in --pick makes",
    r"as a file for --settings": "in the form that “Changes to the paper’s settings” takes",
}
# A report's sentences. Its styles, tables, formulas and figures lie outside these elements.
_PROSE = re.compile(r"<(p|li|dd|summary|figcaption)\b.*?</\1>", re.DOTALL)


def reworded(message: str) -> str:
    for phrase, replacement in _PHRASES.items():
        message = re.sub(phrase, replacement, message)
    return _OPTION.sub(_label, message)


def reworded_report(html: str) -> str:
    return _PROSE.sub(lambda match: reworded(match[0]), html)


def fields_named(message: str) -> list[str]:
    return [_OPTIONS[option][0] for option, _ in _OPTION.findall(message)]


def _label(match: re.Match[str]) -> str:
    value = f": {match[2].capitalize()}" if match[2] else ""
    return f"“{_OPTIONS[match[1]][1]}{value}”"
