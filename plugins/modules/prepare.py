#!/usr/bin/python
# Copyright (c) the day2net.cluster contributors
# GNU General Public License v3.0 or later (see LICENSE)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: prepare
short_description: Enable the cluster features that networks need
version_added: 0.1.0
description:
  - On OpenShift, enables FRR, route advertisements, local gateway mode and forwarding as the networks given need
    them, and waits for the rollout. The module never disables a feature.
  - On plain OVN-Kubernetes, changes nothing, and fails with a list of the missing features.
author: day2net.cluster contributors (!UNKNOWN)
extends_documentation_fragment:
  - day2net.cluster.options.prepare
  - day2net.cluster.options.networks
  - day2net.cluster.cluster
  - kubernetes.core.k8s_auth_options
"""

EXAMPLES = r"""
- name: Prepare the cluster for the networks in the day2net_* variables
  day2net.cluster.prepare:
    from_variables: true
"""

RETURN = r"""
ready:
  description: Whether the features are on and rolled out.
  type: bool
  returned: always
findings:
  description: Errors and warnings, as for M(day2net.cluster.network). C(cluster-will-roll) says what restarts.
  type: list
  elements: dict
  returned: always
"""

from ..module_utils._commands import entry


def main() -> None:
    entry.main("prepare")


if __name__ == "__main__":
    main()
