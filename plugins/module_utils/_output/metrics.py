"""Prometheus metrics, from the key `health` of one result or of many in turn."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from types import SimpleNamespace
from typing import Any, NamedTuple

from .._base.catalogue.code import ERROR
from .._base.documents import Json
from .._base.findings import Finding, RunError

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"

# The run stopped for a reason that says nothing about the cluster.
_NO_NEWS = ("run-in-progress", "run-cancelled")


class _Part(NamedTuple):
    """One node's part of a network."""

    is_ready: bool = False
    sessions: int = 0
    peers_down: tuple[str, ...] = ()


class _Network(NamedTuple):
    name: str
    kind: str
    has_common_fault: bool
    parts: Mapping[str, _Part]  # by node


class _Node(NamedTuple):
    is_up: bool = False
    is_tainted: bool = False


@dataclass(frozen=True)
class _Known:
    networks: tuple[_Network, ...] = ()
    nodes: Mapping[str, _Node] = field(default_factory=dict)
    is_blind: bool = False  # the last run could not read the cluster
    checked_at: float = 0
    has_succeeded: bool = False


class _Gauge(NamedTuple):
    name: str
    description: str
    labels: tuple[str, ...]
    values: Mapping[Any, float]  # by the values of the labels


class Metrics:
    """What the results so far say. One thread may record while others read, since each record replaces it whole."""

    def __init__(self, interval: float | None = None, labels: Mapping[str, str] | None = None) -> None:
        """`interval` is the time between whole checks, if there is a timer. Every series gets `labels`."""
        self._interval = interval
        self._labels = dict(labels or {})
        self._known = _Known()

    def record(self, result: Json, now: float, is_whole: bool = True, excluded: Collection[str] = ()) -> None:
        """Take in a run's result. One that is not whole leaves the nodes that it skipped as they were last seen.

        The user has `excluded` nodes from every check, so they do not count for their networks.
        """
        health, findings, known = result.get("health"), result.get("findings", ()), self._known
        if health is None and any(finding["code"] in _NO_NEWS for finding in findings):
            return
        known = _updated(known, health, is_whole, excluded) if health else replace(known, is_blind=True)
        if is_whole:
            checked_at = now if health and health["is_live"] else known.checked_at
            has_errors = any(finding["severity"] == ERROR for finding in findings)
            known = replace(known, checked_at=checked_at, has_succeeded=bool(health) and not has_errors)
        self._known = known

    def text(self) -> str:
        library = require_library()
        families = [self._family(gauge, library) for gauge in _gauges(self._known, self._interval)]
        return str(library.generate_latest(SimpleNamespace(collect=lambda: families)).decode())

    def _family(self, gauge: _Gauge, library: Any) -> Any:
        names = [*gauge.labels, *self._labels]
        family = library.metrics_core.GaugeMetricFamily(f"day2net_{gauge.name}", gauge.description, labels=names)
        for labels, value in sorted(gauge.values.items()):
            family.add_metric([*labels, *self._labels.values()], float(value))
        return family


def require_library() -> Any:
    try:
        import prometheus_client
    except ImportError:
        message = "Metrics need the Python library prometheus-client, which Ansible's Python cannot import"
        raise RunError(Finding("library-missing", message)) from None
    return prometheus_client


def _updated(known: _Known, health: Json, is_whole: bool, excluded: Collection[str]) -> _Known:
    """Keep only the networks and nodes that `health` names, so that nothing piles up as they come and go."""
    unchecked = {name for name, node in health["nodes"].items() if not node["is_checked"]}
    earlier = {(network.name, network.kind): network.parts for network in known.networks}
    networks = []
    for entry in health["networks"]:
        if not entry["is_absent"]:
            parts = _parts(entry["nodes"], earlier.get((entry["name"], entry["kind"]), {}), unchecked, is_whole)
            counted = {name: part for name, part in parts.items() if name not in excluded}
            networks.append(_Network(entry["name"], entry["kind"], entry["has_common_fault"], counted))

    nodes = {}
    for name, node in health["nodes"].items():
        was_up = not is_whole and name not in excluded and known.nodes.get(name, _Node()).is_up
        nodes[name] = _Node(node["is_up"] and (node["is_checked"] or was_up), node["is_tainted"])
    return replace(known, networks=tuple(networks), nodes=nodes, is_blind=False)


def _parts(seen: Json, earlier: Mapping[str, _Part], unchecked: set[str], is_whole: bool) -> dict[str, _Part]:
    """A node that even a whole check skips may never be looked at again, so only its faults are kept."""
    parts = {}
    for name in seen.keys() - unchecked:
        part = seen[name]
        parts[name] = _Part(part["is_ready"], part["sessions"], tuple(part["peers_down"]))
    for name in unchecked & {*seen, *earlier}:
        kept = earlier.get(name, _Part())
        if not is_whole:  # such a run may not have read the node at all
            parts[name] = kept
        elif name in seen or not kept.is_ready:
            parts[name] = kept._replace(is_ready=False)
    return parts


def _gauges(known: _Known, interval: float | None) -> Iterator[_Gauge]:
    of_network = ("network", "kind")
    tainted = {(name,): node.is_tainted for name, node in known.nodes.items()}
    yield _Gauge("network_ready", "1 if all of the network was seen as described.", of_network, _ready_networks(known))
    yield _Gauge("node_ready", "1 if the node was seen with all of its networks.", ("node",), _ready_nodes(known))
    yield _Gauge("node_tainted", "1 if the node has the startup taint.", ("node",), tainted)
    yield _Gauge("bgp_sessions", "The BGP sessions that the network should have.", of_network, _session_counts(known))
    yield _Gauge(
        "bgp_session_down",
        "1 for each of those sessions that is not Established. The others have no series.",
        (*of_network, "node", "peer"),
        _down_sessions(known),
    )
    yield _Gauge("last_check_timestamp_seconds", "When the cluster was last checked, or 0.", (), {(): known.checked_at})
    yield _Gauge("last_check_success", "1 if the last check ended with no error.", (), {(): known.has_succeeded})
    if interval is not None:
        yield _Gauge("check_interval_seconds", "The time between checks of the whole cluster.", (), {(): interval})


def _ready_networks(known: _Known) -> dict[tuple[str, ...], float]:
    """Two owners' networks of one kind and name share a series, which shows the worse."""
    ready: dict[tuple[str, ...], float] = {}
    for network in known.networks:
        is_on_nodes = all(part.is_ready for part in network.parts.values())
        is_ready = is_on_nodes and not (network.has_common_fault or known.is_blind)
        ready[network.name, network.kind] = min(is_ready, ready.get((network.name, network.kind), True))
    return ready


def _ready_nodes(known: _Known) -> dict[tuple[str, ...], float]:
    lacking = set()
    for network in known.networks:
        for name, part in network.parts.items():
            if network.has_common_fault or part.peers_down or not part.is_ready:
                lacking.add(name)
    return {(name,): node.is_up and name not in lacking and not known.is_blind for name, node in known.nodes.items()}


def _session_counts(known: _Known) -> dict[tuple[str, ...], int]:
    counts: Counter[tuple[str, ...]] = Counter()
    for network in known.networks:
        counts[network.name, network.kind] += sum(part.sessions for part in network.parts.values())
    return +counts


def _down_sessions(known: _Known) -> dict[tuple[str, ...], float]:
    """A series for every session would make 10,000 for ten tenants on 500 nodes."""
    down: dict[tuple[str, ...], float] = {}
    for network in known.networks:
        for name, part in network.parts.items():
            down.update({(network.name, network.kind, name, peer): 1 for peer in part.peers_down})
    return down
