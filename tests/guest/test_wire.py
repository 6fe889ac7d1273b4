"""Packets through what the module `network` builds, and what its probes make of that."""

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._cluster.prober import Prober

from guestlab import wire
from guestlab.wire_switch import ASN, JUMBO, NODE_ASN, TENANTS
from integration.driver import Driver
from lab.kube import until

SECONDS = 180
BOND = {"name": "bond1", "mode": "lacp", "ports": ["ens7", "ens8"], "mtu": JUMBO, "options": {"lacp_rate": "fast"}}
PODS = {"amber": "10.10.0.11", "teal": "10.10.0.12"}
STATIC = {"amber": "198.19.111.0/24", "teal": "198.19.121.0/24"}


def pool(network):
    return {"subnet": f"{network}.0/24", "pool": f"{network}.10-{network}.20"}


def tenant(name):
    far = TENANTS[name]
    uplink = {"interface": "bond1", "vlan": far.vlan, "mtu": JUMBO, "ipv4": pool(far.link)}
    uplink.update(peers=[{"address": far.gateway, "asn": ASN}], routes=[{"to": STATIC[name], "via": far.gateway}])
    return {"name": name, "namespaces": [name], "subnets": ["10.10.0.0/16"], "asn": NODE_ASN, "uplinks": [uplink]}


def routed(*names):
    return {"host_networks": [{"name": "trunk", "bonds": [BOND]}], "vrf_lite": [tenant(name) for name in names]}


class Operator:
    """Runs the modules. What the probes' commands print is kept in `folder`, for tests/unit/captured."""

    def __init__(self, site, folder):
        self.site, self.folder, self.driver = site, folder, Driver(site.lab.kubeconfig)
        self.probing = {"probe": True, "node_access": "ssh", "ssh_args": site.ssh_args}
        self.heard = {}

    def apply(self, variables, **options):
        result = self.driver.network(**variables, **{"patience": SECONDS, "session_settle": 1, **options})
        assert result["ready"], result.get("msg") or result["findings"]
        return result

    def probe(self, variables, scene, *codes):
        """Probe until the errors are just `codes`, as LACP and BGP take a moment. Returns each one's message."""
        errors = {}

        def settled():
            self.heard.clear()
            errors.clear()
            result = self.driver.network_info(**variables, **self.probing)
            found = [each for each in result["findings"] if each["severity"] == "error"]
            errors.update({each["code"]: each["message"] for each in found})
            print(scene, found)
            assert result["ready"] == (not found)
            return sorted(each["code"] for each in found) == sorted(codes)

        until(settled, f"the probes to report {codes or 'nothing'}", SECONDS)
        assert self.heard
        (self.folder / f"{scene}.txt").write_text(
            "".join(f"$ {' '.join(words)} # {status}\n{output}" for words, (status, output) in self.heard.items())
        )
        return errors


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with wire.started(tmp_path_factory.mktemp("wire")) as started:
        yield started


@pytest.fixture
def operator(site, tmp_path, monkeypatch):
    operator, run = Operator(site, tmp_path), Prober._run

    def listen(*arguments):
        answers = run(*arguments)
        operator.heard.update(answers)
        return answers

    monkeypatch.setattr(Prober, "_run", listen)
    yield operator
    site.lab.check()


def start_pod(site, vrf):
    ip = f"ip -n pods-{vrf}"
    site.guest.run(f"{ip} address replace {PODS[vrf]}/24 dev eth0 && {ip} route replace default via 10.10.0.2")


def reaches_its_server(site, vrf):
    return until(lambda: site.answers(f"pods-{vrf}", TENANTS[vrf].server), f"{vrf}'s server to answer", SECONDS)


def assert_apart(site):
    for vrf in PODS:
        start_pod(site, vrf)
    for vrf, other in (("amber", "teal"), ("teal", "amber")):
        assert reaches_its_server(site, vrf)
        assert site.answers(f"server-{vrf}", PODS[vrf], seconds=20)
        assert not site.answers(f"server-{vrf}", PODS[other])
        for address in (PODS[other], TENANTS[other].gateway, TENANTS[other].server):
            assert not site.answers(f"pods-{vrf}", address), (vrf, address)


def test_two_tenants_with_one_subnet_cannot_reach_each_other(site, operator):
    operator.apply(routed("teal"))
    operator.apply(routed("teal", "amber"))
    assert_apart(site)
    operator.probe(routed("teal"), "healthy")
