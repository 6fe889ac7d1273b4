"""How long a node under br-ex is silent when its active link is cut. `-s` prints the figures."""

import subprocess
import time

from bonding import ACTIVE_BACKUP, PORTS

from guestlab import site
from guestlab.guest import Guest

TRIALS = 3
BOND = f"""\
[connection]
id=bond0
type=bond
interface-name=bond0

[ethernet]
cloned-mac-address={site.NICS[site.PRIMARY]}

[bond]
mode={ACTIVE_BACKUP["mode"]}
miimon=100

[ipv4]
method=manual
address1={site.ADDRESS}/24,{site.GATEWAY}

[ipv6]
method=disabled
"""
PORT = "[connection]\nid={0}\ntype=ethernet\ninterface-name={0}\nmaster=bond0\nslave-type=bond\n"


def cut_active_link(guest, label, seconds=6, **fault):
    outages = []
    for _ in range(TRIALS):
        active = guest.run(f"ping -qc1 -w30 {site.GATEWAY} >&2; cat /sys/class/net/bond0/bonding/active_slave")
        outages.append(guest.pull_cable_under_ping(active, seconds=seconds, **fault))
        guest.set_cable(active, True)
        time.sleep(1)
    print(f"{label}: {outages}")
    return [outage.recovered for outage in outages]


def test_the_switches_follow_a_failover_once_the_node_sends(tmp_path):
    files = {f"{site.KEYFILES}/{port}.nmconnection": PORT.format(port) for port in PORTS}
    with Guest(tmp_path, {**files, f"{site.KEYFILES}/bond0.nmconnection": BOND}) as guest:
        guest.wait_for_boot(1)
        # Fixed neighbour entries, or ARP from either end would break the node's silence at some random moment.
        guest.run(f"ip neighbour replace {site.GATEWAY} lladdr {site.GATEWAY_MAC} dev br-ex")
        entry = [site.ADDRESS, "lladdr", site.NICS[site.PRIMARY], "dev", "spine"]
        subprocess.run(["ip", "neighbour", "replace", *entry], check=True)
        guest.switch.configure(two_leaves=True)
        assert all(cut_active_link(guest, "two leaves, a packet a second", seconds=10))

        # The bond announces only addresses of its own, and br-ex has them all.
        guest.run("systemctl stop kubelet")
        assert not any(cut_active_link(guest, "two leaves, silent"))
        guest.switch.configure()
        assert all(cut_active_link(guest, "one leaf, silent"))
        assert not any(cut_active_link(guest, "one leaf that misses the cut, silent", switch_notices=False))

        guest.switch.configure(two_leaves=True)
        guest.run("ip link set bond0 type bond num_grat_arp 10 peer_notify_delay 200")
        assert not any(cut_active_link(guest, "two leaves, silent, ten gratuitous ARPs asked for"))
        guest.run("ip address add 203.0.113.1/32 dev bond0")
        assert all(cut_active_link(guest, "two leaves, silent, an address on the bond itself"))
