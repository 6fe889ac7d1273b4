"""nmstate leaves a copy of the resolvers in an addressed NIC's profile, and then refuses to switch its IP off."""

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._readiness.failures import error_summary
from hosts import NFS, network, nm_nic, nm_vlan
from tables import Site

from lab import kube

RESOLVERS = {"dns-resolver": {"config": {"server": ["192.0.2.53"], "search": ["example.com"]}}}
NIC = {"name": "ens5", "ipv4": NFS}
WITH_RESOLVERS = network(ethernets=[NIC], extra_state=RESOLVERS)
GONE = network(state="absent")
NO_PROFILE = {"interfaces": [{"name": "ens5", "type": "ethernet", "state": "absent"}]}
FROM_DHCP = {"dns-resolver": {"config": {}}}


def site_with(state):
    site = Site()
    with site.node("wk-1") as machine:
        machine.apply(state)
    return site


def settings(site):
    config = site.machines["wk-1"].config
    return config.dns, {name: (link["ipv4"], link["mtu"]) for name, link in config.links.items()}


@pytest.mark.parametrize(
    ("theirs", "edits", "state"),
    [
        ({}, [WITH_RESOLVERS], "down"),
        (
            {},
            [network(ethernets=[{**NIC, "mtu": 9000}], vlans=[{"parent": "ens5", "id": 7}], extra_state=RESOLVERS)],
            "down",
        ),
        ({}, [WITH_RESOLVERS, network(ethernets=[{**NIC, "name": "ens6"}], extra_state=RESOLVERS)], "down"),
        (NO_PROFILE, [WITH_RESOLVERS, network(ethernets=[NIC])], "down"),
        (FROM_DHCP, [WITH_RESOLVERS], "up"),
        ({}, [network(ethernets=[NIC])], "up"),
    ],
)
def test_an_addressed_nic_is_released(theirs, edits, state):
    site = site_with(theirs)
    found = settings(site)
    for edit in edits:
        site.converges(host_networks=[edit])
    site.succeeds(host_networks=[GONE])
    assert settings(site) == found
    assert site.machines["wk-1"].config.links["ens5"]["state"] == state
    assert not site.objects[kube.NNCP]


@pytest.mark.parametrize("theirs", [nm_nic("ens5", mtu=9000), nm_vlan("ens5", 7)])
def test_a_profile_that_others_need_is_not_deleted_and_the_error_has_the_way_out(theirs):
    site = site_with({"interfaces": [theirs]})
    site.converges(host_networks=[WITH_RESOLVERS])
    applied = settings(site)
    with pytest.raises(AssertionError, match="refuses a policy") as refusal:
        site.run(host_networks=[GONE])
    assert "once with `state: absent`" in error_summary(str(refusal.value.__cause__))
    assert settings(site) == applied

    site.succeeds(host_networks=[network(extra_state=NO_PROFILE)])
    site.succeeds(host_networks=[GONE])
    assert not site.objects[kube.NNCP]
