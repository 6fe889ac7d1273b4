"""One change from its plan to its rollback, through the playbooks, on 12 nodes in three zones."""

import json

import pytest
from hosts import NFS, network, vlan
from playbook import run_playbook
from rights import granted
from scenario import finding, written

from lab import kube

ZONE = "topology.kubernetes.io/zone"
ZONES = {zone: [f"wk-{zone}{number}" for number in range(1, 5)] for zone in "abc"}
NODES = [node for nodes in ZONES.values() for node in nodes]
LINK = "storage.200"
CHECK = """
- name: Note the batch
  ansible.builtin.lineinfile:
    path: "{{ notes }}"
    create: true
    line: "{{ day2net_current_batch | to_json }}"
- name: Ping the array
  ansible.builtin.assert:
    that: day2net_current_batch.reverting or day2net_current_batch.number != failing_batch
"""


def storage(mtu):
    return [network(vlans=[vlan(parent="ens5", mtu=mtu, ipv4=NFS)])]


class Ticket:
    def __init__(self, lab, folder):
        self.lab, self.folder, self.writes = lab, folder, []
        (folder / "check.yml").write_text(CHECK)

    def play(self, playbook, *arguments, kubeconfig=None, fails=False, **variables):
        """The writes, less those to the Lease, are left in `self.writes`."""
        mark = self.lab.server.audit.mark()
        env = {"KUBECONFIG": kubeconfig or self.lab.kubeconfig}
        name = f"day2net.cluster.{playbook}"
        run = run_playbook(name, *arguments, workdir=self.folder, variables=variables, env=env, fails=fails)
        self.writes = written(self.lab.server.audit.writes_since(mark, "reader" if kubeconfig else "operator"))
        return run

    def by_zone(self, failing_batch, **variables):
        """Returns the run, and the nodes of each batch that the hook saw."""
        notes = self.folder / f"notes-{failing_batch}"
        pace = {"day2net_batch": ["100%"], "day2net_batch_by": ZONE, "day2net_on_failure": "revert"}
        hook = {"day2net_after_batch": str(self.folder / "check.yml"), "notes": str(notes)}
        run = self.play("apply", fails=bool(failing_batch), failing_batch=failing_batch, **pace, **hook, **variables)
        return run, [sorted(json.loads(line)["nodes"]) for line in notes.read_text().splitlines()]

    def having_mtu(self, mtu):
        return [node for node in NODES if self.lab.interfaces(node)[LINK]["mtu"] == mtu]

    def addresses(self):
        return {node: self.lab.addresses(node, LINK) for node in NODES}


@pytest.mark.lab(workers=[])
@pytest.mark.slow
def test_plan_approve_limit_revert_retry_roll_back_and_heal(lab, hosts, tmp_path):
    for zone, nodes in ZONES.items():
        for node in nodes:
            lab.add_node(node, labels={ZONE: zone}, settle=False)
    lab.settle()
    hosts.changes(*storage(1500))
    ticket = Ticket(lab, tmp_path)
    addresses = ticket.addresses()

    whole_zones = {"day2net_batch": ["100%"], "day2net_batch_by": ZONE}
    plan = ticket.play("apply", "--check", day2net_host_networks=storage(1400), **whole_zones)
    assert f"vlans {LINK}: mtu 1500 -> 1400" in plan.result["summary"]
    assert plan.result["summary"] in plan.output
    assert ticket.writes == []

    change = {"day2net_host_networks": storage(1400), "day2net_approved": str(plan.folder / "result.json")}
    edited = ticket.play("apply", **{**change, "day2net_host_networks": storage(1300)}, fails=True)
    assert (edited.result["findings"][0]["code"], ticket.writes) == ("plan-not-approved", [])

    first = ticket.play("apply", **change, day2net_limit="wk-a1")
    assert (first.result["ready"], ticket.having_mtu(1400)) == (False, ["wk-a1"])

    forward = [ZONES["a"][1:], ZONES["b"], ZONES["c"]]
    failed, batches = ticket.by_zone(failing_batch=3, **change)
    assert "Ping the array" in finding(failed.result, "hook-failed")["message"]
    assert (batches, ticket.having_mtu(1400)) == ([*forward, *reversed(forward)], ["wk-a1"])

    passed, batches = ticket.by_zone(failing_batch=0, **change)
    assert (passed.result["ready"], batches, ticket.having_mtu(1400)) == (True, forward, NODES)

    listed = ticket.play("history")
    # The limited run, the reverted one and the retry all worked on one change.
    assert [each["outcome"] for each in listed.result["revisions"]] == ["green", "green"]
    assert {each["user"] for each in listed.result["revisions"]} == {"operator"}

    assert ticket.play("rollback", day2net_batch=["100%"]).result["ready"]
    assert (ticket.having_mtu(1500), ticket.addresses()) == (NODES, addresses)

    lab.set_ready("wk-b2", False)
    lab.add_node("wk-d1")
    with granted(lab, "day2net-heal.yml") as healer:
        healed = ticket.play("heal", kubeconfig=healer)
        assert finding(healed.result, "node-set-aside")["nodes"] == ["wk-b2"]
        assert [name for _, _, name in ticket.writes] == [kube.name_of(hosts.policy_of("wk-d1"))]
        assert (lab.interfaces("wk-d1")[LINK]["mtu"], lab.addresses("wk-d1", LINK)) == (1500, ["10.200.0.113/24"])
        assert (ticket.play("heal", kubeconfig=healer).recap()["changed"], ticket.writes) == (0, [])
