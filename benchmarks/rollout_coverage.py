"""How often a roll-out's 95% range covers the true average effect, on synthetic panels.

python -m benchmarks.rollout_coverage [PANELS]
"""

from __future__ import annotations

import sys
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reportgen.analysis.study import Study
from reportgen.data.engines import open_source
from reportgen.data.planning import make_plan
from reportgen.models.fit import fit_models
from reportgen.progress import silent
from reportgen.questions import question_of
from reportgen.spec import load_spec

NEVER = 99
PERIODS = 10


@dataclass(frozen=True)
class Design:
    starts: dict[int, int]  # how many subjects start in each period
    kept: float = 1.0  # the share of rows that are seen
    carried: float = 0.5  # the share of one period's noise that stays in the next; 1 is a random walk
    uneven: bool = False  # subjects differ in noise, and starts in the size of their effect
    counts: float = 0.0  # the typical count, where the outcome is one


WITH_NEVER = Design({3: 8, 5: 8, 7: 8, NEVER: 16})
WITHOUT_NEVER = Design({2: 10, 4: 10, 6: 10, 8: 10})
ALONE = Design(dict.fromkeys(range(2, 10), 1) | {NEVER: 12})
LAST_ALONE = Design({2: 10, 4: 10, 9: 1})
DESIGNS = {
    "with never-treated": WITH_NEVER,
    "without never-treated": WITHOUT_NEVER,
    "unbalanced, with": replace(WITH_NEVER, kept=0.7),
    "unbalanced, without": replace(WITHOUT_NEVER, kept=0.7),
    "uneven noise and effects": replace(WITH_NEVER, uneven=True),
    "one subject a start, with": ALONE,
    "one subject a start, without": Design(dict.fromkeys(range(2, 10), 1)),
    "one subject a start, random walk": replace(ALONE, carried=1),
    "one subject a start, uneven, unbalanced": replace(ALONE, uneven=True, kept=0.8),
    "one early subject": Design({2: 1, 7: 6, 8: 1, NEVER: 20}),
    "one subject left untreated": LAST_ALONE,
    "one subject left untreated, random walk": replace(LAST_ALONE, carried=1),
    "one subject treated": Design({5: 1, NEVER: 20}),
    "Poisson, with": replace(WITH_NEVER, counts=20),
    "Poisson, without, unbalanced": replace(WITHOUT_NEVER, counts=20, kept=0.7),
    "Poisson, one subject a start": replace(ALONE, counts=20),
    "Poisson, rare events": replace(WITH_NEVER, counts=0.7),
}


def panel(design: Design, seed: int) -> pd.DataFrame:
    """The effect grows with each period. `with_it` and `without_it` are what is expected either way."""
    random = np.random.default_rng(seed)
    starts = np.repeat(list(design.starts), list(design.starts.values()))
    noise = random.normal(size=(len(starts), PERIODS))
    for period in range(1, PERIODS):
        noise[:, period] += design.carried * noise[:, period - 1]
    if design.uneven:
        noise *= random.lognormal(0, 0.4, (len(starts), 1))
    subject, period = np.indices(noise.shape).reshape(2, -1)
    offset = period - starts[subject]
    effect = np.where(offset >= 0, 1.0 + offset, 0)
    if design.uneven:
        effect *= 4 / starts[subject]
    level = random.normal(0, 3, len(starts))[subject] + 0.4 * period
    table = pd.DataFrame({"subject": subject, "period": period, "policy": (offset >= 0) * 1})
    if design.counts:
        table["exposure"] = random.uniform(0.5, 1.5, len(table))
        table["without_it"] = design.counts * table.exposure * np.exp((level - 2) / 8)
        table["with_it"] = table.without_it * np.exp(effect / 10)
        table["y"] = random.poisson(table.with_it * np.exp(noise.ravel() / 8))
    else:
        table["without_it"] = level
        table["with_it"] = level + effect
        table["y"] = table.with_it + noise.ravel()
    return table[random.random(len(table)) < design.kept]


def spec_for(design: Design) -> dict:
    spec = {
        "formula": "y ~ 1",
        "change": {"after": "policy"},
        "data": {"subject": "subject", "time": "period"},
    }
    if design.counts:
        spec |= {"family": "poisson", "exposure": "exposure"}
    return spec


def trial(design: Design, seed: int) -> tuple[float, float, bool]:
    """The estimate's error, its standard error, and whether the range covers. No check is run, for speed."""
    table, spec = panel(design, seed), load_spec(spec_for(design))
    with open_source(spec, table.drop(columns=["with_it", "without_it"]), silent) as source:
        plan = make_plan(spec, source.headers)
        [effect] = question_of(plan).effects(Study(*fit_models(plan, source.parts)))
    untreated = table[table.policy == 0]
    comparable = table.subject.isin(untreated.subject) & table.period.isin(untreated.period)
    treated = table[comparable & (table.policy == 1)]
    truth = (treated.with_it - treated.without_it).mean()
    if design.counts:
        truth = np.log(treated.with_it.sum() / treated.without_it.sum())
    return effect.estimate - truth, effect.std_error, effect.ci_low <= truth <= effect.ci_high


def main(panels: int) -> None:
    print(f"{'design':42} covers  bias/SD  SE/SD")
    for name, design in DESIGNS.items():
        errors, stated, covers = np.array([trial(design, seed) for seed in range(panels)]).T
        spread = errors.std()
        size = np.sqrt(np.mean(stated**2)) / spread
        print(f"{name:42} {covers.mean():6.1%} {errors.mean() / spread:8.2f} {size:6.2f}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
