"""The probes of one node. `run` takes commands as argument lists, and returns each one's status and output."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from .._base.findings import Finding
from . import parsers
from .targets import Path, Peer, Segment, Targets

Command = tuple[str, ...]
Answers = dict[Command, tuple[int, str]]
Run = Callable[[list[Command]], Answers]
Problems = Iterator[tuple[str, str, str]]  # code, cause, what is particular to the node

_COULD_NOT_RUN = 127
_SMALL_PACKET = 128
_SIZES_A_ROUND = 8
_PING = ("ping", "-n", "-q", "-c", "3", "-i", "0.3", "-W", "2", "-M", "do")
_VNIS = ("vtysh", "-c", "show evpn vni json")
_ROUTE_TYPES = {"L2": "multicast", "L3": "prefix"}  # the MAC routes of a whole fabric would be too many


def _bond(name: str) -> Command:
    return ("cat", f"/proc/net/bonding/{name}")


def _ping(path: Path, size: int) -> Command:
    """Bound to the interface, and so inside its VRF."""
    headers = 48 if ":" in path.neighbor else 28
    return (*_PING, "-s", str(size - headers), "-I", path.interface, path.neighbor)


def _summary(peer: Peer) -> Command:
    return ("vtysh", "-c", f"show bgp vrf {peer.vrf} summary json")


def _received(peer: Peer) -> Command:
    family = "ipv6" if ":" in peer.address else "ipv4"
    return ("vtysh", "-c", f"show bgp vrf {peer.vrf} {family} unicast neighbors {peer.address} routes json")


def _routes(peer: Peer) -> Command:
    return ("ip", "-6" if ":" in peer.address else "-4", "-json", "route", "show", "vrf", peer.vrf)


def _offers(segment: Segment) -> Command:
    return ("vtysh", "-c", f"show bgp l2vpn evpn route detail type {_ROUTE_TYPES[segment.layer]} json")


def probe(node: str, targets: Targets, run: Run) -> list[Finding]:
    reads = _reads(targets)
    answers = run(sorted(reads | _trials(targets)))
    try:
        problems = list(_failed_commands(answers, reads)) or list(_judge(targets, answers, run))
    except ValueError as error:
        problems = [("probe-failed", "A command's output could not be read", str(error)[:200])]
    return [Finding(code, message, node=node, detail=detail) for code, message, detail in dict.fromkeys(problems)]


def _reads(targets: Targets) -> set[Command]:
    """Return the commands that must succeed."""
    reads = set(map(_bond, targets.bonds))
    for peer in targets.peers:
        reads |= {_summary(peer), _routes(peer)}
    for segment in targets.segments:
        reads |= {_VNIS, _offers(segment)}
    return reads


def _trials(targets: Targets) -> set[Command]:
    """Return the commands that may fail, because no reply comes or a peer is not configured."""
    pings = {_ping(path, path.mtu) for path in targets.paths}
    return pings | set(map(_received, targets.peers))


def _failed_commands(answers: Answers, reads: set[Command]) -> Problems:
    for command, (status, output) in answers.items():
        if status == _COULD_NOT_RUN or (status and command in reads):
            yield "probe-failed", f"{' '.join(command)} failed", output.strip()[:200]


def _judge(targets: Targets, answers: Answers, run: Run) -> Problems:
    for name in sorted(targets.bonds):
        yield from _judge_bond(name, answers)
    for path in sorted(targets.paths):
        yield from _judge_path(path, answers, run)
    for peer in sorted(targets.peers):
        yield from _judge_peer(peer, answers)
    for segment in sorted(targets.segments):
        yield from _judge_segment(segment, answers)


def _judge_bond(name: str, answers: Answers) -> Problems:
    bond = parsers.bond(answers[_bond(name)][1])
    for port in bond.ports:
        if not port.carrier:
            yield "bond-port-down", f"Port {port.name} of {name} has no carrier", ""
        elif bond.is_lacp and not port.partner:
            yield "lacp-no-partner", f"Port {port.name} of {name} has no LACP partner", ""
        elif bond.is_lacp and port.aggregator != bond.aggregator:
            yield (
                "lacp-no-partner",
                f"Port {port.name} of {name} is not in the active aggregator",
                f"partner {port.partner}",
            )


def _judge_path(path: Path, answers: Answers, run: Run) -> Problems:
    if answers[_ping(path, path.mtu)][0] == 0:
        return
    largest = _largest_size(path, run)
    if largest is None:
        yield "gateway-unreachable", f"{path.neighbor} does not answer pings on {path.interface}", ""
    elif largest < path.mtu:
        message = (
            f"{path.interface} has MTU {path.mtu}, but the largest packet that reaches {path.neighbor} is {largest}"
        )
        yield "path-mtu-too-small", message, ""


def _largest_size(path: Path, run: Run) -> int | None:
    """Find the largest packet that passes. Each round tries several sizes, because it must wait for the lost pings."""
    passes, fails = None, path.mtu + 1
    sizes = sorted({size for size in (_SMALL_PACKET, 1500, 1501, path.mtu) if size <= path.mtu})
    while sizes:
        answers = run([_ping(path, size) for size in sizes])
        passes = max((size for size in sizes if answers[_ping(path, size)][0] == 0), default=passes)
        if passes is None:
            return None
        fails = min([fails, *(size for size in sizes if size > passes)])
        step = max(1, (fails - passes) // _SIZES_A_ROUND)
        sizes = list(range(passes + step, fails, step))
    return passes


def _judge_peer(peer: Peer, answers: Answers) -> Problems:
    counts = parsers.prefixes(answers[_summary(peer)][1]).get(peer.address)
    if counts is None or counts.state != "Established":
        state = counts.state if counts else "not configured"
        yield "bgp-session-down", f"The BGP session to {peer.address} in VRF {peer.vrf} is not Established", state
        return
    if not counts.sent:
        yield "nothing-advertised", f"The node advertises no prefix to peer {peer.address} in VRF {peer.vrf}", ""
    status, received = answers[_received(peer)]
    if status:
        yield "probe-failed", f"{' '.join(_received(peer))} failed", received.strip()[:200]
    elif peer.receives and not parsers.has_prefix_outside(received, peer.subnets):
        yield (
            "peer-sends-no-routes",
            f"Peer {peer.address} in VRF {peer.vrf} sends no outside route that the receive filter accepts",
            "",
        )
    elif not parsers.has_route_out(answers[_routes(peer)][1], peer.subnets):
        yield "vrf-has-no-route-out", f"VRF {peer.vrf} has no IPv{6 if ':' in peer.address else 4} route out", ""


def _judge_segment(segment: Segment, answers: Answers) -> Problems:
    title = f"{segment.layer} VNI {segment.vni} of {segment.network}"
    remote = parsers.remote_vteps(answers[_VNIS][1]).get(segment.vni)
    if remote is None:
        yield "vni-not-on-node", f"{title} is not on the node", ""
        return
    mismatches = sorted(_mismatches(segment, title, parsers.offers(answers[_offers(segment)][1])))
    yield from mismatches
    if segment.layer == "L2" and not remote and not mismatches:
        yield "no-remote-vtep", f"{title} has learned no remote VTEP", ""


def _mismatches(segment: Segment, title: str, offers: set[parsers.Offer]) -> Problems:
    ours = segment.route_target
    for offer in offers:
        is_imported = any(_imports(ours, offered) for offered in offer.route_targets)
        if offer.vni == segment.vni and not is_imported:
            theirs = ", ".join(sorted(offer.route_targets)) or "none"
            yield "route-target-differs", f"{title} has route target {ours}, but the fabric offers it with {theirs}", ""
        elif is_imported and offer.vni not in (None, 0, segment.vni):
            yield "vni-differs", f"{title} has route target {ours}, which the fabric offers with VNI {offer.vni}", ""


def _imports(ours: str, offered: str) -> bool:
    """Return whether our route target imports the offered one. A route target that starts with * matches any AS."""
    return offered == ours or (ours.startswith("*") and offered.endswith(ours[1:]))
