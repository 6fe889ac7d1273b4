"""A tenant's static routes as FRR's configuration. tests/integration/test_static_routes.py rolls them out."""

import pytest
from ansible.errors import AnsibleFilterError
from ansible_collections.day2net.cluster.plugins.module_utils._base.masking import MASK, masked
from ansible_collections.day2net.cluster.plugins.module_utils._objects.static_routes import VrfRoute, read_routes
from scenario import WORKER, amber, uplink
from tables import Site

from golden import product
from golden import situations as s
from lab import kube

ROUTE = {"to": "203.0.113.0/24", "via": "192.0.2.1"}
SECOND_LEAF = {"interface": "ens6", "ipv4": {"subnet": "198.51.100.0/24", "pool": "198.51.100.10-198.51.100.20"}}


def rendered(*uplinks, **options):
    return product.manifests({"vrf_lite": [amber(*uplinks)], "nodes": {"wk-1": WORKER}, **options})


def of_kind(manifests, kind):
    return [each for each in manifests if each["kind"] == kind.kind]


def with_routes(manifests):
    return [each for each in of_kind(manifests, kube.FRR_CONFIG) if "bgp" not in each["spec"]]


def route_lines(manifests):
    lines = (line for each in with_routes(manifests) for line in each["spec"]["raw"]["rawConfig"].splitlines())
    return sorted(line.strip() for line in lines if " route " in line)


@pytest.mark.parametrize("layout", ["per_network", "per_node"])
@pytest.mark.parametrize("version", [None, "2.2.38", "2.2.45", "2.2.55"])
def test_a_render_names_the_vrf_and_no_table_whatever_the_nmstate(version, layout):
    manifests = rendered(uplink(routes=[ROUTE]), nmstate_version=version, layout=layout)
    (policy,), (routes,) = of_kind(manifests, kube.NNCP), with_routes(manifests)
    assert "routes" not in policy["spec"]["desiredState"]
    assert routes["spec"] == {
        "nodeSelector": {"matchLabels": {kube.HOSTNAME: "wk-1"}},
        "raw": {
            # Without its first line, FRR refuses this after frr-k8s' own text.
            "rawConfig": "ip nht resolve-via-default\n"
            "vrf amber\n ip route 203.0.113.0/24 192.0.2.1 ens5.110 onlink\nexit-vrf\n"
        },
    }
    waves = [int(each["metadata"]["annotations"]["argocd.argoproj.io/sync-wave"]) for each in (routes, policy)]
    assert waves[0] < waves[1]


def test_the_advertisement_does_not_select_the_routes_which_have_no_router():
    manifests = rendered(uplink(routes=[ROUTE]))
    (advertisement,), (routes,) = of_kind(manifests, kube.RA), with_routes(manifests)
    assert not kube.selects(advertisement["spec"]["frrConfigurationSelector"], kube.labels_of(routes))


def test_metrics_keep_their_order_as_distances_below_that_of_bgp():
    first = uplink(routes=[{**ROUTE, "metric": 4000}, {"to": "198.18.0.0/24", "metric": 900}])
    second = uplink(**SECOND_LEAF, peers=None, routes=[{**ROUTE, "via": "198.51.100.1", "metric": 300}])
    assert route_lines(rendered(first, second)) == [
        "ip route 198.18.0.0/24 ens5.110",
        "ip route 203.0.113.0/24 192.0.2.1 ens5.110 2 onlink",
        "ip route 203.0.113.0/24 198.51.100.1 ens6.110 onlink",
    ]


def test_each_ipv6_route_has_an_address_that_frr_watches():
    ipv6 = {"subnet": "2001:db8:1::/64", "pool": "2001:db8:1::10-2001:db8:1::20"}
    routes = [{"to": "2001:db8:a::/48", "via": "2001:db8:1::1"}, {"to": "2001:db8:b::/48", "via": "fe80::1"}]
    assert route_lines(rendered(uplink(ipv6=ipv6, routes=routes))) == [
        "ipv6 route 2001:db8:a::/48 2001:db8:1::1 255",
        "ipv6 route 2001:db8:a::/48 2001:db8:1::1 ens5.110 onlink",
        "ipv6 route 2001:db8:b::/48 2001:db8:1:: 255",
        "ipv6 route 2001:db8:b::/48 fe80::1 ens5.110 onlink",
    ]


def test_an_ipv6_route_with_no_address_to_watch_is_refused():
    def leased(via):
        return uplink(ipv6={"autoconf": True}, routes=[{"to": "2001:db8:b::/48", "via": via}])

    Site().refuses("static-route-may-not-hold", vrf_lite=[amber(leased("fe80::1"))], naming=["2001:db8:b::/48"])
    Site().allows(vrf_lite=[amber(leased("2001:db8:1::1"))])
    with pytest.raises(AnsibleFilterError, match="static-route-may-not-hold"):
        rendered(leased("fe80::1"))


def test_only_routes_out_of_a_link_of_a_vrf_are_read_from_what_frr_prints():
    config = (
        "ip route 10.1.0.0/16 192.0.2.1 ens5\n!\nvrf amber\n vni 5\n ip route 10.2.0.0/16 192.0.2.1\n"
        " ip route 10.3.0.0/16 ens5 2\n ipv6 route 2001:db8:9::/64 fe80::1 ens5 onlink\n"
        " ip route 10.5.0.0/16 192.0.2.1 255\nexit-vrf\n!\n"
        "router bgp 1 vrf teal\n ip route 10.4.0.0/16 ens6\n"
    )
    assert read_routes(config) == [
        VrfRoute("amber", "10.3.0.0/16", "", "ens5", distance=2),
        VrfRoute("amber", "2001:db8:9::/64", "fe80::1", "ens5"),
    ]


def test_raw_configuration_is_shown_only_if_it_is_nothing_but_routes():
    (routes,) = with_routes(rendered(uplink(routes=[{**ROUTE, "metric": 5}])))
    raw = routes["spec"]["raw"]
    assert masked(raw) == raw
    assert masked({"rawConfig": raw["rawConfig"] + "router bgp 1\n neighbor x password y\n"}) == {"rawConfig": MASK}


def test_routes_that_nothing_would_confirm_are_refused():
    site = Site(s.without(kube.FRR_STATE))
    site.refuses("static-routes-not-checked", vrf_lite=[amber(uplink(routes=[ROUTE]))], naming=["amber"])
    site.allows(vrf_lite=[amber()])
