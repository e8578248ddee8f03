"""Clustered errors that rest on too few clusters."""

from __future__ import annotations

from reportgen.analysis.study import Study
from reportgen.results import Check, Results

ENOUGH = 30


def check(study: Study, results: Results) -> Check | None:
    clusters = study.model.df + 1
    if "cluster" not in study.plan.roles or clusters >= ENOUGH:
        return None
    return Check(
        "few_clusters",
        "problem" if clusters < 10 else "caution",
        f"The ranges rest on only {clusters} clusters",
        f"Errors are clustered by {study.variables.label(study.plan.roles['cluster'])}. "
        f"With fewer than about {ENOUGH} clusters, ranges tend to be too narrow.",
        "Treat any borderline result as unproven.",
        {"clusters": float(clusters)},
    )
