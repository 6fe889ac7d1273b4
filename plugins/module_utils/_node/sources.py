"""Which saved profile NetworkManager would activate on a device. The active ones are the boot script's copies."""

from __future__ import annotations

from .._base.addresses import FAMILIES
from .._base.findings import Finding, RunError
from .host_facts import BRIDGE, PROFILES, HostFacts, is_boot_script_profile
from .links import Link
from .profile import Profile


def saved_profiles(facts: HostFacts) -> list[Profile]:
    return [profile for profile in facts.profiles if not is_boot_script_profile(profile) and not _is_external(profile)]


def _is_external(profile: Profile) -> bool:
    return profile.section(".nmmeta").get("external") == "true"


def fits(profile: Profile, link: Link, facts: HostFacts) -> bool:
    if link.is_nic:
        return profile.type == "ethernet" and profile.fits(link.name, link.permanent_mac)
    if link.kind == "vlan" and profile.type == "vlan" and not profile.interface_name:
        return profile.vlan_id == link.vlan_id and is_vlan_on(profile, facts.links[link.parent], facts)
    return profile.type == link.kind and profile.interface_name == link.name


def is_vlan_on(vlan: Profile, parent: Link, facts: HostFacts) -> bool:
    """Return whether the VLAN is on this parent, which it names by interface, by a profile's UUID, or by MAC."""
    if not vlan.vlan_parent:
        return bool(vlan.mac) and vlan.mac == parent.permanent_mac
    by_uuid = (profile for profile in facts.profiles if profile.uuid == vlan.vlan_parent and profile.type != "vlan")
    return vlan.vlan_parent == parent.name or any(fits(profile, parent, facts) for profile in by_uuid)


def contenders(link: Link, facts: HostFacts) -> list[Profile]:
    """Return the profiles that share the highest priority."""
    fitting = [profile for profile in saved_profiles(facts) if profile.autoconnect and fits(profile, link, facts)]
    return [profile for profile in fitting if profile.priority == max(other.priority for other in fitting)]


def is_port_of(profile: Profile, bond: Profile) -> bool:
    return bool(profile.controller) and profile.controller in (bond.interface_name, bond.uuid)


def static_addresses(profile: Profile) -> list[str]:
    configs = [profile.ip(family) for family in FAMILIES]
    enabled = [config for config in configs if config.method not in ("disabled", "ignore")]
    listed = [address for config in enabled for address in config.addresses]
    return [address for address in listed if not address.lower().startswith("fe80:")]


def source_of(link: Link, facts: HostFacts) -> Profile:
    """Return the profile that gives the uplink its addressing. It must agree with what br-ex has now."""
    found = [profile for profile in contenders(link, facts) if not profile.controller]
    agreeing = [profile for profile in found if _agrees(profile, facts.links[BRIDGE])]
    if not found:
        raise RunError(Finding("profile-not-found", f"No saved profile configures {link.name}, the uplink of br-ex"))
    if not agreeing:
        message = f"{found[0].path} would configure {link.name} at the next boot, but br-ex has other addresses now"
        raise RunError(Finding("profile-unreadable", message, "Correct the profile, or reboot to make it take effect."))
    return _break_tie(agreeing, link)


def _break_tie(agreeing: list[Profile], link: Link) -> Profile:
    """Any of them will do, if they give the same addressing."""
    agreeing.sort(key=lambda profile: (not profile.is_bound, not profile.path.startswith(PROFILES)))
    if any(profile.ip(family) != agreeing[0].ip(family) for profile in agreeing for family in FAMILIES):
        message = (
            f"{' and '.join(profile.path for profile in agreeing)} have the same priority for {link.name}, and differ"
        )
        raise RunError(Finding("profile-unreadable", message, "Remove the profile that you do not want."))
    return agreeing[0]


def _agrees(profile: Profile, bridge: Link) -> bool:
    if static := static_addresses(profile):
        return set(static) <= set(bridge.addresses)
    return bool(bridge.dynamic) and any(profile.ip(family).method in ("auto", "dhcp") for family in FAMILIES)
