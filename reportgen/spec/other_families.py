"""What to write in place of a family that other software has, or names otherwise."""

from __future__ import annotations

import re

_ADVICE = {
    "binomial quasibinomial logit bernoulli binary betabinomial": (
        "Write 'family: logistic'. For successes out of several trials, add 'trials: COLUMN'."
    ),
    "probit cloglog": "Write 'family: logistic', whose differences in chance are usually much the same.",
    "gaussian normal ols lm": "Write 'family: linear', or remove the key.",
    "negbin negbinom negbinomial negativebinomial nb nb2 nbinom nbinom2 glmnb": (
        "Write 'family: negative_binomial'."
    ),
    "quasipoisson": "Write 'family: poisson', whose default errors allow for extra spread.",
    "gamma tweedie lognormal inversegaussian": (
        "For a skewed amount, write 'family: poisson', which gives percentage differences in its average, "
        "or remove 'family' and write log(OUTCOME) in the formula."
    ),
    "beta": "For successes out of trials, write 'family: logistic' and 'trials: COLUMN'. "
    "For another kind of share, remove 'family'.",
    "ordinal ordered orderedlogit orderedprobit ologit oprobit polr cumulative": (
        "There is no ordinal model. Remove 'family' to compare average scores (for labels, give 'order' and "
        "'type: number' under variables), or write 'family: logistic' with a cut: I(rating >= 4) ~ x."
    ),
    "multinomial multinom mlogit categorical nominal": (
        "There is no multinomial model. Write 'family: logistic' and take one level at a time: "
        'I(choice == "bus") ~ x.'
    ),
    "cox coxph survival weibull": (
        "There are no survival models. For a rate of events, write 'family: poisson' with the time at risk "
        "as 'exposure'. For an event within a time that every row was followed for, write 'family: logistic'."
    ),
}


def advice_for(family: str) -> str | None:
    """R's binomial(link = "logit") and statsmodels' NegativeBinomial() are known by their first word."""
    word = re.sub(r"[^a-z0-9]", "", family.lower().partition("(")[0])
    for names, advice in _ADVICE.items():
        if word in names.split():
            return advice
    return None
