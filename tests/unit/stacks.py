"""A site for networks that stand on each other, which watches its machines while a run changes them.

Nothing here imports the collection: whether a node has a network is judged from the variables and the machine alone.
"""

import copy
import json
import random

from scenario import QUICK, WORKERS
from schedules import assert_sent_as_scheduled
from tables import Site

from golden import product
from golden.cluster import merged
from golden.situations import FRR
from lab import kube

NICS = tuple(f"ens{number}" for number in range(5, 11))
_GENERATED_BY = "k8s.ovn.org/route-advertisements"
_UPLINK_LABEL = "uplink.day2net.cluster/"


def _true(*types, generation):
    conditions = [{"type": name, "status": "True", "observedGeneration": generation} for name in types]
    return {"conditions": conditions}


class Operated(Site):
    """Plays OVN-Kubernetes and frr-k8s for any tenant. A session is up while its machine reaches the peer."""

    def __init__(self):
        super().__init__(workers=())
        for name in WORKERS:
            self.add_node(name, nics=NICS)
        self._node_labels = {name: self._uplink_labels(name) for name in self.machines}

    def run(self, **options):
        """Without diffs, which are a fifth of a run's time."""
        self.writes = []
        check_mode, run_tasks = options.pop("check_mode", False), options.pop("run_tasks", None)
        return product.run("network", {**QUICK, **options}, self, check_mode, run_tasks=run_tasks)

    def sleep(self, seconds):
        self._time += seconds
        if self._unanswered:
            written = {kind for kind, _key in self._unanswered}
            self._answer(None)
            self._play_ovn(written)
            self._report_sessions()

    def _uplink_labels(self, node):
        return {key for key in kube.labels_of(self.objects[kube.NODE]["", node]) if key.startswith(_UPLINK_LABEL)}

    def _nodes_of(self, selector):
        return [key[1] for key, node in self.objects[kube.NODE].items() if kube.selects(selector, kube.labels_of(node))]

    def _answer(self, end):
        """A node whose labels change applies all its policies again. It takes them in no fixed order."""
        written, self._unanswered = self._unanswered, {}
        relabelled = [name for name in self.machines if self._node_labels[name] != self._uplink_labels(name)]
        self._node_labels = {name: self._uplink_labels(name) for name in self.machines}
        names = {key[1] for kind, key in written if kind == kube.NNCP}
        in_order = sorted(names | {key[1] for key in self.objects[kube.NNCP]})
        random.Random(self._time).shuffle(in_order)
        for name in in_order:
            nodes = list(self.machines) if name in names else relabelled
            policy = self.objects[kube.NNCP].get(("", name))
            selected = self._nodes_of({"matchLabels": policy["spec"]["nodeSelector"]}) if policy and nodes else ()
            for node in nodes:
                self.objects[kube.NNCE].pop(("", f"{node}.{name}"), None)
                if node in selected:
                    self._enact_on(node, policy)

    def _enact_on(self, node, policy):
        self.machines[node].apply(policy["spec"]["desiredState"])
        self._publish(node)
        self.report(policy, node, "Available")

    def _play_ovn(self, written):
        if kube.CUDN in written:
            self._make_networks()
        if written & {kube.RA, kube.FRR_CONFIG, kube.NODE}:
            self._advertise()

    def _make_networks(self):
        networks = {key[1]: item for key, item in self.objects[kube.CUDN].items()}
        for item in networks.values():
            item["status"] = _true("NetworkCreated", "NetworkAllocationSucceeded", generation=1)
        for name, machine in self.machines.items():
            for gone in machine.ovn_vrfs.keys() - networks.keys():
                machine.remove_vrf(gone)
            for new in sorted(networks.keys() - machine.ovn_vrfs.keys()):
                machine.add_vrf(new, len(new))
            self._publish(name)
            subnets = {f"cluster_udn_{tenant}": [self._subnet(tenant, name)] for tenant in networks}
            annotations = {"k8s.ovn.org/node-subnets": json.dumps({"default": ["10.128.2.0/23"], **subnets})}
            self.edit(kube.NODE, name, {"metadata": {"annotations": annotations}})

    def _subnet(self, tenant, node):
        (subnet,) = self.objects[kube.CUDN]["", tenant]["spec"]["network"]["layer3"]["subnets"]
        return subnet["cidr"].replace(".0.0/16", f".{self.machines[node].index}.0/24")

    def _advertise(self):
        peerings = self.objects[kube.FRR_CONFIG]
        for key in [key for key, item in peerings.items() if _GENERATED_BY in kube.labels_of(item)]:
            del peerings[key]
        for (_, name), item in self.objects[kube.RA].items():
            item["status"] = _true("Accepted", generation=item["metadata"]["generation"])
            for source in list(peerings.values()):
                if kube.selects(item["spec"]["frrConfigurationSelector"], kube.labels_of(source)):
                    for node in self._nodes_of(source["spec"]["nodeSelector"]):
                        self._generate_copy(name, source, node)
        for node in self.machines:
            tenants = [name for _, name in self.objects[kube.CUDN]]
            routers = [f"router bgp 64512 vrf {name}\n network {self._subnet(name, node)}\n" for name in tenants]
            self.add(kube.FRR_STATE, node, status={"runningConfig": "".join(routers)})

    def _generate_copy(self, advertisement, source, node):
        (router,) = copy.deepcopy(source["spec"]["bgp"]["routers"])
        router["prefixes"] = [self._subnet(router["vrf"], node)]
        for neighbor in router["neighbors"]:
            neighbor["toAdvertise"] = {"allowed": {"mode": "filtered", "prefixes": router["prefixes"]}}
        spec = {"bgp": {"routers": [router]}, "nodeSelector": {"matchLabels": {kube.HOSTNAME: node}}}
        origin = {_GENERATED_BY: f"{advertisement}/{kube.name_of(source)}/{node}"}
        name = f"ovnk-generated-{kube.name_of(source)}-{node}"
        self.add(kube.FRR_CONFIG, name, FRR, {_GENERATED_BY: advertisement}, origin, spec=spec)

    def _report_sessions(self):
        earlier, self.objects[kube.BGP_SESSION] = self.objects[kube.BGP_SESSION], {}
        for peering in self.objects[kube.FRR_CONFIG].values():
            for router in peering["spec"].get("bgp", {}).get("routers", ()):
                for node in self._nodes_of(peering["spec"]["nodeSelector"]):
                    self._report_session(node, router["vrf"], router["neighbors"][0]["address"], earlier)

    def _report_session(self, node, vrf, peer, earlier):
        links = self.machines[node].config.links
        is_up = any(link.get("controller") == vrf and has_wire(links, name) for name, link in links.items())
        status = {"bgpStatus": "Established" if is_up else "Active", "node": node, "peer": peer, "vrf": vrf}
        labels = {f"frrk8s.metallb.io/{key}": status[key] for key in ("node", "peer", "vrf")}
        item = self.add(kube.BGP_SESSION, f"{node}-{vrf}", FRR, labels, status=status)
        last = earlier.get((FRR, f"{node}-{vrf}"), {})
        version = last["metadata"]["resourceVersion"] if last.get("status") == status else str(self._time)
        item.update(merged(item, {"metadata": {"resourceVersion": version}}))


