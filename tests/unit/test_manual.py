"""The manual's examples work and show real output, its words are the field's, and all that it names exists."""

import re
from pathlib import Path

import pytest
import yaml
from ansible_collections.day2net.cluster.plugins.module_utils._commands.options import VARIABLES
from ansible_collections.day2net.cluster.plugins.module_utils._output.metrics import Metrics
from ansible_collections.day2net.cluster.plugins.module_utils._schema.schema import read_options
from manual import BLOCK, COMMAND, FILE_NAME
from page_examples import PageExamples
from staffed_site import StaffedSite
from tables import Site
from test_platform_rules import ipv4_only
from test_wording import avoided_words

from golden import product
from lab import kube
from lab.world import STARTUP_TAINT

ROOT = Path(__file__).parents[2]
PAGES = sorted(
    [
        *ROOT.glob("*.md"),
        *(page for top in ("docs", "examples", "roles", "tests") for page in (ROOT / top).rglob("*.md")),
    ]
)
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md")), *sorted((ROOT / "examples").rglob("*.md"))]
FENCED = re.compile(r"^ *```.*?^ *```$", re.MULTILINE | re.DOTALL)
CONFIGURE = (
    "host-networks", "vrf-lite", "bgp-policy", "evpn", "primary-bond", "secondary-networks", "your-own-manifests",
    "fabric", "services",
    "routed-networks",
)  # fmt: skip
OPERATE = (
    "rollouts", "safety-checks", "rollback-and-heal", "drift-and-adoption", "automation", "large-clusters",
    "troubleshooting",
)  # fmt: skip
TOPICS = [ROOT / "docs" / f"{name}.md" for name in (*CONFIGURE, *OPERATE)]
# Tenants need the lab's operators, and the primary bond needs a node.
NOT_IN_MEMORY = ("services", "vrf-lite", "bgp-policy", "evpn", "primary-bond")
METRICS = set(re.findall(r"^# TYPE (\w+)", Metrics(interval=1).text(), re.MULTILINE))
NMSTATE_ERROR = "NmstateError: InvalidArgument: the node cannot create ens5.200"
NOT_CODES = {
    "allow-extra-patch-ports", "auto-route-table-id", "copy-mac-from", "dhcp-client-id", "may-be-reactivated",
    "nm-clean-initrd-state", "nmstate-handler", "ovnkube-node", "ovs-if-br-ex", "vlan-default-pvid",
}  # fmt: skip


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
    assert set((ROOT / "docs").rglob("*.md")) - {path for path, _ in links(ROOT / "README.md")} == set()


def test_pages_that_the_code_names_exist():
    sources = [source.read_text() for top in ("plugins", "tools", "tests") for source in (ROOT / top).rglob("*.py")]
    named = {name for source in sources for name in re.findall(r"\bdocs/[\w/-]+\.md", source)}
    assert "docs/development/stored-formats.md" in named
    assert [name for name in named if not (ROOT / name).exists()] == []


@each(MANUAL)
def test_variables_and_playbooks_exist(page):
    text = page.read_text()
    variables = set(re.findall(r"\bday2net_[a-z_]+", (ROOT / "docs" / "variables.md").read_text()))
    outputs = {"day2net_result", "day2net_results", *METRICS}
    assert set(re.findall(r"\bday2net_[a-z_]+", text)) - variables - outputs == set()
    playbooks = {playbook.stem for playbook in (ROOT / "playbooks").glob("*.yml")}
    assert set(re.findall(r"ansible-playbook day2net\.cluster\.(\w+)", text)) - playbooks == set()


@each(TOPICS)
def test_finding_codes_exist(page):
    """Outside Troubleshooting, most names with a single hyphen are nmstate's keys, and are not checked."""
    hyphens = 1 if page.stem == "troubleshooting" else 2
    named = set(re.findall(rf"`([a-z]+(?:-[a-z]+){{{hyphens},}})`", prose(page)))
    assert named - first_cells("findings.md") - NOT_CODES == set()


@each(MANUAL)
def test_the_page_uses_the_fields_words(page):
    without_targets = re.sub(r"\]\([^)]*\)", "", prose(page))
    assert avoided_words(" ".join(without_targets.split())) == []


@each(TOPICS)
def test_a_topic_page_opens_with_a_variables_file_and_a_run_with_its_output(page):
    blocks = [block for block in BLOCK.findall(page.read_text()) if block[0] in ("yaml", "console")]
    (first_language, variables), (second_language, session) = blocks[:2]
    assert (first_language, second_language) == ("yaml", "console")
    assert f"-e @{FILE_NAME.match(variables)[1]}" in COMMAND.match(session)[1]
    rest_of_section = page.read_text().split(session)[1].split("\n## ")[0]
    assert "\nNext: " in session + rest_of_section


@each(MANUAL)
def test_the_variables_of_each_example_are_valid(page):
    documents = [yaml.safe_load(text) for language, text in BLOCK.findall(page.read_text()) if language == "yaml"]
    for document in filter(lambda document: isinstance(document, dict), documents):
        if any(key.startswith("day2net_") for key in document):
            read_options({key.removeprefix("day2net_"): value for key, value in document.items()}, VARIABLES)
        elif page.stem == "host-networks":
            read_options({"host_networks": [{"name": "excerpt", **document}]}, VARIABLES)


@each([ROOT / "README.md", *(page for page in TOPICS if page.stem not in NOT_IN_MEMORY)])
def test_the_page_shows_what_its_examples_print(page):
    site = (StaffedSite if page.stem == "routed-networks" else Site)(workers=["wk-1", "wk-2", "wk-3"])
    if page.stem == "routed-networks":  # whose peer has only IPv4
        ipv4_only(site)

    def run(module, check_mode, **options):
        result = product.run(module, options, site, check_mode)
        return result, result.get("progress", [])

    def add_pod():
        site.add_attachment("apps/storage", master="storage0")
        site.add_pod("apps", "db-0", "wk-2", networks="storage")

    def add_tainted_node():
        site.add_node("wk-4")
        site.edit(kube.NODE, "wk-4", {"spec": {"taints": [STARTUP_TAINT]}})

    arrangements = {
        "a pod on storage0": add_pod,
        "a new node": add_tainted_node,
        "a lower MTU on wk-2": lambda: site.edit_node("wk-2", {"name": "ens5.200", "type": "vlan", "mtu": 1400}),
        "wk-2 fails every policy": lambda: site.failures.update({"wk-2": NMSTATE_ERROR}),
    }
    PageExamples(run, arrangements).check(page)
