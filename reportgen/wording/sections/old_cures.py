"""What became of each cure that was tried."""

from __future__ import annotations

from reportgen.phrasing.grammar import listed, sentences
from reportgen.results import Cure, Pattern
from reportgen.wording.words import Words


def cure_sentence(words: Words, pattern: Pattern) -> str:
    if cure := pattern.cure:
        return sentences(f"Refitting with {cure.description} removes it.", gain_sentence(words, cure))
    if not pattern.cures:
        return "There is no cure to try with the columns at hand." if pattern.detected else ""
    if cure := next((each for each in pattern.cures if each.eases), None):
        how = (
            "removes it, but makes the model worse in other ways"
            if cure.clears
            else "eases it, but leaves a weaker one"
        )
        return f"No cure worked fully: refitting with {cure.description} {how}."
    if len(tried := listed([cure.description for cure in pattern.cures], last="or")) > 150:
        return f"None of the {len(pattern.cures)} cures in the appendix removes it."
    return f"No cure worked: refitting with {tried} leaves it in place."


def gain_sentence(words: Words, cure: Cure) -> str:
    found = []
    if cure.before and cure.after:
        old, new = words.amount(cure.before.mean_miss), words.amount(cure.after.mean_miss)
        change = f"{'falls' if new.value < old.value else 'rises'} from {old} to {new}"
        found.append(
            f"The average miss on unseen {words.rows} "
            f"{f'stays at {old}' if old.text == new.text else change}."
        )
    alternatives = words.results.refits
    if effect := next((each.effect for each in alternatives if each.formula == cure.formula), None):
        found.append(f"The answer{words.on_sample} becomes {words.sized(effect)}.")
    return sentences(*found)
