"""The manual's Python, and the notebook's."""

import doctest
import json
import re
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/**/*.md"))]


def sessions_in(page):
    return re.findall(r"^```pycon\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [*filter(sessions_in, PAGES)], ids=lambda page: page.name)
def test_a_page_s_sessions_print_what_they_show(page):
    examples = doctest.DocTestParser().get_doctest(
        "\n".join(sessions_in(page)), {}, page.name, "", 0
    )
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    failed, attempted = doctest.DocTestRunner(optionflags=flags).run(examples)
    assert failed == 0 < attempted


def test_the_notebook_refutes_the_wiki_and_finds_the_planted_spread(monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    names = {}
    for cell in json.loads((PROJECT / "docs/examples/hit-rates.ipynb").read_text())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert names["example"].cases[0].claims[0].verdict == "refuted"
    assert len(names["axes"].lines) == 3
    low, high = names["fitted"].unknowns["spread"].interval
    assert low < 0.6 < high < 0.75
