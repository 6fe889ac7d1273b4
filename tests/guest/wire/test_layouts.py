"""Changes of layout under live tenants, through the real nmstate and NetworkManager."""

import json

from guestlab import wire_switch as far
from lab import kube

from .operating import reaches, routed, start_pod

UPLINK = {"interface": "ens5", "peers": [{"unnumbered": True, "asn": "external"}]}
CORAL = {"name": "coral", "namespaces": ["coral"], "subnets": ["10.40.0.0/16"], "asn": far.NODE_ASN}
LINKS = ("bond1", "bond1.110", "bond1.120", "ens5", "ens7", "ens8")


def variables(shared, layout):
    tenants = routed("amber", "teal")
    tenants["vrf_lite"].append({**CORAL, "uplinks": [{**UPLINK, "shared": shared}]})
    return {**tenants, "layout": layout}


def signs_of_a_break(site):
    """A link that is made again has a new index, and one that is activated again a new active connection."""
    script = "".join(f"cat /sys/class/net/{name}/ifindex /sys/class/net/{name}/carrier_changes; " for name in LINKS)
    active = site.guest.run("nmcli -t -f DEVICE,ACTIVE-PATH connection show --active").splitlines()
    neighbors = [
        each for vrf in ("amber", "teal", "coral") for each in site.leaf.show(f"bgp vrf {vrf} neighbors").values()
    ]
    addresses = json.loads(site.guest.run("ip -j -br address"))
    return {
        "counters": site.guest.run(script).split(),
        "activations": sorted(line for line in active if line.split(":")[0] in LINKS),
        "sessions": [(each["bgpState"], each["connectionsDropped"]) for each in neighbors],
        "addresses": {link["ifname"]: link["addr_info"] for link in addresses if link["ifname"] in LINKS},
    }


def test_a_change_of_layout_bounces_no_link(site, operator):
    site.reset(routing=True)
    site.leaf.add_policy_peers("unused")
    site.lab.grant_labels()
    operator.apply(variables(False, "per_network"))
    start_pod(site, "teal")
    assert reaches(site, "teal", far.TENANTS["teal"].server)
    before = signs_of_a_break(site)
    assert len(before["activations"]) == len(LINKS)
    assert [state for state, _ in before["sessions"]] == ["Established"] * 3

    for shared, layout, policies in ((True, "per_node", 3), (False, "per_network", 4)):
        operator.converge(variables(shared, layout))
        site.settle()
        assert len(site.lab.client.items(kube.NNCP)) == policies
        assert signs_of_a_break(site) == before
    assert reaches(site, "teal", far.TENANTS["teal"].static_server)
