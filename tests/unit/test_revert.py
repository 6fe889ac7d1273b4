"""The hooks, `on_failure: revert`, and runs that are killed under any of the operator's controls."""

import copy
import itertools
from datetime import datetime, timedelta, timezone

import pytest
from faults import Killed
from scenario import finding, findings
from steering import WORKERS, Hooks, failing_after, make_sick, mtus, outcomes, storage, wanted, zoned_site
from tables import Site

from lab import kube

REVERT = {"on_failure": "revert", "batch": [1]}
TWO = {"host_networks": [storage(1400), storage(name="backup", tag=8)]}


@pytest.fixture
def site():
    site = zoned_site()
    site.changes(**wanted())
    return site


def test_hooks_surround_each_batch_and_run_only_where_something_is_written(site):
    hooks = Hooks()
    site.plans(**wanted(1400), **hooks.options)
    site.converges(**wanted(1400), batch=[1, 3], **hooks.options)
    assert hooks.calls == ["before wk-1", "after wk-1", "before wk-2 wk-3 wk-4", "after wk-2 wk-3 wk-4"]


def test_the_lease_is_held_from_the_first_hook_on(site):
    def is_free(hook, batch):
        return not site.objects[kube.LEASE]["day2net", "day2net"]["spec"].get("holderIdentity")

    site.changes(**wanted(1400), batch=[2], **Hooks(is_free).options)
    assert is_free("", {})


def test_a_hook_that_fails_before_a_batch_keeps_it_from_being_written(site):
    hooks = Hooks(lambda hook, batch: batch["number"] == 2)
    site.fails("hook-failed", **wanted(1400), batch=[1], **hooks.options, naming=["before_batch", "Ping the array"])
    assert mtus(site) == [1400, 1500, 1500, 1500]


@pytest.mark.parametrize("node", ["wk-2", "wk-4"])
def test_a_rerun_goes_no_further_until_the_hook_that_failed_has_passed(site, node):
    for _ in range(2):
        site.fails("hook-failed", **wanted(1400), batch=[1], **failing_after(node).options, naming=[node])
        assert mtus(site).count(1400) == WORKERS.index(node) + 1
    hooks = Hooks()
    site.succeeds(**wanted(1400), batch=[1], **hooks.options)
    assert (hooks.calls[0], mtus(site)) == (f"after {node}", [1400] * 4)
    site.leaves_alone(**wanted(1400), **failing_after(node).options)


def test_a_module_that_is_given_hooks_does_not_go_on_without_them(site):
    site.fails("invalid-value", **wanted(1400), after_batch="check.yml", naming=["Use the role"])
    assert site.writes == []


def test_revert_puts_every_changed_node_back_last_first(site):
    before, hooks = lasting(site), failing_after("wk-3")
    result = site.fails("hook-failed", **TWO, **REVERT, **hooks.options, naming=["run-reverted"])
    assert [call for call in hooks.calls if call.startswith("before") and "reverting" in call] == [
        f"before {node} (reverting)" for node in ("wk-3", "wk-2", "wk-1")
    ]
    assert (lasting(site), result["changed"], outcomes(site)) == (before, True, {1: "green", 2: "reverted"})
    site.leaves_alone(**wanted())


def test_revert_goes_back_to_the_start_of_its_own_run(site):
    site.succeeds(**wanted(1400), limit="wk-1")
    site.fails("hook-failed", **wanted(1400), **REVERT, **failing_after("wk-3").options)
    assert mtus(site) == [1400, 1500, 1500, 1500]


@pytest.mark.parametrize("change", [{**wanted(), "state": "absent"}, wanted(name="backup", tag=8, shared=True)])
def test_revert_undoes_a_removal_and_a_policy_for_all_nodes(site, change):
    before = lasting(site)
    site.fails("hook-failed", **change, **REVERT, **failing_after("wk-2").options, naming=["run-reverted"])
    assert lasting(site) == before


def test_revert_leaves_an_adopted_network_on_its_nodes():
    site = zoned_site()
    site.changes(**wanted(), owner="other")
    adopting = {**wanted(1400), "adopt": True, "accept": ["adoption-loses-settings"]}
    result = site.fails("hook-failed", **adopting, **REVERT, **failing_after("wk-2").options)
    assert "is adopted" in finding(result, "not-put-back")["message"]
    assert not any("reverting" in line for line in result["progress"])
    assert mtus(site) == [1400, 1400, 1500, 1500]


def test_a_hook_that_keeps_failing_does_not_stop_the_revert(site):
    hooks = Hooks(lambda hook, batch: batch["reverting"] or batch["number"] == 3)
    result = site.fails("hook-failed", **wanted(1400), **REVERT, **hooks.options)
    assert (mtus(site), bool(findings(result, "hook-failed-in-revert"))) == ([1500] * 4, True)


