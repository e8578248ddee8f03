"""The catalogue of sentences and the code that reads it fit each other."""

import ast
import re
import string

from reportgen.wording.sentences import catalogue, say
from tests.samples import ROOT


def keys_in_the_code():
    """As patterns, in which the blanks of an f-string match any name."""
    files = {key.partition(".")[0] for key in catalogue()}
    for path in [path for kind in ("j2", "css", "js") for path in (ROOT / "templates").rglob(f"*.{kind}")]:
        for key in re.findall(r"""(?:say|css_content)\(["']([\w.]+)["']""", path.read_text(encoding="utf-8")):
            yield re.escape(key) + (".+" if key.endswith(".") else "")
    yield r"(phrases\.singular|page\.sheets)\..+"  # these are looked up, and most have none
    for path in (ROOT / "reportgen").rglob("*.py"):
        tree = ast.parse(path.read_text(encoding="utf-8"))
        pieces = {
            id(piece) for node in ast.walk(tree) if isinstance(node, ast.JoinedStr) for piece in node.values
        }
        for call in ast.walk(tree):
            if isinstance(call, ast.Call) and getattr(call.func, "id", None) in ("say", "Message"):
                for node in ast.walk(call.args[0]):
                    pattern = None if id(node) in pieces else as_pattern(node)
                    if (
                        pattern
                        and "\\." in pattern
                        and (pattern.partition("\\.")[0] in files or node is call.args[0])
                    ):
                        yield pattern + r"(\.one|\.other)?"


def as_pattern(node):
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return re.escape(node.value)
    if isinstance(node, ast.JoinedStr):
        return "".join(as_pattern(piece) or ".+" for piece in node.values)
    return None


def test_every_key_in_the_code_has_a_sentence():
    assert [
        key for key in keys_in_the_code() if not any(re.fullmatch(key, each) for each in catalogue())
    ] == []


def test_every_sentence_is_used():
    used = re.compile("|".join(keys_in_the_code()))
    assert [key for key in catalogue() if not used.fullmatch(key)] == []


def test_every_blank_is_a_plain_name():
    for key, sentence in catalogue().items():
        for _, blank, form, conversion in string.Formatter().parse(sentence):
            assert blank is None or (blank.isidentifier() and not form and not conversion), key


def test_a_label_with_braces_stays_text():
    assert say("phrases.outcome.chance", label="{rows} {0}") == "chance of {rows} {0}"
