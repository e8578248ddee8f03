"""A condition of the spec in words: '“year” is at least 1994'."""

from __future__ import annotations

from reportgen.results import Clause, Condition
from reportgen.wording.numbers import is_time
from reportgen.wording.phrases import Phrases, listed
from reportgen.wording.sentences import say

ALWAYS_LISTED = 12  # values
RELATIONS = {"==": "is", "!=": "is_not", "<": "under", "<=": "at_most", ">": "over", ">=": "at_least"}


def in_words(words: Phrases, condition: Condition) -> str:
    if not condition.clauses:
        return say("phrases.condition.holds")
    return stated(words, condition.clauses, "either" if condition.any_one else "two")


def stated(words: Phrases, clauses: tuple[Clause, ...], last: str = "two") -> str:
    return listed([_clause(words, clause) for clause in clauses], len(clauses), last)


def _clause(words: Phrases, clause: Clause) -> str:
    column = clause.variable
    if clause.relation == "known":
        return say("phrases.condition.known", column=words.column(column))
    values = listed([words.quoted(column, value) for value in clause.values], len(clause.values), "either")
    if clause.other:
        values = words.column(clause.other)
    elif len(clause.values) > max(4 * words.most_names, ALWAYS_LISTED):
        values = say("phrases.condition.one_of", count=len(clause.values))
    relation = RELATIONS[clause.relation]
    if clause.relation not in ("==", "!="):
        variable = words.results.variables[column]
        if is_time(variable):
            relation = f"in_time.{relation}"
        elif labels := variable.labels.keys() & set(clause.values):  # a name has no order that a reader knows
            values = say("phrases.condition.code", code=min(labels), label=values)
    return say(f"phrases.condition.{relation}", column=words.column(column), values=values)
