"""Attachments and overlays of others become secondary networks, and an adoption leaves them as they are."""

import copy
import json

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._networks.export.cni import attachment_values, parsed
from ansible_collections.day2net.cluster.plugins.module_utils._networks.secondary.attachments import cni_config
from ansible_collections.day2net.cluster.plugins.module_utils._objects.cni_meaning import meaning
from ansible_collections.day2net.cluster.plugins.module_utils._objects.resources import ATTACHMENT, Resource
from secondary_site import BOTH, RESOURCE, TRUNK, dmz, nm_bridge
from snapshots import offline, take
from test_secondary_types import OVN, WithOverlays, built

from lab import kube

NET = "203.0.113.0/24"
BRIDGE = {"type": "bridge", "bridge": "br-dmz"}
ON_BRIDGE = {"bridge": "br-dmz", "mtu": 1500, "bridge_marker": False}
MACVLAN = {"type": "macvlan", "master": "ens6"}
LOCALNET = {"type": OVN, "topology": "localnet", "netAttachDefName": "vms/net"}
OVERLAY = {"type": OVN, "netAttachDefName": "vms/net"}


def whereabouts(**ipam):
    return {**MACVLAN, "ipam": {"type": "whereabouts", **ipam}}


EXPORTS = {
    "defaults spelt out": (
        {**BRIDGE, "vlan": 200, "macspoofchk": False, "preserveDefaultVlan": False, "ipam": {}},
        {**ON_BRIDGE, "vlan": 200},
    ),
    "switches": (
        {**BRIDGE, "macspoofchk": True, "preserveDefaultVlan": True, "promiscMode": True, "portIsolation": True},
        {
            **ON_BRIDGE,
            "mac_spoof_check": True,
            "preserve_default_vlan": True,
            "promiscuous": True,
            "port_isolation": True,
        },
    ),
    "a trunk": (
        {**BRIDGE, "vlanTrunk": [{"id": 200}], "disableContainerInterface": True},
        {**ON_BRIDGE, "trunk": [200], "vms_only": True},
    ),
    "the older plugins": (
        {"name": "old", "cniVersion": "0.4.0", "plugins": [{**BRIDGE, "type": "cnv-bridge"}, {"type": "cnv-tuning"}]},
        {**ON_BRIDGE, "plugin": "cnv-bridge", "chain": ["cnv-tuning"], "network_name": "old", "cni_version": "0.4.0"},
    ),
    "a key of another plugin": ({**BRIDGE, "netAttachDefName": "vms/net"}, ON_BRIDGE),
    "a list of one": ({"plugins": [BRIDGE]}, ON_BRIDGE),
    "a node's own bridge": (
        {
            "type": "bridge",
            "isGateway": True,
            "ipMasq": True,
            "ipam": {"type": "host-local", "subnet": NET, "rangeStart": "203.0.113.9"},
        },
        {
            **ON_BRIDGE,
            "bridge": "cni0",
            "bridge_marker": None,
            "node_local": True,
            "bridge_is_gateway": True,
            "masquerade": True,
            "ipam": "host-local",
            "subnets": [NET],
            "pool": ["203.0.113.9-203.0.113.254"],
        },
    ),
    "whereabouts on a bridge": (
        {**BRIDGE, "ipam": {"type": "whereabouts", "range": NET}},
        {**ON_BRIDGE, "ipam": "whereabouts", "subnets": [NET]},
    ),
    "whereabouts": ({**whereabouts(range=NET), "mode": "bridge"}, {"macvlan": "ens6", "subnets": [NET]}),
    "host bits": (whereabouts(range="203.0.113.225/28"), {"macvlan": "ens6", "subnets": ["203.0.113.224/28"]}),
    "a range in one text": (
        whereabouts(range="203.0.113.10-203.0.113.20/24", exclude=["203.0.113.15/32"], gateway="203.0.113.1"),
        {
            "macvlan": "ens6",
            "subnets": [NET],
            "pool": ["203.0.113.10-203.0.113.20"],
            "exclude_subnets": ["203.0.113.15/32"],
            "gateway": ["203.0.113.1"],
        },
    ),
    "a gateway in the range": (
        whereabouts(range=NET, routes=[{"dst": "0.0.0.0/0", "gw": "203.0.113.1"}]),
        {
            "macvlan": "ens6",
            "subnets": [NET],
            "routes": [{"to": "0.0.0.0/0", "via": "203.0.113.1"}],
            "exclude_gateway": False,
        },
    ),
    "static": (
        {
            **MACVLAN,
            "ipam": {
                "type": "static",
                "addresses": [{"address": "203.0.113.7/24", "gateway": "203.0.113.1"}],
                "dns": {"nameservers": ["203.0.113.2"]},
            },
        },
        {
            "macvlan": "ens6",
            "addresses": ["203.0.113.7/24"],
            "gateway": ["203.0.113.1"],
            "dns_servers": ["203.0.113.2"],
        },
    ),
    "addresses from the pod": (
        {
            "plugins": [
                {**MACVLAN, "capabilities": {"ips": True}, "ipam": {"type": "static"}},
                {"type": "tuning", "capabilities": {"mac": True}},
            ]
        },
        {
            "macvlan": "ens6",
            "ipam": "static",
            "capabilities": ["ips"],
            "chain": [{"type": "tuning", "capabilities": {"mac": True}}],
        },
    ),
    "no master": ({"type": "ipvlan", "mode": "l3"}, {"ipvlan": "default-route", "mode": "l3", "ipam": "none"}),
    "in the pod": (
        {"type": "vlan", "master": "net1", "vlanId": 5, "linkInContainer": True},
        {"vlan_parent": "net1", "vlan": 5, "parent_in_pod": True},
    ),
    "host-device": ({"type": "host-device", "device": "ens7"}, {"host_device": "ens7"}),
    "a localnet": (
        {**LOCALNET, "physicalNetworkName": "physnet", "vlanID": 120, "mtu": 1500},
        {"localnet": "physnet", "vlan": 120, "mtu": 1500, "form": "attachment"},
    ),
    "a localnet mapped by its name": (
        {**LOCALNET, "name": "physnet", "subnets": f"{NET}, FD00::/64", "excludeSubnets": "203.0.113.1/32"},
        {
            "localnet": "physnet",
            "network_name": "physnet",
            "mtu": 1400,
            "form": "attachment",
            "subnets": [NET, "fd00::/64"],
            "exclude_subnets": ["203.0.113.1/32"],
            "persistent_addresses": False,
        },
    ),
    "layer2": (
        {**OVERLAY, "topology": "layer2", "mtu": 1300, "subnets": NET, "allowPersistentIPs": True},
        {"overlay": "Layer2", "form": "attachment", "mtu": 1300, "subnets": [NET]},
    ),
    "layer3": (
        {**OVERLAY, "topology": "layer3", "subnets": "10.40.0.0/16/26"},
        {"overlay": "Layer3", "form": "attachment", "subnets": ["10.40.0.0/16"], "host_prefix": 26},
    ),
    "a setting with no key": (
        whereabouts(range=NET, log_level="debug"),
        {"macvlan": "ens6", "subnets": [NET], "extra_config": {"ipam": {"log_level": "debug"}}},
    ),
    "a value that the key refuses": ({**MACVLAN, "mtu": 500}, {"macvlan": "ens6", "extra_config": {"mtu": 500}}),
    "another IPAM": (
        {**MACVLAN, "ipam": {"type": "nv-ipam", "poolName": "a"}},
        {"macvlan": "ens6", "extra_config": {"ipam": {"type": "nv-ipam", "poolName": "a"}}},
    ),
    "a missing key": (
        {"type": OVN, "topology": "layer2"},
        {"overlay": "Layer2", "form": "attachment", "extra_config": {"netAttachDefName": None}},
    ),
    "another plugin": ({"type": "tap", "multiQueue": True}, {"plugin": "tap", "extra_config": {"multiQueue": True}}),
}


