"""Passing a group of options to a command as one object."""

from collections.abc import Callable, Sequence
from typing import Any

Command = Callable[..., Any]


def take(values: dict[str, Any], *names: str) -> dict[str, Any]:
    """Remove these options from `values`, and return them."""
    return {name: values.pop(name) for name in names}


def with_options(command: Command, options: Sequence[Callable[[Command], Command]]) -> Command:
    """The command with the options added, in the order that `--help` lists them."""
    for option in reversed(options):
        command = option(command)
    return command
