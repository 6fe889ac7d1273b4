"""The site's workers and its fabric, in a lab that has no workers yet."""

from .variables import NODES, WORKER

_CARDS = {"wk-2": {"ens1f0": "mlx5_core", "ens2f0": "ice", "ens2f1": "ice"}}


def add_worker(lab, name):
    lab.add_node(name, labels=NODES.get(name, WORKER), nics=[f"ens{number}" for number in range(5, 13)])
    for nic, driver in _CARDS.get(name, {}).items():
        lab.add_nic(name, nic, driver=driver)
    lab.switch_port(name, "ens7", vlans=[110, 200, 210, 300, 400])


def furnish(lab, workers=("wk-1", "wk-2")):
    for name in workers:
        add_worker(lab, name)
    lab.serve_dhcp("10.203.30.0/24", vlan=300)
    lab.serve_dhcp("10.205.0.0/24", vlan=500)
    lab.add_bgp_secret("leaf", "not-a-secret")
    lab.grant_prepare()  # for the network operator's additionalNetworks
