"""What the switch's FRR learns of a pool and of routed networks, by the playbooks.

The switch has the hand-written settings, which filter nothing. So a prefix that it lacks was never sent to it.
"""

import pytest

from guestlab.wire_switch import ASN, NODE_ASN, UNDERLAY
from integration.playbook import run_playbook
from lab.kube import until
from lab.metallb import MetalLb

from .operating import PATIENT, SECONDS, pool, routed

POOL = "203.0.113.0/28"
OF_TENANT, OF_PLUM, OF_CLUSTER = "10.10.0.0/24", "10.50.0.0/24", "10.128.0.0/23"  # the node's subnets
VRFS = ("amber", "teal", "jade", "default")
# The switch expects NODE_ASN, so a session is up only if the uplink's number has reached FRR.
ROUTED = {
    "asn": 64999,
    "uplinks": [
        {
            "interface": "ens6",
            "ipv4": pool(UNDERLAY),
            "asn": NODE_ASN,
            "peers": [{"address": f"{UNDERLAY}.1", "asn": ASN}],
        }
    ],
    "networks": [{"name": "default"}, {"name": "plum", "namespaces": ["plum"], "subnets": ["10.50.0.0/16"]}],
}
WITHOUT_POOL = routed("amber", "teal")
AMBER, TEAL = WITHOUT_POOL["vrf_lite"]
WHOLE = {**WITHOUT_POOL, "vrf_lite": [{**AMBER, "load_balancer": {"pool": [POOL]}}, TEAL], "routed": ROUTED}


def assert_learnt(site, **wanted):
    """The switch has just these prefixes from the node, in each of its VRFs."""
    learnt = {}

    def is_as_wanted():
        learnt.update({vrf: set(site.leaf.learnt(vrf)) for vrf in VRFS})
        print(learnt)
        return learnt == {vrf: wanted.get(vrf, set()) for vrf in VRFS}

    until(is_as_wanted, f"the switch to have {wanted}", SECONDS)


@pytest.fixture
def with_metallb(site):
    site.reset(routing=True)
    with MetalLb(site.lab):
        yield
    site.lab.check()


@pytest.mark.usefixtures("with_metallb")
def test_the_switch_learns_a_pool_and_routed_networks_in_their_own_vrfs_and_forgets_them(site, tmp_path):
    def run(playbook, **options):
        variables = {f"day2net_{name}": value for name, value in {**PATIENT, **options}.items()}
        environment = {"KUBECONFIG": site.lab.kubeconfig}
        return run_playbook(f"day2net.cluster.{playbook}", workdir=tmp_path, variables=variables, env=environment)

    run("apply", **WHOLE, accept=["default-network-advertised", "ip-family-not-advertised"])
    assert_learnt(site, amber={OF_TENANT, POOL}, teal={OF_TENANT}, default={OF_PLUM, OF_CLUSTER})

    mark = site.lab.server.audit.mark()
    assert run("apply", **WHOLE).recap()["changed"] == 0
    assert site.lab.server.audit.writes_since(mark) == []

    run("apply", **WITHOUT_POOL)
    run("remove", remove=["plum", "default"], accept=["advertisement-in-use"])
    assert_learnt(site, amber={OF_TENANT}, teal={OF_TENANT})
    # The routes were withdrawn, and did not go with their session.
    assert site.leaf.show(f"bgp neighbors {UNDERLAY}.10")[f"{UNDERLAY}.10"]["bgpState"] == "Established"
