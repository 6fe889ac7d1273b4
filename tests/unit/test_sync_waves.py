"""The sync waves of rendered objects."""

import pytest
from ansible.errors import AnsibleFilterError
from ansible_collections.day2net.cluster.plugins.filter.manifests import manifests
from scenario import WORKER, amber
from steering import WORKERS, ZONE, storage

NODES = {name: {**WORKER, ZONE: zone} for name, zone in zip(WORKERS, "baba")}


def waves(**variables):
    """The nodes, or else the kinds, in each wave."""
    found = {}
    for each in manifests(variables, NODES):
        annotations = each["metadata"]["annotations"]
        wave = int(annotations["argocd.argoproj.io/sync-wave"])
        found.setdefault(wave, set()).add(annotations.get("day2net.cluster/node", each["kind"]))
    return {wave: " ".join(sorted(names)) for wave, names in found.items()}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"wave_per_batch": False, "batch": [1], "batch_by": ZONE}, {1: "wk-1 wk-2 wk-3 wk-4"}),
        ({}, {10001: "wk-1", 10002: "wk-2", 10003: "wk-3", 10004: "wk-4"}),
        ({"wave_per_batch": "yes", "batch": "1, 100%"}, {10001: "wk-1", 10002: "wk-2 wk-3 wk-4"}),
        ({"wave_per_batch": True, "batch": "100%", "batch_by": ZONE}, {10001: "wk-2 wk-4", 10002: "wk-1 wk-3"}),
    ],
)
def test_a_nodes_policies_share_the_wave_of_its_batch(options, expected):
    assert waves(host_networks=[storage(), storage(name="backup", tag=8)], **options) == expected


def test_the_stages_keep_their_order():
    assert waves(host_networks=[storage(tag=8, shared=True)], vrf_lite=[amber()], wave_per_batch=True, batch=2) == {
        10000: "NodeNetworkConfigurationPolicy",
        30000: "Namespace",
        40000: "ClusterUserDefinedNetwork",
        50001: "wk-1 wk-2",
        50002: "wk-3 wk-4",
        60000: "FRRConfiguration",
        70000: "RouteAdvertisements",
    }


def test_a_label_that_no_node_has_is_refused():
    with pytest.raises(AnsibleFilterError, match="no node has the label rack"):
        waves(host_networks=[storage()], wave_per_batch=True, batch_by="rack")
