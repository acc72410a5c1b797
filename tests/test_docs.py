import re
import runpy
from pathlib import Path

import pytest

from core.models.catalogue import MODELS, REGRESSORS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def find_examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if find_examples(page)], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script = tmp_path / "examples.py"
    script.write_text("\n".join(find_examples(page)), encoding="utf-8")
    runpy.run_path(str(script))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_weka_page_lists_every_scheme():
    text = (ROOT / "docs" / "weka.md").read_text(encoding="utf-8")
    first_cells = " ".join(re.findall(r"^\| (.*?) \|", text, re.MULTILINE))
    schemes = {kind.scheme for kind in (MODELS | REGRESSORS).values() if kind.scheme}
    unlisted = {scheme for scheme in schemes if f"`{scheme}`" not in first_cells}
    assert {scheme for scheme in unlisted if not scheme.startswith("sklearn.")} == set()
