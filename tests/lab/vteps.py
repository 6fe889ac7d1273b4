"""Stand-in for OVN-Kubernetes' VTEP controllers: the one on each node, and the cluster manager's."""

from __future__ import annotations

import ipaddress
import json

from . import kube
from .kube import Json, is_deleting, name_of, with_conditions
from .world import World, is_ready

ANNOTATION = "k8s.ovn.org/vteps"
FINALIZER = "k8s.ovn.org/vtep-protection"


def _recorded(node: Json) -> Json:
    return dict(json.loads(node["metadata"].get("annotations", {}).get(ANNOTATION, "{}")))


def addresses_of(node: Json, vtep: str) -> list[str]:
    """What a node has reported for a VTEP. Raises ValueError if its annotation is not JSON."""
    return list(_recorded(node).get(vtep, {}).get("ips", []))


def is_accepted(obj: Json) -> bool:
    conditions = obj.get("status", {}).get("conditions", [])
    return any(entry["type"] == "Accepted" and entry["status"] == "True" for entry in conditions)


def _ranges(vtep: Json) -> list[ipaddress.IPv4Network | ipaddress.IPv6Network]:
    return [ipaddress.ip_network(cidr) for cidr in vtep["spec"]["cidrs"]]


class Vteps:
    def __init__(self, world: World) -> None:
        self.world, self._vteps = world, world.stores[kube.VTEP]
        self._reported: dict[str, Json] = {}  # by node
        self._last_seen: Json = {}
        for kind in (kube.VTEP, kube.CUDN, kube.NODE):
            world.stores[kind].listeners.append(lambda old, new: self._resync())
        world.on_host_change.append(lambda name: self._resync())

    def _resync(self) -> None:
        if self.world.settings.route_advertisements and (self._vteps.all() or any(self._reported.values())):
            self.world.loop.once("vteps", self.world.timing.react, self._sync)

    def _sync(self) -> None:
        vteps = self._vteps.all()
        is_triggered = self._look(vteps)
        for vtep in vteps:
            finalizers = vtep["metadata"].get("finalizers", [])
            if is_deleting(vtep) and not self._in_use(vtep):
                if FINALIZER in finalizers:
                    others = [name for name in finalizers if name != FINALIZER]
                    self._vteps.patch(vtep, {"metadata": {"finalizers": others}})
                    self._vteps.forget(vtep)
                continue
            if FINALIZER not in finalizers and not is_deleting(vtep):
                self._vteps.patch(vtep, {"metadata": {"finalizers": [*finalizers, FINALIZER]}})
            if not is_triggered and vtep.get("status"):
                continue
            reason, message = self._verdict(vtep, vteps)
            condition = {"type": "Accepted", "status": str(reason == "Allocated"), "reason": reason, "message": message}
            status = {"conditions": with_conditions(vtep, [condition])}
            if status != vtep.get("status"):
                self._vteps.set_status(vtep, status)

    def _look(self, vteps: list[Json]) -> bool:
        """Whether anything has happened that starts a check. A node's arrival does not."""
        nodes_before = self._reported.keys()
        self._reported = {name_of(node): self._report(node, vteps) for node in self.world.nodes()}
        cudns = self.world.stores[kube.CUDN].all()
        before, self._last_seen = (
            self._last_seen,
            {
                "annotations": {node: report for node, report in self._reported.items() if report},
                "specs": {vtep["metadata"]["uid"]: vtep["spec"] for vtep in vteps},
                "networks": {cudn["metadata"]["uid"] for cudn in cudns if "evpn" in cudn["spec"]["network"]},
            },
        )
        return before != self._last_seen or bool(nodes_before - self._reported.keys())

    def _in_use(self, vtep: Json) -> bool:
        cudns = self.world.stores[kube.CUDN].all()
        return any(cudn["spec"]["network"].get("evpn", {}).get("vtep") == name_of(vtep) for cudn in cudns)

    def _report(self, node: Json, vteps: list[Json]) -> Json:
        """Record the node's lowest address in each VTEP's ranges. A node that is down keeps its last report."""
        try:
            before = _recorded(node)
        except ValueError:
            return {}
        if not is_ready(node):
            return before
        links = self.world.sims[name_of(node)].interfaces().values()
        held = sorted(ipaddress.ip_address(entry["ip"]) for link in links for entry in link["ipv4"].get("address", []))
        report = {}
        for vtep in vteps:
            inside = [str(address) for address in held if any(address in cidr for cidr in _ranges(vtep))]
            if inside and vtep["spec"]["mode"] == "Unmanaged":
                report[name_of(vtep)] = {"ips": inside[:1]}
        if report != before:
            change = {"metadata": {"annotations": {ANNOTATION: json.dumps(report) if report else None}}}
            self.world.stores[kube.NODE].patch(node, change)
        return report

    def _verdict(self, vtep: Json, vteps: list[Json]) -> tuple[str, str]:
        name, ranges = name_of(vtep), _ranges(vtep)
        if vtep["spec"]["mode"] == "Managed":
            return "ManagedModeNotSupported", "Managed VTEP mode is not yet implemented; only Unmanaged is supported"
        for other in vteps:
            if other is not vtep and any(own.overlaps(cidr) for own in ranges for cidr in _ranges(other)):
                return "CIDROverlap", f"CIDRs overlap with VTEPs: [{name_of(other)}]"
        if any(cidr.version == 6 for cidr in ranges) and self._in_use(vtep):
            return "EVPNIPv6NotSupported", "IPv6 CIDRs are not supported for EVPN transport"
        if bare := [node for node, report in self._reported.items() if name not in report]:
            return "AllocationFailed", f"no VTEP IP found in the {ANNOTATION} annotation of nodes: [{' '.join(bare)}]"
        return "Allocated", "VTEP allocation succeeded"
