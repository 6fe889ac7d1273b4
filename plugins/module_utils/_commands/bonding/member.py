"""A Node, with what a reboot needs to know."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..._base.documents import Json, dig
from ..._objects.nodes import Node
from ..._objects.resources import CORDON_ANNOTATION, HOOK_ANNOTATION

_MACHINE_CONFIG_PREFIX = "machineconfiguration.openshift.io/"
_MACHINE_ANNOTATION = "machine.openshift.io/machine"
_ARBITER_LABEL = "node-role.kubernetes.io/arbiter"


@dataclass
class Member:
    node: Node
    boot_id: str = ""
    annotations: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, raw: Json) -> Member:
        return cls(
            Node.read(raw),
            dig(raw, "status", "nodeInfo", "bootID") or "",
            dig(raw, "metadata", "annotations") or {},
        )

    @property
    def cordoned_by_us(self) -> bool:
        return CORDON_ANNOTATION in self.annotations

    @property
    def awaits_hook(self) -> bool:
        return HOOK_ANNOTATION in self.annotations

    @property
    def is_voter(self) -> bool:
        """Return whether the node runs a member of etcd."""
        return self.node.is_control_plane or _ARBITER_LABEL in self.node.labels

    @property
    def machine(self) -> str:
        """Return the node's Machine as namespace/name, if it has one."""
        return self.annotations.get(_MACHINE_ANNOTATION, "")

    def machine_config(self, key: str) -> str:
        return self.annotations.get(_MACHINE_CONFIG_PREFIX + key, "")
