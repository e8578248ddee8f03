"""Open a results.json of this or any earlier format."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any, TypeAlias

from pydantic import TypeAdapter

from reportgen.errors import ReportgenError
from reportgen.results.migrations import MIGRATIONS
from reportgen.results.whole import FORMAT, Results

Json: TypeAlias = dict[str, Any]


def read_results(path: Path) -> Results:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise ReportgenError(
                f"{path} was written by a later reportgen (format {stored['format']}). Upgrade."
            )
        results = TypeAdapter(Results).validate_python(_migrated(stored))
    except OSError as error:
        raise ReportgenError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError):
        raise damaged(path) from None
    return results


def damaged(path: Path) -> ReportgenError:
    return ReportgenError(f"{path} is damaged, or not a results.json that reportgen wrote. Build it again.")


def _migrated(stored: Json) -> Json:
    for group in stored["groups"]:
        if group["results"]:
            _migrated(group["results"])
    while stored["format"] < FORMAT:
        MIGRATIONS[stored["format"]](stored)
        stored["format"] += 1
    return stored
