"""Two settings of the process that speed up training on a CPU, held only while it lasts."""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager

import torch

# From glibc's malloc.h; then its largest threshold for a mapping, and its usual number of them.
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_MMAP_MAX = -1, -3, -4
LARGEST_BLOCK, MAPPINGS = 32 << 20, 65536


@contextmanager
def flushed_denormals() -> Iterator[None]:
    """Weight decay drives unused weights into the denormal range, where a CPU is very slow."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@contextmanager
def reused_memory(of_any_size: bool) -> Iterator[None]:
    """Keep freed arrays for the next step. Faulting their pages in again takes a quarter of it.

    Arrays over 32 MB are kept only if `of_any_size`, since their holes raise the peak.
    """
    if platform.libc_ver()[0] != "glibc":
        yield
        return
    libc = ctypes.CDLL(None)
    libc.mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK)
    libc.mallopt(M_TRIM_THRESHOLD, 1 << 30)
    libc.mallopt(M_MMAP_MAX, 0 if of_any_size else MAPPINGS)
    try:
        yield
    finally:
        libc.mallopt(M_TRIM_THRESHOLD, 2 * LARGEST_BLOCK)
        libc.mallopt(M_MMAP_MAX, MAPPINGS)
        libc.malloc_trim(0)