def test_a_node_that_the_change_has_cut_off_is_named_and_the_others_return(site):
    def cut_off(hook, batch):
        if (hook, batch["nodes"]) == ("after_batch", ["wk-2"]):
            make_sick(site, "wk-2")

    result = site.fails("node-not-ready", **wanted(1400), **REVERT, **Hooks(cut_off).options)
    assert (mtus(site), finding(result, "not-put-back")["nodes"]) == ([1500, 1400, 1500, 1500], ["wk-2"])
    assert outcomes(site)[2] == "failed"


def test_a_revert_that_fails_says_so(site):
    def break_first(hook, batch):
        site.failures = {"wk-1": "InvalidArgument: no"} if batch["reverting"] else {}
        return batch["number"] == 2 and not batch["reverting"]

    result = site.fails(
        "policy-failed", **wanted(1400), **REVERT, **Hooks(break_first).options, naming=["In the revert"]
    )
    assert (findings(result, "run-reverted"), outcomes(site)[2]) == ([], "failed")


def test_a_closed_window_is_no_reason_to_revert(site):
    deadline = datetime.now(timezone.utc) + timedelta(seconds=1500)
    site.fails("deadline-reached", **wanted(1400), **REVERT, pause=1000, deadline=deadline.isoformat())
    assert mtus(site) == [1400, 1400, 1500, 1500]


# Killed runs


def lasting(site):
    """The nodes' VLANs, and the policies with their addresses."""
    links = {
        (name, link): (shown["mtu"], site.addresses(link, name))
        for name, machine in site.machines.items()
        for link, shown in machine.interfaces().items()
        if shown["type"] == "vlan"
    }
    policies = {name: kube.labels_of(policy) for (_, name), policy in site.objects[kube.NNCP].items()}
    return links, copy.deepcopy(policies)


class Mortal(Site):
    """Its run dies after `writes_left` more writes, a revision's included."""

    writes_left = None

    def __call__(self, method, url, headers, body):
        if self.writes_left == 0:
            raise Killed
        response = super().__call__(method, url, headers, body)
        if self.writes_left and method != "GET" and "dryRun" not in url and "/leases/" not in url:
            self.writes_left -= 1
        return response


def limited(site):
    return {**TWO, "limit": ["wk-1", "wk-2"], "approved": site.plans(**TWO)}


def hooked(site):
    return {**TWO, "batch": [1], **Hooks().options}


def reverted(site):
    return {**TWO, **REVERT, **failing_after("wk-2").options}


def rolled_back(site):
    site.changes(**TWO)
    return {"mode": "rollback", "batch": [1]}


def healed(site):
    site.add_node("wk-5")
    site.add_node("wk-6")
    make_sick(site, "wk-1")
    return {"mode": "heal", "batch": [1]}


def bundled(site):
    return {**TWO, "layout": "per_node", "batch": [1]}


def unbundled(site):
    site.changes(**TWO, layout="per_node")
    return {**wanted(), "prune": True, "batch": [1]}


def edited_in_bundles(site):
    site.changes(**TWO, layout="per_node")
    return {"host_networks": [storage(name="nfs")], "layout": "per_node", "prune": True, "batch": [1]}


@pytest.mark.parametrize(
    "story", [limited, hooked, reverted, rolled_back, healed, bundled, unbundled, edited_in_bundles]
)
def test_killed_after_any_write_the_next_run_finishes(story):
    def start():
        site = Mortal(workers=WORKERS[:3])
        site.changes(**wanted())
        return site, story(site)

    def ending(site, options):
        return site.run(**options)["failed"], lasting(site), outcomes(site)

    expected = ending(*start())
    for writes in itertools.count(1):
        site, options = start()
        site.writes_left = writes
        try:
            site.run(**options)
        except Killed:
            site.writes_left = None
        else:
            break
        site.sleep(60)
        failed, state, history = ending(site, options)
        assert (failed, state) == expected[:2], f"after write {writes}"
        assert history[max(history)] == expected[2][max(expected[2])], f"after write {writes}"
    assert writes > 2


def test_a_revert_does_not_restore_the_stamp_of_nmstates_webhook(site):
    stamp = "nmstate.io/webhook-mutating-timestamp"
    site.edit(kube.NNCP, "day2net", {"metadata": {"annotations": {stamp: "1"}}})
    site.log.clear()
    site.fails("hook-failed", **wanted(1400), **REVERT, **failing_after("wk-1").options)
    assert mtus(site) == [1500] * 4
    assert stamp not in str(site.log)
