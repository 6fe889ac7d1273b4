"""The stand-ins for EVPN and the network operator reject what the real controllers reject."""

import json

import pytest

from lab import kube, vteps
from lab.kube import ApiError, until
from lab.network_operator import FRR_KINDS
from lab.world import Timing

pytestmark = pytest.mark.lab(workers=["wk-1"])
NODES = {"cp-1": "198.51.100.10", "wk-1": "198.51.100.11"}


def condition(lab, kind, name, of_type):
    lab.settle()
    return next(entry for entry in lab.client.get(kind, name)["status"]["conditions"] if entry["type"] == of_type)


def address(lab, node, ip):
    ipv4 = {"enabled": True, "address": [{"ip": ip, "prefix-length": 32}]}
    lab.edit(node, {"interfaces": [{"name": "vtep0", "type": "dummy", "state": "up", "ipv4": ipv4}]})


def vtep(lab, name="fabric", cidr="198.51.100.0/24", **spec):
    lab.client.apply(kube.VTEP, kube.VTEP.new(name, spec={"cidrs": [cidr], **spec}))
    return condition(lab, kube.VTEP, name, "Accepted")["reason"]


def underlay(lab):
    for node, ip in NODES.items():
        address(lab, node, ip)
    assert vtep(lab, mode="Unmanaged") == "Allocated"


