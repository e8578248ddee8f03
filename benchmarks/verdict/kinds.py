"""Kinds of study: sound ones, ones whose rows are linked, and ones whose estimate is off."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import special

from benchmarks.verdict.designs import Known, Maker, Rng, pupils, rows, spoiled, wages, weather


def plain(rng: Rng) -> Known:
    return wages(rng, rows(rng))


def small(rng: Rng) -> Known:
    return wages(rng, 50)


def no_effect(rng: Rng) -> Known:
    known = plain(rng)
    known.data["pay"] -= 30 * known.data.training
    return replace(known, truth=0)


def long_tail(rng: Rng) -> Known:
    n = rows(rng)
    return wages(rng, n, rng.lognormal(0, 0.8, n) / 1.3)


def fan_along_the_focus(rng: Rng) -> Known:
    known = wages(rng, n := rows(rng), np.zeros(n))
    known.data["pay"] += (rng.normal(size=n) * 20 * (1 + known.data.training)).round()
    return known


def harmless_column(rng: Rng) -> Known:
    known = plain(rng)
    known.data["grade"] = rng.integers(1, 6, len(known.data))
    known.data["pay"] += 90 * known.data.grade
    return known


def many_unused_columns(rng: Rng) -> Known:
    known = plain(rng)
    noise = pd.DataFrame(rng.normal(size=(len(known.data), 40)).round(2)).add_prefix("q")
    return replace(known, data=known.data.join(noise))


def bend_in_a_control(rng: Rng) -> Known:
    known = plain(rng)
    known.data["pay"] += (3 * (known.data.hours - 38) ** 2).round()
    return known


def blanks_at_random(rng: Rng) -> Known:
    return spoiled(plain(rng), rng, 0.12, "", hours=lambda _: np.nan)


def classes_that_share_nothing(rng: Rng) -> Known:
    return replace(pupils(rng, 40, 20, 0), cause="")


def _chances(rng: Rng, n: int, extra: np.ndarray | float = 0.0, coupon: np.ndarray | None = None) -> Known:
    data = pd.DataFrame(
        {
            "coupon": rng.integers(2, size=n) if coupon is None else coupon,
            "age": rng.normal(45, 12, n).round(),
        }
    )
    without = -1 + 0.03 * (data.age - 45) + extra
    data["bought"] = (rng.random(n) < special.expit(without + 0.7 * data.coupon)) * 1
    truth = float(np.mean(special.expit(without + 0.7) - special.expit(without)))
    return Known(data, "bought ~ coupon + age", "coupon", truth, keys={"family": "logistic"})


def yes_or_no(rng: Rng) -> Known:
    return _chances(rng, 2 * rows(rng))


def overdispersed_counts(rng: Rng) -> Known:
    n = rows(rng)
    data = pd.DataFrame({"risk": rng.normal(size=n).round(2), "years": rng.uniform(1, 5, n).round(1)})
    data["claims"] = rng.poisson(data.years * np.exp(0.3 * data.risk) * rng.gamma(2, 0.5, n))
    return Known(data, "claims ~ risk", "risk", 0.3, keys={"family": "poisson", "exposure": "years"})


def _panel(rng: Rng) -> Known:
    firms, years = int(rng.choice([40, 150])), 6
    firm = np.repeat(np.arange(firms), years)
    own = rng.normal(size=firms)[firm]
    data = pd.DataFrame(
        {"firm": [f"F{i}" for i in firm], "year": np.tile(np.arange(2015, 2015 + years), firms)}
    )
    data["research"] = (10 + 2 * own + rng.normal(size=len(firm))).round(2)
    data["profit"] = (50 + data.research + 8 * own + 2 * rng.normal(size=len(firm))).round(1)
    return Known(data, "profit ~ research", "research", 1, "firm")


def absorbed_firms(rng: Rng) -> Known:
    return replace(_panel(rng), formula="profit ~ research | firm + year", cause="")


def coded_classes(rng: Rng) -> Known:
    return pupils(rng, int(rng.choice([16, 40, 120])), 20, 0.2)


def many_pairs(rng: Rng) -> Known:
    return pupils(rng, int(rng.choice([150, 2_000])), 3, 0.7)


def yes_or_no_by_branch(rng: Rng) -> Known:
    branch = np.repeat(np.arange(50), 40)
    known = _chances(rng, len(branch), 0.6 * rng.normal(size=50)[branch], branch % 2)
    known.data["branch"] = [f"B{i}" for i in branch]
    return replace(known, cause="branch")


def streaks_by_day(rng: Rng) -> Known:
    return weather(rng, 0.65, "day")


def streaks_by_year(rng: Rng) -> Known:
    return weather(rng, 0.55, "year")


def file_appended_to_itself(rng: Rng) -> Known:
    known = wages(rng, int(rng.choice([100, 500])))
    return replace(known, data=pd.concat([known.data] * 3, ignore_index=True), cause="copies")


def random_walks(rng: Rng) -> Known:
    return weather(rng, 1.0, "period")


def shared_trend(rng: Rng) -> Known:
    known = weather(rng, 0.0, "day")
    passed = known.data.day.rank() / len(known.data)
    known.data["heat"] += (12 * passed).round(1)
    known.data["demand"] += (2 * 12 * passed + 70 * passed).round(1)
    return known


def negative_code_in_the_outcome(rng: Rng) -> Known:
    return spoiled(plain(rng), rng, 0.03, "9999", pay=lambda _: -9999)


def code_in_the_focus(rng: Rng) -> Known:
    return spoiled(plain(rng), rng, 0.05, "99", training=lambda _: 99)


def focus_in_another_unit(rng: Rng) -> Known:
    return spoiled(plain(rng), rng, 0.04, "times|unit|unusual", training=lambda weeks: weeks * 40)


def masked_bloc(rng: Rng) -> Known:
    return spoiled(plain(rng), rng, 0.08, "unusual", training=lambda v: v + 14, pay=lambda v: v - 500)


def reversal_by_group(rng: Rng) -> Known:
    known = plain(rng)
    senior = known.data.training + rng.normal(0, 1, len(known.data)) > 6
    known.data["team"] = np.where(senior, "support", "sales")
    known.data["pay"] -= 400 * senior
    return replace(known, cause="team")


def firms_differ(rng: Rng) -> Known:
    return _panel(rng)


def yes_or_no_confounded(rng: Rng) -> Known:
    loyalty = rng.normal(size=(n := 2 * rows(rng) + 600))
    known = _chances(rng, n, 1.2 * loyalty, (loyalty + rng.normal(size=n) > 0) * 1)
    known.data["loyalty"] = loyalty.round(2)
    return replace(known, cause="loyalty")


def floor(rng: Rng) -> Known:
    known = plain(rng)
    known.data["pay"] = known.data.pay.clip(lower=round(known.data.pay.quantile(0.35), -1))
    return replace(known, cause="lowest")


def one_treated_class(rng: Rng) -> Known:
    known = pupils(rng, 20, 25, 0.25)
    treated = (known.data.unit == known.data.unit[0]) * 1
    known.data["mark"] += 3 * (treated - known.data.scheme)
    known.data["scheme"] = treated
    return known


KINDS: dict[str, tuple[Maker, ...]] = {
    "sound": (
        plain, small, no_effect, long_tail, fan_along_the_focus, harmless_column, many_unused_columns,
        bend_in_a_control, blanks_at_random, classes_that_share_nothing, yes_or_no, overdispersed_counts,
        absorbed_firms,
    ),
    "linked": (
        coded_classes, many_pairs, yes_or_no_by_branch, streaks_by_day, streaks_by_year,
        file_appended_to_itself,
    ),
    "broken": (
        random_walks, shared_trend, negative_code_in_the_outcome, code_in_the_focus, focus_in_another_unit,
        masked_bloc, reversal_by_group, firms_differ, yes_or_no_confounded, floor, one_treated_class,
    ),
}  # fmt: skip
