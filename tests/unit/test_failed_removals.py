"""No rerun carries a removal further than the node on which it failed."""

import pytest
from hosts import storage
from scenario import WORKERS
from tables import Site


@pytest.mark.parametrize("failing", WORKERS[:2])
@pytest.mark.parametrize(
    "removal",
    [
        pytest.param({"host_networks": [{"name": "storage"}], "state": "absent"}, id="removed"),
        pytest.param({"host_networks": [], "prune": True, "accept": ["prune-everything"]}, id="pruned"),
        pytest.param({"host_networks": [storage(vlans=None, routes=None)]}, id="a-link-dropped"),
    ],
)
def test_reruns_stop_at_the_same_node_until_it_is_mended(removal, failing):
    site = Site(workers=WORKERS)
    site.changes(host_networks=[storage()])
    site.failures[failing] = "Bug: device is busy"
    for _ in range(3):
        site.fails("policy-failed", **removal, batch=[1], retries=1, naming=[failing, "device is busy"])
        assert site.having("storage.200") == WORKERS[WORKERS.index(failing) :]
    site.failures.clear()
    site.converges(**removal, batch=[1])
    assert site.having("storage.200") == []
