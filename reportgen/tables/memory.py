"""How much memory there is, and the refusal of data that will not fit in it."""

from contextlib import suppress
from pathlib import Path

from reportgen.errors import ReportgenError

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def memory_limit() -> int:
    """The bytes this process may use: the least of the machine's, its container's and its own limit."""
    import psutil

    limits = [psutil.virtual_memory().total]
    if psutil.LINUX:
        limits += [psutil.Process().rlimit(kind)[0] for kind in (psutil.RLIMIT_AS, psutil.RLIMIT_DATA)]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # no container, or its limit is "max"
            limits.append(int(Path(path).read_text()))
    return min(limit for limit in limits if limit > 0)


def require_memory(needed: float, source: str) -> None:
    if needed > 2**26 and needed > (limit := memory_limit()):  # a small file is not worth the import
        sizes = f"about {needed / 2**30:,.1f} GB to read, and there is {limit / 2**30:,.1f} GB"
        raise too_large(source, f" (it needs {sizes})")


def too_large(source: str, detail: str = "") -> ReportgenError:
    return ReportgenError(
        f"{source} will not fit in memory{detail}. Set `engine: dask`, which reads CSV and Parquet in parts."
    )
