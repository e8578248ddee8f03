"""The terms that a reader may meet. A page also explains each where it first occurs in a section."""

from __future__ import annotations

from reportgen.document import Definitions, Section
from reportgen.phrasing.grammar import capital
from reportgen.wording.words import Words


def terms(words: Words) -> dict[str, str]:
    confidence = f"{words.results.confidence * 100:g}%"
    chances = {
        "percentage points": "The plain gap between two percentages: from 10% to 12% is 2 points.",
        "AUC": "How often the model gives a yes a higher chance than a no. A guess scores 0.5.",
        "odds ratio": "How many times over the odds, the chance of yes over that of no, are multiplied.",
    }
    found = {
        words.range_name: (
            "The values that the data leaves plausible. "
            f"Ranges built this way hold the true value {confidence} of the time."
        ),
        "association": "Two things that tend to go together. One need not cause the other.",
        "no clear difference": (
            "The range includes zero. There may be a difference, but the data cannot show which way."
        ),
        "like with like": "Comparing cases that are the same in the model's other variables.",
        "at face value": "The raw comparison, with nothing held constant.",
        "fan": "Misses that grow or shrink from one end of a chart to the other.",
        "curve": "A bend in the misses, which shows that the model's shape is off.",
        "clusters": "Groups of rows that the model gets wrong in the same way.",
        "miss": "The actual value minus the model's prediction. Statisticians call it a residual.",
        "R²": (
            "The share of the outcome's variation that the model explains. "
            "Adjusted R² charges for each extra term."
        ),
        "held-out": (
            "Measured on rows that were kept back from the fit, as a test of how it does on new ones."
        ),
        "RMSE": "An average miss that counts large misses more heavily.",
        "log": "A scale on which equal steps are equal percentages.",
        "interaction": "A term that lets the effect of one variable depend on another.",
        "standard error": "How much an estimate would vary from one sample to the next.",
        "p-value": (
            "How often chance alone would give a result this strong. Under 0.05 is usually taken as evidence."
        ),
        "AIC": "A score of fit that charges for complexity. Lower is better.",
        "VIF": "How far a variable repeats the others. 1 is not at all.",
        "leverage": (
            "How unusual a row's predictors are. Cook's distance combines it with the miss, to "
            "measure the row's pull."
        ),
    }
    return found | chances if words.yes_or_no else found


def section(words: Words) -> Section:
    return Section(
        "glossary",
        "Glossary",
        "Glossary",
        (
            Definitions(
                {term if "-v" in term else capital(term): meaning for term, meaning in terms(words).items()}
            ),
        ),
        appendix=True,
    )
