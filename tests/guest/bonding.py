"""Runs bond_primary against the guest, and says what a node must look like afterwards."""

import contextlib
import json
import os
import signal
import subprocess
import time
from pathlib import Path

from guestlab import site
from integration.playbook import Run
from lab import kube
from lab.installer import pod_spec

PORTS = ["enp2s0", "enp1s0"]  # the NIC that has the address is not the first
ACTIVE_BACKUP = {"name": "bond0", "mode": "active-backup", "ports": PORTS}
LACP = {**ACTIVE_BACKUP, "mode": "802.3ad", "options": {"lacp_rate": "fast"}}
ABSENT = {**ACTIVE_BACKUP, "state": "absent"}
# Emulated boots on busy cores take minutes.
PATIENCE, CONFIRM_TIMEOUT, RUN_SECONDS = 600, 900, 1800
# For a test that waits for the guard. It also runs between the swap and the reboot, which can take over a minute.
SHORT_TIMEOUT = 150


class Playbook:
    """A run in the background."""

    def __init__(self, folder, arguments, variables):
        self._folder, self._log = folder, folder / "output.log"
        folder.mkdir()
        extra = folder / "variables.json"
        extra.write_text(json.dumps({"day2net_result_file": str(folder / "result.json"), **variables}))
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                ["ansible-playbook", "day2net.cluster.bond_primary", *arguments, "-e", f"@{extra}"],
                cwd=folder,
                env={**os.environ, "ANSIBLE_NOCOLOR": "1", "PYTHONUNBUFFERED": "1"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def wait_for(self, event):
        """`event` is a word of the output, or a function that turns true."""
        happened = event if callable(event) else lambda: event in self._log.read_text()
        kube.until(lambda: happened() or self._process.poll() is not None, str(event), RUN_SECONDS)
        assert happened(), self._log.read_text()

    def kill(self):
        """Ansible's workers have sessions of their own, and would carry on if only their parent were killed."""
        if self._process.poll() is None:
            _kill_tree(self._process.pid)
            self._process.wait()

    def finish(self, fails=False):
        run = Run(self._process.wait(RUN_SECONDS), self._log.read_text(), self._folder)
        assert (run.returncode != 0) == fails, f"exit status {run.returncode}:\n{run.output}"
        assert "Traceback" not in run.output, run.output
        return run


def _kill_tree(pid):
    with contextlib.suppress(ProcessLookupError, FileNotFoundError):
        os.kill(pid, signal.SIGSTOP)
        for status in Path("/proc").glob("[0-9]*/status"):
            with contextlib.suppress(OSError):
                if f"\nPPid:\t{pid}\n" in status.read_text():
                    _kill_tree(int(status.parent.name))
        os.kill(pid, signal.SIGKILL)


class Node:
    def __init__(self, guest, lab, kubelet, workdir, suffix=""):
        """`suffix` is what a VLAN under br-ex adds to the name of its parent."""
        self.guest, self.lab, self.kubelet, self._workdir = guest, lab, kubelet, workdir
        self._runs, self._suffix = [], suffix
        self.first_files, self._first_network = guest.files(), guest.network()
        assert self._first_network["uplinks"] == [site.PRIMARY + suffix]

    @property
    def boots(self):
        return self.guest.machine.boots

    def start(self, bond, *arguments, confirm_timeout=CONFIRM_TIMEOUT, patience=PATIENCE, hooks=None):
        variables = {
            "day2net_node_hosts": "workers",
            "day2net_connection": {"kubeconfig": str(self.lab.kubeconfig)},
            "day2net_primary_bond": bond,
            "day2net_allow_reboot": True,
            "day2net_confirm_timeout": confirm_timeout,
            "day2net_patience": patience,
            **(hooks or {}),
        }
        folder = self._workdir / f"run-{len(self._runs) + 1}"
        print(f"{time.strftime('%X')} {folder.name}, in boot {self.boots}: {bond} {' '.join(arguments)}")
        self._runs.append(Playbook(folder, ["-i", str(self.guest.inventory), *arguments], variables))
        return self._runs[-1]

    def run(self, bond, *arguments, fails=False, **options):
        return self.start(bond, *arguments, **options).finish(fails)

    def kill_runs(self):
        for run in self._runs:
            run.kill()

    def add_pod(self, name):
        owner = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": name, "uid": name, "controller": True}
        self.lab.client.apply(kube.SERVICE_ACCOUNT, kube.SERVICE_ACCOUNT.new("default", "default"))
        pod = kube.POD.new(name, "default", {"ownerReferences": [owner]}, spec=pod_spec(nodeName=site.NODE))
        self.lab.client.apply(kube.POD, pod)
        self.lab.client.patch(kube.POD, name, {"status": {"phase": "Running"}}, "default", "status")

    def has_pod(self, name):
        return self.lab.client.get(kube.POD, name, "default") is not None

    def bond(self):
        return self.guest.network()["links"]["bond0"]["linkinfo"]["info_data"]

    def assert_on_bond(self, mode, ports=PORTS):
        network = self._assert_in_service()
        links = network["links"]
        assert network["uplinks"] == ["bond0" + self._suffix]
        assert links["bond0"]["linkinfo"]["info_data"]["mode"] == mode
        assert links["bond0"]["address"] == site.NICS[site.PRIMARY]
        members = {name: link["operstate"] for name, link in links.items() if link.get("master") == "bond0"}
        assert members == dict.fromkeys(ports, "UP")

    def assert_as_installed(self):
        network = self._assert_in_service()
        assert network["uplinks"] == [site.PRIMARY + self._suffix]
        assert "bond0" not in network["links"]
        assert self.guest.files() == self.first_files

    def assert_rerun_changes_nothing(self, bond):
        before = self.boots, self.guest.files(), self.kubelet.node()["metadata"]["resourceVersion"]
        assert self.run(bond).recap(site.NODE)["changed"] == 0
        assert (self.boots, self.guest.files(), self.kubelet.node()["metadata"]["resourceVersion"]) == before

    def _assert_in_service(self):
        """br-ex is as it was at first, the Node takes pods, and no guard is left."""
        network = self.guest.network()
        assert _identity(network) == _identity(self._first_network)
        assert self.guest.reachable()
        node = self.kubelet.node()
        assert node["status"]["conditions"][0]["status"] == "True"
        assert not node["spec"].get("unschedulable")
        assert "day2net.cluster/cordoned" not in node["metadata"].get("annotations", {})
        assert self.guest.run("find /etc/systemd /var/lib -name day2net-guard.service -o -path '*/day2net/guard'") == ""
        assert self.guest.run("systemctl is-active day2net-guard.service || true") == "inactive"
        return network


def _identity(network):
    bridge = network["links"]["br-ex"]
    addresses = sorted(entry["local"] for entry in bridge["addr_info"])
    assert site.ADDRESS in addresses
    return bridge["address"], bridge["mtu"], addresses, [r for r in network["routes"] if r["dev"] != site.MANAGEMENT]


def findings(run):
    return {finding["code"]: finding["message"] for finding in run.result["findings"]}
