"""The metrics, from the results of real runs on a cluster in memory."""

import socket
import sys
import urllib.error
import urllib.request

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._base.findings import Finding, RunError, refusal
from ansible_collections.day2net.cluster.plugins.module_utils._commands.metrics_server import MetricsServer
from ansible_collections.day2net.cluster.plugins.module_utils._output.metrics import Metrics
from samples import series, value
from scenario import WORKER, WORKERS
from tables import Site

from golden import situations as s
from golden import variables as v
from lab import kube

TAINT = {"key": "day2net.cluster/network-not-ready", "effect": "NoSchedule"}
NOW = 1_800_000_000


def vlan(name, tag):
    return {"name": name, "node_selector": WORKER, "vlans": [{"parent": "ens5", "id": tag}]}


STORAGE, BACKUP = vlan("storage", 200), vlan("backup", 300)


def served(layout="per_network"):
    site = Site(workers=WORKERS)
    site.changes(host_networks=[STORAGE, BACKUP], layout=layout)
    return site


def lose_storage(site, node):
    """The node loses the VLAN, and refuses every policy."""
    site.edit_node(node, {"name": "ens5.200", "type": "vlan", "state": "absent"})
    site.failures[node] = "InvalidArgument: no"


def heal(site, metrics, now=NOW, limit=None):
    metrics.record(site.run(mode="heal", health=True, limit=limit), now, is_whole=limit is None)
    return metrics.text()


def text_of(result):
    metrics = Metrics()
    metrics.record(result, NOW)
    return metrics.text()


def verify(site, **options):
    return text_of(site.run("network_info", health=True, **options))


def networks(text):
    return series(text, "network_ready", "network")


def nodes(text):
    return series(text, "node_ready", "node")


def test_every_kind_of_network_reads_as_in_the_result():
    result = Site.applied().run("network_info", health=True, **v.APPLIED["network"])
    text = text_of(result)
    assert series(text, "network_ready", "network", "kind") == {(n["name"], n["kind"]): 1 for n in result["networks"]}
    assert nodes(text) == {"cp-1": 1, "wk-1": 1, "wk-2": 1}
    assert (value(text, "last_check_timestamp_seconds"), value(text, "last_check_success")) == (NOW, 1)


@pytest.mark.parametrize("drift", s.DRIFT)
def test_the_metrics_agree_with_the_result_on_any_drift(drift):
    result = Site.applied(*s.DRIFT[drift]).run("network_info", health=True, **v.APPLIED["network"])
    expected = {(network["name"], network["kind"]): network["ready"] for network in result["networks"]}
    assert series(text_of(result), "network_ready", "network", "kind") == expected


@pytest.mark.parametrize("options", [{"module": "network_info"}, {"mode": "heal"}], ids=["verify", "heal"])
def test_a_session_is_down_only_where_the_node_has_an_uplink(options):
    site = Site.applied(s.sessions("wk-1", bgpStatus="Active"), s.sessions("cp-1", bgpStatus="Active"))
    text = text_of(site.run(health=True, **options, **v.APPLIED["network"]))
    down = series(text, "bgp_session_down", "network", "node", "peer")
    assert [key for key in down if key[0] == "amber"] == [("amber", "wk-1", "192.0.2.1")]
    assert series(text, "bgp_sessions", "network")["amber"] == 2
    assert (networks(text)["amber"], networks(text)["storage"]) == (0, 1)
    assert (nodes(text)["wk-1"], nodes(text)["wk-2"]) == (0, 1)


def test_a_node_that_has_lost_its_uplink_is_not_ready_and_has_no_session_down():
    site = Site.applied(s.sessions("wk-1", bgpStatus="Active"), s.link("bond1.110", None))
    text = verify(site, **v.APPLIED["network"])
    assert (networks(text)["amber"], nodes(text)["wk-1"]) == (0, 0)
    down = series(text, "bgp_session_down", "network")
    assert ("amber" in down, "teal" in down) == (False, True)


