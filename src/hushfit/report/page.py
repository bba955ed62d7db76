"""Pages from the templates beside this module. Every value is escaped unless it is `Markup`."""

import re
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from hushfit import __version__
from hushfit._core.wording import chance_text
from hushfit.report.table import number, with_unit
from hushfit.tables.account import column_roles

STYLESHEET = (files("hushfit.report") / "templates" / "style.css").read_text(encoding="utf-8")

environment = Environment(
    loader=PackageLoader("hushfit.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
environment.filters.update(chance=chance_text, number=number, with_unit=with_unit)
environment.globals.update(version=__version__, column_roles=column_roles)


def render(template: str, /, **context: object) -> str:
    """A template that extends `base.html` becomes one file that needs no network."""
    return environment.get_template(template).render(context)


def with_own_ids(html: str, number: int) -> Markup:
    """A rendered part that can stand on one page with others like it. Part 0 keeps its ids."""

    def renamed(tag: re.Match[str]) -> str:
        return re.sub(r'(\bid="|href="#|url\(#)([\w-]+)', rf"\1\2-{number}", tag[0])

    return Markup(re.sub(r"<[^<>]*>", renamed, html) if number else html)
