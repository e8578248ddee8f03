"""How often the 95% range holds the true slope, for synthetic beta-binomial successes out of trials."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.diagnosis.verdicts import study_of
from reportgen.models.model import critical_value

SLOPE = 0.3
SPEC = {"formula": "won ~ x + group", "family": "logistic", "trials": "tried"}
# The rows, the correlation of two trials in a row, and the standard deviation of the log of the trials.
SETTINGS = [
    (8, 0.03, 0.7),
    (15, 0.0, 0.7),
    (15, 0.03, 0.7),
    (40, 0.03, 0.7),
    (40, 0.03, 1.5),
    (200, 0.03, 0.7),
]


def campaigns(random: np.random.Generator, rows: int, rho: float, unevenness: float) -> pd.DataFrame:
    x = random.normal(size=rows)
    group = np.arange(rows) % 2
    tried = np.ceil(random.lognormal(5.5, unevenness, rows)).astype(int)
    chance = expit(-1.5 + SLOPE * x + 0.4 * group)
    if rho:
        size = 1 / rho - 1
        chance = random.beta(chance * size, (1 - chance) * size)
    return pd.DataFrame({"x": x, "group": group, "tried": tried, "won": random.binomial(tried, chance)})


def coverage(rows: int, rho: float, unevenness: float, draws: int) -> tuple[float, float]:
    """Of the default range, and of the binomial's."""
    random = np.random.default_rng(1)
    slope = np.array([[0.0, 1.0, 0.0]])
    default = binomial = 0
    for _ in range(draws):
        model = study_of(SPEC, campaigns(random, rows, rho, unevenness)).model
        miss = abs(model.coefficients[1] - SLOPE)
        [error], [df] = model.errors(slope)
        default += miss < error * critical_value(0.95, df)
        binomial += miss < 1.96 * model.classical_errors(slope)[0]
    return default / draws, binomial / draws


if __name__ == "__main__":
    print("| Rows | ρ | SD of log trials | Default | `classical` |\n|---|---|---|---|---|")
    for setting in SETTINGS:
        default, binomial = coverage(*setting, draws=1_000)
        print("| {} | {:g} | {} | {:.1%} | {:.1%} |".format(*setting, default, binomial))