def test_sessions_that_cannot_be_read_are_neither_ready_nor_down():
    text = verify(Site.applied(s.without(kube.BGP_SESSION)), **v.APPLIED["network"])
    assert (networks(text)["amber"], nodes(text)["wk-1"]) == (0, 0)
    assert series(text, "bgp_session_down", "node") == {}


@pytest.mark.parametrize("layout", ["per_network", "per_node"])
def test_a_limited_heal_updates_only_its_nodes(layout):
    site, metrics = served(layout), Metrics()
    lose_storage(site, "wk-2")
    heal(site, metrics)
    text = heal(site, metrics, NOW + 60, limit=["wk-1"])
    assert nodes(text) == {"cp-1": 1, "wk-1": 1, "wk-2": 0, "wk-3": 1}
    assert networks(text)["storage"] == 0

    site.failures.clear()
    text = heal(site, metrics, NOW + 120, limit=["wk-2"])
    assert set(nodes(text).values()) == set(networks(text).values()) == {1}
    assert value(text, "last_check_timestamp_seconds") == NOW


@pytest.mark.parametrize("layout", ["per_network", "per_node"])
def test_heal_in_check_mode_shows_what_it_would_fix(layout):
    site = served(layout)
    lose_storage(site, "wk-2")
    text = text_of(site.run(mode="heal", health=True, check_mode=True))
    assert (nodes(text), networks(text)["storage"]) == ({"cp-1": 1, "wk-1": 1, "wk-2": 0, "wk-3": 1}, 0)


def test_a_node_that_was_never_checked_is_not_ready():
    site, metrics = served(), Metrics()
    heal(site, metrics)
    site.add_node("wk-4")
    text = heal(site, metrics, limit=["wk-1"])
    assert (nodes(text)["wk-4"], networks(text)) == (0, {"storage": 0, "backup": 0})


def test_a_node_that_a_whole_check_skips_does_not_stay_ready():
    site, metrics = served(), Metrics()
    heal(site, metrics)
    metrics.record(site.run(mode="heal", health=True, skip=["wk-3"]), NOW)
    assert (nodes(metrics.text())["wk-3"], networks(metrics.text())["storage"]) == (0, 0)


@pytest.mark.parametrize("layout", ["per_network", "per_node"])
def test_a_node_that_is_excluded_for_good_counts_for_no_network(layout):
    site, metrics = served(layout), Metrics()
    lose_storage(site, "wk-3")
    heal(site, metrics)
    for scope in ({"skip": ["wk-3"]}, {"limit": ["wk-1"]}):
        metrics.record(site.run(mode="heal", health=True, **scope), NOW, "skip" in scope, excluded={"wk-3"})
        assert (nodes(metrics.text())["wk-3"], networks(metrics.text())) == (0, {"storage": 1, "backup": 1})
    assert networks(heal(site, metrics, limit=["wk-1"]))["storage"] == 0  # it is no longer excluded


def test_a_node_that_is_not_ready_reads_0_even_with_no_network():
    assert nodes(verify(served().given(s.not_ready("cp-1"), s.not_ready("wk-1")))) == {
        "cp-1": 0,
        "wk-1": 0,
        "wk-2": 1,
        "wk-3": 1,
    }


def test_deleted_nodes_and_removed_networks_lose_their_series():
    site, metrics = served(), Metrics()
    lose_storage(site, "wk-3")
    heal(site, metrics)
    site.remove_node("wk-3")
    site.changes(host_networks=[{**BACKUP, "state": "absent"}])
    text = heal(site, metrics, limit=["wk-1"])
    assert networks(text) == {"storage": 1}
    assert "wk-3" not in text


