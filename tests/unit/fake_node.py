"""A node in a folder, with just enough of a kernel to answer ip and ovs-vsctl. The guest tests use a real one."""

import json
import os

from ansible_collections.day2net.cluster.plugins.module_utils._node.bond_steps import BondSteps
from ansible_collections.day2net.cluster.plugins.module_utils._node.guard import Guard
from ansible_collections.day2net.cluster.plugins.module_utils._node.keyfile import parse
from ansible_collections.day2net.cluster.plugins.modules.primary_bond_step import read_request

PROFILES = "etc/NetworkManager/system-connections"
MACS = {"eno1": "00:00:5e:00:53:11", "eno2": "00:00:5e:00:53:12", "eno3": "00:00:5e:00:53:13"}
BOND = {"name": "bond0", "mode": "active-backup", "ports": ["eno2", "eno1"], "options": None, "state": "present"}
STATIC = """\
[connection]
id=eno1
uuid=0b7c1d52-6a40-4e0f-9d11-3f5a2c8e7b90
type=802-3-ethernet
interface-name=eno1
autoconnect-priority=1
autoconnect-slaves=-1
zone=trusted

[ethernet]
cloned-mac-address=00:00:5E:00:53:11
mtu=1400
speed=1000

[ipv4]
method=manual
address0=192.0.2.21/24
route0=0.0.0.0/0,192.0.2.1,0
route0_options=table=254
dns=192.0.2.53
dhcp-timeout=2147483647

[ipv6]
method=disabled

[ethtool]
ring-rx=4096

[user]
org.example.Rack=7
"""
DHCP = "[connection]\nid=eno1\ntype=ethernet\ninterface-name=eno1\n\n[ipv4]\nmethod=auto\n"


def link(name, kind="", addresses=(), dynamic=False, **more):
    held = [
        {"local": each.split("/")[0], "prefixlen": int(each.split("/")[1]), "scope": "global", "dynamic": dynamic}
        for each in addresses
    ]
    info = {"info_kind": kind, "info_data": more.pop("data", {})} if kind else {}
    base = {"ifname": name, "link_type": "ether", "flags": ["UP", "LOWER_UP"], "mtu": 1500, "linkinfo": info}
    return {**base, "address": MACS.get(name, MACS["eno1"]), "addr_info": held, **more}


class FakeNode:
    def __init__(self, root, profile=STATIC, name="eno1.nmconnection"):
        self.root, self.commands, self.boots, self.uplink = root, [], 0, "eno1"
        self.gateways = {"-4": "192.0.2.1"}  # by ip's option for the family
        bridge = link("br-ex", "openvswitch", ["192.0.2.21/24"], dynamic="manual" not in profile)
        self.links = {each["ifname"]: each for each in [bridge, *map(link, MACS)]}
        self.links["eno1"]["master"] = "ovs-system"
        self.write(name if "/" in name else f"{PROFILES}/{name}", profile)
        self.new_boot_id()
        self.guard = Guard(str(root), lambda command: self.run(command)[0])
        self.steps = BondSteps(str(root), self.run)

    def write(self, path, text, mode=0o600):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)
        os.chmod(self.root / path, mode)

    def add(self, name, text):
        self.write(f"{PROFILES}/{name}", text)

    def new_boot_id(self):
        self.boots += 1
        self.write("proc/sys/kernel/random/boot_id", f"boot-{self.boots}\n")

    def run(self, command, given=""):
        self.commands.append(command)
        answers = {
            "-json": (0, json.dumps(list(self.links.values()))),
            **{family: (0, f"default via {gateway}") for family, gateway in self.gateways.items()},
            "--timeout=10": (0, f"{self.uplink}\npatch-br-ex_wk-1-to-br-int\n"),
            "--offline": (127, ""),
        }
        return answers.get(command[1], (0, ""))

    def step(self, name, bond=BOND, **request):
        return self.steps.take(name, read_request({"bond": bond, "accept": [], "confirm_timeout": 900, **request}))

    def codes(self, **changes):
        return [finding["code"] for finding in self.step("plan", {**BOND, **changes})["findings"]]

    def swap(self, bond=BOND):
        answer = self.step("swap", bond, paths=self.step("plan", bond)["paths"], node_addresses=["192.0.2.21"])
        assert answer["findings"] == []

    def convert(self, bond=BOND):
        self.swap(bond)
        self.boot()
        assert self.step("status")["problems"] == []
        assert self.step("confirm")["confirmed"]

    def files(self):
        """What decides the network at the next boot."""
        found = [*(self.root / PROFILES).glob("[!.]*"), *(self.root / "etc/ovnk").glob("[!.]*")]
        return {path.name: (path.read_text(), path.stat().st_mode & 0o777) for path in found}

    def keyfiles(self):
        return {
            name.removesuffix(".nmconnection"): parse(text) for name, (text, _) in self.files().items() if "." in name
        }

    def boot(self):
        self.new_boot_id()
        if (self.root / "etc/systemd/system/sysinit.target.wants/day2net-guard.service").exists():
            self.guard.on_boot()
        self.links = {"br-ex": self.links["br-ex"], **{name: link(name) for name in MACS}}
        self.uplink = "eno1"
        for keyfile in sorted(self.keyfiles().values(), key=lambda each: "vlan" in each):
            connection = keyfile["connection"]
            name = connection.get("interface-name")
            if "bond" in keyfile:
                self.links[name], self.uplink = link(name, "bond", data={"mode": keyfile["bond"]["mode"]}), name
            elif "vlan" in keyfile:
                vlan = keyfile["vlan"]
                self.links[name] = link(name, "vlan", link=vlan["parent"], data={"id": int(vlan["id"])})
                self.uplink = name
            elif "master" in connection:
                self.links[name]["master"] = connection["master"]
