"""The functions of the language: their names in R and Python, and the arguments they take."""

from __future__ import annotations

import re

from reportgen.errors import ReportgenError, suggestion
from reportgen.formulas.nodes import DATE_PARTS, LAGS, LEARNT, Node, call, keyword, name, number, operation

MAX_OPTION = {"lag": 1_000, "poly": 10}
MAX_SPLINE_COLUMNS = 50
NUMPY = "log log10 log2 log1p exp sqrt abs floor ceil sin cos minimum maximum".split()
_OWN = "missing I Q C round Treatment offset".split()
ARGUMENTS = dict.fromkeys([*NUMPY, *DATE_PARTS, *LAGS, *LEARNT, *_OWN], 1) | {
    "minimum": 2,
    "maximum": 2,
    "power": 2,
    "where": 3,
}
_OPTIONS = {"bs": ("df", "degree"), "round": ("digits",), "C": ("reference",), "lag": ("k",)}
_OPTIONS |= {"poly": ("degree", "raw")}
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
    "ns": "Use bs(x, df=4).",
    "cr": "Use bs(x, df=4).",
    "mean": "Use center(x), which remembers the mean for new data.",
    "relevel": "Set variables.NAME.reference.",
    "Sum": "Categories are compared with a reference level: set variables.NAME.reference.",
}
_OTHER_MODELS = {
    "cbind": "For cbind(successes, failures), put the successes alone left of the '~', and add "
    "'family: logistic' and 'trials: COLUMN'. If no column holds the trials, make one: "
    "derive: {total: successes + failures}",
    "Surv": "There are no survival models. For a rate of events, put the event left of the '~', and add "
    "'family: poisson' with the time at risk as 'exposure'.",
}


def known(spelled: str) -> str:
    function = re.sub(r"^(np|numpy|math)\.", "", spelled)
    function = _SAME.get(function, function)
    if function in ARGUMENTS or function == "c":
        return function
    if function in _OTHER_MODELS:
        raise ReportgenError(f"a spec has no {function}(). {_OTHER_MODELS[function]}")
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
    values, options = _arguments(function, args)
    if function == "Q":
        if values[0].kind != "text":
            raise ReportgenError('Q() takes a name in quotes: Q("sale price").')
        return name(values[0].value)
    if function == "power":
        return call("I", operation("**", *values))
    if function == "lag":
        return call("lag", *values, options.get("k", number(1)))
    if function == "bs":
        options = _spline_options(options)
    if function == "poly" and not options.setdefault("degree", number(1)).value:
        raise ReportgenError("in poly(), degree must be 1 or more.")
    return call(function, *values, *(keyword(key, value) for key, value in options.items()))


def _arguments(function: str, args: tuple[Node, ...]) -> tuple[list[Node], dict[str, Node]]:
    count, allowed = ARGUMENTS[function], _OPTIONS.get(function, ())
    plain = [arg for arg in args if arg.kind != "keyword"]
    options = dict(zip(allowed, plain[count:], strict=False))
    options |= {arg.value: arg.args[0] for arg in args if arg.kind == "keyword"}
    if not count <= len(plain) <= count + len(allowed) or not options.keys() <= set(allowed):
        takes = "1 value" if count == 1 else f"{count} values"
        more = f", then {' or '.join(allowed)}" if allowed else ""
        hint = " For another base, use log10 or log2." if function == "log" else ""
        raise ReportgenError(f"{function}() takes {takes}{more}.{hint}")
    return plain[:count], {key: _option(function, key, value) for key, value in options.items()}


def _spline_options(given: dict[str, Node]) -> dict[str, Node]:
    degree = given.get("degree", number(3))
    df = given.get("df", degree)
    if not 1 <= degree.value <= min(5, df.value):
        raise ReportgenError("in bs(), degree must be from 1 to 5, and df at least the degree.")
    return {"df": df} if degree.value == 3 else {"df": df, "degree": degree}


def _option(function: str, key: str, value: Node) -> Node:
    most = MAX_OPTION.get(function, MAX_SPLINE_COLUMNS)
    if function == "C":
        value = value.args[0] if value.calls("Treatment") else value
        if value.kind not in ("text", "number"):
            raise ReportgenError('name the reference level like this: C(zone, Treatment("north")).')
    elif value.kind != "number" or value.value % 1 or value.value > most:
        raise ReportgenError(f"in {function}(), {key} must be a whole number from 0 to {most:,}.")
    return value