def network(lab, name="jade", vni=10300, on="fabric"):
    lab.add_namespace(name)
    body = {
        "topology": "Layer2",
        "layer2": {"role": "Primary", "subnets": ["10.30.0.0/24"]},
        "transport": "EVPN",
        "evpn": {"vtep": on, "macVRF": {"vni": vni}},
    }
    spec = {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": name}}, "network": body}
    lab.client.apply(kube.CUDN, kube.CUDN.new(name, metadata={"labels": {"net": name}}, spec=spec))
    return condition(lab, kube.CUDN, name, "NetworkCreated")


def peering(lab, **router):
    neighbor = {"address": "10.250.0.1", "asn": 64513, "disableMP": True}
    spec = {"bgp": {"routers": [{"asn": 64512, "neighbors": [neighbor], **router}]}}
    lab.client.apply(kube.FRR_CONFIG, kube.FRR_CONFIG.new("underlay", "openshift-frr-k8s", spec=spec))


def advertise(lab, **spec):
    selector = {
        "networkSelectionType": "ClusterUserDefinedNetworks",
        "clusterUserDefinedNetworkSelector": {"networkSelector": {"matchLabels": {"net": "jade"}}},
    }
    spec.update(
        advertisements=["PodNetwork"], nodeSelector={}, frrConfigurationSelector={}, networkSelectors=[selector]
    )
    lab.client.apply(kube.RA, kube.RA.new("jade", spec=spec))
    lab.settle()
    return lab.client.get(kube.RA, "jade")["status"]["status"]


def transport(lab):
    return condition(lab, kube.CUDN, "jade", "TransportAccepted")["reason"]


def operate(lab, **spec):
    lab.client.patch(kube.NETWORK_OPERATOR, "cluster", {"spec": spec})


def test_a_vtep_must_be_unmanaged_ipv4_apart_and_on_every_node(lab):
    address(lab, "wk-1", NODES["wk-1"])
    assert vtep(lab) == "ManagedModeNotSupported"
    assert vtep(lab, mode="Unmanaged") == "AllocationFailed"
    address(lab, "cp-1", NODES["cp-1"])
    assert vtep(lab, mode="Unmanaged") == "Allocated"
    annotations = lab.client.get(kube.NODE, "wk-1")["metadata"]["annotations"]
    assert json.loads(annotations[vteps.ANNOTATION]) == {"fabric": {"ips": [NODES["wk-1"]]}}
    assert vtep(lab, "six", "2001:db8::/64", mode="Unmanaged") == "AllocationFailed"
    network(lab, on="six")
    assert condition(lab, kube.VTEP, "six", "Accepted")["reason"] == "EVPNIPv6NotSupported"
    assert vtep(lab, "half", "198.51.100.0/25", mode="Unmanaged") == "CIDROverlap"


def test_a_network_needs_an_accepted_vtep_and_its_own_vni_and_holds_the_vtep(lab):
    assert network(lab)["reason"] == "VTEPNotFound"
    assert lab.client.items(kube.NAD) == []
    underlay(lab)
    assert network(lab)["status"] == "True"
    assert 'already reserved by network "jade"' in network(lab, "twin")["message"]

    lab.add_node("wk-2")
    assert condition(lab, kube.VTEP, "fabric", "Accepted")["status"] == "True"
    lab.remove_node("wk-1")
    assert transport(lab) == "VTEPNotAccepted"
    assert condition(lab, kube.CUDN, "jade", "NetworkCreated")["status"] == "True"
    assert network(lab, "late", 10301)["reason"] == "VTEPNotAccepted"
    assert [kube.name_of(nad) for nad in lab.client.items(kube.NAD)] == ["jade"]

    lab.client.delete(kube.VTEP, "fabric")
    lab.settle()
    assert lab.client.get(kube.VTEP, "fabric")["metadata"]["finalizers"] == [vteps.FINALIZER]
    lab.client.delete(kube.CUDN)
    lab.settle()
    assert lab.client.items(kube.VTEP) == []


def test_the_transport_needs_an_accepted_advertisement(lab):
    underlay(lab)
    network(lab)
    assert transport(lab) == "EVPNRouteAdvertisementsIsMissing"
    peering(lab, vrf="jade")
    assert "requires TargetVRF to be 'auto'" in advertise(lab)
    assert "requires a router with default VRF" in advertise(lab, targetVRF="auto")
    assert transport(lab) == "EVPNRouteAdvertisementsNotAccepted"
    peering(lab)
    assert advertise(lab, targetVRF="auto") == "Accepted"
    assert transport(lab) == "EVPNTransportAccepted"
    assert lab.sessions("wk-1") == {("", "10.250.0.1"): "Established"}
    neighbor = lab.frr.routers["wk-1"][""].neighbors["10.250.0.1"]
    assert (neighbor.advertised, neighbor.received) == ({"198.51.100.11/32"}, {"198.51.100.0/24 ge 32 le 32"})
    with pytest.raises(ApiError, match="different asns"):
        peering(lab, asn=64999)

    operate(lab, defaultNetwork={"ovnKubernetesConfig": {"gatewayConfig": {"routingViaHost": False}}})
    until(lambda: lab.world.settings.gateway == "shared", "the rollout")
    assert "local gateway mode" in advertise(lab, targetVRF="auto")


@pytest.mark.lab(evpn_schema=False)
def test_an_older_schema_does_not_know_evpn(lab):
    with pytest.raises(ApiError, match="field not declared in schema"):
        network(lab)


def test_additional_networks_are_generated_overwritten_and_deleted(lab):
    def config():
        lab.settle()
        return {kube.name_of(nad): nad["spec"]["config"] for nad in lab.client.items(kube.NAD, "default")}

    good = {"name": "good", "type": "Raw", "rawCNIConfig": "{}"}
    operate(lab, additionalNetworks=[good, {"name": "bad", "type": "Raw", "rawCNIConfig": "{"}])
    assert config() == {}
    assert condition(lab, kube.CLUSTER_OPERATOR, "network", "Degraded")["status"] == "True"
    operate(lab, additionalNetworks=[good])
    assert config() == {"good": "{}"}
    lab.client.patch(kube.NAD, "good", {"spec": {"config": '{"edited": true}'}}, "default")
    assert config() == {"good": "{}"}
    operate(lab, additionalNetworks=[])
    assert config() == {}


@pytest.mark.lab(frr=False, route_advertisements=False, without=[*FRR_KINDS, kube.RA], timing=Timing(operator_lag=600))
def test_advertisements_need_frr_and_a_switch_shows_nothing_at_first(lab):
    advertising = {"ovnKubernetesConfig": {"routeAdvertisements": "Enabled"}}
    with pytest.raises(ApiError, match="FRR"):
        operate(lab, defaultNetwork=advertising)
    operate(lab, defaultNetwork=advertising, additionalRoutingCapabilities={"providers": ["FRR"]})
    assert condition(lab, kube.CLUSTER_OPERATOR, "network", "Progressing")["status"] == "False"
    assert lab.operator.rolling
    assert lab.client.get(kube.CRD, kube.RA.crd) is None


@pytest.mark.lab(gateway="shared")
def test_a_rollout_goes_node_by_node(lab):
    def modes():
        lab.settle()
        annotations = [node["metadata"]["annotations"] for node in lab.client.items(kube.NODE)]
        return [json.loads(found["k8s.ovn.org/l3-gateway-config"])["default"]["mode"] for found in annotations]

    def updated():
        daemons = lab.client.get(kube.DAEMON_SET, "ovnkube-node", "openshift-ovn-kubernetes")
        return daemons["status"]["updatedNumberScheduled"]

    lab.hold_rollout()
    operate(lab, defaultNetwork={"ovnKubernetesConfig": {"gatewayConfig": {"routingViaHost": True}}})
    assert (modes(), updated()) == (["local", "shared"], 1)
    assert condition(lab, kube.CLUSTER_OPERATOR, "network", "Progressing")["status"] == "True"
    lab.hold_rollout(False)
    until(lambda: not lab.operator.rolling, "the rollout")
    assert (modes(), updated()) == (["local", "local"], 2)
    assert condition(lab, kube.CLUSTER_OPERATOR, "network", "Progressing")["status"] == "False"
