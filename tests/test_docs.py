"""The manual's examples run as written. A `console` block is set-up, which .ci/run covers."""

import re
import shlex
import shutil

import pytest

import reportgen
from reportgen.spec import keys
from tests.samples import ROOT, command

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCKS = {
    page: re.findall(r"(?ms)^```(yaml|csv|sh|python)\n(.*?)^```", page.read_text("utf-8")) for page in PAGES
}


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCKS[page]], ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "specs", tmp_path / "specs")
    monkeypatch.chdir(tmp_path)
    for language, text in BLOCKS[page]:
        if language == "yaml":
            (spec := tmp_path / re.match(r"# (\S+\.yaml)\n", text)[1]).write_text(text, "utf-8")
            assert reportgen.analyze(spec).model.n > 0
        elif language == "csv":
            (tmp_path / "new.csv").write_text(text, "utf-8")
        elif language == "python":
            exec(text, {})
        else:
            for program, *args in map(shlex.split, text.splitlines()):
                done = command(*args)
                assert (program, done.returncode, done.stderr) == ("reportgen", 0, "")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r'(?:\]\(|src=")(?!https?:)([^)"#]+)', page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_every_key_of_a_spec_is_documented():
    text = "".join((ROOT / "docs" / name).read_text("utf-8") for name in ("spec.md", "data.md"))
    models = [each for each in vars(keys).values() if hasattr(each, "model_fields")]
    assert [
        key for model in models for key in model.model_fields if not re.search(rf"[`.]{key}\b|\b{key}:", text)
    ] == []
