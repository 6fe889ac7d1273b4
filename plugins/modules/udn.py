#!/usr/bin/python
# Copyright (c) the day2net.cluster contributors
# GNU General Public License v3.0 or later (see LICENSE)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: udn
short_description: Apply a UserDefinedNetwork, and wait until it is created
version_added: 2.0.0
description:
  - Refuses an edit of the immutable spec, an overlap with the cluster's ranges, and a removal while pods use it.
  - Creates a missing namespace, with the label that a primary network needs.
  - Give O(name) and O(spec) for one object, or O(udns) for several under one plan.
author: day2net.cluster contributors (!UNKNOWN)
extends_documentation_fragment:
  - day2net.cluster.options.udn
  - day2net.cluster.cluster
  - kubernetes.core.k8s_auth_options
"""

EXAMPLES = r"""
- name: Give a namespace its own primary network
  day2net.cluster.udn:
    name: green-apps/green
    spec:
      topology: Layer2
      layer2: {role: Primary, subnets: [10.41.0.0/24]}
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
    entry.main("udn")


if __name__ == "__main__":
    main()
