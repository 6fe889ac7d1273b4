"""The benchmark's rows. Each function prepares the lab, runs both sides and yields what it found."""

from __future__ import annotations

import json
import statistics
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from dataclasses import astuple
from pathlib import Path
from typing import NamedTuple

from lab import crds, kube
from lab.facade import Lab
from lab.serving import serving
from lab.world import Timing

from .cluster import (
    ONE_DEBUG_TASK,
    OURS,
    PEER,
    Json,
    furnish,
    host_network_variables,
    node_names,
    our_variables,
    peer_variables,
    settle,
    shared_variables,
    vlan_variables,
    vm_network_variables,
)
from .gather import as_must_gather
from .measure import BenchError, Cost, measure
from .terse import make_handlers_terse
from .watching import arrive, watching

_REPEATS = 3
_SHORT_REPEATS = 9  # a run of a second varies more
_ONE_BATCH = {"batch": ["100%"]}
# A report for each policy would keep the lab's one thread busy for most of a large run.
_QUICK = Timing(node_state=5)
_INSTANT = Timing(react=0, apply=0, blank=0, node_state=5, session_poll=2)
_KNOWN = Timing(vrf=10, apply=10, node_state=3, session_poll=1)
_GREEN_NODES, _GREEN_BATCHES = 9, 5  # the default batches: one node, then a quarter at a time
_WAIT_SECONDS = 600
_IDLE_SECONDS = 60
_WAVES, _WAVE_SECONDS = 40, 10  # of five nodes each
_LONE_WAVES = 4  # the first ones, each of which is served before the next comes


class Row(NamedTuple):
    work: str
    figure: str
    ours: float
    other: float | None  # the peer's, unless the figure says otherwise
    limit: float  # of the ratio where there is another figure, else of ours

    @property
    def judged(self) -> float:
        return self.ours if self.other is None else self.ours / self.other


def _first_and_rerun(lab: Lab, nodes: int, playbook: str | Path, variables: Json) -> tuple[Cost, Cost]:
    furnish(lab, nodes, _QUICK)
    first = measure(lab, playbook, variables)
    settle(lab)
    return first, _rerun(lab, playbook, variables)


def _rerun(lab: Lab, playbook: str | Path, variables: Json) -> Cost:
    return _median(measure(lab, playbook, variables) for _ in range(_REPEATS))


def _median(costs: Iterable[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*map(astuple, costs))))


def _fill_quickly(lab: Lab, nodes: int, variables: Json) -> None:
    """For rows that measure only what comes after the first apply."""
    furnish(lab, nodes, _INSTANT)
    make_handlers_terse(lab)
    measure(lab, OURS, variables)
    settle(lab)


def _ours(lab: Lab, tenants: int, nodes: int) -> tuple[Cost, Cost]:
    return _first_and_rerun(lab, nodes, OURS, our_variables(tenants, **_ONE_BATCH))


def _peer(lab: Lab, tenants: int, nodes: int) -> tuple[Cost, Cost]:
    return _first_and_rerun(lab, nodes, PEER, peer_variables(tenants, nodes))


def small(lab: Lab) -> Iterator[Row]:
    """First, as its first applies also cache each side's bytecode."""
    (_, peer), (_, ours) = _peer(lab, 1, 3), _ours(lab, 1, 3)
    work = "Rerun, 1 tenant on 3 nodes"
    yield Row(work, "CPU s", ours.cpu, peer.cpu, 1)
    # In turns, so that a slow moment of the machine falls on both.
    variables = our_variables(1, **_ONE_BATCH)
    pairs = [(measure(lab, OURS, variables), measure(lab, ONE_DEBUG_TASK, {})) for _ in range(_SHORT_REPEATS)]
    ours, debug = map(_median, zip(*pairs))
    yield Row(work, "CPU s, against one debug task", ours.cpu, debug.cpu, 1.5)


