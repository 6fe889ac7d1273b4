# Copyright (c) the day2net.cluster contributors
# GNU General Public License v3.0 or later (see LICENSE)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
name: node
short_description: Reach a node through the Kubernetes API
version_added: 0.1.0
description:
  - Runs each task as root on the node, through a privileged pod there that is deleted when the task ends.
  - Needs the roles in rbac/day2net-node-access.yml, and neither oc nor kubectl.
author: day2net.cluster contributors (!UNKNOWN)
extends_documentation_fragment:
  - ansible.builtin.connection_pipelining
options:
  node:
    description: The Node's name.
    type: str
    vars:
      - name: inventory_hostname
      - name: day2net_node_name
  cluster:
    description: The connection options of kubernetes.core. By default, E(KUBECONFIG) and the C(K8S_AUTH_*) variables.
    type: raw
    vars:
      - name: day2net_connection
  namespace:
    description: The pod's namespace, which is labelled to allow privileged pods.
    type: str
    vars:
      - name: day2net_namespace
  image:
    description: The pod's image. It needs only C(sleep) and C(chroot).
    type: str
    vars:
      - name: day2net_node_image
"""

import shlex
from collections.abc import Sequence
from pathlib import Path

from ansible.errors import AnsibleConnectionFailure, AnsibleError
from ansible.plugins.connection import ConnectionBase
from ansible.utils.display import Display

from ..module_utils._base.findings import RunError, describe, merge, refusal
from ..module_utils._base.masking import censored_report
from ..module_utils._base.progress import Progress
from ..module_utils._commands.options import VARIABLES
from ..module_utils._kube.client import Client
from ..module_utils._kube.connection import connect
from ..module_utils._kube.credentials import read_connection
from ..module_utils._kube.node_pods import NodePods, Outcome
from ..plugin_utils._variables import plain

_API_PATIENCE = 20
_POD_PATIENCE = 180
_COMMAND_SECONDS = 600


class Connection(ConnectionBase):
    transport = "day2net.cluster.node"
    has_pipelining = True
    _pods: NodePods | None = None
    _progress: Progress | None = None

    def _connect(self) -> Connection:
        self._connected = True
        return self

    def _setting(self, option: str, variable: str) -> str:
        return str(self.get_option(option) or VARIABLES[variable].default)

    def _run(self, command: Sequence[str], given: bytes = b"") -> Outcome:
        node = str(self.get_option("node") or self._play_context.remote_addr)
        progress = self._progress = self._progress or Progress(lambda line: Display().display(f"[{node}] {line}"))
        try:
            if self._pods is None:
                options = read_connection(plain(self.get_option("cluster") or {}))
                client = Client(connect(progress, **options), progress, _API_PATIENCE)
                for warning in merge(progress.warnings):
                    Display().warning(describe(warning))
                namespace, image = self._setting("namespace", "namespace"), self._setting("image", "node_image")
                self._pods = NodePods(client, progress, namespace, image, _POD_PATIENCE)
            self._connect()
            return self._pods.run(node, command, given, _COMMAND_SECONDS)
        except RunError as error:
            raise AnsibleConnectionFailure(censored_report(refusal(error.findings), progress.secrets)["msg"]) from None

    def exec_command(self, cmd: str, in_data: bytes | None = None, sudoable: bool = True) -> tuple[int, bytes, bytes]:
        # Ansible hands over a line for a shell, which it has quoted itself.
        return self._run(["/bin/sh", "-c", cmd], in_data or b"")

    def put_file(self, in_path: str, out_path: str) -> None:
        self._must(["dd", f"of={out_path}", "status=none"], Path(in_path).read_bytes())

    def fetch_file(self, in_path: str, out_path: str) -> None:
        Path(out_path).write_bytes(self._must(["cat", "--", in_path]))

    def _must(self, command: list[str], given: bytes = b"") -> bytes:
        done = self._run(command, given)
        if done.status:
            raise AnsibleError(f"{shlex.join(command)} failed: {done.stderr.decode(errors='replace')}")
        return done.stdout

    def reset(self) -> None:
        """Do nothing. Each command has its own connection, and the pod is needed again after a reboot."""

    def close(self) -> None:
        if self._pods:
            self._pods.close()
        self._connected = False