def test_500_nodes_that_come_and_go_keep_two_series_each():
    health, metrics = served().run("network_info", health=True)["health"], Metrics()
    node, network = health["nodes"]["wk-1"], health["networks"][0]
    for first in (0, 200, 400):
        names = [f"wk-{number}" for number in range(first, first + 500)]
        parts = {name: {**network["nodes"]["wk-1"], "sessions": 2} for name in names}
        tenants = [{**network, "name": f"tenant-{number}", "nodes": parts} for number in range(10)]
        seen = {**health, "nodes": dict.fromkeys(names, node), "networks": tenants}
        metrics.record({"health": seen}, NOW, is_whole=False)
    assert len([line for line in metrics.text().splitlines() if line[0] != "#"]) == 2 * 500 + 2 * 10 + 2


def test_a_tainted_node_shows_until_the_heal_that_removes_its_taint():
    site = served()
    site.edit(kube.NODE, "wk-2", {"spec": {"taints": [TAINT]}})
    assert series(verify(site), "node_tainted", "node") == {"cp-1": 0, "wk-1": 0, "wk-2": 1, "wk-3": 0}
    assert series(heal(site, Metrics(), limit=["wk-2"]), "node_tainted", "node")["wk-2"] == 0


def test_nothing_is_ready_while_the_cluster_cannot_be_read():
    site, metrics = served(), Metrics()
    heal(site, metrics)
    site.given(s.forbid("GET", kube.NODE))
    text = heal(site, metrics, NOW + 60)
    assert set(nodes(text).values()) == set(networks(text).values()) == {0}
    assert (value(text, "last_check_timestamp_seconds"), value(text, "last_check_success")) == (NOW, 0)

    site.refusals.clear()
    assert networks(heal(site, metrics)) == {"storage": 1, "backup": 1}


def test_giving_way_to_another_run_changes_nothing():
    metrics = Metrics()
    before = heal(served(), metrics)
    metrics.record(refusal([Finding("run-in-progress", "Another run holds the Lease")]), NOW + 60)
    assert metrics.text() == before


def test_two_owners_networks_of_one_name_share_a_series():
    site = Site(workers=WORKERS)
    site.changes(host_networks=[{**STORAGE, "node_selector": {kube.HOSTNAME: "wk-1"}}], owner="a")
    site.changes(host_networks=[{**STORAGE, "node_selector": {kube.HOSTNAME: "wk-2"}}], owner="b")
    lose_storage(site, "wk-1")
    lines = [line for line in verify(site).splitlines() if line.startswith("day2net_network_ready")]
    assert lines == ['day2net_network_ready{kind="host-network",network="storage"} 0.0']


def get(server, path):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(f"http://127.0.0.1:{server.port}{path}", timeout=5) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        with error:
            return error.code, ""


def test_the_server_answers_beside_a_client_that_says_nothing():
    metrics, is_ready = Metrics(interval=600), []
    server = MetricsServer("127.0.0.1", 0, metrics, is_alive=lambda: True, is_ready=lambda: bool(is_ready))
    with server, socket.create_connection(("127.0.0.1", server.port)):
        assert [get(server, path)[0] for path in ("/healthz", "/readyz", "/")] == [200, 503, 404]
        assert value(get(server, "/metrics")[1], "last_check_timestamp_seconds") == 0
        is_ready.append(True)
        heal(served(), metrics)
        assert get(server, "/readyz")[0] == 200
        text = get(server, "/metrics")[1]
    assert (networks(text)["storage"], value(text, "check_interval_seconds")) == (1, 600)


def test_the_server_refuses_a_port_that_is_taken():
    with MetricsServer("127.0.0.1", 0, Metrics(), bool, bool) as first, pytest.raises(RunError) as raised:
        MetricsServer("127.0.0.1", first.port, Metrics(), bool, bool)
    assert raised.value.findings[0].code == "port-not-opened"


def test_the_server_needs_the_library(monkeypatch):
    monkeypatch.setitem(sys.modules, "prometheus_client", None)
    with pytest.raises(RunError) as raised:
        MetricsServer("127.0.0.1", 0, Metrics(), bool, bool)
    assert raised.value.findings[0].code == "library-missing"
