"""Process-wide settings that suit reportgen's work, held only while it runs."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def few_collections() -> Iterator[None]:
    """Loading libraries and laying out pages make millions of objects, and little garbage."""
    before = gc.get_threshold()
    gc.set_threshold(500_000, 50, 100)
    try:
        yield
    finally:
        gc.set_threshold(*before)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Blocks of rows run on threads already. numpy's and scipy's own pools would only fight each other."""
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, "blas"):
        yield
