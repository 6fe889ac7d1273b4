"""What can come between a run and its API server, and the state by which a disturbed run is judged."""

import json
import re
import threading

from driver import Driver
from scenario import OUR_KINDS, PEER, QUICK, WORKER, amber, uplink

from lab import kube
from lab.advertisements import GENERATED

WORKERS = ["wk-1", "wk-2"]
BOND = {"name": "bond1", "mode": "active-backup", "ports": ["ens7", "ens8"]}
STORAGE = {"parent": "bond1", "id": 400, "ipv4": {"subnet": "10.40.0.0/24", "pool": "10.40.0.10-10.40.0.20"}}
# A dry run, the run's Lease and revision, and a request for a report.
_NO_CHANGE = re.compile(r"dryRun|/namespaces/day2net|/nodenetworkstates/")


def routed(vlan=110, storage=(STORAGE,), peers=(PEER,)):
    return {
        "host_networks": [{"name": "trunk", "node_selector": WORKER, "bonds": [BOND], "vlans": list(storage)}],
        "vrf_lite": [amber(uplink(interface="bond1", vlan=vlan, peers=list(peers)))],
    }


class Killed(BaseException):
    """No handler of the run's may see this, and nothing that it tries afterwards may arrive."""


class Line:
    """A run whose requests pass through `send`. `after_write` is called with the count of its real writes so far."""

    def __init__(self, lab, after_write=lambda count: None):
        self.driver, self.writes, self._after_write, self._is_dead = Driver(lab.kubeconfig), 0, after_write, False
        self._stall = threading.Lock()  # while `after_write` works, the whole run stands still, with its threads
        self.forward = self.driver.transport()
        self.driver.transport = lambda: self

    def run(self, variables, **options):
        return self.driver.network(**variables, **{**QUICK, **options})

    def send(self, method, url, headers, body):
        return self.forward(method, url, headers, body)

    def follow(self, url, headers):
        return self.forward.follow(url, headers)

    def __call__(self, method, url, headers, body):
        with self._stall:
            if self._is_dead:
                raise Killed
        response = self.send(method, url, headers, body)
        if method != "GET" and not _NO_CHANGE.search(url) and response.status < 300:
            self.writes += 1
            with self._stall:
                try:
                    self._after_write(self.writes)
                except Killed:
                    self._is_dead = True
                    raise
        return response


def at_write(number, action):
    return lambda count: action() if count == number else None


def kill():
    raise Killed


def state_of(lab):
    """The collection's objects and the nodes' truth, less what differs between any two runs."""
    lab.settle()
    objects = {
        f"{kind.kind} {kube.name_of(each)}": _lasting(each)
        for kind in (*OUR_KINDS, kube.VTEP, kube.NAD)
        for each in lab.client.items(kind)
        if GENERATED not in kube.labels_of(each) and "ownerReferences" not in each["metadata"]
    }
    nodes = {
        name: {
            "links": {link: shown for link, shown in lab.interfaces(name).items() if shown["type"] != "vrf"},
            "routes": [{**route, "table-id": route["table-id"] == 254} for route in lab.routes(name)],
            "sessions": lab.sessions(name),
        }
        for name in map(kube.name_of, lab.client.items(kube.NODE))
    }
    return {**objects, **nodes}


def _lasting(obj):
    annotations = {key: text for key, text in obj["metadata"].get("annotations", {}).items() if "day2net" in key}
    spec = re.sub(r'"description": "\[day2net attempt \d+\]", ', "", json.dumps(obj["spec"], sort_keys=True))
    return kube.labels_of(obj), annotations, json.loads(spec)


def succeeds(lab, variables, **options):
    result = Line(lab).run(variables, **options)
    assert result["ready"], result["msg"]
    return result


def assert_settled(lab, variables, **options):
    line = Line(lab)
    assert line.run(variables, **options)["ready"]
    assert line.writes == 0


def assert_clear_error(result, code, *naming):
    assert (result["failed"], result["ready"]) == (True, False)
    assert code in [each["code"] for each in result["findings"] if each["severity"] == "error"], result["msg"]
    assert [word for word in naming if word not in result["msg"]] == [], result["msg"]
