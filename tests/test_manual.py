"""Every example of the reference runs, and every link of the manual leads somewhere."""

import re
import shlex

from tests.support import ROOT


def test_the_examples_run(tmp_path, monkeypatch, tdcs):
    monkeypatch.chdir(tmp_path)
    text = (ROOT / "docs" / "reference.md").read_text("utf-8")
    blocks = re.findall(r"```(sh|python)\n(.*?)```", text, re.S)
    assert len(blocks) == 3
    for language, code in blocks:
        if language == "python":
            exec(code, {})
        else:
            for line in code.splitlines():
                assert tdcs(*shlex.split(line)[1:]).out


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
