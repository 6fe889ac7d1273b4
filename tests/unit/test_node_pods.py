"""Two refusals of a pod that both speak of a service account."""

import json

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._base.findings import RunError
from ansible_collections.day2net.cluster.plugins.module_utils._kube.client import Response
from ansible_collections.day2net.cluster.plugins.module_utils._kube.node_pods import NodePods
from test_client import Script, page, status

EMPTY, NO_POD = Response(200, b"{}"), status(404)


def failure(message, *later):
    script = Script(EMPTY, EMPTY, page(), NO_POD, status(403, f'pods "day2net-wk-1" is forbidden: {message}'), *later)
    with pytest.raises(RunError) as raised:
        NodePods(script.client, script.progress, "access", "image", patience=180).run("wk-1", ["true"])
    return raised.value.findings[0], script.time


@pytest.mark.parametrize("user", ["ops", "system:serviceaccount:aap:job"])
def test_a_user_who_may_not_make_pods_is_told_at_once(user):
    finding, waited = failure(f'User "{user}" cannot patch resource "pods" in API group "" in the namespace "access"')
    assert (finding.code, user in finding.message, waited) == ("missing-permission", True, 0)


def test_a_new_namespaces_default_account_is_waited_for():
    waiting = {"status": {"containerStatuses": [{"state": {"waiting": {"reason": "InvalidImageName"}}}]}}
    made = Response(201, json.dumps(waiting).encode())
    missing = 'error looking up service account access/default: serviceaccount "default" not found'
    finding, waited = failure(missing, NO_POD, made)
    assert (finding.detail, waited) == ("its pod does not run: InvalidImageName", 1)
