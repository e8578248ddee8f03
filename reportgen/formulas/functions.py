"""The functions of the language: their names in R and Python, and the arguments they take."""

from __future__ import annotations

import re

from reportgen.errors import ReportgenError, suggestion
from reportgen.formulas.nodes import DATE_PARTS, LEARNT, Node, call, keyword, name, number, operation

MAX_SPLINE_COLUMNS = 50
NUMPY = "log log10 log2 log1p exp sqrt abs floor ceil sin cos minimum maximum".split()
_OWN = "missing I Q C round Treatment".split()
ARGUMENTS = dict.fromkeys([*NUMPY, *DATE_PARTS, *LEARNT, *_OWN], 1) | {
    "minimum": 2,
    "maximum": 2,
    "power": 2,
    "where": 3,
}
_OPTIONS = {"bs": ("df", "degree"), "round": ("digits",), "C": ("reference",)}
_SAME = {
    "ln": "log",
    "factor": "C",
    "as.factor": "C",
    "ifelse": "where",
    "is.na": "missing",
    "isnan": "missing",
}
_SAME |= {"pmin": "minimum", "pmax": "maximum", "ceiling": "ceil"}
_INSTEAD = {
    "poly": "Write the powers out, x + I(x**2), or use a spline, bs(x, df=4).",
    "ns": "Use bs(x, df=4).",
    "cr": "Use bs(x, df=4).",
    "mean": "Use center(x), which remembers the mean for new data.",
    "relevel": "Set variables.NAME.reference.",
    "Sum": "Categories are compared with a reference level: set variables.NAME.reference.",
}


def known(spelled: str) -> str:
    function = re.sub(r"^(np|numpy|math)\.", "", spelled)
    function = _SAME.get(function, function)
    if function in ARGUMENTS or function == "c":
        return function
    hint = _INSTEAD.get(function.rpartition(".")[2]) or suggestion(function, ARGUMENTS)
    raise ReportgenError(
        f"'{spelled[:80]}' is not a function that a spec can use. {hint} "
        "If it starts a column's name, put the whole name in backticks."
    )


def checked_call(function: str, args: tuple[Node, ...]) -> Node:
    """The call in its one standard spelling."""
    if function == "c":
        return Node("list", None, args)
    if function == "Treatment":
        args = tuple(arg.args[0] if arg.kind == "keyword" else arg for arg in args)
    count, allowed = ARGUMENTS[function], _OPTIONS.get(function, ())
    plain = [arg for arg in args if arg.kind != "keyword"]
    options = dict(zip(allowed, plain[count:], strict=False))
    options |= {arg.value: arg.args[0] for arg in args if arg.kind == "keyword"}
    if not count <= len(plain) <= count + len(allowed) or not options.keys() <= set(allowed):
        more = f", then {' or '.join(allowed)}" if allowed else ""
        hint = " For another base, use log10 or log2." if function == "log" else ""
        raise ReportgenError(f"{function}() takes {count} value{'s' * (count > 1)}{more}.{hint}")
    if function == "Q":
        if plain[0].kind != "text":
            raise ReportgenError('Q() takes a name in quotes: Q("sale price").')
        return name(plain[0].value)
    if function == "power":
        return call("I", operation("**", *plain))
    if function == "bs":
        options = {"df": options.get("degree", number(3)), "degree": number(3)} | options
    settled = {key: _option(function, key, value) for key, value in options.items()}
    if function == "bs":
        if not 1 <= settled["degree"].value <= min(5, settled["df"].value):
            raise ReportgenError("in bs(), degree must be from 1 to 5, and df at least the degree.")
        settled = {key: value for key, value in settled.items() if (key, value.value) != ("degree", 3)}
    return call(function, *plain[:count], *(keyword(key, value) for key, value in settled.items()))


def _option(function: str, key: str, value: Node) -> Node:
    if function == "C":
        value = value.args[0] if value.calls("Treatment") else value
        if value.kind not in ("text", "number"):
            raise ReportgenError('name the reference level like this: C(zone, Treatment("north")).')
    elif value.kind != "number" or value.value % 1 or value.value > MAX_SPLINE_COLUMNS:
        raise ReportgenError(f"in {function}(), {key} must be a whole number up to {MAX_SPLINE_COLUMNS}.")
    return value