def large(lab: Lab) -> Iterator[Row]:
    with serving(lab.client, crds.load_services("IPAddressPool", "IPPool")):
        (peer_first, peer), (first, ours) = _peer(lab, 10, 120), _ours(lab, 10, 120)
    work = "Rerun, 10 tenants on 120 nodes"
    yield Row(work, "CPU s", ours.cpu, peer.cpu, 0.15)
    yield Row(work, f"requests (peer {peer.requests})", ours.requests, None, 32)
    yield Row(work, f"writes (peer {peer.writes})", ours.writes, None, 0)
    yield Row(work, f"MB (peer {peer.megabytes:.0f})", ours.megabytes, None, 250)
    yield Row("First apply, the same size", "CPU s", first.cpu, peer_first.cpu, 0.2)


def vm_networks(lab: Lab) -> Iterator[Row]:
    variables = {**our_variables(10, **_ONE_BATCH), **vm_network_variables(100)}
    _fill_quickly(lab, 50, variables)
    few = _rerun(lab, OURS, variables)
    _fill_quickly(lab, 500, variables)
    many = _rerun(lab, OURS, variables)
    work = "Rerun, 10 tenants and 100 VM networks on 500 nodes"
    yield Row(work, "CPU s, against 50 nodes", many.cpu, few.cpu, 5)
    yield Row(work, "MB", many.megabytes, None, 300)


def green(lab: Lab) -> Iterator[Row]:
    furnish(lab, _GREEN_NODES, _KNOWN)
    batch = _KNOWN.apply + _KNOWN.node_state
    path = _KNOWN.vrf + _KNOWN.node_state + _GREEN_BATCHES * batch + _KNOWN.session_poll
    seconds = measure(lab, OURS, our_variables(1)).seconds
    yield Row("Time to green", "s, against the operators' path", seconds, path, 1.05 + 3 / path)


def vlans(lab: Lab) -> Iterator[Row]:
    few, many = _vlan_edit(lab, 100), _vlan_edit(lab, 1000)
    yield Row("Edit of 1 VLAN in 1,000", "CPU s, against 1 in 100", many.cpu, few.cpu, 15)


def _vlan_edit(lab: Lab, count: int) -> Cost:
    furnish(lab, 1, _QUICK)
    measure(lab, OURS, vlan_variables(count, 1500))
    settle(lab)
    cost = measure(lab, OURS, vlan_variables(count, 1400))
    if [link.get("mtu") for link in lab.interfaces("wk-1").values() if "vlan" in link].count(1400) != 1:
        raise BenchError("The edit did not reach the node")
    return cost


def networks(lab: Lab) -> Iterator[Row]:
    furnish(lab, 10, _QUICK)
    few, many = (measure(lab, OURS, host_network_variables(count), "--check") for count in (10, 100))
    yield Row("Plan for 100 host networks on 10 nodes", "CPU s, against 10 networks", many.cpu, few.cpu, 12)


def layouts(lab: Lab) -> Iterator[Row]:
    """By the plan's estimate. The peer writes the policies of per_network."""
    furnish(lab, 500, _QUICK)
    lab.grant_labels()
    today = _handler_load(lab, our_variables(10))
    for name, variables in (("per_node", our_variables(10, layout="per_node")), ("shared", shared_variables(10))):
        load = _handler_load(lab, variables)
        for event, key in (("first apply", "run_requests"), ("upgrade", "upgrade_requests")):
            work = f"Handlers, 10 tenants on 500 nodes with {name}"
            yield Row(work, f"requests at the {event}, against per_network", load[key], today[key], 1 / 2)


def _handler_load(lab: Lab, variables: Json) -> Json:
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "result.json")
        measure(lab, OURS, {**variables, "day2net_result_file": str(result)}, "--check")
        return dict(json.loads(result.read_text())["handler_load"])


def huge(lab: Lab) -> Iterator[Row]:
    for work, few, many in zip(("First apply", "Rerun"), _ours(lab, 10, 50), _ours(lab, 10, 500)):
        yield Row(f"{work}, 10 tenants on 500 nodes", "CPU s, against 50 nodes", many.cpu, few.cpu, 10)
        yield Row(f"{work}, 10 tenants on 500 nodes", "MB", many.megabytes, None, 300)
    yield from _snapshots(lab)
    yield from _long_wait(lab, node_names(500))


