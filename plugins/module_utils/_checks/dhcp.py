"""Attachments whose IPAM is DHCP, against the daemon that it needs on each node."""

from __future__ import annotations

from collections.abc import Iterator

from .._base.documents import dicts_at, dig
from .._base.findings import Finding, unchecked
from .._objects.attachments import config_of
from .._objects.cluster import Cluster
from .._objects.resources import ADDITIONAL_NETWORK, ATTACHMENT, Resource
from .._plan.changes import Plan

_CODE = "dhcp-daemon-missing"


def check_dhcp(plan: Plan, cluster: Cluster, is_verifying: bool = False) -> Iterator[Finding]:
    """Yield the attachments that would lack the daemon.

    OpenShift runs it only while one of the network operator's own entries uses DHCP.
    """
    wanted = [change.wanted for change in plan.of_kind(ATTACHMENT) if change.wanted]
    named = list(filter(_uses_dhcp, wanted))
    if cluster.operator is None:
        for attachment in named:
            message = f"{attachment.key} needs the CNI's DHCP daemon on each node"
            guarded = [] if _used_dhcp_before(attachment, cluster) else [attachment.path]
            yield unchecked("dhcp-daemon-not-checked", message, guarded)
    elif not _runs_daemon(plan.outcome(ADDITIONAL_NETWORK, cluster)):
        yield from _check_no_daemon(named, plan, cluster, is_verifying)


def _check_no_daemon(named: list[Resource], plan: Plan, cluster: Cluster, is_verifying: bool) -> Iterator[Finding]:
    if _runs_daemon(cluster.all(ADDITIONAL_NETWORK)):
        for attachment in _plain_users(plan, cluster):
            message = (
                f"{attachment.key} uses DHCP, and removing the network operator's last DHCP entry would stop the DHCP "
                "daemon"
            )
            yield Finding(_CODE, message, "Keep an additionalNetworks entry that uses DHCP.")
        return
    for attachment in named:
        message = (
            f"{attachment.key} uses DHCP, but the network operator runs no DHCP daemon because no additionalNetworks "
            "entry uses DHCP"
        )
        yield Finding(_CODE, message, predates_run=not is_verifying and _used_dhcp_before(attachment, cluster))


def _used_dhcp_before(attachment: Resource, cluster: Cluster) -> bool:
    stored = cluster.stored(attachment)
    return stored is not None and _uses_dhcp(stored)


def _plain_users(plan: Plan, cluster: Cluster) -> list[Resource]:
    """Return the definitions that use DHCP, less the generated ones, which go with their entries."""
    generated = {entry.name for entry in cluster.all(ADDITIONAL_NETWORK)}
    users = filter(_uses_dhcp, plan.outcome(ATTACHMENT, cluster))
    plain = []
    for user in users:
        is_generated = user.has_owner and user.name in generated
        if not is_generated:
            plain.append(user)
    return plain


def _ipam_types(attachment: Resource) -> list[object]:
    config = config_of(attachment)
    plugins = dicts_at(config, "plugins") or [config]
    with_ipam = [plugin for plugin in plugins if dig(plugin, "ipam") is not None]
    return [dig(plugin, "ipam", "type") for plugin in with_ipam]


def _uses_dhcp(attachment: Resource) -> bool:
    return "dhcp" in _ipam_types(attachment)


def _runs_daemon(entries: list[Resource]) -> bool:
    return any(map(_starts_daemon, entries))


def _starts_daemon(entry: Resource) -> bool:
    if entry.spec.get("type") == "SimpleMacvlan":
        ipam = dig(entry.spec, "simpleMacvlanConfig", "ipamConfig")
        return ipam is None or dig(ipam, "type") == "DHCP"
    return _ipam_types(entry)[:1] == ["dhcp"]
