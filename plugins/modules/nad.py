#!/usr/bin/python
# Copyright (c) the day2net.cluster contributors
# GNU General Public License v3.0 or later (see LICENSE)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: nad
short_description: Apply a NetworkAttachmentDefinition
version_added: 2.0.0
description:
  - Checks the definition against the nodes' interfaces and the other networks, and refuses a removal while pods use it.
  - Compares the CNI configuration by its meaning, and creates a missing namespace.
  - Give O(name) and O(spec) for one object, or O(nads) for several under one plan.
author: day2net.cluster contributors (!UNKNOWN)
extends_documentation_fragment:
  - day2net.cluster.options.nad
  - day2net.cluster.cluster
  - kubernetes.core.k8s_auth_options
"""

EXAMPLES = r"""
- name: Attach VMs to a VLAN
  day2net.cluster.nad:
    name: vms/prod
    spec:
      config: {cniVersion: 0.3.1, name: prod, type: bridge, bridge: br-vm, vlan: 100}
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
    entry.main("nad")


if __name__ == "__main__":
    main()
