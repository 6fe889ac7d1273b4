"""A Linux bridge is compared, undone and restored through its link type."""

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._nmstate.compare import differences
from ansible_collections.day2net.cluster.plugins.module_utils._nmstate.restore import earlier_state
from ansible_collections.day2net.cluster.plugins.module_utils._nmstate.state import read_current, read_desired
from clusters import removal_state

NIC = {"name": "ens7", "type": "ethernet", "state": "up"}
VETH = {"name": "veth3f2a", "vlan": {"mode": "access", "tag": 120}}


def trunk(*tags, **more):
    listed = [{"id": tag} if isinstance(tag, int) else {"id-range": {"min": tag[0], "max": tag[1]}} for tag in tags]
    return {"mode": "trunk", "trunk-tags": listed, **more}


def bridge(vlan=None, *more_ports, stp=False):
    ports = [{"name": "ens7", **({} if vlan is None else {"vlan": vlan})}, *more_ports]
    section = {"port": ports, "options": {"stp": {"enabled": stp}}}
    return {"interfaces": [{"name": "br1", "type": "linux-bridge", "state": "up", "bridge": section}, NIC]}


@pytest.mark.parametrize(
    ("asked", "reported", "drift"),
    [
        (bridge(trunk(1, 120, 121, 122)), bridge(trunk((120, 122), **{"enable-native": False}), VETH), []),
        (bridge(), bridge(trunk((2, 4094))), []),
        (bridge({}), bridge(), []),
        (bridge(), bridge(stp=True), ["br1 has STP on, not off"]),
        (
            bridge(trunk(120, 121, 130)),
            bridge(trunk(120)),
            ["ens7 has the VLANs 120 on br1, not the VLANs 120-121, 130"],
        ),
        (bridge({"mode": "access", "tag": 7}), bridge(), ["ens7 has no VLAN filter on br1, not VLAN 7 untagged"]),
    ],
)
def test_drift(asked, reported, drift):
    assert [each.text for each in differences(read_desired(asked), read_current(reported))] == drift


@pytest.mark.parametrize(("vlan", "restored"), [(trunk(120), trunk(120)), (None, {})])
def test_the_earlier_state_has_the_uplink_and_no_pod(vlan, restored):
    state = earlier_state([read_desired(bridge(trunk(300)))], read_current(bridge(vlan, VETH, stp=True)))
    assert state["interfaces"] == bridge(restored, stp=True)["interfaces"]


def test_a_bridge_with_no_section_is_made_and_so_removed():
    entry = {"name": "br1", "type": "linux-bridge"}
    assert removal_state({"interfaces": [entry]}, {}, [], []) == {"interfaces": [{**entry, "state": "absent"}]}
