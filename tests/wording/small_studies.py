"""Small synthetic tables, and the text of their page 1."""

import numpy as np
import pandas as pd

from tests.samples import prose

CHANGE = {"group": "site == 'pilot'", "after": "week > 0"}


def page(results):
    return " ".join(prose(results, "answer").split())


def confounded(slope):
    """`x` raises `y`. With a negative slope on `z`, which moves with it, the plain figures fall."""
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.integers(2, size=600), "dose": rng.uniform(0, 2, 600)})
    data["z"] = data.x + data.dose + rng.normal(size=600)
    return data.assign(y=50 + data.x + data.dose + slope * data.z + rng.normal(size=600))


def grades(means, sizes):
    """Each grade's rows have exactly its mean."""
    noise = np.random.default_rng(0)
    parts = []
    for grade, (mean, size) in enumerate(zip(means, sizes, strict=True), 1):
        misses = noise.normal(0, 4, size)
        parts.append(pd.DataFrame({"grade": grade, "pay": mean + misses - misses.mean()}))
    return pd.concat(parts, ignore_index=True)
