"""How much memory there is, and the refusal of data that will not fit in it."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from pathlib import Path

from reportgen.errors import ReportgenError

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def memory_limit() -> int:
    """The bytes this process may use: the least of the machine's, its container's and its own limit."""
    if sys.platform == "win32":
        return 16 * 2**30  # the standard library cannot ask Windows
    import resource

    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    limits += [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # no container, or its limit is "max"
            limits.append(int(Path(path).read_text()))
    return min(limit for limit in limits if limit > 0)


def require_memory(needed: float, source: str) -> None:
    if needed > (limit := memory_limit()):
        sizes = f"about {needed / 2**30:,.1f} GB to read, and there is {limit / 2**30:,.1f} GB"
        raise too_large(source, f" (it needs {sizes})")


def too_large(source: str, detail: str = "") -> ReportgenError:
    return ReportgenError(
        f"{source} will not fit in memory{detail}. Set `engine: dask`, which reads CSV and Parquet in parts."
    )
