"""The report as Chromium shows and prints it. Without Chromium these tests fail; they are never skipped."""

import hashlib
import json
import re
import subprocess

import pytest
import reports

from .chromium import browser, program

SCREEN, A4 = (1200, "screen"), (688, "print")  # A4 is 688 pixels wide between the page's margins
on_screen_and_paper = pytest.mark.parametrize("medium", [SCREEN, A4], ids=["screen", "paper"])

RECTANGLES = """[...document.querySelectorAll(%r)].map(element => (
    {...element.getBoundingClientRect().toJSON(), text: element.innerText}))"""
OVERFLOWING = """[document.documentElement, ...document.querySelectorAll('section, .box, td')]
    .filter(element => element.scrollWidth > element.clientWidth + 1).map(element => element.innerText.slice(0, 80))"""
SMALLEST_FONT = """Math.min(...[...document.body.querySelectorAll('*')]
    .map(element => parseFloat(getComputedStyle(element).fontSize)))"""


@pytest.fixture(scope="module")
def tab():
    with browser() as opened:
        yield opened


@pytest.fixture(scope="module")
def pages():
    large = reports.large_failure()
    return {
        "small": reports.page(reports.small_plan(), check_mode=True),
        "large": reports.page(large),
        "unnumbered": reports.page(with_unnumbered_names(large)),
    }


def with_unnumbered_names(result):
    """Give nodes and tenants long names that form no range, as a cloud's and a company's do."""
    names = {}

    def rename(found):
        if found[0] not in names:
            names[found[0]] = f"{found[1]}-{hashlib.sha256(found[0].encode()).hexdigest()[:7]}.eu-west.example.com"
        return names[found[0]]

    return json.loads(re.sub(r"(wk|tenant)-\d+", rename, json.dumps(result)))


def rectangles(tab, selector):
    return tab.evaluate(RECTANGLES % selector)


def connections(tab):
    """Return the titles at both ends of each line, going only by where the browser has put things."""
    boxes, found = rectangles(tab, ".box"), set()
    for line in rectangles(tab, ".line"):
        level = [box for box in boxes if box["top"] < line["top"] and line["bottom"] < box["bottom"]]
        (left,) = (box for box in level if abs(box["right"] - line["left"]) < 1)
        (right,) = (box for box in level if abs(box["left"] - line["right"]) < 1)
        assert not [box["text"] for box in level if line["left"] < box["left"] + 1 < line["right"]], "a box is crossed"
        found.add((left["text"].splitlines()[0], right["text"].splitlines()[0]))
    return found


def chains(*texts):
    return {pair for text in texts for pair in zip(text.split(" > "), text.split(" > ")[1:])}


@on_screen_and_paper
def test_the_lines_show_which_networks_are_on_which_bond(tab, pages, medium):
    tab.show(pages["small"], *medium)
    assert connections(tab) == chains(
        "leaf-1 > ens5 > bond1 > bond1.110 > amber > amber",
        "leaf-1 > ens6 > bond1 > bond1.300 > storage",
        "bond1 > bond1.400 > backup",
        "bond1 > trunk",
        "leaf-1 > ens7 > bond2 > br-vm > prod-100",
        "leaf-1 > ens8 > bond2 > br-vm > dmz-200",
        "br-vm > vm-trunk",
    )


@on_screen_and_paper
def test_a_large_site_has_a_drawing_for_each_kind_and_lists_only_the_nodes_that_differ(tab, pages, medium):
    tab.show(pages["large"], *medium)
    assert [row["text"] for row in rectangles(tab, "figure h3")] == [
        "457 nodes with the role worker",
        "40 nodes with the role gpu-worker",
        "3 nodes with the role control-plane",
    ]
    assert connections(tab) >= chains(
        "leaf-1a to leaf-23a > ens1f0 > bond1 > 48 VLANs > 48 VRFs > 48 networks",
        "bond1 > bond1.130 > tenant-30 > tenant-30",
        "ens2f0 > bond2 > br-vm > 36 networks",
    )
    differing = [cell["text"] for cell in rectangles(tab, "#differences td.name")]
    assert differing == ["wk-116", "wk-301", "wk-77", "wk-117 to wk-300, wk-302 to wk-457"]
    assert len(rectangles(tab, "#networks td.name")) == 100


@on_screen_and_paper
@pytest.mark.parametrize("name", ["small", "large", "unnumbered"])
def test_everything_fits_at_a_readable_size(tab, pages, name, medium):
    tab.show(pages[name], *medium)
    assert tab.evaluate(OVERFLOWING) == []
    assert tab.evaluate(SMALLEST_FONT) >= 10
    verdict, changes, *_rest = rectangles(tab, "section")
    assert verdict["text"].startswith(("Plan", "Failed"))
    assert changes["text"].startswith("What changes")
    assert changes["top"] < 400


@pytest.mark.parametrize(("name", "most_sheets"), [("small", 3), ("large", 8)])
def test_the_printed_report_is_short_and_splits_no_drawing(tab, pages, name, most_sheets):
    tab.show(pages[name], *A4)
    networks = [cell["text"] for cell in rectangles(tab, "#networks td.name")]
    command = [program("pdftotext", "poppler-utils"), "-layout", "-", "-"]
    sheets = subprocess.run(command, input=tab.pdf(), capture_output=True, check=True).stdout.decode().split("\f")[:-1]
    assert len(sheets) <= most_sheets
    assert "What changes" in sheets[0]
    workers = next(sheet for sheet in sheets if "nodes with the role worker" in sheet)
    assert all(text in workers for text in ("Kinds of node", "Switch port", "bond1", "bond2", "vm-trunk"))
    assert set(networks) <= set("".join(sheets).split())
    for sheet in sheets:
        assert not re.search(r" ready$", sheet, re.MULTILINE) or "Addressing" in sheet, "a table has no header"


def test_users_text_stays_text(tab):
    hostile = "\"></div></td></style><img/src=x><script>document.title='run'</script>"
    count = "document.querySelectorAll('*').length"
    tab.show(reports.page_with_text("WORD", 20))
    elements, shown = tab.evaluate(count), tab.evaluate("document.body.textContent")
    tab.show(reports.page_with_text(hostile, 20))
    assert tab.evaluate(count) == elements
    assert tab.evaluate("document.body.textContent") == shown.replace("WORD", hostile)
    assert tab.evaluate("document.title") == f"Network report: {hostile}"
