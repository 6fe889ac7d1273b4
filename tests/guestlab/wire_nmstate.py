"""The real nmstatectl in the guest, called as kubernetes-nmstate's handler calls it."""

from __future__ import annotations

import copy
import json
import shlex
from collections.abc import Sequence
from pathlib import Path

from lab.kube import Json
from lab.nmstate_schema import NmstateError
from lab.node import ProbeError

from . import nmstate, site
from .guest import Guest

_DEFAULT_TRUNK = {"mode": "trunk", "trunk-tags": [{"id-range": {"min": 2, "max": 4094}}]}
_REPORTED = ("interfaces", "routes", "dns-resolver", "ovn")
_LIFETIMES = ("valid-life-time", "preferred-life-time", "valid-left", "preferred-left")
_TIMERS = ("gc-timer", "hello-timer")
# By the start of the name, the type that a real node has where the guest has a veth.
_STANDS_FOR = {"ens": "ethernet", "ovn-k8s-": "ovs-interface", "ovl2-": "ovs-interface"}
_HIDDEN = (site.MANAGEMENT, "ovs-system")
_PROBE_SECONDS = 30  # the real handler waits for two minutes


def programs(versions: Sequence[str]) -> dict[str, Path]:
    """The files that a guest needs for these versions."""
    return {f"/usr/local/bin/nmstatectl-{version}": nmstate.ensure(version) for version in versions}


class Nmstate:
    def __init__(self, guest: Guest, version: str) -> None:
        self._guest, self.version, self._program = guest, version, f"nmstatectl-{version}"

    def show(self) -> Json:
        return json.loads(self._guest.run(f"{self._program} show --json"))

    def apply(self, desired: Json) -> None:
        """Apply under a checkpoint, which is kept only if nmstate's verification passes and the gateway answers."""
        document = shlex.quote(json.dumps(with_default_trunks(desired)))
        outcome, _, log = self._guest.run(f"""
            if ! log=$(printf %s {document} | {self._program} apply --no-commit --timeout 480 2>&1 >/dev/null); then
              echo refused
            elif ping -qc1 -w{_PROBE_SECONDS} {site.GATEWAY} >/dev/null 2>&1; then
              {self._program} commit >/dev/null && echo committed || exit
            else
              {self._program} rollback >/dev/null && echo cut-off || exit
            fi
            printf %s "$log" | tee -a /var/log/nmstate.log""").partition("\n")
        if outcome == "cut-off":
            raise ProbeError("ping")
        if outcome == "refused":
            kind, _, message = log.splitlines()[-1].removeprefix("NmstateError: ").partition(": ")
            raise NmstateError(message, kind)


def with_default_trunks(desired: Json) -> Json:
    """The handler lets every VLAN through a Linux bridge's port that has no `vlan` key."""
    rendered = copy.deepcopy(desired)
    for link in rendered.get("interfaces") or []:
        if (link.get("type"), link.get("state")) == ("linux-bridge", "up"):
            for port in link.get("bridge", {}).get("port") or []:
                port.setdefault("vlan", _DEFAULT_TRUNK)
    return rendered


def node_state(shown: Json) -> Json:
    """What the handler keeps of nmstate's report, less the NIC through which the tests look."""
    state = {key: copy.deepcopy(shown[key]) for key in _REPORTED if key in shown}
    for link in state["interfaces"]:
        if link["type"] == "veth":
            link["type"] = next((kind for start, kind in _STANDS_FOR.items() if link["name"].startswith(start)), "veth")
        _drop_counters(link)
    state["interfaces"] = [link for link in state["interfaces"] if _is_reported(link)]
    names = {link["name"] for link in state["interfaces"]}
    for kind, routes in state["routes"].items():
        state["routes"][kind] = [route for route in routes if route.get("next-hop-interface") in names]
    for resolvers in state.get("dns-resolver", {}).values():
        resolvers.pop("options", None)
    return state


def _is_reported(link: Json) -> bool:
    return link["name"] not in _HIDDEN and (link["type"], link["state"]) != ("veth", "ignore")


def _drop_counters(link: Json) -> None:
    for family in ("ipv4", "ipv6"):
        for address in link.get(family, {}).get("address", []):
            for key in _LIFETIMES:
                address.pop(key, None)
    for key in _TIMERS:
        link.get("bridge", {}).get("options", {}).pop(key, None)
