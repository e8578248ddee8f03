"""What can upset one figure, and what can upset a ranking of several. Each question starts from one."""

from __future__ import annotations

from reportgen.data.plan import Plan
from reportgen.questions.question import Limits
from reportgen.results import Harm


def for_one_figure(plan: Plan) -> Limits:
    """An average can be sound where single predictions are poor."""
    impossible: Harm = "care" if plan.spec.scenarios else "noted"
    return {
        "earlier_trends": None,
        "revenue": None,
        "misfit": None,
        "accuracy": "noted",
        "ranges": "noted",
        "overlap.not_estimated": "noted",
        "probability.impossible_chances": impossible,
        "probability.impossible_counts": impossible,
    }


def for_a_ranking() -> Limits:
    """It claims no figure's size, so most refits upset it only by a reversal."""
    return {
        "earlier_trends": None,
        "revenue": None,
        "comparable": None,
        "nested_control": None,
        "bend": None,
        "bent_control": None,
        "other_models": None,
        "borderline": None,
        "unusual_rows.tail": None,
        "left_out": "noted",
        "left_out.reverses": "care",
        "subjects": "noted",
        "subjects.reverses": "care",
        "identifier": "care",
        "drift": "care",
        "main_effects": "care",
        "staggered_starts": "care",
        "lagged_outcome": "care",
        "pile_up": "care",
        "linked_rows": "care",
        "stated_errors": "care",
        "probability": "care",
        "probability.impossible_chances": "noted",
        "probability.impossible_counts": "noted",
        "accuracy.weak": "care",
        "accuracy.spoiled": "care",
        "ranges": "noted",
    }
