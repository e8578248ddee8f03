"""Format 1 -> format 2."""

from __future__ import annotations

from typing import Any

Json = dict[str, Any]


def migrate(stored: Json) -> None:
    """Format 1 held no judgements. They are added as that release made them when it worded a report."""

    def clear(p_value: float | None, tests: int = 1) -> bool:
        return p_value is not None and p_value * tests < 1 - stored["confidence"]

    many = len(stored["associations"])
    for each in stored["associations"]:
        each |= {
            "clear": clear(each["p_value"]),
            "stands_out": clear(each["p_value"], many if many >= 10 else 1),
        }
        for slopes in each["slopes"]:
            slopes["clear"] = clear(slopes["p_value"])
    for model in stored["models"]:
        model |= (
            {"scale": "log", "reading": "percent"}
            if model["logged"]
            else {"scale": "level", "reading": "amount"}
        )
        model["errors_df"] = model["wald"]["df"][1]
        for name, pattern in model["patterns"].items():
            pattern["status"] = _status(name, pattern, stored["errors"])
    effects = [None, *(rung["effect"] for rung in stored["ladder"])]
    for i, rung in enumerate(stored["ladder"]):
        rung |= {"named": rung["name"] != f"Model {i + 1}", "moved": _moved(effects[i], rung["effect"])}
    if answer := stored["answer"]:
        movers = [s["variable"] for s in answer["shifts"][:2] if s["variable"] != answer["variable"]]
        answer |= {
            "arms": [answer["effect"]],
            "moved": _moved(answer["alone"], answer["effect"]),
            "movers": movers,
        }
    if diagnostics := stored["diagnostics"]:
        diagnostics["unusual_rows"] = sum(row["unusual"] for row in diagnostics["influential"])
    for check in stored["checks"]:
        check["limits_answer"] = check["status"] == "caution"
    methods = {"robust": "the larger of HC3 and classical", "cluster": "clustered, CR1", "hac": "Newey-West"}
    stored["errors_method"] = methods.get(stored["errors"], stored["errors"])
    stored["lead"] = "answer" if answer else "ranking"
    stored["groups_differ"] = clear(stored["groups_p_value"])
    stored["verdict"] = _verdict(stored)


def _status(name: str, pattern: Json, errors: str) -> str:
    if not pattern["detected"]:
        return "fine" if pattern["judged"] else "unknown"
    serious = errors == "classical" if name == "fan" else pattern["strength"] > 0.25
    return "problem" if serious else "caution"


def _moved(before: Json | None, after: Json | None) -> bool:
    if not (before and after):
        return False
    gap, size = (
        abs(before["estimate"] - after["estimate"]),
        max(abs(before["estimate"]), abs(after["estimate"])),
    )
    return bool(gap > max(0.15 * size, after["std_error"]))


def _verdict(stored: Json) -> Json:
    """The worst line of its report card."""
    found = [(c["status"], c["name"], None, f"{c['title']}. {c['text']}") for c in stored["checks"]]
    patterns = stored["models"][stored["primary"]]["patterns"]
    detected = [name for name, pattern in patterns.items() if pattern["detected"]]
    for name, pattern in patterns.items():
        found.append((pattern["status"], name, pattern["variable"], f"The misses show a pattern: {name}."))
    for status, grade in (("problem", "unsafe"), ("caution", "care")):
        if reasons := [
            dict(zip(("code", "variable", "text"), f[1:], strict=True)) for f in found if f[0] == status
        ]:
            text = (
                "This grade is the worst of an earlier release's checks. "
                "Build the report again for a full verdict."
            )
            return {"grade": grade, "text": text, "reasons": reasons, "patterns": detected}
    return {"grade": "solid", "text": "The checks of an earlier release found nothing wrong.", "reasons": []}
