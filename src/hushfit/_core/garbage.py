"""The garbage collector's settings, for a process that does one job: a run or a command."""

import atexit
import gc


def collect_garbage_seldom() -> None:
    """Imports and tables make many lasting objects. Searching them can take a third of a run."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)  # Spares the last search, of a process that is ending anyway.
