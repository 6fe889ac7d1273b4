"""Two racks with a tenant and networks in the default VRF, for the tests of killed runs and of random histories.

What a node has of a network is a set of *facts*. They are read from the stand-ins and from upstream's fields alone.
"""

from typing import NamedTuple

from record_model import NOTHING
from record_site import RecordSite
from scenario import QUICK, WORKER
from site_metallb import metallb
from staffed_site import StaffedSite
from steering import ZONE

from golden.cluster import ADDRESS_POOL, OWNER
from lab import kube

TENANT, UNDERLAY, ROUTED, DEFAULT = NETWORKS = ("amber", "default-vrf", "teal", "default")
ASN, PEER_ASN, ROUTER = 64512, 64513, "10.250.0.1"
ZONES = {"wk-1": "a", "wk-2": "b", "wk-3": "b", "wk-4": "a"}
POOLS = {TENANT: ("203.0.113.0/28", "203.0.113.16/28"), ROUTED: ("203.0.113.64/28", "203.0.113.80/28")}
EGRESS_IPS = ("10.250.0.200", "10.250.0.201")
CONSENT = ["routes-withdrawn", "default-network-advertised", "ip-family-not-advertised", "advertisement-in-use"]
_SUBNETS = {TENANT: "10.10.", ROUTED: "10.20.", DEFAULT: "10.128."}  # how each node's subnet begins
_RACKS = {"a": "192.0.2", "b": "198.51.100"}
_ASSIGNABLE = "k8s.ovn.org/egress-assignable"


class Entry(NamedTuple):
    """A network's variables. None stands for an absent network."""

    asn: int = 0  # of rack b's uplink
    pool: str = ""
    egress_ip: str = ""


WHOLE = {
    TENANT: Entry(64601, POOLS[TENANT][0]),
    UNDERLAY: Entry(64601),
    ROUTED: Entry(pool=POOLS[ROUTED][0], egress_ip=EGRESS_IPS[0]),
    DEFAULT: Entry(),
}


def facts_of(name, entry, node):
    """What the variables promise."""
    if entry is None:
        return NOTHING
    vrf, facts = TENANT if name == TENANT else "", set()
    if name in (TENANT, UNDERLAY):
        facts.add(("session", entry.asn if entry.asn and ZONES[node] == "b" else ASN))
    if name != UNDERLAY:
        facts.add(("subnet sent", vrf))
    if entry.pool:
        facts |= {("pool", entry.pool), ("pool sent", vrf, entry.pool)}
    if entry.egress_ip:
        facts |= {("egress IP", entry.egress_ip), ("egress IP sent", vrf, entry.egress_ip)}
    return frozenset(facts)


def _uplink(zone, entry, peer, **keys):
    asn = {"asn": entry.asn} if entry.asn and zone == "b" else {}
    return {"node_selector": {**WORKER, ZONE: zone}, "peers": [{"address": peer, "asn": PEER_ASN}], **asn, **keys}


def _tenant_uplink(zone, entry):
    rack = _RACKS[zone]
    addresses = {"subnet": f"{rack}.0/24", "pool": f"{rack}.10-{rack}.20"}
    return _uplink(zone, entry, f"{rack}.1", interface="ens5", vlan=110, ipv4=addresses)


def _network(name, entry):
    if entry is None:
        return {"name": name, "state": "absent"}
    network = {"name": name}
    if name != DEFAULT:
        network.update(namespaces=[f"{name}-apps"], subnets=[f"{_SUBNETS[name]}0.0/16"])
    if name == TENANT:
        network.update(asn=ASN, uplinks=[_tenant_uplink(zone, entry) for zone in _RACKS])
    if entry.pool:
        network["load_balancer"] = {"pool": [entry.pool]}
    if entry.egress_ip:
        network["egress_ips"] = [entry.egress_ip]
    return network


