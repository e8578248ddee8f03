"""Format 2 -> format 3. Its sentences are kept as they were."""

from __future__ import annotations

import re

from reportgen.results.migrations.format_1 import Json

# In their advice, format 1 pointed to a table of the unusual rows, and format 2 named them.
_NAMED_ROWS = re.compile(
    r" named in this report|(?<=before any refit)(:|, starting with) .*?(?=\.( If all is right.*)?$)", re.S
)


def migrate(stored: Json) -> None:
    _diagnosis(stored)
    outcome, answer, lead = stored["outcome"], stored["answer"], stored.pop("lead")
    _predictions(stored, lead)
    for check in stored["checks"]:
        _migrate_check(check)
    if outcome["kind"] == "share":
        outcome["label"] = outcome["label"].removeprefix("chance of ")
    if answer is None:
        stored["details"] = {"question": "prediction"} if lead == "accuracy" else _drivers(stored)
        stored["refits"] = []
        return
    effects = answer["arms"]
    focus = next(each for each in stored["associations"] if each["variable"] == answer["variable"])
    conclusion = _conclusion(answer)
    answer |= {
        "effects": effects,
        "conclusion": conclusion,
        "clear": focus["clear"] if len(effects) > 1 else conclusion != "inconclusive",
    }
    stored["details"] = _details(answer, stored["models"][stored["primary"]])
    stored["refits"] = answer["alternatives"]
    for check in stored["checks"]:
        if check["name"] == "left_out":
            check["picture"] = answer.get("within_groups", [])


def _migrate_check(check: Json) -> None:
    harms = {"fine": "none", "problem": "unsafe"}
    check["harm"] = harms.get(check["status"], "care" if check.get("limits_answer") else "noted")
    if check.get("advice"):  # the rows stay in diagnostics.influential, which no report shows
        check["advice"] = _NAMED_ROWS.sub("", check["advice"])


def _conclusion(answer: Json) -> str:
    if (answer["ci_low"] or 0) > 0:
        return "higher"
    return "lower" if (answer["ci_high"] or 0) < 0 else "inconclusive"


def _details(answer: Json, model: Json) -> Json:
    """Format 2 had one record for every question. Each of the new ones takes its own fields from that."""
    absorbed = [each["variable"] for each in model.get("absorbed", [])]
    details = answer | {"held_constant": [*answer["held_constant"], *absorbed], "plain": None}
    if answer["effect"]["change"].get("partner"):
        groups = [{"level": each["name"], "means": each["y"]} for each in answer["before_after"]]
        details |= {"question": "gap", "groups": groups}
        # Which period was later had been guessed, unless the spec named the time.
        if answer["groups_over_time"]:
            *lines, start = answer["groups_over_time"]
            details |= {"question": "change", "changed": None, "over_time": lines, "start": start["x"][0]}
        return details
    if len(answer["effects"]) > 1:
        details["quoted"] = {"kind": "clearest", "gaps": [_surest(answer["effects"])]}
    if answer.get("randomised"):
        return details | {"question": "trial"}
    return details | {"question": "price" if answer.get("revenue") else "effect"}


def _surest(effects: list[Json]) -> Json:
    return min(effects, key=lambda effect: effect["p_value"] or 0)


def _drivers(stored: Json) -> Json:
    """Format 2 had no themes, and its shares had no range."""
    drivers = []
    for share in stored["shares"]:
        own = [each for each in stored["associations"] if each["variable"] in share["variables"]]
        clear = [each for each in own if each["stands_out"]]
        effects = [effect for each in clear or own for effect in each["effects"]]
        if effects:
            known = {"estimate": share["r2"], "low": None, "high": None}
            surest = _surest(effects)
            drivers.append(
                {"variables": share["variables"], "share": known, "clear": bool(clear), "effect": surest}
            )
    return {"question": "drivers", "drivers": drivers}


def _predictions(stored: Json, lead: str) -> None:
    if stored["validation"]:
        asked = lead == "accuracy" or stored["scenarios"] or "validation" in stored["spec"]
        stored["validation"]["asked"] = bool(asked)


def _diagnosis(stored: Json) -> None:
    """Cures and the groups of a chart were held only as words."""
    cures = [stored["suggested"]]
    for model in stored["models"]:
        for pattern in model["patterns"].values():
            pattern["applies"] = not pattern.get("not_applicable")
            cures += pattern["cures"]
            _scatter(pattern["chart"])
            _scatter(pattern["cured_chart"])
    for cure in filter(None, cures):
        cure["steps"] = []


def _scatter(scatter: Json | None) -> None:
    if not scatter:
        return
    if scatter["groups"]:
        scatter["row_groups"] = [{"levels": [label]} for label in scatter["labels"]]
    for outline in scatter.get("outlines", []):
        outline["group"] = {"levels": [outline["label"]]}
    _scatter(scatter.get("in_outline"))
