"""A cluster's objects as variables. Whatever the variables cannot say is listed."""

from __future__ import annotations

from ..._base.documents import Json, dicts_at, dig, unknown_keys, without_empty
from ..._base.findings import Finding
from ..._nmstate.sections.base import uses_capture
from ..._nmstate.state import read_desired
from ..._objects import frr
from ..._objects.attachments import attachment_key, config_of
from ..._objects.cluster import Cluster
from ..._objects.cudns import advertises, is_primary, namespaces_of, subnets_of, topology_block
from ..._objects.network import FRR_CONFIGURATION, NNCP, SINGLE_CUDN, UNDERLAY, identity_of
from ..._objects.resources import (
    ADDITIONAL_NETWORK,
    ADVERTISEMENT,
    ATTACHMENT,
    CUDN,
    GENERATED_BY_LABEL,
    PEERING,
    POLICY,
    RESOURCE_ANNOTATION,
    UDN,
    VTEP,
    ApiKind,
    Resource,
    selects,
)
from ..pod_vrfs import CNI_VERSION
from .hosts import host_networks
from .slices import slices_of
from .uplinks import Neighbor, neighbors_in, take_uplinks, unlinked_peers

_SINGLE_OBJECTS = (NNCP, SINGLE_CUDN, FRR_CONFIGURATION)


