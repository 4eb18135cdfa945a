"""Time and peak memory of a function, in a process of its own."""

import multiprocessing
import resource
import time
from concurrent.futures import ProcessPoolExecutor


def peak_gigabytes() -> float:
    """Of this process, with its libraries and data. Linux counts in KiB."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


def in_own_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(function, *arguments).result()


def timed(function, *arguments):
    """The function's result, its wall time and the peak memory of its process."""
    return in_own_process(_timed, function, *arguments)


def _timed(function, *arguments):
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start, peak_gigabytes()