@pytest.fixture
def site():
    site = WithOverlays(workers=BOTH)
    for node in BOTH:
        site.edit_node(node, nm_bridge(TRUNK))
    site.add_namespace("vms", primary=False)
    return site


def add(site, config, **metadata):
    site.add(kube.NAD, "net", "vms", spec={"config": json.dumps(config, indent=1)}, **metadata)


def specs(site):
    kinds = (kube.NAD, kube.CUDN, kube.UDN)
    return {(kind, key): copy.deepcopy(stored["spec"]) for kind in kinds for key, stored in site.objects[kind].items()}


def adopt_unchanged(site, networks):
    before = specs(site)
    site.converges(secondary_networks=networks, adopt=True)
    assert {key: specs(site)[key] for key in before} == before
    assert site.exported()[0] == networks


@pytest.mark.parametrize(("config", "keys"), EXPORTS.values(), ids=EXPORTS)
def test_an_attachment(site, config, keys):
    add(site, config)
    entry = {"name": "net", "namespaces": ["vms"], **{key: value for key, value in keys.items() if value is not None}}
    assert site.exported() == ([entry], [])
    adopt_unchanged(site, [entry])
    assert meaning(json.loads(built(entry).spec["config"]), "net", 1400) == meaning(config, "net", 1400)


def test_a_snapshot_hides_only_what_has_no_key(site, tmp_path):
    add(
        site,
        {**whereabouts(range=NET, dns={"domain": "example.com"}, log_file="/tmp/log"), "capabilities": {"ips": True}},
    )
    (entry,), _notes = site.exported()
    adopt_unchanged(site, [entry])
    take(site, tmp_path)
    assert offline(tmp_path, "network", check_mode=True, secondary_networks=[entry])["plan"] == []
    (seen,) = offline(tmp_path, "export")["variables"]["secondary_networks"]
    assert {key for key in entry if seen[key] != entry[key]} == {"extra_config"}


