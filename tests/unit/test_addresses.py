from clusters import addresses, cluster_of, compiled, nic, node, store, tenant
from hypothesis import given, settings
from hypothesis import strategies as st

NAMES = [f"wk-{number}" for number in range(1, 9)]


def pool(text, **more):
    return tenant({"ipv4": {"subnet": "192.0.2.0/24", "pool": text, **more}})


def test_network_peer_excluded_and_fixed_addresses_are_passed_over():
    wanted = pool("192.0.2.0/29", exclude=["192.0.2.3"], nodes={"wk-3": "192.0.2.2"})
    networks, findings = compiled(cluster_of("wk-1", "wk-2", "wk-3"), vrf_lite=[wanted])
    assert findings == []
    assert addresses(networks) == {"wk-1": ["192.0.2.4"], "wk-2": ["192.0.2.5"], "wk-3": ["192.0.2.2"]}


def test_an_address_is_taken_only_in_the_vrf_that_holds_it():
    def holder(name, vrf, ip):
        address = {"enabled": True, "address": [{"ip": ip, "prefix-length": 24}]}
        return node(name, {"name": vrf, "type": "vrf"}, nic("ens6", controller=vrf, ipv4=address), role="other")

    cluster = cluster_of(
        node("wk-1", role="worker"), holder("a", "amber", "192.0.2.2"), holder("b", "teal", "192.0.2.3")
    )
    networks, _ = compiled(cluster, vrf_lite=[tenant({"node_selector": {"role": "worker"}})])
    assert addresses(networks) == {"wk-1": ["192.0.2.3"]}


def test_a_huge_ipv6_pool_is_never_enumerated():
    ipv6 = {"subnet": "2001:db8::/64", "pool": "2001:db8::/64"}
    (network,), _ = compiled(cluster_of("wk-1"), vrf_lite=[tenant({"ipv6": ipv6})])
    (policy,) = [resource for resource in network.resources if resource.node]
    assert policy.spec["desiredState"]["interfaces"][0]["ipv6"]["address"] == [
        {"ip": "2001:db8::1", "prefix-length": 64}
    ]


def test_a_departed_node_holds_its_address_until_a_prune():
    before = cluster_of("wk-1")
    after = cluster_of("wk-2")
    store(after, compiled(before, vrf_lite=[pool("192.0.2.10")])[0])
    assert [finding.code for finding in compiled(after, vrf_lite=[pool("192.0.2.10")])[1]] == ["pool-exhausted"]
    assert addresses(compiled(after, vrf_lite=[pool("192.0.2.10")], prune=True)[0]) == {"wk-2": ["192.0.2.10"]}


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.sets(st.sampled_from(NAMES), min_size=1), st.integers(110, 112)), min_size=2, max_size=5))
def test_a_name_keeps_its_address_and_none_is_given_twice(history):
    cluster, known = cluster_of(), {}
    for present, vlan in history:
        cluster.nodes = {name: node(name) for name in sorted(present)}
        networks, findings = compiled(cluster, vrf_lite=[tenant({"vlan": vlan})])
        assert findings == []
        store(cluster, networks)
        for name, (address,) in addresses(networks).items():
            assert known.setdefault(name, address) == address
    assert len(set(known.values())) == len(known)
