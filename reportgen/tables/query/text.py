"""What a query's own words show, before any table is read."""

import re
from dataclasses import dataclass
from itertools import pairwise

import duckdb

from reportgen.errors import ReportgenError
from reportgen.tables.names import fold

# DuckDB's parser takes these for spaces, and its tokenizer for letters.
_ODD_SPACES = re.compile("[\u00a0\u2000-\u200f\u202f\u205f\u2060\u3000\ufeff]")
_TOKEN = re.compile(r'"(?:[^"]|"")*"|[\w$]+|.', re.DOTALL)
_OPENINGS = {"select", "with", "from", "pivot", "unpivot", "values", "("}
_BEFORE_A_COLUMN = {"select", "distinct", "rename", ",", ".", "("}
_OVER_UNNAMED_COLUMNS = {"columns", "pivot", "unpivot", "natural"}
_OVER_WHOLE_ROWS = {"distinct", "union", "except", "intersect", "all"}
_CLOCK = re.compile(r"current_(date|time|timestamp)|localtime(stamp)?")
_CLOCK_FUNCTIONS = re.compile(r"now|today|uuidv7|(get_current_|current_local|transaction_)time(stamp)?")
# A table function may read files, change settings, or run other SQL. These only make rows.
_ROW_MAKERS = {"range", "generate_series", "unnest"}
_TABLE_FUNCTIONS = """
    select lower(function_name) from duckdb_functions()
    group by all having bool_and(function_type in ('table', 'table_macro', 'pragma'))
"""
ONE_SELECT = "this must be one SELECT, which may use WITH, PIVOT and UNPIVOT. It cannot change anything."
ONLY_THE_TABLES = "A query reads only the files under data.tables. List the file there, and use its name."


@dataclass(frozen=True)
class Query:
    sql: str
    tokens: tuple[str, ...]  # as written, without comments; a text constant is only its first character

    @property
    def words(self) -> list[str]:
        """Folded and unquoted, to compare with the names of columns."""
        return [fold(token.strip('"').replace('""', '"')) for token in self.tokens]

    @property
    def uses_unnamed_columns(self) -> bool:
        """Whether its rows would change if a column that it does not name were left out."""
        words = self.words
        if _OVER_UNNAMED_COLUMNS.intersection(words):
            return True
        starred = any(pair[1] == "*" and pair[0] in _BEFORE_A_COLUMN - {"("} for pair in pairwise(words))
        return starred and bool(_OVER_WHOLE_ROWS.intersection(words))

    def earlier_names(self, name: str) -> set[str]:
        """`name`, and each column that `column AS name` renames to it, in any number of steps."""
        words, names = self.words, {fold(name)}
        for i in reversed(range(2, len(words) - 1)):
            if words[i] == "as" and words[i + 1] in names and words[i - 2] in _BEFORE_A_COLUMN:
                names.add(words[i - 1])
        return names


def vetted(sql: str) -> Query:
    """Refuses all but one SELECT. What it can reach is limited by the sandbox, whatever passes here."""
    sql = _ODD_SPACES.sub(" ", sql)
    encoded = sql.encode(errors="replace")  # the tokenizer counts bytes
    tokens = _tokens(encoded)
    while tokens and tokens[-1][1] == ";":
        encoded = encoded[: tokens.pop()[0]]
    query = Query(encoded.decode(), tuple(token for _, token in tokens))
    if not tokens or ";" in query.tokens or "\0" in sql:
        raise ReportgenError(ONE_SELECT)
    with duckdb.connect(config={"enable_external_access": False, "threads": 1}) as connection:
        if query.words[0] not in _OPENINGS:
            raise ReportgenError(f"it starts with '{query.tokens[0]}', but {ONE_SELECT}")
        try:
            connection.extract_statements(query.sql)
        except duckdb.Error as error:
            raise ReportgenError(str(error).strip()) from None
        try:  # WITH may also lead to a DELETE, and a PIVOT is parsed as several statements
            connection.extract_statements(f"select * from (\n{query.sql}\n)")
        except duckdb.Error:
            raise ReportgenError(ONE_SELECT) from None
        table_functions = {name for (name,) in connection.execute(_TABLE_FUNCTIONS).fetchall()}
    _check_functions(query, (table_functions - _ROW_MAKERS) | {"current_setting"})
    return query


def _tokens(encoded: bytes) -> list[tuple[int, str]]:
    found = duckdb.tokenize(encoded.decode())
    edges = pairwise([*(start for start, _ in found), len(encoded)])
    tokens = []
    for (start, stop), (_, kind) in zip(edges, found, strict=True):
        token = _TOKEN.match(encoded[start:stop].decode(errors="replace"))
        if token and kind != duckdb.token_type.comment:
            tokens.append((start, token[0]))
    return tokens


def _check_functions(query: Query, barred: set[str]) -> None:
    following = [*query.tokens[1:], ""]
    for token, word, after in zip(query.tokens, query.words, following, strict=True):
        if after == "(" and word in barred:
            raise ReportgenError(f"{word}() is not allowed. {ONLY_THE_TABLES}")
        if _CLOCK.fullmatch(token.lower()) or (after == "(" and _CLOCK_FUNCTIONS.fullmatch(word)):
            raise ReportgenError(
                f"'{word}' reads the clock, so a rebuild would give another report. "
                "Write the date itself, such as date '2024-03-01'."
            )
