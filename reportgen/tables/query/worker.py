"""The script that runs one query: the job on standard input, and its result on standard output."""

import os
import pickle
import sys
import threading
import time
from collections.abc import Mapping
from typing import NoReturn

import duckdb
import psutil
import pyarrow as pa

FAULTY, UNKNOWN_TABLE, OUTSIDE, NOT_READ_ONLY, OUT_OF_MEMORY, TOO_LARGE = range(10, 16)  # exit statuses
# In this order: some cannot be set once files are out of reach, and none after the last.
_SETTINGS = {
    "threads": 1,  # with more, the last digits of a sum depend on which thread ends first
    "temp_directory": "",  # or it would spill the user's data into the working folder
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_community_extensions": False,
    "allow_persistent_secrets": False,
    "secret_directory": "none",  # or a query could read the home folder's path from the settings
    "python_enable_replacements": False,  # or a Python variable could be named as a table
    "enable_progress_bar": False,
    "TimeZone": "UTC",
    "Calendar": "gregorian",
    "enable_external_access": False,
    "disabled_filesystems": "LocalFileSystem",
    "lock_configuration": True,
}


def locked_connection(tables: Mapping[str, pa.Table], memory: int) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(config={"memory_limit": f"{memory}B", "threads": 1})
    for name, table in tables.items():
        connection.from_arrow(table).create(f'"{name}"')
    for setting, value in _SETTINGS.items():
        connection.execute(f"set {setting} = {value!r}")
    connection.execute("select setseed(0)")
    connection.execute("begin transaction read only")
    return connection


def _result(sql: str, tables: Mapping[str, pa.Table], memory: int, rows: int, size: int) -> pa.Table:
    threading.Thread(target=_watch, args=(memory,), daemon=True).start()
    reader: pa.RecordBatchReader = locked_connection(tables, memory).execute(sql).to_arrow_reader(100_000)
    batches = []
    for batch in reader:
        rows -= batch.num_rows
        size -= batch.nbytes
        if rows < 0 or size < 0:
            _stop(TOO_LARGE)
        batches.append(batch)
    return pa.Table.from_batches(batches, reader.schema)


def _watch(memory: int) -> None:
    """Ends this process when it outgrows its memory, or outlives the build."""
    process, parent = psutil.Process(), os.getppid()
    while process.memory_info().rss < memory and os.getppid() == parent:
        time.sleep(0.02)
    _stop(OUT_OF_MEMORY)


def _stop(status: int, message: str = "") -> NoReturn:
    os.write(2, message.encode(errors="replace"))
    os._exit(status)


def _explain(message: str) -> NoReturn:
    """By DuckDB's words, since an error that comes while the rows stream loses its class."""
    first_line = message.partition("\n")[0]
    if "Out of Memory Error" in first_line:
        _stop(OUT_OF_MEMORY)
    if first_line.startswith("Permission Error"):
        _stop(OUTSIDE)
    if "read-only mode" in first_line:
        _stop(NOT_READ_ONLY)
    if first_line.startswith("Catalog Error: Table with name"):  # its hint may name a table of DuckDB's own
        _stop(UNKNOWN_TABLE, first_line.removeprefix("Catalog Error: ").replace("!", "."))
    if "INSTALL " in message and "LOAD " in message:
        _stop(FAULTY, f"{first_line} A query cannot load extensions.")
    _stop(FAULTY, message)


if __name__ == "__main__":
    try:
        pickle.dump(_result(**pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
        sys.stdout.buffer.flush()
        _stop(0)  # a library's threads can abort Python's own shutdown, and the result would then be refused
    except MemoryError:
        _stop(OUT_OF_MEMORY)
    except (duckdb.Error, pa.ArrowException, OSError) as error:
        _explain(str(error))
