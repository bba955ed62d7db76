"""The one way in which tests run the command line in their own process."""

from click.testing import CliRunner

from hushfit.cli import main


def invoke(*words, **options):
    """Only the command's own refusals become a status. Any other exception fails the test."""
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False, **options)
