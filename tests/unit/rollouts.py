"""The runs of tests/golden/expected/rollouts. Each story arranges a site, and gives the options of the run to pin."""

import json
from urllib.parse import parse_qs, urlsplit

from hosts import bond, network
from scenario import PEER, WORKER, amber, uplink
from steering import make_sick, storage
from tables import Site

from golden.cluster import Cluster, Response, merged
from lab import kube

WORKERS = ["wk-1", "wk-2", "wk-3"]
PER_NODE = {"layout": "per_node"}


class Stage(Site):
    """A site that also evicts pods, and on which the recorded tenant amber becomes ready."""

    def __init__(self, workers=WORKERS):
        super().__init__(workers=workers)
        self._end = "applied"

    def __call__(self, method, url, headers, body):
        if not urlsplit(url).path.endswith("/eviction"):
            return super().__call__(method, url, headers, body)
        pod = json.loads(body)["metadata"]
        if "dryRun" not in parse_qs(urlsplit(url).query):
            self.log.append(f"POST Eviction {pod['namespace']}/{pod['name']}")
            del self.objects[kube.POD][pod["namespace"], pod["name"]]
        return Response(201, b"{}")

    def _list(self, kind, namespace, query):
        items = super()._list(kind, namespace, query)["items"]
        (fields,) = query.get("fieldSelector", [""])
        if fields.startswith("spec.nodeName="):
            items = [item for item in items if fields == f"spec.nodeName={item['spec']['nodeName']}"]
        return {"items": items}

    def _answer(self, end):
        written = self._unanswered
        for (kind, _), item in list(written.items()):
            if kind == kube.NODE:
                written.update(self._gated_policies(item))
        super()._answer(end)
        if self.objects[kube.CUDN]:
            self._unanswered = {key: item for key, item in written.items() if key[0] != kube.NNCP}
            self._play_the_operators(end)

    def _gated_policies(self, node):
        """A handler looks at the policies again when its node gets a label."""
        gates = {key for key in kube.labels_of(node) if key.startswith("uplink.day2net.cluster/")}
        policies = self.objects[kube.NNCP].items()
        return {(kube.NNCP, key): item for key, item in policies if gates & set(item["spec"]["nodeSelector"])}

    def _play_the_operators(self, end):
        for key, node in self.objects[kube.NODE].items():
            annotations = end[kube.NODE][key]["metadata"]["annotations"]
            subnets = {"k8s.ovn.org/node-subnets": annotations["k8s.ovn.org/node-subnets"]}
            end[kube.NODE][key] = merged(node, {"metadata": {"annotations": subnets}})
        Cluster._answer(self, end)

    def sleep(self, seconds):
        """The VRF reaches one more node during each wait."""
        super().sleep(seconds)
        lacking = [name for name, machine in self.machines.items() if not machine.ovn_vrfs]
        if self.objects[kube.CUDN] and lacking:
            with self.node(lacking[0]) as machine:
                machine.add_vrf("amber", 1)

    def hooks(self, failing_on=None):
        def run_tasks(hook, batch):
            self.log.append({hook: batch})
            fails = hook == "after_batch" and failing_on in batch["nodes"] and not batch["reverting"]
            return "Ping the array" if fails else None

        return {"before_batch": "before.yml", "after_batch": "after.yml", "run_tasks": run_tasks}


def trunk(mode="802.3ad"):
    return network("trunk", bonds=[bond(ports=["ens6", "ens7"], mode=mode)])


def three(mtu=1500):
    backup = network("backup", vlans=[{"parent": "bond1", "id": 9, "mtu": mtu}])
    return {"host_networks": [backup, storage(mtu), trunk()]}


def shared_amber(vlan=110):
    link = uplink(node_selector=WORKER, vlan=vlan, shared=True, ipv4={"dhcp": True}, peers=[PEER])
    return {"vrf_lite": [amber(link, subnets=[{"cidr": "10.10.0.0/16", "host_prefix": 25}])]}


def tenant_site():
    site = Stage(WORKERS[:2])
    site.fabric.dhcp_subnets[110, 4] = site.fabric.dhcp_subnets[111, 4] = "192.0.2.0/24"
    return site


def having(variables, site=None):
    site = site or Stage()
    site.changes(**variables)
    return site


def bundle_applied():
    return Stage(), {**three(), **PER_NODE}


def bundle_edited():
    return having({**three(), **PER_NODE}), {**three(1400), **PER_NODE}


def bundle_member_removed():
    return having({**three(), **PER_NODE}), {"host_networks": [storage()], "state": "absent", **PER_NODE}


def bundle_made_of_policies():
    return having(three()), {**three(), **PER_NODE}


def shared_uplink_applied():
    return tenant_site(), shared_amber()


def shared_uplink_moved():
    return having(shared_amber(), tenant_site()), shared_amber(111)


def drain():
    site = having({"host_networks": [trunk()]})
    site.add_attachment("shop/fast", master="bond1")
    for node in ("wk-1", "wk-3"):
        site.add_pod("shop", f"web-{node}", node, networks="fast")
    site.edit(kube.POD, "web-", {"metadata": {"ownerReferences": [{"kind": "ReplicaSet", "name": "web"}]}})
    return site, {"host_networks": [trunk("active-backup")], "drain": True}


def hooks_and_a_pause():
    site = having({"host_networks": [storage()]})
    return site, {"host_networks": [storage(1400)], "batch": [1, 2], "pause": 30, **site.hooks()}


def revert():
    site = having({"host_networks": [storage()]})
    edit = {"host_networks": [storage(1400), storage(name="backup", tag=8)]}
    return site, {**edit, "on_failure": "revert", **site.hooks(failing_on="wk-2")}


def revert_of_bundles():
    site = having({**three(), **PER_NODE})
    site.failures["wk-2"] = "InvalidArgument: the kernel refuses it"
    return site, {**three(1400), **PER_NODE, "on_failure": "revert"}


def heal():
    """One node is new, one has lost a link, and one is away."""
    site = having({"host_networks": [storage()]})
    site.add_node("wk-4")
    site.edit_node("wk-2", {"name": "ens5.7", "type": "vlan", "state": "absent"})
    make_sick(site, "wk-1")
    return site, {"mode": "heal"}


SUCCEEDING = (
    *(bundle_applied, bundle_edited, bundle_member_removed, bundle_made_of_policies),
    *(shared_uplink_applied, shared_uplink_moved, drain, hooks_and_a_pause, heal),
)
FAILING = (revert, revert_of_bundles)
