"""Finds what differs between OpenShift and plain OVN-Kubernetes, and what each can do."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from .._base.addresses import parsed_subnet
from .._base.documents import Json, dicts_at, dig, number
from .._objects import frr
from .._objects import resources as kinds
from .._objects.attachments import read_entries
from .._objects.cluster import POD_RANGE, Cluster, Range
from .._objects.masquerade import masquerade_subnets
from .._objects.nodes import read_version
from .client import ApiError, Client

Answer = TypeVar("Answer")

_PLAIN_FRR = ("frr-k8s-system", "metallb-system")
_OVN_NAMESPACE = "ovn-kubernetes"
_SERVICES = "the service network"
_FIRST_WITH_EVPN = (4, 22)


def detect(client: Client, cluster: Cluster, frr_namespace: str | None) -> None:
    operator = _optional(lambda: client.get(kinds.NETWORK_OPERATOR, "cluster"), needed=_is_openshift(cluster))
    cluster.operator = (operator.get("spec") or {}) if operator else None
    cluster.objects[kinds.ADDITIONAL_NETWORK] = read_entries(operator or {})
    cluster.frr_namespace = frr_namespace or _find_frr_namespace(client, cluster)
    _read_cluster_network(client, cluster, cluster.operator)


def detect_ranges(client: Client, cluster: Cluster) -> None:
    """Read only the cluster's address ranges, for a run that needs nothing else of the platform and may not be allowed
    to ask.
    """
    operator = _optional(lambda: client.get(kinds.NETWORK_OPERATOR, "cluster"))
    _read_cluster_network(client, cluster, (operator.get("spec") or {}) if operator else None)


def _read_cluster_network(client: Client, cluster: Cluster, operator: Json | None) -> None:
    if operator is None:
        config = _optional(lambda: client.get(kinds.CONFIG_MAP, "ovn-config", _OVN_NAMESPACE))
        ranges = list(_plain_ranges(client, config, cluster))
        cluster.configured_mtu = number(dig(config, "data", "mtu"))
    else:
        config = _optional(lambda: client.get(kinds.NETWORK_CONFIG, "cluster"))
        ranges = list(_openshift_ranges(operator, config))
        cluster.configured_mtu = _openshift_mtu(operator, config)
    cluster.is_openshift = operator is not None
    cluster.ip_versions = _ip_versions(ranges)
    cluster.ranges = list(dict.fromkeys([*ranges, *_internal_ranges(operator), *_masquerade_ranges(operator, cluster)]))


def _cudn_network_fields(client: Client) -> Json:
    schema = _optional(lambda: client.schema(kinds.CUDN))
    return dig(schema, "properties", "spec", "properties", "network", "properties") or {}


def has_localnet_cudns(client: Client) -> bool:
    """OpenShift 4.18 has CUDNs without that topology. A cluster that publishes no schema is taken to have it."""
    fields = _cudn_network_fields(client)
    return not fields or "localnet" in fields


def lacks_evpn(client: Client, cluster: Cluster) -> bool:
    """Return whether the release lacks EVPN.

    The CUDN's schema has the field before the feature is enabled, so the version counts only if no schema is published.
    """
    if network := _cudn_network_fields(client):
        return dig(network, "evpn") is None
    operator = cluster.objects[kinds.CLUSTER_OPERATOR].get("network")
    versions = dicts_at(operator.status, "versions") if operator else []
    releases = [read_version(entry.get("version")) for entry in versions if entry.get("name") == "operator"]
    return any(release < _FIRST_WITH_EVPN for release in releases if release)


def _openshift_mtu(operator: Json, config: Json | None) -> int | None:
    """Return the cluster network's MTU. The read-only role sees only the operator's setting."""
    setting = dig(operator, "defaultNetwork", "ovnKubernetesConfig", "mtu")
    return number(dig(config, "status", "clusterNetworkMTU") or setting)


def _ip_versions(ranges: list[Range]) -> set[int]:
    subnets = (parsed_subnet(known_range.cidr) for known_range in ranges if known_range.purpose == POD_RANGE)
    return {subnet.version for subnet in subnets if subnet}


def _is_openshift(cluster: Cluster) -> bool:
    own_namespaces = (frr.OPENSHIFT_NAMESPACE, "openshift-network-operator")
    return any(name in cluster.objects[kinds.NAMESPACE] for name in own_namespaces)


def _optional(read: Callable[[], Answer], needed: bool = False) -> Answer | None:
    try:
        return read()
    except ApiError as error:
        if error.status != 404 and (needed or not error.is_forbidden):
            raise
        return None


def _find_frr_namespace(client: Client, cluster: Cluster) -> str:
    if cluster.operator is not None and frr.OPENSHIFT_NAMESPACE in cluster.objects[kinds.NAMESPACE]:
        return frr.OPENSHIFT_NAMESPACE
    for selector in ("app=frr-k8s", "app.kubernetes.io/component=frr-k8s"):
        found = _optional(lambda label=selector: client.list(kinds.DAEMON_SET, _namespace_of, selector=label))  # type: ignore[misc]
        if found:
            return str(found[0])
    usual = (frr.OPENSHIFT_NAMESPACE, *_PLAIN_FRR)
    return next((name for name in usual if name in cluster.objects[kinds.NAMESPACE]), "")


def find_speakers(client: Client) -> set[str]:
    """Return the namespaces in which MetalLB runs. Its manifests and its chart label the speakers differently."""
    for selector in ("component=speaker", "app.kubernetes.io/component=speaker"):
        if found := _optional(partial(client.list, kinds.DAEMON_SET, _namespace_of, selector=selector)):
            return set(map(str, found))
    return set()


def _namespace_of(raw: Json) -> str:
    return str(raw["metadata"]["namespace"])


def _openshift_ranges(operator: Json, config: Json | None) -> Iterator[Range]:
    for spec in (operator, dig(config, "spec") or {}):
        yield from (Range(POD_RANGE, entry["cidr"]) for entry in dicts_at(spec, "clusterNetwork"))
        yield from (Range(_SERVICES, cidr) for cidr in spec.get("serviceNetwork") or [])


def _plain_ranges(client: Client, config: Json | None, cluster: Cluster) -> Iterator[Range]:
    """From OVN-Kubernetes' own settings, and where those are silent from the cluster's objects."""
    pods, services = dig(config, "data", "net_cidr"), dig(config, "data", "svc_cidr")
    yield from _listed_ranges(POD_RANGE, pods or "")
    yield from _listed_ranges(_SERVICES, services) if services else _service_cidr_ranges(client)
    if not pods:
        yield from (Range(POD_RANGE, cidr) for node in cluster.nodes.values() for cidr in node.pod_subnets)


def _listed_ranges(purpose: str, listed: str) -> Iterator[Range]:
    for text in filter(None, listed.replace(" ", "").split(",")):
        # net_cidr may carry the host prefix as well: 10.244.0.0/16/24.
        yield Range(purpose, "/".join(text.split("/")[:2]))


def _service_cidr_ranges(client: Client) -> Iterator[Range]:
    for cidrs in _optional(lambda: client.list(kinds.SERVICE_CIDR, lambda raw: dig(raw, "spec", "cidrs"))) or []:
        yield from (Range(_SERVICES, cidr) for cidr in cidrs or [])


def _internal_ranges(operator: Json | None) -> Iterator[Range]:
    ovn = dig(operator, "defaultNetwork", "ovnKubernetesConfig")
    for purpose, section, key, defaults in (
        ("OVN's join range", ovn, "internalJoinSubnet", ("100.64.0.0/16", "fd98::/64")),
        ("OVN's join range for tenant networks", None, "", ("100.65.0.0/16", "fd99::/64")),
        ("OVN's transit range", ovn, "internalTransitSwitchSubnet", ("100.88.0.0/16", "fd97::/64")),
    ):
        for family, default in zip(("ipv4", "ipv6"), defaults):
            yield Range(purpose, dig(section, family, key) or default)


def _masquerade_ranges(operator: Json | None, cluster: Cluster) -> Iterator[Range]:
    known = masquerade_subnets(operator, cluster.nodes.values())
    defaults = ("169.254.169.0/29", "fd69::/125") if operator is None else ("169.254.0.0/17", "fd69::/112")
    for version, default in zip((4, 6), defaults):
        yield Range("OVN's masquerade range", str(known.get(version, default)))
