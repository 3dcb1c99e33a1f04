"""The one way that kernels are compiled."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba

_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    # Not the full fastmath set: NaN and infinity must survive, because they reveal divergence.
    "fastmath": {"contract", "reassoc", "nsz"},
    "no_cfunc_wrapper": True,
    # Kernels allocate nothing. Without reference counts, threads that share an array do not contend for it.
    "_nrt": False,
}


# Numba watches only a kernel's own file. All else that kernels are built from lies in this package.
_PARTS = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first call. Kernels are serial: two `parallel=True` kernels at once can abort a process."""
    function.__qualname__ += f"_{_PARTS.hexdigest()[:8]}"  # the cache files are named after it
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # no folder is writable
        return numba.njit(**_OPTIONS)(function)


def inline(function: Callable[..., Any]) -> Any:
    """A piece of a kernel, not callable from Python."""
    options: dict[str, Any] = {**_OPTIONS, "forceinline": True, "no_cpython_wrapper": True}
    return numba.njit(**options)(function)
