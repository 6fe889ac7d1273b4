"""The checks that stop a conversion before anything is drained."""

from __future__ import annotations

import ipaddress
from collections.abc import Iterator

from .._base.addresses import FAMILIES
from .._base.findings import Finding, RunError
from .._schema import bonds
from .bond_profiles import Bond, vlan_name
from .host_facts import BRIDGE, DEFAULT_BRIDGE, PROFILES, RUNTIME_PROFILES, HostFacts, is_boot_script_profile
from .links import Link
from .profile import ORIGIN, Profile
from .sources import fits, is_vlan_on, saved_profiles

_GENERATOR = "nm-initrd-generator"
_PROFILE_BOUND_IDENTITIES = ("stable", "ifname", "stable-ll", "stable-llt", "stable-uuid")


def check_node(facts: HostFacts) -> None:
    """Raises where the node's profiles cannot even be understood."""
    findings = [Finding("profile-unreadable", f"{path}: {reason}") for path, reason in facts.unreadable.items()]
    findings += [
        Finding("persistent-br-ex-profile", f"{profile.path} would compete with the br-ex that each boot builds")
        for profile in facts.profiles
        if profile.path.startswith(PROFILES) and is_boot_script_profile(profile)
    ]
    if facts.nmstate_owns_bridge:
        findings = [Finding("br-ex-managed-by-nmstate", "br-ex is made by nmstate on this node, not from keyfiles")]
    elif not facts.uplink:
        findings.append(Finding("unsupported-uplink", "The node has no br-ex with one uplink"))
    elif not (facts.carrier_of_uplink().is_nic or facts.carrier_of_uplink().kind == "bond"):
        message = f"The uplink of br-ex, {facts.uplink}, is not a NIC, a bond, or a VLAN on one of them"
        findings.append(Finding("unsupported-uplink", message))
    if findings:
        raise RunError(*findings)


def check_bond(bond: Bond, source: Profile, facts: HostFacts) -> Iterator[Finding]:
    carrier = facts.carrier_of_uplink()
    yield from _check_options(bond)
    yield from _check_name(bond, carrier, facts)
    for name in bond.ports:
        yield from _check_port(name, carrier, facts)
    for link in facts.links_named({carrier.name, *bond.ports}):
        if link.is_nic:
            yield from _check_dependents(link, source, facts)
    yield from _check_boot(facts)
    if carrier.is_nic:
        yield from _check_dhcp_identity(source)
        yield from _check_generated_vlan(bond, facts)


def _check_options(bond: Bond) -> Iterator[Finding]:
    for problem, fix in bonds.problems(bond.mode, bond.options, bond.ports, has_mac=True):
        yield Finding("bond-option-invalid", f"On {bond.name}, {problem}", fix)
    if bond.mode == "active-backup" and bond.options.get("fail_over_mac") == "follow":
        message = f"With fail_over_mac follow, the boot script does not keep the MAC of {bond.name}"
        yield Finding("bond-option-invalid", message, "Remove fail_over_mac.")
    if bonds.canonical_options(bond.options).get("arp_interval"):
        # The route to any target leaves by br-ex, and the kernel probes only along routes that leave by the bond.
        message = f"Under br-ex the ARP monitor of {bond.name} cannot probe, and takes working ports down"
        yield Finding("bond-option-invalid", message, "Remove arp_interval and its targets; miimon is the default.")


def _check_name(bond: Bond, carrier: Link, facts: HostFacts) -> Iterator[Finding]:
    if not carrier.is_nic and carrier.name != bond.name:
        yield Finding(
            "interface-in-use",
            f"br-ex is on the bond {carrier.name}",
            f"Set name to {carrier.name} in day2net_primary_bond.",
        )
    elif carrier.is_nic and bond.name in facts.links:
        yield Finding(
            "interface-in-use",
            f"The node already has an interface {bond.name}",
            "Give the bond another name in day2net_primary_bond.",
        )


