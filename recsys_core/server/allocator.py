"""Allocators keep freed pages for themselves, and a host counts those against the app."""

import ctypes
import gc
import platform

import pyarrow as pa

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8


def keep_heap_small() -> None:
    """Each page run has a thread of its own, and glibc would keep a heap of freed arrays for many of them."""
    if _GLIBC:
        pa.set_memory_pool(pa.system_memory_pool())  # Arrow's own keeps pages for each thread that has used it
        for option, value in ((_ARENA_MAX, 2), (_MMAP_THRESHOLD, 2**22), (_TRIM_THRESHOLD, 2**24)):
            _GLIBC.mallopt(option, value)


def collect_and_return_memory() -> None:
    """Objects that refer to each other stay until a collection, which takes about a tenth of a second."""
    gc.collect()
    return_memory()


def return_memory() -> None:
    pa.default_memory_pool().release_unused()
    if _GLIBC:
        _GLIBC.malloc_trim(0)
