"""Messages in words."""

from __future__ import annotations

from reportgen.messages import Fact, Message
from reportgen.wording.phrases import listed
from reportgen.wording.sentences import say


def worded(message: Message) -> str:
    facts = {name: _fact(fact) for name, fact in message.facts.items()}
    return say(message.key, **facts)


def _fact(fact: Fact) -> str | int:
    if isinstance(fact, Message):
        return worded(fact)
    if isinstance(fact, tuple):
        return listed([str(_fact(item)) for item in fact], most=len(fact))
    return fact
