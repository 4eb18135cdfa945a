"""Refuses work that cannot fit in memory, before it starts."""

from pathlib import Path

import psutil

from horotree.errors import InputError

LIBRARIES = 600e6  # what torch and the rest take before any work
MEMBERSHIP, GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def require(n_bytes: float, work: str) -> None:
    """Raise InputError if the `work`, whose arrays peak at about that size, cannot be held."""
    if (needed := n_bytes + LIBRARIES) > (most := limit()):
        raise InputError(
            f"{work} needs about {needed / 1e9:,.1f} GB of memory, and this process may use "
            f"{most / 1e9:,.1f} GB. Use fewer items or dimensions, or a larger machine"
        )


def limit() -> int:
    """The machine's memory, or less if a container, a scheduler or `ulimit -v` says so."""
    limits = [psutil.virtual_memory().total]
    if psutil.LINUX:
        limits.append(psutil.Process().rlimit(psutil.RLIMIT_AS)[0])
        for line in MEMBERSHIP.read_text().splitlines() if MEMBERSHIP.exists() else ():
            _, controller, name = line.split(":", 2)
            group = Path(name.lstrip("/"))
            file = "memory.limit_in_bytes" if controller else "memory.max"  # version 1 or 2
            paths = (GROUPS / controller / folder / file for folder in (group, *group.parents))
            values = (path.read_text().strip() for path in paths if path.exists())
            limits += [int(value) for value in values if value.isdecimal()]
    return min(size for size in limits if size > 0)
