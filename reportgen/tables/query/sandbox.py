"""Runs a query in a process of its own, within limits.

DuckDB's memory limit covers only its buffers, and it heeds an interrupt only between steps. A process can be
measured whole and ended at any point, and if it crashes it takes no notebook with it.
"""

import pickle
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

import pyarrow as pa

from reportgen.errors import ReportgenError, quoted
from reportgen.tables.memory import memory_limit
from reportgen.tables.query import worker
from reportgen.tables.query.text import ONE_SELECT, ONLY_THE_TABLES, Query

MOST_SECONDS = 120
MOST_MEMORY = 8 * 2**30  # or half of what there is
MOST_ROWS = 10_000_000
MOST_BYTES = 2**30
_MEND = "Check that each join has its condition, or select fewer rows and columns."


def run_query(query: Query, tables: Mapping[str, pa.Table]) -> pa.Table:
    memory = min(MOST_MEMORY, memory_limit() // 2)
    job = {"sql": query.sql, "tables": tables, "memory": memory, "rows": MOST_ROWS, "size": MOST_BYTES}
    # As a script, it starts without loading reportgen. -P keeps its folder out of the search for modules.
    command = [sys.executable, "-P", str(Path(worker.__file__))]
    try:
        done = subprocess.run(command, input=pickle.dumps(job), capture_output=True, timeout=MOST_SECONDS)
    except subprocess.TimeoutExpired:
        raise ReportgenError(f"the query ran past the limit of {MOST_SECONDS} seconds. {_MEND}") from None
    if done.returncode == 0:
        return pickle.loads(done.stdout)
    said = done.stderr.decode(errors="replace").strip()[:1500]
    faults = {
        worker.OUT_OF_MEMORY: f"the query needs more than the limit of {memory / 2**30:.1f} GB. {_MEND}",
        worker.TOO_LARGE: f"the result is past the limit of {MOST_ROWS:,} rows or "
        f"{MOST_BYTES / 2**30:g} GB. {_MEND}",
        worker.OUTSIDE: ONLY_THE_TABLES,
        worker.NOT_READ_ONLY: ONE_SELECT,
        worker.UNKNOWN_TABLE: f"{said} The tables are {quoted(tables)}. {ONLY_THE_TABLES}",
        worker.FAULTY: said,
    }
    crashed = f"DuckDB stopped without a result (status {done.returncode}). Try a simpler or smaller query."
    raise ReportgenError(faults.get(done.returncode, crashed))
