"""FRR's check that an eBGP peer is on a connected subnet, and the raw configuration that turns it off.

NetworkManager adds each address with `noprefixroute`, and then the subnet's route. From FRR 10.2, zebra counts that
route as connected only if it already knows the address. It reads addresses and routes from two sockets in two threads,
so the route often comes first, and then stays a kernel route. bgpd never dials a peer behind one. FRR 10.0 and 10.1
never count the route as connected.

No nmstate setting changes NetworkManager's order, and the race is run again at each boot. frr-k8s turns the check off
for IPv6 peers only. Its `ebgpMultiHop` would do so for IPv4, but changes the session's TTL and makes BFD multihop.
"""

from __future__ import annotations

from .._base.documents import Json, dicts_at
from . import frr


def checked_peers(spec: Json) -> list[str]:
    """Return the peers for which frr-k8s leaves the check on: those with an IPv4 address and single-hop eBGP."""
    direct = [neighbor for router, neighbor in frr.neighbors(spec) if frr.is_single_hop_ebgp(router, neighbor)]
    addresses = [str(neighbor["address"]) for neighbor in direct if neighbor.get("address")]
    return [address for address in addresses if ":" not in address]


def with_check_off(spec: Json) -> Json:
    """Return the spec with the check off for its routers. FRR's command for one neighbor would reset the session."""
    lines = []
    for router in dicts_at(spec, "bgp", "routers"):
        vrf = frr.vrf_of(router)
        lines.append(f"router bgp {router.get('asn')}" + (f" vrf {vrf}" if vrf else ""))
        lines += [" bgp disable-ebgp-connected-route-check", "exit"]
    return {**spec, "raw": {"rawConfig": "\n".join([*lines, ""])}}


def has_other_raw_config(spec: Json) -> bool:
    return "raw" in spec and spec != with_check_off(spec)
