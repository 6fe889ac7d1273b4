"""Only Result decides whether a run failed, and the roles come to the same verdict."""

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._base.codes import CODES
from ansible_collections.day2net.cluster.plugins.module_utils._base.findings import Finding
from ansible_collections.day2net.cluster.plugins.module_utils._base.result import Outcome, Result
from ansible_collections.day2net.cluster.plugins.plugin_utils._outcome import combine

UNREADY = {"kind": "vrf-lite", "name": "amber", "ready": False}
DOWN = Finding("bgp-session-down", "A session is down")


def as_a_role_sees_it(result):
    """`failed_when: false` overwrites the task's own verdict."""
    return combine([{**result.as_dict(), "failed": False}])


def test_whatever_stops_a_run_fails_it_although_everything_is_accepted():
    for code in CODES:
        result = Result(Outcome.ABORTED, accept=list(CODES), causes=[Finding(code, "It stopped here")])
        assert (result.failed, result.ready) == (True, False), code
        assert as_a_role_sees_it(result)["failed"], code


def test_an_accepted_cause_is_the_error_and_is_not_offered_for_acceptance():
    denied = Finding("missing-permission", "No")
    report = Result(Outcome.ABORTED, [denied, DOWN], [denied.code, DOWN.code], causes=[denied]).as_dict()
    assert [(each["code"], each["severity"]) for each in report["findings"]] == [
        ("missing-permission", "error"),
        ("bgp-session-down", "warning"),
    ]
    assert "day2net_accept" not in report["msg"]


@pytest.mark.parametrize(
    ("result", "failed", "ready"),
    [
        (Result(Outcome.CONVERGED), False, True),
        (Result(Outcome.CONVERGED, [DOWN], [DOWN.code]), False, True),
        (Result(Outcome.CONVERGED, [DOWN]), True, False),
        (Result(Outcome.CONVERGED, networks=[UNREADY]), True, False),
        (Result(Outcome.CONVERGED, has_work_left=True), True, False),
        (Result(Outcome.PLANNED, networks=[UNREADY]), False, False),
        (Result(Outcome.CONVERGED, networks=[UNREADY], excused=[("vrf-lite", "amber")]), False, False),
        (Result(Outcome.CONVERGED, networks=[UNREADY], excused=[("vrf-lite", "teal")]), True, False),
        (Result(Outcome.ABORTED), True, False),
    ],
)
def test_verdicts(result, failed, ready):
    seen = as_a_role_sees_it(result)
    assert (result.failed, result.ready) == (seen["failed"], seen["ready"]) == (failed, ready)
