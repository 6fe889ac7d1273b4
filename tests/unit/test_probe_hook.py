"""When a rollout probes its nodes, on the cluster in memory."""

import re

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._base.findings import Finding
from ansible_collections.day2net.cluster.plugins.module_utils._probe.prober import Prober

from golden import product
from golden import variables as v
from golden.cluster import Cluster

OPTIONS = {"host_networks": [v.STORAGE], "partial": True, "probe": True, "node_access": "ssh", "patience": 30}


@pytest.fixture
def failing(monkeypatch):
    """The nodes whose probes fail."""
    nodes = set()

    def look(_, targets):
        return [Finding("bond-port-down", "No carrier", node=node) for node in targets if node in nodes]

    monkeypatch.setattr(Prober, "look", look)
    monkeypatch.setattr(Prober, "reach", lambda _, nodes: [])
    return nodes


def run(cluster):
    """Whether it failed, and its batches and probes in their order."""
    cluster.log.clear()
    result = product.run("network", OPTIONS, cluster)
    lines = [line for line in cluster.log if isinstance(line, str)]
    steps = [step[1] for line in lines if (step := re.search(r"((Probing|batch \d) .*)", line))]
    return result["failed"], steps


def test_each_batch_is_probed_and_then_the_whole(failing):
    steps = ["batch 1 of 2: wk-1", "Probing wk-1", "batch 2 of 2: wk-2", "Probing wk-2", "Probing wk-1, wk-2"]
    assert run(Cluster("bare", "applied")) == (False, steps)


def test_no_rerun_takes_a_change_past_the_node_that_failed_its_probes(failing):
    failing.add("wk-1")
    cluster = Cluster("bare", "applied")
    assert run(cluster) == (True, ["batch 1 of 2: wk-1", "Probing wk-1"])
    assert run(cluster) == (True, ["Probing wk-1"])