def _snapshots(lab: Lab) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        ours, gathered = Path(folder, "ours"), Path(folder, "gathered")
        measure(lab, "day2net.cluster.snapshot", {"day2net_output_dir": str(ours)})
        as_must_gather(ours, gathered)
        for form, path in (("snapshot", ours), ("must-gather", gathered)):
            cost = measure(lab, "day2net.cluster.verify", our_variables(10, snapshot=str(path)))
            work = f"verify, on a {form} of 10 tenants on 500 nodes"
            yield Row(work, f"MB (in {cost.cpu:.0f} CPU s)", cost.megabytes, None, 400)


def _long_wait(lab: Lab, nodes: list[str]) -> Iterator[Row]:
    """One more tenant, whose VRF reaches one node ten minutes after all the others are done."""
    late, *others = nodes
    audit, reads = lab.server.audit, list[int]()

    def others_are_done() -> bool:
        time.sleep(5)
        return all("ens5.111" in lab.interfaces(name) for name in others)

    def watch() -> None:
        kube.until(others_are_done, "the other nodes", 3600)
        settle(lab)
        time.sleep(30)  # for the run to see the last of them
        mark = audit.mark()
        time.sleep(_WAIT_SECONDS)
        asked = [event for event in audit.since(mark) if event["verb"] in ("get", "list")]
        reads.append(sum(event.get("objectRef", {}).get("resource") != kube.LEASE.plural for event in asked))
        lab.release_vrf(late)

    lab.hold_vrf(late)
    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    measure(lab, OURS, our_variables(11, patience=2 * _WAIT_SECONDS, **_ONE_BATCH))
    if not reads:
        raise BenchError("The run did not wait for the late node")
    yield Row(f"10 minutes' wait on 1 node of {len(nodes)}", "reads, less the Lease's", reads[0], None, 0)


def watch(lab: Lab) -> Iterator[Row]:
    """In the layout that a first run of this size takes when none is set."""
    yield from _watch_in(lab, "per_node")


def watch_per_network(lab: Lab) -> Iterator[Row]:
    yield from _watch_in(lab, "per_network")


def _watch_in(lab: Lab, layout: str) -> Iterator[Row]:
    _fill_quickly(lab, 500, our_variables(10, layout=layout, **_ONE_BATCH))
    lab.world.timing = Timing(node_state=1, session_poll=1)
    yield from _watched(lab, f"watch, 10 tenants on 500 nodes in {layout}")


def _watched(lab: Lab, work: str) -> Iterator[Row]:
    with watching(lab) as watcher:
        idle = watcher.idle(_IDLE_SECONDS)
        yield Row(f"{work}, idle", "% of a core", idle.percent_of_a_core, None, 1)
        yield Row(f"{work}, idle", "lists", idle.lists, None, 0)
        delays = [delay for _wave in range(_LONE_WAVES) for delay in arrive(lab, watcher, 1, 0)]
        yield _delay_row(f"{work}, 5 nodes at a time", delays)
        after_first = watcher.megabytes()
        delays = arrive(lab, watcher, _WAVES - _LONE_WAVES, _WAVE_SECONDS)
        yield _delay_row(f"{work}, 5 nodes every {_WAVE_SECONDS} s", delays)
        after_last = watcher.megabytes()
    work += ", 200 arrivals"
    yield Row(work, "MB, at the peak", watcher.peak_megabytes, None, 300)
    yield Row(work, "MB after the last, against the first 20", after_last, after_first, 1.05)


def _delay_row(work: str, delays: list[float]) -> Row:
    usual = f"median {statistics.median(delays):.1f}, 95% within {statistics.quantiles(delays, n=20)[-1]:.1f}"
    return Row(work, f"s from a VRF to its policy, the longest ({usual})", max(delays), None, 5)


_GROUPS = (small, large, vm_networks, green, vlans, networks, layouts, huge, watch, watch_per_network)
GROUPS = {group.__name__: group for group in _GROUPS}
