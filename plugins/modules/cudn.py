#!/usr/bin/python
# Copyright (c) the day2net.cluster contributors
# GNU General Public License v3.0 or later (see LICENSE)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: cudn
short_description: Apply a ClusterUserDefinedNetwork, and wait for its VRF on every node
version_added: 0.1.0
description:
  - Refuses an edit of the immutable network, an overlap with the cluster's ranges, and a removal while pods use it.
  - Does not create namespaces.
  - Give O(name) and O(spec) for one object, or O(cudns) for several under one plan.
author: day2net.cluster contributors (!UNKNOWN)
extends_documentation_fragment:
  - day2net.cluster.options.cudn
  - day2net.cluster.cluster
  - kubernetes.core.k8s_auth_options
"""

EXAMPLES = r"""
- name: Make a primary network
  day2net.cluster.cudn:
    name: amber
    labels: {example.com/advertise: "true"}
    spec:
      namespaceSelector: {matchLabels: {example.com/tenant: amber}}
      network:
        topology: Layer2
        layer2: {role: Primary, subnets: [10.10.0.0/24]}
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
    entry.main("cudn")


if __name__ == "__main__":
    main()
