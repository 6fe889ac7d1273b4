"""The Lease stays with a run, whatever the run is busy with."""

import json
import threading

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._base.findings import RunError
from ansible_collections.day2net.cluster.plugins.module_utils._base.progress import Progress
from ansible_collections.day2net.cluster.plugins.module_utils._kube.client import ApiError, Client, Response
from ansible_collections.day2net.cluster.plugins.module_utils._kube.lease import Lease
from ansible_collections.day2net.cluster.plugins.module_utils._objects.resources import NODE


class Server:
    """Serves the Lease, and throttles all else."""

    def __init__(self):
        self.time, self.renewals, self.renewed, self.is_taken = 0.0, [], threading.Event(), False
        self.stored = {"metadata": {"name": "day2net", "namespace": "day2net"}, "spec": {}}
        progress = Progress(now=lambda: self.time, sleep=self.sleep)
        self.client = Client(self, progress, 100)
        self.lease = Lease(self.client, progress, "day2net", 15)

    def sleep(self, seconds):
        self.time += seconds

    def __call__(self, method, url, headers, body):
        if "leases" not in url:
            return Response(429, b"")
        if method == "PATCH" and self.is_taken:
            self.stored["spec"]["holderIdentity"] = "another"
            return Response(409, b"")
        if method == "PATCH":
            self.stored["spec"] = json.loads(body)["spec"]
            self.renewals.append(self.time)
            self.renewed.set()
        return Response(200, json.dumps(self.stored).encode())


@pytest.fixture
def server():
    made = Server()
    made.lease.hold()
    yield made
    made.lease.release()


def test_it_is_renewed_while_a_request_is_retried(server):
    with pytest.raises(ApiError):
        server.client.get(NODE, "wk-1")
    assert server.renewals[-1] >= 100
    assert max(later - sooner for sooner, later in zip(server.renewals, server.renewals[1:])) <= 5


def test_it_is_renewed_while_the_run_is_blocked(server):
    server.renewed.clear()
    server.sleep(2)
    assert server.renewed.wait(60)


def test_a_run_that_lost_it_neither_retries_nor_takes_it_back(server):
    server.is_taken = True
    for step in (lambda: server.client.get(NODE, "wk-1"), server.lease.hold):
        with pytest.raises(RunError, match="took the Lease over"):
            step()
