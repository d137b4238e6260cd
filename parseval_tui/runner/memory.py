"""Gives freed memory back to the system during a long run."""

import ctypes
import sys
from contextlib import suppress


def release_free_memory() -> None:
    """Page images leave holes all over glibc's heaps, which it keeps until asked."""
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):  # another C library
            ctypes.CDLL(None).malloc_trim(0)
