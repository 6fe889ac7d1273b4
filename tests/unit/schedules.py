"""Holds the requests in a golden.cluster.Cluster's log against the schedule of a result."""

import itertools

_METHODS = {"create": "PATCH", "update": "PATCH", "retry": "PATCH", "delete": "DELETE"}
_ENTRY = "additionalNetworks entry"


def scheduled_writes(result):
    return [step for batch in result["schedule"]["batches"] for step in batch["steps"] if step["step"] in _METHODS]


def _as_request(step):
    if step["kind"] == _ENTRY:
        return ("PATCH", "Network", "cluster")
    return (_METHODS[step["step"]], step["kind"], step["name"])


def sent_writes(log):
    """Less the run's own namespace, and cordons, which the steps drain and uncordon stand for."""
    sent = []
    for entry in log:
        for request, body in entry.items() if isinstance(entry, dict) else ():
            method, *rest = request.split()
            is_cordon = rest[:1] == ["Node"] and "spec" in body
            if method in ("PATCH", "DELETE") and rest[:2] != ["Namespace", "day2net"] and not is_cordon:
                sent.append((method, *rest[:2]))
    return sent


def assert_sent_as_scheduled(log, result):
    """Batch by batch, and each object's requests in their order. A batch's queues may interleave."""
    sent = iter(sent_writes(log))
    for batch in result["schedule"]["batches"]:
        scheduled = [_as_request(step) for step in batch["steps"] if step["step"] in _METHODS]
        actual = list(itertools.islice(sent, len(scheduled)))
        if len(batch["nodes"]) == 1 and batch["stage"] == "Host networks":
            assert _with_uplinks_alike(actual) == _with_uplinks_alike(scheduled), batch["stage"]
        assert _by_object(actual) == _by_object(scheduled), batch["stage"]
    assert list(sent) == []


def _by_object(requests):
    return sorted(requests, key=lambda request: request[1:])


def _with_uplinks_alike(requests):
    """A node's uplinks go side by side, after the host networks under them."""
    return ["an uplink" if request[2].startswith("day2net-70-") else request for request in requests]
