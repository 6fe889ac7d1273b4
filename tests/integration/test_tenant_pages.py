"""The examples of the pages about tenants, which need the lab's operators. unit/test_manual.py runs the others."""

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._base.progress import Progress
from page_examples import PageExamples
from playbook import CHECKOUT
from scenario import two_workers


@two_workers
@pytest.mark.parametrize("page", ["quickstart", "vrf-lite", "bgp-policy", "evpn"])
def test_the_page_shows_what_its_examples_print(driver, page):
    def run(module, **options):
        said = []
        driver.progress = lambda: Progress(said.append)
        short_waits = {"patience": 60, "session_settle": 1} if module == "network" else {}
        return driver.run(module, **short_waits, **options), said

    PageExamples(run).check(CHECKOUT / "docs" / f"{page}.md")
