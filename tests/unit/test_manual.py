"""The manual leads nowhere that is missing, and names nothing that the collection lacks."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = sorted(
    [
        *ROOT.glob("*.md"),
        *(page for top in ("docs", "examples", "roles", "tests") for page in (ROOT / top).rglob("*.md")),
    ]
)
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), *sorted((ROOT / "examples").rglob("*.md"))]
FENCED = re.compile(r"^ *```.*?^ *```$", re.MULTILINE | re.DOTALL)


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def prose(page):
    return FENCED.sub("", page.read_text())


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each local link, as a path and an anchor."""
    for target in re.findall(r"\]\(([^):\s]+)\)", prose(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def first_cells(reference):
    return set(re.findall(r"^\| `([\w-]+)`", (ROOT / "docs" / reference).read_text(), re.MULTILINE))


@each(PAGES)
def test_links_and_anchors_lead_somewhere(page):
    broken = [
        (path, anchor) for path, anchor in links(page) if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_the_readme_lists_every_page():
    assert set((ROOT / "docs").glob("*.md")) - {path for path, _ in links(ROOT / "README.md")} == set()


def test_pages_that_the_code_names_exist():
    sources = [source.read_text() for top in ("plugins", "tools", "tests") for source in (ROOT / top).rglob("*.py")]
    named = {name for source in sources for name in re.findall(r"\bdocs/[\w/-]+\.md", source)}
    assert "docs/development/stored-formats.md" in named
    assert [name for name in named if not (ROOT / name).exists()] == []


@each(MANUAL)
def test_variables_and_playbooks_exist(page):
    text = page.read_text()
    variables = set(re.findall(r"\bday2net_[a-z_]+", (ROOT / "docs" / "variables.md").read_text()))
    outputs = {"day2net_result", "day2net_results"}
    assert set(re.findall(r"\bday2net_[a-z_]+", text)) - variables - outputs == set()
    playbooks = {playbook.stem for playbook in (ROOT / "playbooks").glob("*.yml")}
    assert set(re.findall(r"ansible-playbook day2net\.cluster\.(\w+)", text)) - playbooks == set()


def test_the_runbooks_name_real_codes():
    named = set(re.findall(r"`([a-z]+(?:-[a-z]+)+)`", prose(ROOT / "docs" / "troubleshooting.md")))
    assert named - first_cells("findings.md") == {"br-ex", "ovnkube-node", "nmstate-handler", "nm-clean-initrd-state"}
