"""bond_primary's procedure against the real API server, with nodes in folders and a clock that only sleeping moves."""

import contextlib
import time

from ansible_collections.day2net.cluster.plugins.module_utils._base.findings import RunError
from ansible_collections.day2net.cluster.plugins.module_utils._base.progress import Progress
from ansible_collections.day2net.cluster.plugins.module_utils._commands.bonding.cluster_side import ClusterSide
from ansible_collections.day2net.cluster.plugins.module_utils._commands.bonding.options import bond_options
from ansible_collections.day2net.cluster.plugins.module_utils._commands.bonding.procedure import (
    Procedure,
    UnreachableError,
)
from ansible_collections.day2net.cluster.plugins.module_utils._kube.client import Client
from ansible_collections.day2net.cluster.plugins.module_utils._kube.connection import connect
from ansible_collections.day2net.cluster.plugins.modules.primary_bond_step import read_request

from lab import kube
from lab.pods import Pods
from lab.reboots import Operators
from unit.fake_node import BOND, STATIC, FakeNode

DEFAULTS = {"primary_bond": BOND, "allow_reboot": True, "accept": [], "patience": 900, "confirm_timeout": 900}
DEFAULTS.update(pause=0, deadline=None)
BOOT_SECONDS = 420  # a server's, and longer than a health check waits
GRACE_SECONDS = 40  # until a silent Node is no longer Ready
API_START_SECONDS = 360  # after the boot of a single control plane
TICK_SECONDS = 45  # the least that a sleep takes, which saves polls


class Host:
    """A machine that is slow to boot, and its kubelet."""

    def __init__(self, site, name, root):
        self.site, self.name, self.went_down, self.booted = site, name, None, float("-inf")
        address = site.lab.world.sims[name].address
        self.node = FakeNode(root, STATIC.replace("192.0.2.21", address))
        self.node.links["br-ex"]["addr_info"][0]["local"] = address
        self._report_boot()

    def boot_id(self):
        if self.went_down is not None:
            raise UnreachableError("timed out")
        return self.node.guard.boot_id()

    def step(self, name, request):
        self.boot_id()
        answer = self.node.steps.take(name, read_request(request))
        if name == "reboot" or request.get("reboot"):
            self.went_down = self.site.time
            self.site.pods_at_reboot[self.name] = self.site.pods.on(self.name)
        if answer.get("changed"):
            self.site.wrote(f"{name} {self.name}")
        return {**answer, "seconds_left": 900 - (self.site.time - self.booted)} if name == "status" else answer

    def tick(self):
        if self.went_down is None:
            return
        if self.site.time - self.went_down >= BOOT_SECONDS:
            self.went_down, self.booted = None, self.site.time
            self.node.boot()
            self._report_boot()
            self.site.lab.set_ready(self.name, True)
        elif self.site.time - self.went_down >= GRACE_SECONDS and self.site.lab.world.running(self.name):
            self.site.lab.set_ready(self.name, False)

    def _report_boot(self):
        status = {"status": {"nodeInfo": {"bootID": self.boot_id()}}}
        self.site.lab.client.patch(kube.NODE, self.name, status, subresource="status")


class BondSite:
    def __init__(self, pods, operators, kubeconfig, folder):
        self.lab, self.pods, self.operators, self.checks = pods.lab, pods, operators, operators.health_checks
        self.time, self.writes, self.pods_at_reboot = 0.0, [], {}
        self.after_write = lambda: None
        self.before_request = lambda method, url: None
        self.hosts = {name: Host(self, name, folder / name) for name in sorted(self.lab.world.sims)}
        self.api_host = None  # the one machine that the API server runs on, if it is only one
        self._forward = connect(kubeconfig=str(kubeconfig))
        self.sleep(0)
        self.lab.settle()

    def sleep(self, seconds):
        self.time += max(seconds, TICK_SECONDS)
        for host in self.hosts.values():
            host.tick()
        self.operators.reconcile(self.time)
        # The other stand-ins run in real time.
        time.sleep(0.01)
        kube.until(lambda: self.lab.loop.idle(0.1), "the stand-ins")

    def wrote(self, what):
        self.writes.append(what)
        self.after_write()

    def _send(self, method, url, headers, body):
        host = self.api_host
        if host and (host.went_down is not None or self.time < host.booted + API_START_SECONDS):
            raise ConnectionError("connection refused")
        self.before_request(method, url)
        response = self._forward(method, url, headers, body)
        # The eviction that starts a migration is answered with a refusal.
        has_effect = response.status < 300 or b"request: Eviction triggered" in response.body
        if method != "GET" and "dryRun" not in url and has_effect:
            self.wrote(url.partition("?")[0])
        return response

    def run(self, *names, check_mode=False, **changes):
        """As the playbook does: host by host, until one fails. Returns the findings."""
        findings = []
        for name in names or self.hosts:
            try:
                answer = self._stage(name, changes, findings, Procedure.check, check_mode)
                if answer["drain"] and not check_mode:
                    self._stage(name, changes, findings, Procedure.drain)
                if answer["work"] and not check_mode:
                    self._stage(name, changes, findings, Procedure.convert, answer.get("paths", []))
            except RunError as error:
                return [*findings, *error.findings]
        return findings

    def _stage(self, name, changes, findings, stage, *arguments):
        """Each is a task of its own, and remembers nothing of the last."""
        options = bond_options({**DEFAULTS, **changes})
        progress = Progress(now=lambda: self.time, sleep=self.sleep)
        cluster = ClusterSide(Client(self._send, progress, options.patience), name)
        procedure = Procedure(options, name, self.hosts[name], cluster, progress)
        try:
            return stage(procedure, *arguments)
        finally:
            findings += procedure.findings

    def reboots(self):
        """How often each node that is on the bond has rebooted."""
        return {name: host.node.boots - 1 for name, host in self.hosts.items() if host.node.uplink == "bond0"}

    def cordoned(self):
        return [
            kube.name_of(node)
            for node in self.lab.client.items(kube.NODE)
            if node["spec"].get("unschedulable") or "day2net" in str(node["metadata"].get("annotations"))
        ]


@contextlib.contextmanager
def bond_site(lab, kubeconfig, folder, topology):
    with Pods(lab, grace=0, start=0) as pods:
        operators = Operators(lab.client, topology)
        try:
            yield BondSite(pods, operators, kubeconfig, folder)
        finally:
            operators.remove()
