#!/usr/bin/python
# Copyright (c) the day2net.cluster contributors
# GNU General Public License v3.0 or later (see LICENSE)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: nncp
short_description: Apply a NodeNetworkConfigurationPolicy, and wait until every node has it
version_added: 0.1.0
description:
  - Checks the policy against each selected node, waits for any VRF that a C(controller) names, and succeeds only when
    each node has applied this generation and reports the result.
  - The spec is stored as given, apart from C(maxUnavailable) of 1 when none is given, a retry marker, and entries that
    remove what was dropped, which stay until the nodes confirm the removal.
  - Give O(name) and O(spec) for one object, or O(nncps) for several under one plan.
author: day2net.cluster contributors (!UNKNOWN)
extends_documentation_fragment:
  - day2net.cluster.options.nncp
  - day2net.cluster.cluster
  - kubernetes.core.k8s_auth_options
"""

EXAMPLES = r"""
- name: Attach a NIC to a tenant's VRF
  day2net.cluster.nncp:
    name: amber-uplink
    spec:
      nodeSelector: {node-role.kubernetes.io/worker: ""}
      desiredState:
        interfaces:
          - {name: ens5, type: ethernet, state: up, controller: amber}
"""

RETURN = r"""
ready:
  description: Whether the object is in effect on every node. In check mode, whether it is in effect already.
  type: bool
  returned: always
findings:
  description: Errors and warnings. These and the other keys are those of M(day2net.cluster.network).
  type: list
  elements: dict
  returned: always
"""

from ..module_utils._commands import entry


def main() -> None:
    entry.main("nncp")


if __name__ == "__main__":
    main()
