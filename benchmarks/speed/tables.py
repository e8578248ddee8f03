"""The synthetic tables that are timed: rentals, and a panel of purchases."""

import numpy as np
import pandas as pd

FORMULA = "price ~ bedrooms + bathrooms + area + age + rating + room_type + district"


def rentals(rows: int, seed: int = 0) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    bedrooms = rng.poisson(1.3, rows)
    area = np.round(rng.lognormal(3.4 + 0.25 * bedrooms, 0.3), 1)
    room, district = rng.choice(3, rows, p=[0.5, 0.45, 0.05]), rng.integers(12, size=rows)
    frame = pd.DataFrame({
        "bedrooms": bedrooms,
        "bathrooms": 1 + rng.binomial(bedrooms + 1, 0.2) / 2,
        "area": area,
        "age": rng.integers(0, 110, rows),
        "rating": np.round(5 - rng.beta(1.5, 8, rows) * 3, 2),
        "room_type": np.array(["Entire home", "Private room", "Shared room"])[room],
        "district": np.array([f"District {i + 1}" for i in range(12)])[district],
        "host_type": rng.choice(["private", "agency"], rows),
        "reviews": rng.negative_binomial(1, 0.05, rows),
    })  # fmt: skip
    log_price = 3 + 0.45 * np.log(area) + 0.1 * frame["bathrooms"] - 0.5 * room + 0.05 * district
    frame["price"] = np.round(np.exp(log_price + rng.normal(0, 0.35, rows)), 2)
    return frame


def districts(rows: int, seed: int = 0) -> pd.DataFrame:
    """Rentals in so many districts that FORMULA has 1,600 columns."""
    district = np.random.default_rng(seed + 1).integers(1_593, size=rows)
    return rentals(rows, seed).assign(district=[f"District {i + 1}" for i in district])


def careers(rows: int, seed: int = 0) -> pd.DataFrame:
    """People and their firms. Few move, and only to nearby firms, so iterating converges slowly."""
    rng = np.random.default_rng(seed)
    person = np.arange(rows) // 4
    people, firms = person[-1] + 1, rows // 100
    home = rng.integers(firms, size=people)[person]
    firm = np.where(rng.random(rows) < 0.03, (home + rng.integers(-3, 4, rows)) % firms, home)
    x = rng.normal(size=rows).round(3)
    y = 0.5 * x + rng.normal(size=people)[person] + rng.normal(size=rows)
    return pd.DataFrame({"person": person, "firm": firm, "x": x, "y": y.round(3)})


TERMS = "price + discount + basket + tenure + channel + region"
JOBS = {  # family and formula
    "logistic": ("logistic", f"returned ~ {TERMS}"),
    "poisson": ("poisson", f"units ~ {TERMS}"),
    "negative binomial": ("negative_binomial", f"units ~ {TERMS}"),
    "absorbed": ("linear", "spend ~ price + discount + basket + channel | customer + week"),
}


def purchases(rows: int, seed: int = 0) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    people = max(rows // 20, 30)
    who, week = rng.integers(people, size=rows), rng.integers(1, 157, rows)
    taste, channel = rng.normal(size=people)[who], rng.choice(3, rows, p=[0.6, 0.3, 0.1])
    frame = pd.DataFrame({
        "customer": 100_000 + who,
        "week": week,
        "price": np.round(rng.lognormal(2.5 + 0.1 * taste, 0.3), 2),
        "discount": rng.choice([0, 5, 10, 20], rows),
        "basket": 1 + rng.poisson(3, rows),
        "tenure": rng.integers(0, 120, people)[who],
        "channel": np.array(["shop", "web", "app"])[channel],
        "region": np.array([f"Region {i + 1}" for i in range(12)])[who % 12],
    })  # fmt: skip
    index = -0.04 * frame["price"] + 0.02 * frame["discount"] + 0.1 * frame["basket"] + 0.2 * channel
    frame["returned"] = (rng.random(rows) < 1 / (1 + np.exp(1.5 - index))) * 1
    frame["units"] = rng.poisson(np.exp(0.5 + index) * rng.gamma(4, 0.25, rows))
    frame["spend"] = np.round(80 + 20 * index + 8 * taste + 5 * np.sin(week / 8) + rng.normal(0, 10, rows), 2)
    return frame
