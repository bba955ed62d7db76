"""Pages from the templates beside this module. Every value is escaped unless it is `Markup`."""

from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from hushfit import __version__
from hushfit.report.table import number, with_unit

STYLESHEET = (files("hushfit.report") / "templates" / "style.css").read_text(encoding="utf-8")

environment = Environment(
    loader=PackageLoader("hushfit.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
environment.filters.update(number=number, with_unit=with_unit)
environment.globals.update(version=__version__)


def render(template: str, /, **context: object) -> str:
    """A template that extends `base.html` becomes one file that needs no network."""
    return environment.get_template(template).render(context)
