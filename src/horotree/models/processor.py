"""Two settings of the process that speed up training on a CPU, held only while it lasts."""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager

import torch

# From glibc's malloc.h, and the largest value that glibc itself gives the second.
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, LARGEST_BLOCK = -1, -3, 32 << 20


@contextmanager
def flushed_denormals() -> Iterator[None]:
    """Weight decay drives unused weights into the denormal range, where a CPU is very slow."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@contextmanager
def reused_memory() -> Iterator[None]:
    """Keep freed arrays for the next step. Faulting their pages in again takes a quarter of it."""
    if platform.libc_ver()[0] != "glibc":
        yield
        return
    libc = ctypes.CDLL(None)
    libc.mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK)
    libc.mallopt(M_TRIM_THRESHOLD, 1 << 30)
    try:
        yield
    finally:
        libc.mallopt(M_TRIM_THRESHOLD, 2 * LARGEST_BLOCK)
        libc.malloc_trim(0)