def variables(entries):
    options = {"vrf_lite": [_network(TENANT, entries[TENANT])]} if TENANT in entries else {}
    if UNDERLAY in entries:
        underlay = entries[UNDERLAY]
        options["routed"] = {
            "state": "present" if underlay else "absent",
            "asn": ASN,
            "uplinks": [_uplink(zone, underlay or Entry(), ROUTER) for zone in _RACKS],
            "networks": [_network(name, entries[name]) for name in (ROUTED, DEFAULT) if name in entries],
        }
    return options


class RoutingSite(RecordSite, StaffedSite):
    def __init__(self):
        super().__init__()
        self.given(metallb)
        self.join("wk-1")
        self.join("wk-2")

    def join(self, node):
        self.add_node(node, labels={ZONE: ZONES[node], _ASSIGNABLE: ""})
        self.settle()

    def _options(self, run):
        if run.job == "apply":
            return {**QUICK, "accept": CONSENT, **variables(run.entries)}
        return {**super()._options(run), "accept": CONSENT}

    def _store(self, kind, key, item):
        """Advertising ends SNAT at once, so it may begin only while every node has a way back."""
        is_new = kind == kube.RA and item and key not in self.objects[kind]
        if is_new and "targetVRF" not in item["spec"]:
            assert self.nodes_without_session("") == [], f"{key[1]} was created before the sessions were up"
        super()._store(kind, key, item)

    def nodes_without_session(self, vrf):
        return [node for node in self.machines if not self._sessions(node, vrf)]

    def advertised_without_session(self):
        """Each node and VRF that an advertisement covers, and that has no session."""
        vrfs = {TENANT if "targetVRF" in each["spec"] else "" for each in self.objects[kube.RA].values()}
        return {(node, vrf) for vrf in vrfs for node in self.nodes_without_session(vrf)}

    def ours(self, kind):
        return {key: obj for key, obj in sorted(self.objects[kind].items()) if OWNER in kube.labels_of(obj)}

    def delete_one_of_ours(self, kind, position):
        if keys := list(self.ours(kind)):
            del self.objects[kind][keys[position % len(keys)]]
            self.sleep(60)

    def see(self):
        """By node and network: the facts."""
        sent = {node: self._sent(node) for node in self.machines}
        by_any_node = set().union(*sent.values())
        return {
            (node, name): frozenset(self._facts(node, name, sent[node], by_any_node))
            for node in self.machines
            for name in NETWORKS
        }

    def _sessions(self, node, vrf):
        states = self.frr.sessions(node)
        return [peer for (own, peer), state in states.items() if own == vrf and state == "Established"]

    def _sent(self, node):
        """Each VRF and prefix that a peer gets from this node."""
        routers = self.frr.routers[node].items()
        peers = [(vrf, router.neighbors[peer]) for vrf, router in routers for peer in self._sessions(node, vrf)]
        return {(vrf, prefix) for vrf, peer in peers for prefix in peer.advertised}

    def _specified(self, kind, field):
        return {value for obj in self.objects[kind].values() for value in obj["spec"][field]}

    def _facts(self, node, name, sent, by_any_node):
        vrf = TENANT if name == TENANT else ""
        if name in (TENANT, UNDERLAY) and self._sessions(node, vrf):
            yield "session", self.frr.routers[node][vrf].asn
        if name != UNDERLAY:
            yield from (("subnet sent", own) for own, prefix in sent if prefix.startswith(_SUBNETS[name]))
        pools = set(POOLS.get(name, ()))
        yield from (("pool", pool) for pool in pools & self._specified(ADDRESS_POOL, "addresses"))
        yield from (("pool sent", own, prefix) for own, prefix in sent if prefix in pools)
        if name == ROUTED:
            yield from (("egress IP", address) for address in self._specified(kube.EGRESS_IP, "egressIPs"))
            hosts = [(own, prefix.removesuffix("/32")) for own, prefix in by_any_node]
            yield from (("egress IP sent", own, address) for own, address in hosts if address in EGRESS_IPS)