def _check_boot(facts: HostFacts) -> Iterator[Finding]:
    """Check for anything that would overrule the new profiles at the next boot."""
    if facts.text(DEFAULT_BRIDGE) not in ("", facts.uplink):
        message = f"{DEFAULT_BRIDGE} names {facts.text(DEFAULT_BRIDGE)[:20]}, but br-ex is on {facts.uplink}"
        yield Finding("unsupported-uplink", message, "Correct or remove that file.")
    yield from check_initramfs(facts)


def check_initramfs(facts: HostFacts) -> Iterator[Finding]:
    if causes := facts.initramfs.causes:
        profiles = " ".join(facts.initramfs.profile_arguments) or "its defaults or the firmware's settings"
        message = f"The initramfs starts the network ({', '.join(causes)}), by {profiles}"
        yield Finding("kernel-arguments-win", message)


def _check_generated_vlan(bond: Bond, facts: HostFacts) -> Iterator[Finding]:
    """Started or not, it returns at each boot. A keyfile outranks it only under the same name."""
    uplink = facts.links[facts.uplink]
    if uplink.kind != "vlan" or vlan_name(uplink, bond) == uplink.name:
        return
    for profile in facts.profiles:
        is_generated = profile.path.startswith(RUNTIME_PROFILES) and profile.text("user", ORIGIN) == _GENERATOR
        if is_generated and fits(profile, uplink, facts):
            message = f"The kernel argument vlan= would create {uplink.name} again, and take the bond's traffic"
            yield Finding("kernel-arguments-win", message, "Put the VLAN in a keyfile, and remove that argument.")


def _check_dhcp_identity(source: Profile) -> Iterator[Finding]:
    for family in FAMILIES:
        for key in ("dhcp-client-id", "dhcp-duid", "dhcp-iaid"):
            if source.ip(family).method != "manual" and source.section(family).get(key) in _PROFILE_BOUND_IDENTITIES:
                message = f"{family}.{key} is derived from the profile or the interface, so the lease may change"
                yield Finding("dhcp-identity-may-change", message)


def _check_port(name: str, carrier: Link, facts: HostFacts) -> Iterator[Finding]:
    link = facts.links.get(name)
    if link is None or not link.is_nic:
        nics = ", ".join(nic.name for nic in facts.links.values() if nic.kind == "")
        yield Finding("interface-missing", f"The node has no NIC {name}", f"Use one of: {nics}.")
        return
    if not link.carrier:
        yield Finding("port-has-no-carrier", f"{name} has no carrier")
    if link is not carrier and link.controller != carrier.name:
        yield from _check_free(link, facts)


def _check_free(link: Link, facts: HostFacts) -> Iterator[Finding]:
    """Check that a NIC which newly joins the primary interface serves nothing else."""
    if link.controller:
        yield Finding("interface-in-use", f"{link.name} is a port of {link.controller}")
    # A spare NIC on the machine network often has a lease from the installer's catch-all profile.
    machine = [ipaddress.ip_interface(address).network for address in facts.links[BRIDGE].addresses]
    for address in link.addresses:
        if address not in link.dynamic or ipaddress.ip_interface(address).network not in machine:
            yield Finding("interface-in-use", f"{link.name} has the address {address}")


def _check_dependents(nic: Link, source: Profile, facts: HostFacts) -> Iterator[Finding]:
    for dependent in facts.dependents_of(nic.name) or _saved_vlans_on(nic, source, facts):
        yield Finding(
            "old-nic-still-claimed",
            f"{dependent} depends on {nic.name}, and would stop working once that NIC is in the bond",
        )


def _saved_vlans_on(nic: Link, source: Profile, facts: HostFacts) -> list[str]:
    """Return the paths of the saved VLANs on the NIC that would come up at the next boot, other than the uplink."""
    uplink = facts.links[facts.uplink]
    vlans = [profile for profile in saved_profiles(facts) if profile.type == "vlan" and profile.autoconnect]
    on_nic = [profile for profile in vlans if profile is not source and is_vlan_on(profile, nic, facts)]
    return [profile.path for profile in on_nic if (uplink.parent, uplink.vlan_id) != (nic.name, profile.vlan_id)]
