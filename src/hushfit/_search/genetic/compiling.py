"""How the search is compiled, and its cache on disk."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

import numba
import numpy as np

from hushfit.errors import HushfitError
from hushfit.formula import expression

Function = TypeVar("Function", bound=Callable[..., Any])

Record = Any
"""One element of a structured array. Compiled code holds it by reference."""

wide = cast(Callable[[int], int], np.int64)
"""Node ids are stored in 32 bits. Passing them in 64 keeps each kernel to one compiled version."""


def kernel(function: Function, **options: Any) -> Function:
    """Compile a function that only other kernels call.

    Kernels allocate nothing, so reference counting is off: it would cost more than the search.
    A pole gives inf rather than an exception, so that scoring can reject the gene.
    """
    called_from_python = options.get("nogil", False)
    compile_with = numba.njit(
        error_model="numpy",
        _nrt=False,
        no_cpython_wrapper=not called_from_python,
        no_cfunc_wrapper=True,
        **options,
    )
    return cast(Function, compile_with(function))


def inlined(function: Function) -> Function:
    """A kernel so small that calling it would cost more than running it."""
    return kernel(function, forceinline=True, fastmath={"contract"})


def summing(function: Function) -> Function:
    """A kernel whose sums may be reordered, and so vectorised. NaN keeps its meaning."""
    return kernel(function, fastmath={"reassoc", "contract"})


def entry_point(function: Function) -> Function:
    """A kernel that Python calls. It frees the GIL, and is cached where the disk allows."""
    try:
        compiled, spare = (cast(Any, kernel(function, nogil=True, cache=True)) for _ in range(2))
    except RuntimeError:
        return kernel(function, nogil=True)

    def call(*arguments: Any) -> Any:
        # Loading may fail, and then saving. Code that could not be saved is still in memory.
        for _ in range(3):
            try:
                return compiled(*arguments)
            except (EOFError, OSError, UnpicklingError):
                with suppress(OSError):
                    # This empties the cache. On `compiled` it would free code that threads run.
                    spare.recompile()
        raise HushfitError(
            f"The compiled search in {compiled.stats.cache_path} is damaged, and cannot be "
            "replaced. Delete that folder, or set NUMBA_CACHE_DIR to another."
        )

    vars(call).update(overloads=compiled.overloads, stats=compiled.stats)
    return cast(Function, call)


def source_digest() -> str:
    """Changes with any code that is compiled in. numba itself watches only the entry's file."""
    sources = [*sorted(Path(__file__).parent.glob("*.py")), expression.__file__]
    digest = hashlib.sha256(f"{sys.version} {numba.__version__}".encode())
    for source in sources:
        digest.update(Path(str(source)).read_bytes())
    return digest.hexdigest()[:16]
