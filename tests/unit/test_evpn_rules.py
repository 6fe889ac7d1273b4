"""What is refused of EVPN networks and their underlay, and the nearest input that is not."""

import pytest
from tables import Site
from tenants import GATEWAY_MAC, UPLINK, evpn, jade, on_their_underlay, onyx

VTEP6 = {"name": "fabric", "ipv6": {"subnet": "2001:db8:f::/64", "pool": "2001:db8:f::10-2001:db8:f::ff"}}


def case(name, code, variables, *naming):
    return pytest.param(code, variables, naming, id=name)


@pytest.mark.parametrize(
    ("code", "variables", "naming"),
    [
        case("no-l2-vni", "vni-missing", evpn(jade(l2_vni=None)), "l2_vni"),
        case(
            "no-l3-vni",
            "vni-missing",
            evpn(jade(topology="Layer3", subnets=["10.30.0.0/16"], l2_vni=None, l3_vni=None)),
            "l3_vni",
        ),
        case("vni-too-large", "invalid-value", evpn(jade(l2_vni=2**24)), "l2_vni"),
        case("one-l2-vni-twice", "vni-in-use", evpn(jade(), onyx(l2_vni=10300)), "10300"),
        case("l2-vni-is-anothers-l3", "vni-in-use", evpn(jade(), onyx(l2_vni=50300)), "50300"),
        case("l2-vni-is-own-l3", "vni-in-use", evpn(jade(l3_vni=10300)), "10300"),
        case("two-subnets", "second-subnet-in-vpc", evpn(jade(), onyx(l3_vni=50300)), "jade", "onyx", "route"),
        case("no-fabric-asn", "route-target-missing", evpn(fabric_asn=None), "fabric_asn"),
        case("bad-route-target", "invalid-value", evpn(jade(l2_route_target="4200000001:70000"))),
        case("other-mac", "gateway-mac-differs", evpn(jade(fabric_gateway_mac="00:00:5e:00:01:01")), GATEWAY_MAC),
        case("gateway", "fabric-range-unusable", evpn(jade(fabric_ranges=["10.30.0.0/31"])), "10.30.0.1"),
        case("management", "fabric-range-unusable", evpn(jade(fabric_ranges=["10.30.0.2-10.30.0.9"])), "10.30.0.2"),
        case("range-outside", "fabric-range-unusable", evpn(jade(fabric_ranges=["10.31.0.0/25"]))),
        case(
            "too-many-ranges",
            "fabric-range-unusable",
            evpn(jade(fabric_ranges=[f"10.30.0.{host}/32" for host in range(10, 62, 2)])),
            "25",
        ),
        case("ipv6-vtep", "vtep-ipv6-unsupported", evpn(vtep=VTEP6)),
        case("no-such-vtep", "underlay-missing", on_their_underlay(), "theirs"),
        case("no-such-nic", "interface-missing", evpn(uplinks=[{**UPLINK, "interface": "ens9"}]), "ens9"),
        case(
            "node-without-vtep-address",
            "node-has-no-address",
            evpn(vtep={"name": "fabric", "ipv4": {"subnet": "198.51.100.0/24", "nodes": {"wk-1": "198.51.100.9"}}}),
            "cp-1",
        ),
    ],
)
def test_refused(code, variables, naming):
    Site().refuses(code, evpn=variables, naming=naming)


@pytest.mark.parametrize(
    "variables",
    [
        pytest.param(evpn(jade(), onyx()), id="two-vpcs"),
        pytest.param(evpn(jade(), onyx(subnets=["10.30.0.0/24"])), id="one-subnet-in-two-vpcs"),
        pytest.param(evpn(jade(l3_vni=None), onyx(l3_vni=None)), id="two-mac-vrfs"),
        pytest.param(evpn(jade(l2_vni=2**24 - 1)), id="largest-vni"),
        pytest.param(evpn(jade(l2_route_target="4200000001:65535")), id="largest-route-target"),
        pytest.param(evpn(jade(fabric_gateway_mac=GATEWAY_MAC.upper())), id="mac-in-capitals"),
        pytest.param(evpn(jade(fabric_ranges=["10.30.0.3-10.30.0.9"])), id="range-next-to-management"),
        pytest.param(evpn(jade(fabric_ranges=[f"10.30.0.{host}/32" for host in range(10, 60, 2)])), id="25-ranges"),
    ],
)
def test_allowed(variables):
    Site().allows(evpn=variables)
