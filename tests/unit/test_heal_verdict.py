"""heal succeeds only if every node that is selected now has the network."""

import pytest
from scenario import finding
from steering import ZONE, wanted, zoned_site


@pytest.mark.parametrize("layout", ["per_network", "per_node"])
def test_heal_names_a_node_that_an_unfinished_edit_has_added(layout):
    site = zoned_site()
    site.changes(**wanted(node_selector={ZONE: "a"}), layout=layout)
    site.succeeds(**wanted(), limit="wk-3")
    result = site.fails("node-not-healed", mode="heal")
    assert (finding(result, "node-not-healed")["nodes"], site.writes) == (["wk-4"], [])
