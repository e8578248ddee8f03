"""The verdict, with its chief reason and one thing for the reader to do."""

from __future__ import annotations

from reportgen.document import GRADES, VerdictBox
from reportgen.wording.phrases import Phrases
from reportgen.wording.words import remark


def verdict_box(words: Phrases) -> VerdictBox:
    verdict = words.results.verdict
    status, grade = GRADES[verdict.grade]
    chief = [check for reason in verdict.reasons[:1] if (check := words.check(reason.code))]
    return VerdictBox(status, grade, verdict.text, tuple(map(remark, chief)), see="trust")