def test_annotations(site):
    annotations = {RESOURCE: "openshift.io/fast", "description": "Fronthaul"}
    add(
        site,
        {"type": "sriov", "vlan": 0, "vlanQoS": 0, "spoofchk": "on", "link_state": "auto"},
        annotations=annotations,
    )
    keys = {"sriov": "openshift.io/fast", "mac_spoof_check": True, "link_state": "auto", "description": "Fronthaul"}
    networks, _notes = site.exported()
    assert networks == [{"name": "net", "namespaces": ["vms"], **keys}]
    adopt_unchanged(site, networks)


@pytest.mark.parametrize("config", [{}, [], {"plugins": [BRIDGE], "disableCheck": True}], ids=str)
def test_what_no_keys_can_say_is_no_secondary_network(site, config):
    add(site, config)
    assert site.exported()[0] is None


def test_an_adoption_may_drop_a_default_but_no_setting(site):
    site.add_attachment("vms/dmz", "bridge", bridge="br-dmz", vlan=200, macspoofchk=False, hairpinMode=False)
    site.allows(secondary_networks=[dmz(mtu=1400)], adopt=True)
    site.refuses("adoption-loses-settings", secondary_networks=[dmz(hairpin=True)], adopt=True, naming=["hairpinMode"])
    site.add_attachment("vms/dmz", "bridge", bridge="br-dmz", vlan=200, macspoofchk=True)
    site.refuses("adoption-loses-settings", secondary_networks=[dmz()], adopt=True, naming=["macspoofchk"])


LAYER2 = {"role": "Primary", "subnets": ["10.41.0.0/24"]}
OVERLAYS = {
    "persistent": (
        {"topology": "Layer2", "layer2": {**LAYER2, "ipam": {"lifecycle": "Persistent"}}},
        {"overlay": "Layer2", "primary": True, "subnets": ["10.41.0.0/24"]},
    ),
    "every field": (
        {"topology": "Layer2", "layer2": {**LAYER2, "mtu": 1300, "joinSubnets": ["100.66.0.0/16"]}},
        {
            "overlay": "Layer2",
            "primary": True,
            "subnets": ["10.41.0.0/24"],
            "mtu": 1300,
            "join_subnets": ["100.66.0.0/16"],
            "persistent_addresses": False,
        },
    ),
    "IPAM's default spelt out": (
        {"topology": "Layer2", "layer2": {**LAYER2, "role": "Secondary", "ipam": {"mode": "Enabled"}}},
        {"overlay": "Layer2", "subnets": ["10.41.0.0/24"], "persistent_addresses": False},
    ),
    "no addresses": (
        {"topology": "Layer2", "layer2": {"role": "Secondary", "ipam": {"mode": "Disabled"}}},
        {"overlay": "Layer2"},
    ),
    "Layer3": (
        {"topology": "Layer3", "layer3": {"role": "Primary", "subnets": [{"cidr": "10.42.0.0/16"}]}},
        {"overlay": "Layer3", "primary": True, "subnets": ["10.42.0.0/16"]},
    ),
}


@pytest.mark.parametrize(("spec", "keys"), OVERLAYS.values(), ids=OVERLAYS)
def test_overlays(site, spec, keys):
    for name in ("blue", "green"):
        site.add_namespace(name)
    selector = {"matchLabels": {"kubernetes.io/metadata.name": "blue"}}
    site.add(kube.CUDN, "net", spec={"namespaceSelector": selector, "network": spec})
    site.add(kube.UDN, "net", "green", spec=spec)
    networks, notes = site.exported()
    udn = {"name": "green-net", "object_name": "net", "namespaces": ["green"], "form": "udn", **keys}
    assert (networks, notes) == ([udn, {"name": "net", "namespaces": ["blue"], **keys}], [])
    adopt_unchanged(site, networks)


def mutations(value):
    """The value with each of its parts in turn replaced by something of another shape."""
    yield from ("x", 7, True, ["x"], [{}], {"x": 1})
    if isinstance(value, dict):
        for key in value:
            yield from ({**value, key: mutated} for mutated in mutations(value[key]))
    elif isinstance(value, list) and value:
        yield from ([mutated, *value[1:]] for mutated in mutations(value[0]))


@pytest.mark.parametrize("name", EXPORTS)
def test_a_configuration_of_any_shape_is_rebuilt_exactly_or_left_alone(name):
    for config in mutations(EXPORTS[name][0]):
        values = attachment_values(Resource(ATTACHMENT, "net", {"config": json.dumps(config)}, "vms"), 1400)
        if values:
            assert meaning(cni_config(parsed(values), "vms", {}), "net", 1400) == meaning(config, "net", 1400)
