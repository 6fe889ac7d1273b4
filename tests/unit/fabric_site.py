"""A cluster in memory whose nodes see switches, and the descriptions that the playbook fabric makes of it."""

import csv

from ansible_collections.day2net.cluster.plugins.module_utils._topology.declared import read_switches
from ansible_collections.day2net.cluster.plugins.module_utils._topology.describe import describe
from ansible_collections.day2net.cluster.plugins.module_utils._topology.documents import read_layouts
from ansible_collections.day2net.cluster.plugins.module_utils._topology.unused import unused_on
from ansible_collections.day2net.cluster.plugins.plugin_utils._fabric_files import fabric_files
from hosts import network, nm_nic
from scenario import POOL, WORKER
from tables import Site

from lab.node import SwitchPort

INCOMPLETE = "switch-file-incomplete"
A, B = "leaf-a", "leaf-b"
PAIR = [{"name": A, "platform": "eos", "pair": B}, {"name": B, "platform": "eos"}]


def pair(**keys):
    """The pair, with further keys on its first switch."""
    return [{**PAIR[0], **keys}, PAIR[1]]


def trunk(mode="lacp", **keys):
    return network("trunk", bonds=[{"name": "bond1", "mode": mode, "ports": ["ens5", "ens6"], "mtu": 9000, **keys}])


def peer(number=1, **keys):
    return {"address": f"192.0.2.{number}", "asn": 64513, **keys}


def tenant(*peers, name="amber", subnets=("10.10.0.0/16",), **keys):
    uplink = {"node_selector": WORKER, "interface": "bond1", "vlan": 110, "ipv4": POOL, **keys}
    uplink = {key: value for key, value in uplink.items() if value is not None}
    uplink["peers"] = list(peers or [peer(switch=A)])
    return {"name": name, "namespaces": [name], "subnets": list(subnets), "asn": 64512, "uplinks": [uplink]}


class Cabled(Site):
    """Worker N has ens5 on leaf-a's EthernetN, and ens6 on leaf-b's Ethernet1N."""

    def __init__(self, workers=("wk-1", "wk-2")):
        super().__init__(workers=workers)
        for number, name in enumerate(workers, start=1):
            self.cable(name, "ens5", A, f"Ethernet{number}")
            self.cable(name, "ens6", B, f"Ethernet1{number}")

    def cable(self, node, nic, switch, port):
        self.machines[node].switch_ports[nic] = SwitchPort([], None, switch, port)
        self.edit_node(node, nm_nic(nic, lldp={"enabled": True}))

    def written(self, switches=PAIR, **options):
        return Written(self, switches=switches, **options)


class Written:
    def __init__(self, site, **options):
        self.result = site.run("fabric", **options)
        assert not self.result["failed"], self.result["msg"]
        assert site.writes == []
        self.files, self.findings = fabric_files(self.result, [INCOMPLETE])
        switches = read_switches(self.result["switches"])
        self._wanted = describe(read_layouts(self.result["layouts"]), switches)
        self._stored = describe(read_layouts(self.result["stored_layouts"]), switches)

    def __getitem__(self, name):
        assert self.files, self.findings
        return self._wanted.switches[name]

    def unused(self, name):
        return unused_on(name, self._stored, self._wanted)

    def messages(self, code):
        return " ".join(finding.message for finding in self.findings if finding.code == code)

    def refusal(self, code):
        assert self.files == {}
        return self.messages(code)

    def row(self, node, nic):
        rows = csv.DictReader(self.files["cabling.csv"].splitlines())
        return next(row for row in rows if (row["node"], row["nic"]) == (node, nic))
