"""The manual's links lead somewhere, and it names the library's files and names correctly."""

import re

import pytest
from places import ROOT

import mazelib as ml
from mazelib.checking.mistakes import MISTAKES

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    """Return the anchor that GitHub gives to each heading."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_file_and_a_heading(page):
    for link in re.findall(r'(?:\]\(|src=")(?!https:)([^)"]+)', prose(page)):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_each_source_file_on_the_architecture_page_exists():
    paths = [path.as_posix() for path in [*ROOT.glob("mazelib/**/*"), *ROOT.glob("tests/**/*")]]
    names = re.findall(r"`([\w/]+\.(?:py|pyi|js|toml))`", prose(ROOT / "docs/architecture.md"))
    missing = {name for name in names if not any(path.endswith(f"/{name}") for path in paths)}
    assert missing <= {"mazelib/core/solvers/stack_fill.py", "pyproject.toml"}


@pytest.mark.parametrize(
    ("page", "names"),
    [("api.md", [*ml.__all__, *ml.SOLVERS, *ml.GENERATORS]), ("checking.md", list(MISTAKES))],
)
def test_each_public_name_and_each_mistake_is_documented(page, names):
    text = prose(ROOT / "docs" / page)
    assert [name for name in names if not re.search(rf"`{name}[`(]", text)] == []