class Exporter:
    def __init__(self, cluster: Cluster, owner: str) -> None:
        self._cluster = cluster
        self._owner = owner
        self._expressed: set[str] = set()
        self.findings: list[Finding] = []
        policies = [each for each in self._open(POLICY) if not each.spec.get("capture") and not uses_capture(each.spec)]
        self._shares = [share for policy in policies for share in slices_of(policy, cluster)]
        self._expressed.update(share.policy.path for share in self._shares)

    def variables(self) -> Json:
        tenants = [tenant for cudn in self._open(CUDN) if (tenant := self._vrf_lite(cudn))]
        evpn = self._evpn()
        for share in self._shares:
            for entry in [each for each in share.interfaces if each.get("name") in self._cluster.objects[CUDN]]:
                self._note(share.policy, f"the entry for VRF {entry['name']}, which OVN-Kubernetes owns")
                share.interfaces.remove(entry)
        found = {
            "host_networks": host_networks(self._shares, self._cluster),
            "vrf_lite": tenants,
            "evpn": evpn,
            "pod_vrfs": self._pod_vrfs(),
        }
        self._list_the_rest()
        return without_empty(found)

    def _open(self, kind: ApiKind) -> list[Resource]:
        """Ours, and those that no owner has. Those of the single-object modules have their manifests already."""
        listed = sorted(self._cluster.all(kind), key=lambda each: each.key)
        return [
            each
            for each in listed
            if identity_of(each)[0] in ("", self._owner) and identity_of(each)[1] not in _SINGLE_OBJECTS
            if GENERATED_BY_LABEL not in each.labels
        ]

    def _note(self, resource: Resource, what: str) -> None:
        self.findings.append(Finding("not-exported", f"{resource.title}: {what}"))

    def _list_the_rest(self) -> None:
        for kind in (POLICY, CUDN, UDN, PEERING, ADVERTISEMENT, VTEP, ATTACHMENT, ADDITIONAL_NETWORK):
            for resource in self._cluster.all(kind):
                is_generated = GENERATED_BY_LABEL in resource.labels or (
                    kind == ATTACHMENT and self._is_generated(resource)
                )
                if resource.path not in self._expressed and not is_generated:
                    self._note(resource, "the whole object")

    def _is_generated(self, definition: Resource) -> bool:
        from_entry = definition.key in map(attachment_key, self._cluster.all(ADDITIONAL_NETWORK))
        return from_entry or definition.has_owner or definition.name in self._cluster.objects[CUDN]

    def _tenant(self, cudn: Resource, known: tuple[str, ...]) -> Json:
        network = cudn.spec["network"]
        for key in unknown_keys(topology_block(network), ("role", "subnets", "mtu", *known)):
            self._note(cudn, f"{key}, which stays as it is when the network is adopted")
        subnets = [
            str(subnet)
            if length in (None, 24 if subnet.version == 4 else 64)
            else {"cidr": str(subnet), "host_prefix": length}
            for subnet, length in subnets_of(cudn)
        ]
        self._expressed.add(cudn.path)
        self._expressed.update(each.path for each in self._open(ADVERTISEMENT) if advertises(each, cudn))
        if not identity_of(cudn)[0]:
            self._note(cudn, "its namespaceSelector, in place of which the namespaces that it selects now are listed")
        namespaces = sorted(each.name for each in namespaces_of(cudn, self._cluster))
        values = {"name": cudn.name, "namespaces": namespaces, "topology": network["topology"], "subnets": subnets}
        return without_empty({**values, "mtu": topology_block(network).get("mtu")})

    def _sources(self, vrf: str, candidates: list[Resource]) -> list[Resource]:
        sources = [
            each for each in candidates if any(frr.vrf_of(router) == vrf for router, _ in frr.neighbors(each.spec))
        ]
        for source in sources:
            self._expressed.add(source.path)
            others = {frr.vrf_of(router) for router in dicts_at(source.spec, "bgp", "routers")} - {
                vrf,
                *self._cluster.objects[CUDN],
            }
            for what in [
                *(f"its router in VRF {each or 'default'}" for each in sorted(others)),
                *(["raw"] * ("raw" in source.spec)),
            ]:
                self._note(source, what)
        return sources

    def _vrf_lite(self, cudn: Resource) -> Json | None:
        name, network = cudn.name, cudn.spec.get("network") or {}
        in_own_vrf = any(
            advertises(each, cudn) and each.spec.get("targetVRF") in ("auto", name)
            for each in self._open(ADVERTISEMENT)
        )
        has_link = any(entry.get("controller") == name for share in self._shares for entry in share.interfaces)
        has_peer = any(
            frr.vrf_of(router) == name for each in self._open(PEERING) for router, _ in frr.neighbors(each.spec)
        )
        if (
            not (is_primary(network) and in_own_vrf and has_link and has_peer and namespaces_of(cudn, self._cluster))
            or "evpn" in network
        ):
            return None
        neighbors = neighbors_in(name, self._sources(name, self._open(PEERING)), self._cluster, self._note)
        uplinks = take_uplinks(
            self._shares, lambda entry: entry.get("controller") == name, neighbors, self._cluster, self._note
        )
        for peer in (peer for uplink in unlinked_peers(neighbors, uplinks) for peer in uplink["peers"]):
            self._note(cudn, f"the peer {peer['address']}, which no uplink leads to")
        asn = next((each.own_asn for each in neighbors), None)
        return without_empty({**self._tenant(cudn, ()), "asn": asn, "uplinks": uplinks}) | {
            "receive": self._receive(neighbors)
        }

    def _receive(self, neighbors: list[Neighbor]) -> str | list[str]:
        for neighbor in neighbors:
            same_family = [
                each for each in neighbors if (":" in each.peer["address"]) == (":" in neighbor.peer["address"])
            ]
            is_odd = (
                any(each.allowed != neighbor.allowed for each in same_family)
                or neighbor.own_asn != neighbors[0].own_asn
            )
            if is_odd or any(set(each) != {"prefix"} for each in dicts_at(neighbor.allowed, "prefixes")):
                self._note(neighbor.source, f"a filter or an ASN of its own, at neighbor {neighbor.peer['address']}")
        if any(each.allowed.get("mode") == "all" for each in neighbors):
            return "all"
        return list(
            dict.fromkeys(each["prefix"] for neighbor in neighbors for each in dicts_at(neighbor.allowed, "prefixes"))
        )

    def _evpn(self) -> Json | None:
        vtep = next(iter(self._open(VTEP)), None)
        if vtep is None:
            return None
        cudns = [each for each in self._open(CUDN) if dig(each.spec, "network", "evpn", "vtep") == vtep.name]
        networks = [self._evpn_network(cudn) for cudn in cudns if namespaces_of(cudn, self._cluster)]
        if identity_of(vtep)[1] == UNDERLAY:
            return {**self._underlay(vtep), "networks": networks}
        selectors = (
            each.spec["frrConfigurationSelector"]
            for each in self._open(ADVERTISEMENT)
            for cudn in cudns
            if advertises(each, cudn)
        )
        return without_empty(
            {
                "vtep": {"name": vtep.name},
                "peering_labels": dig(next(selectors, None), "matchLabels"),
                "networks": networks,
            }
        )

    def _evpn_network(self, cudn: Resource) -> Json:
        network = cudn.spec["network"]
        block, values = topology_block(network), self._tenant(cudn, ("ipam", "reservedSubnets"))
        for layer, key in (("l2", "macVRF"), ("l3", "ipVRF")):
            values.update(
                {
                    f"{layer}_vni": dig(network, "evpn", key, "vni"),
                    f"{layer}_route_target": dig(network, "evpn", key, "routeTarget"),
                }
            )
        is_transient = network["topology"] == "Layer2" and dig(block, "ipam", "lifecycle") != "Persistent"
        return without_empty({**values, "fabric_ranges": block.get("reservedSubnets")}) | (
            {"persistent": False} if is_transient else {}
        )

    def _underlay(self, vtep: Resource) -> Json:
        self._expressed.add(vtep.path)
        shares = [share for share in self._shares if identity_of(share.policy) == identity_of(vtep)]
        ours = [each for each in self._open(PEERING) if selects({"matchLabels": vtep.labels}, each.labels)]
        neighbors = neighbors_in("", self._sources("", ours), self._cluster, self._note)
        addresses = {}
        for share in shares:
            for entry in [each for each in share.interfaces if each.get("type") == "dummy"]:
                share.interfaces.remove(entry)
                for address in read_desired({"interfaces": [entry]}).links()[0].addresses[:1]:
                    addresses[share.node] = str(address.ip)
        uplinks = take_uplinks(shares, lambda entry: True, neighbors, self._cluster, self._note)
        leaves = [each["prefix"] for neighbor in neighbors for each in dicts_at(neighbor.allowed, "prefixes")]
        return without_empty(
            {
                "asn": next((each.own_asn for each in neighbors), None),
                "vtep": {"name": vtep.name, "ipv4": {"subnet": vtep.spec["cidrs"][0], "nodes": addresses}},
                "remote_vteps": list(dict.fromkeys(leaves)),
                "uplinks": uplinks + unlinked_peers(neighbors, uplinks),
            }
        )

    def _pod_vrfs(self) -> list[Json]:
        found = []
        for resource in [
            *(each for each in self._open(ATTACHMENT) if not self._is_generated(each)),
            *self._open(ADDITIONAL_NETWORK),
        ]:
            config = config_of(resource)
            plugins = dicts_at(config, "plugins")
            if len(plugins) != 2 or plugins[1].get("type") != "vrf":
                continue
            self._expressed.add(resource.path)
            version = (
                {}
                if config.get("cniVersion") == CNI_VERSION
                else without_empty({"cniVersion": config.get("cniVersion")})
            )
            values = {
                "name": resource.name,
                "namespace": attachment_key(resource).split("/")[0],
                "vrf": plugins[1].get("vrfname"),
                "table": plugins[1].get("table") or None,
                "cni": {**version, **plugins[0]},
                "managed_by": "network_operator" if resource.kind == ADDITIONAL_NETWORK else None,
                "resource_name": resource.annotations.get(RESOURCE_ANNOTATION),
            }
            found.append(without_empty(values))
        return found
