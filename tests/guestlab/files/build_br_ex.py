"""Runs in the guest at every boot, and builds br-ex on the uplink by the rules of OpenShift's configure-ovs.

Debian's NetworkManager has no Open vSwitch plugin. So ovs-vsctl makes the bridge, and NetworkManager addresses it as a
generic device. The uplink and its ports run on copies of their profiles, as they do on OpenShift.
"""

from __future__ import annotations

import configparser
import json
import subprocess
import sys
import time
import uuid
from collections.abc import Callable
from pathlib import Path

Profile = dict[str, dict[str, str]]

RUNTIME = Path("/run/NetworkManager/system-connections")
SAVED = Path("/etc/NetworkManager/system-connections")
DEFAULT_BRIDGE = Path("/etc/ovnk/default_bridge")
HINT = Path("/var/lib/ovnk/iface_default_hint")
OWN_NAMES = ("br-ex", "ovs-port-br-ex", "ovs-if-br-ex", "ovs-port-phys0", "ovs-if-phys0", "*-slave-ovs-clone")
KEPT_WITH_DHCP = ("method", "dhcp-client-id", "dhcp-duid", "addr-gen-mode", "dns", "dns-search", "ignore-auto-dns")
HINT_SECONDS = 5  # OpenShift waits a minute, which would only make the tests slower


def run(*command: str, given: str | None = None) -> str:
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=True).stdout.strip()


def wait(probe: Callable[[], str], seconds: float) -> str:
    deadline = time.monotonic() + seconds
    while not (found := probe()) and time.monotonic() < deadline:
        time.sleep(1)
    return found


def default_route(only: str = "") -> str:
    for family in ("-4", "-6"):
        for route in json.loads(run("ip", "-j", family, "route", "show", "default")):
            if only in ("", route["dev"]):
                return str(route["dev"])
    return ""


def choose_uplink() -> str:
    if DEFAULT_BRIDGE.exists():
        return DEFAULT_BRIDGE.read_text().strip()
    hint = HINT.read_text().strip() if HINT.exists() else ""
    if hint and Path("/sys/class/net", hint).exists() and wait(lambda: default_route(hint), HINT_SECONDS):
        return hint
    if not (uplink := wait(default_route, 60)):
        sys.exit("no interface has a default route")
    HINT.parent.mkdir(parents=True, exist_ok=True)
    HINT.write_text(uplink + "\n")
    return uplink


def read(path: str) -> Profile:
    """A profile as NetworkManager understands it."""
    parser = configparser.ConfigParser(interpolation=None, delimiters="=")
    parser.optionxform = str
    parser.read_string(run("nmcli", "--offline", "connection", "modify", given=Path(path).read_text()))
    return {name: dict(parser[name]) for name in parser.sections() if name != ".nmmeta"}


def write(name: str, profile: Profile, **connection: str) -> str:
    """Save a copy that outranks its original until the next boot, and return its UUID."""
    identity = {"id": name, "uuid": str(uuid.uuid4()), "autoconnect-priority": "100", "autoconnect": "false"}
    sections = {**profile, "connection": {**profile.get("connection", {}), **identity, **connection}}
    path = RUNTIME / f"{name}.nmconnection"
    path.touch(mode=0o600)
    with path.open("w") as file:
        for section, keys in sections.items():
            file.writelines([f"[{section}]\n", *(f"{key}={value}\n" for key, value in keys.items()), "\n"])
    return identity["uuid"]


def remove_own_profiles() -> bool:
    patterns = [name + ending for name in OWN_NAMES for ending in ("", ".nmconnection")]
    found = [path for folder in (RUNTIME, SAVED) for pattern in patterns for path in folder.glob(pattern)]
    for path in found:
        path.unlink()
    return bool(found)


def copy_ports(profiles: list[list[str]], bond_names: tuple[str, str], controller: str) -> None:
    for _, device, autoconnect, path in profiles:
        if not (device or autoconnect == "yes") or not path:
            continue
        port = read(path)
        keys = port["connection"]
        if keys.get("controller", keys.get("master")) in bond_names:
            name = f"{keys['id']}-slave-ovs-clone"
            write(name, port, master=controller, controller=controller, autoconnect="true")


def addressing(source: Profile) -> Profile:
    static = any(source.get(family, {}).get("method") == "manual" for family in ("ipv4", "ipv6"))
    return {
        family: {key: value for key, value in source.get(family, {}).items() if static or key in KEPT_WITH_DHCP}
        | {"route-metric": "48"}
        for family in ("ipv4", "ipv6")
    }


def build(uplink: str) -> None:
    listing = run("nmcli", "--escape", "no", "-g", "UUID,DEVICE,AUTOCONNECT,FILENAME", "connection", "show")
    profiles = [line.split(":", 3) for line in listing.splitlines()]
    active = [(identity, path) for identity, device, _, path in profiles if device == uplink]
    if not active:
        sys.exit(f"no profile is active on {uplink}")
    source_uuid, source = active[0][0], read(active[0][1])
    link = json.loads(run("ip", "-j", "link", "show", uplink))[0]
    if "master" in link:
        sys.exit(f"{uplink} is a port of {link['master']}, and has no address to give to br-ex")
    # Only the VLAN itself is copied then: the NIC or bond under it stays on its saved profile.
    if source["connection"]["type"] == "vlan" and not source["vlan"].get("parent"):
        sys.exit(f"the profile of {uplink} names no parent")
    print(f"uplink {uplink}, MAC {link['address']}, from {active[0][1]}", flush=True)

    physical = {**source, "ipv4": {"method": "disabled"}, "ipv6": {"method": "disabled"}}
    physical.pop("match", None)
    bond = source.get("bond", {})
    if bond.get("mode") != "active-backup" or bond.get("fail_over_mac", "none") in ("none", "0"):
        physical["ethernet"] = {**source.get("ethernet", {}), "cloned-mac-address": link["address"]}
    bound = {"interface-name": uplink, "multi-connect": "0", "autoconnect-slaves": "1", "autoconnect-ports": "1"}
    copy = write("ovs-if-phys0", physical, **bound)
    if source["connection"]["type"] == "bond":
        copy_ports(profiles, (uplink, source_uuid), copy)
    write("ovs-if-br-ex", addressing(source), **{"type": "generic", "interface-name": "br-ex"})
    run("nmcli", "connection", "reload")
    run("nmcli", "connection", "up", "ovs-if-phys0")

    bridge = ["add-br", "br-ex", "--", "set", "bridge", "br-ex", f'other-config:hwaddr="{link["address"]}"']
    mtu = ["set", "interface", "br-ex", f"mtu_request={link['mtu']}"]
    run("ovs-vsctl", "--timeout=120", *bridge, "--", *mtu, "--", "add-port", "br-ex", uplink)
    run("ip", "link", "set", "br-ex", "up")
    run("nmcli", "connection", "up", "ovs-if-br-ex")


def main() -> None:
    if Path("/etc/nmstate/openshift/applied").exists():
        return
    # As NetworkManager-wait-online: a profile that never comes up delays the boot, and does not fail it.
    subprocess.run(["nm-online", "--quiet", "--wait-for-startup", "--timeout=60"], check=False)
    if remove_own_profiles():
        run("nmcli", "connection", "reload")
    RUNTIME.mkdir(parents=True, exist_ok=True)
    try:
        build(choose_uplink())
    except BaseException:
        # Only what this script made goes. Nothing restores the keyfiles.
        remove_own_profiles()
        run("ovs-vsctl", "--timeout=120", "--if-exists", "del-br", "br-ex")
        run("nmcli", "connection", "reload")
        raise


if __name__ == "__main__":
    main()
