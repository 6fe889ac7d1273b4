"""The verdict that ends each job, and the confirmation before it. test_playbooks.py has the whole output."""

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._base.findings import Finding, refusal
from ansible_collections.day2net.cluster.plugins.module_utils._base.result import Outcome, Result
from ansible_collections.day2net.cluster.plugins.plugin_utils._conclusions import Run
from ansible_collections.day2net.cluster.plugins.plugin_utils._confirmation import confirm
from ansible_collections.day2net.cluster.plugins.plugin_utils._network_lines import network_lines
from ansible_collections.day2net.cluster.plugins.plugin_utils._outcome import combine
from ansible_collections.day2net.cluster.plugins.plugin_utils._verdict import preamble, verdict
from steering import wanted
from tables import Site

from lab import kube

CRASH = {"failed": True, "msg": "The module crashed: KeyError('spec')"}
READY_LINE = "  storage  host-network  2 of 2 nodes ready  no BGP sessions"


@pytest.fixture
def site():
    site = Site(workers=["wk-1", "wk-2"])
    site.changes(**wanted())
    return site


def shown(job, *results, is_verbose=False):
    return verdict(Run(job, combine(list(results)), False), "east", is_verbose).splitlines()


def test_a_limited_run_is_no_full_success_and_names_the_skipped_node(site):
    headline, line, next_step = shown("apply", site.run(**wanted(1400), limit=["wk-1"]))
    assert headline.startswith("[east] Partial success")
    assert line.endswith("1 of 2 nodes ready  no BGP sessions  (skipped: wk-2)")
    assert "without a limit" in next_step


def test_a_failure_says_whether_the_change_was_reverted_and_else_offers_the_rollback(site):
    site.failures["wk-2"] = "InvalidArgument: no"
    stopped = shown("apply", site.run(**wanted(1400), batch=[1]))
    assert stopped[0] == "[east] Failed: the change is not complete (revision 2)."
    assert "(failed: wk-2)" in stopped[1]
    assert "day2net.cluster.rollback" in stopped[-1]

    reverted = Result(
        Outcome.ABORTED, [Finding("run-reverted", "Done")], changed=True, causes=[Finding("policy-failed", "No")]
    )
    assert shown("apply", reverted.as_dict())[0] == "[east] Failed: the change was reverted."


def test_a_rerun_that_finds_a_fault_is_a_failure_with_its_networks_and_no_refusal(site):
    result = site.run(**wanted())
    down = Result(Outcome.CONVERGED, [Finding("bgp-session-down", "Down")], networks=result["networks"]).as_dict()
    assert shown("apply", {**result, **down})[:2] == ["[east] Failed: nothing was changed.", READY_LINE]


def test_rollback_heal_and_history_each_have_their_own_last_word(site):
    site.changes(**wanted(1400))
    assert shown("rollback", site.run(mode="rollback")) == [
        "[east] Success: the rollback is complete (revision 3).",
        READY_LINE,
        "Next: Undo the change in your variables too, or the next apply makes it again.",
    ]
    assert "nothing needed healing" in shown("heal", site.run(mode="heal"))[0]
    history = site.run("history_info")
    assert shown("history", history)[0] == "[east] History: 3 revisions shown."
    assert preamble(Run("history", combine([history]), False)) == history["msg"]


def test_export_lists_the_state_of_its_own_networks_and_not_another_owners(site):
    assert shown("export", site.run("export"))[1:-1] == [READY_LINE]
    assert shown("export", site.run("export", owner="other"))[1:-1] == []


def test_verify_tells_drift_from_a_cluster_that_it_could_not_read(site):
    drift = shown("verify", site.run("network_info", **wanted(1400)))
    assert drift[0].startswith("[east] Not verified:")
    assert "0 of 2 nodes ready" in drift[1]
    unread = shown("verify", refusal([Finding("api-unreachable", "No answer")]))
    assert unread[0] == "[east] Failed: nothing was changed."


def test_a_crash_shows_its_message_and_does_not_claim_that_nothing_changed():
    assert shown("apply", CRASH)[:2] == ["[east] Failed: a task ended unexpectedly.", f"  {CRASH['msg']}"]


@pytest.mark.parametrize(("errors", "warnings"), [(1, 0), (2, 0), (1, 3), (4, 0), (1, 47), (30, 2)])
def test_a_refusal_keeps_to_six_lines_and_counts_what_it_hides(errors, warnings):
    findings = [Finding("bfd-down", f"Warning {number}") for number in range(warnings)]
    findings += [Finding("invalid-value", f"Cause {number}\nof two lines") for number in range(errors)]
    lines = shown("apply", refusal(findings))
    assert len(lines) <= 6
    assert lines[1].startswith("  Error [invalid-value] Cause 0 of two lines.")
    hidden = {(1, 47): "45 warnings", (30, 2): "27 errors and 2 warnings"}.get((errors, warnings))
    assert [line.split(".")[0] for line in lines if "Not shown" in line] == [f"  Not shown: {hidden}"] * bool(hidden)
    assert len(shown("apply", refusal(findings), is_verbose=True)) == 2 + 2 * len(findings)


def test_the_lines_align_count_no_deleted_node_and_end_with_what_is_not_ready():
    def network(name, ready, **nodes):
        return {"name": name, "kind": "vrf-lite", "state": "present", "ready": ready, "nodes": nodes}

    def node(state, *sessions):
        return {"state": state, "sessions": dict(enumerate(sessions))}

    assert network_lines(
        [
            network("amber", False, a=node("ready", "Established"), b=node("not-ready", "Active")),
            network("red", False, a=node("ready", None)),
            network("teal", True, a=node("ready", "Established", "Established"), b=node("departed")),
        ]
    ) == [
        "  teal   vrf-lite  1 of 1 node ready   2 of 2 BGP sessions up      (deleted: b)",
        "  amber  vrf-lite  1 of 2 nodes ready  1 of 2 BGP sessions up      (not ready: b)",
        "  red    vrf-lite  1 of 1 node ready   1 BGP session not reported  (the network itself is not ready)",
    ]


def confirmed(*readings):
    """Return the confirmation's result and the number of its retries. The last reading repeats."""
    waits = []
    result = confirm(lambda: readings[min(len(waits), len(readings) - 1)], 12, lambda line: None, waits.append)
    return result, len(waits)


def test_a_hard_error_ends_the_confirmation_at_once(site):
    differs = site.run("network_info", **wanted(1400))
    site.failures["wk-2"] = "InvalidArgument: no"
    site.run(**wanted(1400), batch=["100%"])
    failed_node = site.run("network_info", **wanted(1400))
    for reading in (differs, failed_node, refusal([Finding("credentials-rejected", "401")]), CRASH):
        assert confirmed(reading) == (reading, 0)


def test_the_confirmation_waits_for_what_can_clear_by_itself(site):
    ready = site.run("network_info", **wanted())
    site.objects[kube.NNCE].clear()
    not_reported = site.run("network_info", **wanted())
    assert confirmed(refusal([Finding("api-unreachable", "No answer")]), not_reported, ready) == (ready, 2)
    assert confirmed(not_reported) == (not_reported, 12)


def test_a_change_that_is_never_confirmed_fails_although_no_error_was_found():
    result, _retries = confirmed(Result(Outcome.PLANNED, has_work_left=True).as_dict())
    assert combine([result])["failed"]
    assert "did not confirm" in result["msg"]
