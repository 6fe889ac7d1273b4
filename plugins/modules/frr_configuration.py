#!/usr/bin/python
# Copyright (c) the day2net.cluster contributors
# GNU General Public License v3.0 or later (see LICENSE)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: frr_configuration
short_description: Apply an FRRConfiguration, and wait for its BGP sessions
version_added: 0.1.0
description:
  - Refuses a conflict with another configuration on the same node, a missing Secret, and a peer that is not
    directly connected.
  - The object is created in the namespace of frr-k8s. O(namespace) is only for the Lease.
  - Give O(name) and O(spec) for one object, or O(frr_configurations) for several under one plan.
author: day2net.cluster contributors (!UNKNOWN)
extends_documentation_fragment:
  - day2net.cluster.options.frr_configuration
  - day2net.cluster.cluster
  - kubernetes.core.k8s_auth_options
"""

EXAMPLES = r"""
- name: Peer in a tenant's VRF
  day2net.cluster.frr_configuration:
    name: amber-peering
    spec:
      bgp:
        routers:
          - asn: 64512
            vrf: amber
            neighbors: [{address: 192.0.2.1, asn: 64513, disableMP: true}]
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
    entry.main("frr_configuration")


if __name__ == "__main__":
    main()