def has_wire(links, name):
    """Whether frames get from the interface to a NIC. A port of a bond carries only the bond's."""
    link = links.get(name)
    if link is None or link["state"] != "up" or links.get(link.get("controller"), {}).get("type") == "bond":
        return False
    ports = [port for port, other in links.items() if other.get("controller") == name]
    if link["type"] == "bond":
        return bool(ports)
    if link["type"] == "linux-bridge":
        return any(has_wire(links, port) for port in ports)
    return has_wire(links, link["vlan"]["base-iface"]) if link["type"] == "vlan" else link["type"] == "ethernet"


def _interfaces_by_network(variables):
    """Each network's interfaces, with the VRF that they must be in."""
    found = {}
    for network in variables.get("host_networks", ()):
        links = [link for key in ("bonds", "vlans", "bridges") for link in network.get(key, ())]
        found[network["name"]] = [(link.get("name") or f"{link['parent']}.{link['id']}", None) for link in links]
    for tenant in variables.get("vrf_lite", ()):
        names = [
            ".".join(str(link[key]) for key in ("interface", "vlan") if key in link)
            for link in tenant.get("uplinks", ())
        ]
        found[tenant["name"]] = [(name, tenant["name"]) for name in names]
    return {name: interfaces for name, interfaces in found.items() if interfaces}


def _works(links, interfaces):
    return all(has_wire(links, name) and vrf in (None, links[name].get("controller")) for name, vrf in interfaces)


class Watched(Operated):
    """After each policy that a machine applies, it notes which nodes lack a network that they keep."""

    def __init__(self):
        super().__init__()
        self.variables = {}  # what the nodes have
        self.worst = {}  # of the last run: the most nodes that lacked a network at one time, and what they lacked
        self._kept = {}

    def _enact_on(self, node, policy):
        super()._enact_on(node, policy)
        lacking = {name: lacks for name in WORKERS if (lacks := self._lacking(name, self._kept))}
        self.worst = max(self.worst, lacking, key=len)

    def _lacking(self, node, forms_by_network):
        links = self.machines[node].config.links
        return [name for name, forms in forms_by_network.items() if not any(_works(links, form) for form in forms)]

    def go_to(self, variables, **options):
        """Run the module, which is to take the nodes to `variables`. What those no longer name is removed."""
        before, after = _interfaces_by_network(self.variables), _interfaces_by_network(variables)
        self._kept = {name: (before[name], after[name]) for name in before.keys() & after.keys()}
        self.worst, self.log = {}, []
        result = self.run(**{"batch": [1], **({} if "mode" in options else self._naming(variables)), **options})
        if not result.get("failed"):
            assert_sent_as_scheduled(self.log, result)
            self.variables = variables
        return result

    def _naming(self, variables):
        named = {}
        for key in ("host_networks", "vrf_lite"):
            staying = variables.get(key, [])
            gone = {entry["name"] for entry in self.variables.get(key, ())} - {entry["name"] for entry in staying}
            named[key] = [*staying, *({"name": name, "state": "absent"} for name in sorted(gone))]
        return named

    def reaches(self, variables, at_once=1, **options):
        """The run succeeds, and at most `at_once` nodes are without a network at one time."""
        result = self.go_to(variables, **options)
        assert not result.get("failed"), result["msg"]
        assert len(self.worst) <= at_once, self.worst
        self.assert_whole()
        return result

    def assert_whole(self):
        wanted = {name: (form,) for name, form in _interfaces_by_network(self.variables).items()}
        assert {node: self._lacking(node, wanted) for node in WORKERS} == {node: [] for node in WORKERS}


def unshared(variables):
    """The variables of the first of the two runs that outage-exceeds-batch advises."""
    return json.loads(json.dumps(variables).replace('"shared": true', '"shared": false'))
