"""The lab as a test sees it."""

from __future__ import annotations

import base64
import contextlib
import ipaddress
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from . import admission, kube
from .advertisements import Advertisements
from .apiserver import ApiServer
from .egress_ips import EgressIps
from .fabric import Peer
from .faults import FaultInjection
from .frr import Frr
from .handler import Handlers
from .installer import OPENSHIFT_CRDS, Installer, collect_namespaces, pod_spec
from .kube import HOSTNAME, Client, Json, Kind, now, until
from .loop import Loop, Store
from .network_operator import NetworkOperator
from .node import FREE_NICS, Faults, SimNode, SwitchPort
from .ovn import PRIMARY_LABEL, Ovn
from .permissions import ACCOUNT, USER, Permissions
from .vteps import Vteps
from .world import STARTUP_TAINT, WATCHED, Settings, World, is_untainted

WORKERS = ("wk-1", "wk-2", "wk-3")


class Lab(FaultInjection, Permissions):
    """A cluster with the stand-ins. Given an admin kubeconfig, it uses that cluster and starts no server."""

    server: ApiServer
    kubeconfig: Path  # the collection's user, with only the shipped roles
    world: World
    frr_type: type[Frr] = Frr

    def __init__(
        self, workdir: Path, admin_kubeconfig: Path | None = None, watch_cache: bool = True, **settings: Any
    ) -> None:
        self._workdir, self._external, self._first_settings = workdir, admin_kubeconfig, settings
        self._watch_cache = watch_cache
        self._cleanup = contextlib.ExitStack()
        self._used = False

    def __enter__(self) -> Lab:
        with contextlib.ExitStack() as stack:
            self._workdir.mkdir(parents=True, exist_ok=True)
            if not self._external:
                self.server = stack.enter_context(ApiServer(self._workdir, self._watch_cache))
            self.admin_kubeconfig = self._external or self.server.admin_kubeconfig
            self.client = Client(self.admin_kubeconfig)
            stack.callback(self.client.close)
            self.loop = Loop()
            stack.callback(self.loop.stop)
            self._installer = Installer(self.client, ACCOUNT if self._external else USER)
            self._installer.set_crds(set())
            self._installer.grant()
            self._stores = {kind: Store(self.client, self.loop, kind) for kind in WATCHED}
            admission.install_policies(self.client)
            if not self._external:
                self.webhooks = admission.Webhooks(self.loop, self._frr_refusal)
                stack.callback(self.webhooks.stop)
                self.webhooks.install(self.client)
            self.kubeconfig = self._account_kubeconfig() if self._external else self.server.kubeconfig_for("operator")
            self.reset(**self._first_settings)
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    def _frr_refusal(self, config: Json) -> str:
        return self.frr.refusal(config)  # The webhook outlives each reset's stand-ins.

    def _account_kubeconfig(self) -> Path:
        name, namespace = ACCOUNT["name"], ACCOUNT["namespace"]
        self.client.apply(kube.SERVICE_ACCOUNT, kube.SERVICE_ACCOUNT.new(name, namespace))
        request = {"spec": {"expirationSeconds": 86400}}
        token = self.client.request("POST", kube.SERVICE_ACCOUNT.path(name, namespace) + "/token", request)
        cluster = {"server": self.client.url, "certificate-authority-data": base64.b64encode(self.client.ca).decode()}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "lab",
            "clusters": [{"name": "lab", "cluster": cluster}],
            "users": [{"name": name, "user": {"token": token["status"]["token"]}}],
            "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": name}}],
        }
        path = self._workdir / "account.kubeconfig"
        path.touch(mode=0o600)
        path.write_text(json.dumps(config))
        return path

    def reset(self, workers: Iterable[str] = WORKERS, without: Iterable[Kind] = (), **options: Any) -> None:
        """Start afresh with cp-1 and `workers`, and no CRD for the kinds in `without`. `options` are Settings."""
        if self._used and self._external:
            raise RuntimeError("the lab wipes only a server that it started itself")
        settings = Settings(**options)
        missing = {kind.crd for kind in without} | (OPENSHIFT_CRDS if settings.flavour == "upstream" else set())
        with self.loop.lock:
            if self._used:
                self.webhooks.up.set()
                self._installer.wipe(settings)
            self._used = True
            if not self._external:
                self.webhooks.ignored = set() if settings.handler == "v0.84" else {"/nmstate"}
            self._installer.set_crds(missing)
            self._installer.set_evpn_schema(settings.evpn_schema)
            self._installer.furnish(settings)
            for store in self._stores.values():
                store.listeners.clear()
                store.relist()
            self.loop.clear()
            self.world = World(self.client, self.loop, self._stores, settings)
            self.world.missing_crds = missing
            self.handlers, self.ovn, self.frr = Handlers(self.world), Ovn(self.world), self.frr_type(self.world)
            self.advertisements = Advertisements(self.world, self.ovn)
            self.egress_ips = EgressIps(self.world)
            self.vteps, self.operator = Vteps(self.world), NetworkOperator(self.world, self._serve)
            self._stores[kube.NODE].listeners.append(self._node_event)
            if self._external:
                self.loop.spawn(self._heartbeats())
            else:
                collect_namespaces(self.world)
            for store in self._stores.values():
                store.replay()
            self._own_nodes: dict[str, bool] = {}  # and whether each is Ready
            self.add_node("cp-1", role="control-plane", settle=False)
            for name in workers:
                self.add_node(name, settle=False)
        self.grant_history()
        self.settle()

    def _serve(self, kinds: Iterable[Kind]) -> None:
        self.world.missing_crds -= {kind.crd for kind in kinds}
        self._installer.set_crds(self.world.missing_crds)

    def _heartbeats(self) -> Iterator[float]:
        """A real controller manager would mark silent nodes NotReady."""
        while True:
            yield 10
            for name, ready in self._own_nodes.items():
                self.set_ready(name, ready)

    def check(self) -> None:
        """Raise if a stand-in has crashed since the last check."""
        crashes, self.loop.crashes = self.loop.crashes, []
        if crashes:
            raise AssertionError("a stand-in crashed:\n" + "\n".join(crashes[:3]))

    def settle(self, timeout: float = 120, horizon: float = 0.5) -> None:
        """Wait until the stand-ins have seen every write so far and have nothing due within `horizon` seconds."""

        def quiet() -> bool:
            if not self.loop.idle(horizon):
                return False
            for store in self._stores.values():
                store.relist()
            return self.loop.idle(horizon)

        until(quiet, "the stand-ins to settle", timeout)
        self.check()

    # Nodes

    def add_node(
        self,
        name: str,
        *,
        role: str = "worker",
        labels: dict[str, str] | None = None,
        taints: list[Json] | None = None,
        tainted: bool = False,
        nics: Iterable[str] = FREE_NICS,
        ready: bool = True,
        settle: bool = True,
        sim: SimNode | None = None,
        **faults: Any,
    ) -> None:
        """Join a node. `faults` are fields of node.Faults, such as handler=False or vrf_held=True.

        A `tainted` node registers with the startup taint. `sim` takes the place of the simulated machine.
        """
        role_label = f"node-role.kubernetes.io/{role}"
        if taints is None and role == "control-plane":
            taints = [{"key": role_label, "effect": "NoSchedule"}]
        if tainted:
            taints = [*(taints or []), STARTUP_TAINT]
        with self.loop.lock:
            if self._stores[kube.NODE].get(name) and not self._external:
                raise ValueError(f"node {name} exists already")
            sim = self.world.sims[name] = sim or self.world.new_sim(name, nics)
            sim.faults = Faults(**faults)
            all_labels = {HOSTNAME: name, "kubernetes.io/os": "linux", role_label: "", **(labels or {})}
            self.client.apply(kube.NODE, kube.NODE.new(name, metadata={"labels": all_labels}, spec={"taints": taints}))
            # Admission taints every new node as not ready, and no controller is there to lift that.
            self.client.patch(kube.NODE, name, {"spec": {"taints": taints}})
            self.set_ready(name, ready)
            self._add_handler_pod(name)
        if settle:
            self.settle()

    def _add_handler_pod(self, name: str) -> None:
        if self.world.admits("handler", name) and self.world.sims[name].faults.handler and not self._external:
            labelled = {"component": "kubernetes-nmstate-handler"}
            namespace = self.world.settings.nmstate_namespace
            self.add_pod(namespace, f"nmstate-handler-{name}", name, labels=labelled, host_network=True)

    def _node_event(self, old: Json | None, new: Json | None) -> None:
        if new and is_untainted(old, new) and not self.world.settings.tolerates_taints("handler"):
            self._add_handler_pod(kube.name_of(new))

    def taints(self, name: str) -> list[str]:
        """The keys of the node's taints."""
        node = self.client.get(kube.NODE, name) or {}
        return [taint["key"] for taint in node["spec"].get("taints", [])]

    def add_nic(self, name: str, nic: str, **hardware: Any) -> None:
        """Plug in a NIC. `hardware` is `max_mtu` and `driver`."""
        with self.node(name) as sim:
            sim.add_nic(nic, **hardware)
        self.settle()

    def set_ready(self, name: str, ready: bool) -> None:
        """Only the Node's condition changes. Its handler lives on, unlike after `power_off`."""
        with self.loop.lock:
            self._own_nodes[name] = ready
            condition = {"type": "Ready", "status": "True" if ready else "Unknown", "lastHeartbeatTime": now()}
            addresses = [{"type": "InternalIP", "address": self.world.sims[name].address}]
            status = {"status": {"conditions": [condition], "addresses": addresses}}
            self._stores[kube.NODE].note(self.client.patch(kube.NODE, name, status, subresource="status"))

    def power_off(self, name: str) -> None:
        with self.loop.lock:
            self.handlers.stop(name)
            self.set_ready(name, False)

    def power_on(self, name: str) -> None:
        self.set_ready(name, True)
        self.start_handler(name)

    def kill_handler(self, name: str) -> None:
        """The node stays Ready, and keeps its last report."""
        with self.loop.lock:
            self.handlers.stop(name)
            self._set_handler_ready(name, False)

    def start_handler(self, name: str) -> None:
        with self.loop.lock:
            self.handlers.start(name)
            self._set_handler_ready(name, True)

    def _set_handler_ready(self, name: str, ready: bool) -> None:
        status = {"status": {"conditions": [{"type": "Ready", "status": str(ready)}]}}
        self.client.patch(kube.POD, f"nmstate-handler-{name}", status, self.world.settings.nmstate_namespace, "status")

    def poll(self, name: str) -> None:
        """Let the minute pass after which a handler looks at its node."""
        with self.loop.lock:
            self.handlers.reports.ask(name)

    def label_node(self, name: str, labels: dict[str, str | None]) -> None:
        self.client.patch(kube.NODE, name, {"metadata": {"labels": labels}})
        self.settle()

    def remove_node(self, name: str) -> None:
        with self.loop.lock:
            self._stores[kube.NODE].delete(self._stores[kube.NODE].get(name) or {})
            self.client.delete(kube.POD, f"nmstate-handler-{name}", self.world.settings.nmstate_namespace)
            del self._own_nodes[name]
        self.settle()

    def replace_node(self, name: str, **options: Any) -> None:
        """Swap a node for a blank machine of the same name."""
        self.remove_node(name)
        self.add_node(name, **options)

    def reboot(self, name: str, *, vrf_first: bool = True, tables: dict[str, int] | None = None) -> None:
        """The VRFs come back with `tables`, or new ones. Without `vrf_first`, the handler starts before they do."""
        with self._unseen(name) as sim:
            self.handlers.stop(name)
            sim.reboot()
            sim.next_tables = dict(tables or {})
            sim.faults.vrf_held = not vrf_first
        self.settle()
        self.start_handler(name)
        self.settle()
        self.release_vrf(name)
        self.settle()

    @contextlib.contextmanager
    def node(self, name: str) -> Iterator[SimNode]:
        """A node's true state, to read or to edit by hand. The stand-ins wait meanwhile, and then a poll comes."""
        with self._unseen(name) as sim:
            yield sim
            self.poll(name)

    def edit(self, name: str, desired: Json) -> None:
        """Run nmstatectl on a node, behind the cluster's back."""
        with self.node(name) as sim:
            self.handlers.compare_with_nmstate(desired)
            sim.apply(desired)
        self.settle()

    def interfaces(self, name: str) -> dict[str, Json]:
        with self.loop.lock:
            return self.world.sims[name].interfaces()

    def addresses(self, name: str, interface: str) -> list[str]:
        """An interface's addresses in CIDR form, without link-local ones."""
        link = self.interfaces(name)[interface]
        found = [entry for family in ("ipv4", "ipv6") for entry in link[family].get("address", [])]
        return [f"{entry['ip']}/{entry['prefix-length']}" for entry in found if not entry["ip"].startswith("fe80")]

    def routes(self, name: str) -> list[Json]:
        with self.loop.lock:
            return self.world.sims[name].routes()

    def sessions(self, name: str) -> dict[tuple[str, str], str]:
        with self.loop.lock:
            return self.frr.sessions(name)

    def attempts(self, *, failed: bool = False) -> dict[str, int]:
        """How often each node's handler has run nmstate, or with `failed` how often in vain."""
        counts: Counter[str] = Counter()
        with self.loop.lock:
            for (node, _), count in (self.handlers.failed_attempts if failed else self.handlers.attempts).items():
                counts[node] += count
        return dict(counts)

    # The fabric

    def peer(self, address: str, **expects: Any) -> None:
        """Describe a BGP peer with the fields of fabric.Peer. An undescribed peer accepts anything."""
        with self.loop.lock:
            self.world.fabric.peers[str(ipaddress.ip_address(address))] = Peer(**expects)
            for name in self.world.sims:
                self.world.host_changed(name)

    def switch_port(self, name: str, nic: str, *, vlans: Iterable[int], max_frame: int = 9216, **names: str) -> None:
        """Describe the switch port at a NIC. The node reports it only while LLDP is enabled there."""
        with self.node(name) as sim:
            sim.switch_ports[nic] = SwitchPort(list(vlans), max_frame, **names)
        self.settle()

    def serve_dhcp(self, subnet: str, vlan: int = 0) -> None:
        with self.loop.lock:
            self.world.fabric.dhcp_subnets[vlan, ipaddress.ip_network(subnet).version] = subnet

    def withhold_dhcp(self, name: str) -> None:
        with self.node(name):
            self.world.fabric.dhcp_withheld.add(name)

    # Other people's objects

    def add_namespace(self, name: str, *, primary: bool = True, labels: dict[str, str] | None = None) -> None:
        all_labels = {**({PRIMARY_LABEL: ""} if primary else {}), **(labels or {})}
        self.client.apply(kube.NAMESPACE, kube.NAMESPACE.new(name, metadata={"labels": all_labels}))

    def add_pod(
        self,
        namespace: str,
        name: str,
        node: str = "wk-1",
        *,
        phase: str = "Running",
        labels: dict[str, str] | None = None,
        annotations: dict[str, str] | None = None,
        host_network: bool = False,
    ) -> None:
        self.client.apply(kube.SERVICE_ACCOUNT, kube.SERVICE_ACCOUNT.new("default", namespace))
        spec = pod_spec(nodeName=node, hostNetwork=host_network)
        metadata = {"labels": labels or {}, "annotations": annotations or {}}
        self.client.apply(kube.POD, kube.POD.new(name, namespace, metadata, spec=spec))
        running = self.client.patch(kube.POD, name, {"status": {"phase": phase}}, namespace, "status")
        self._stores[kube.POD].note(running)

    def remove_pod(self, namespace: str, name: str) -> None:
        self.client.delete(kube.POD, name, namespace)
        self.settle()

    def add_bgp_secret(self, name: str, password: str) -> None:
        namespace, kind = self.world.settings.frr_namespace, "kubernetes.io/basic-auth"
        self.client.apply(kube.SECRET, kube.SECRET.new(name, namespace, type=kind, stringData={"password": password}))
