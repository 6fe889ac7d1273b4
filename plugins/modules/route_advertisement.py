#!/usr/bin/python
# Copyright (c) the day2net.cluster contributors
# GNU General Public License v3.0 or later (see LICENSE)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: route_advertisement
short_description: Apply a RouteAdvertisements, and wait until the nodes send its routes
version_added: 2.0.0
description:
  - Writes the advertisement only once the BGP sessions of the FRRConfigurations that it selects are up.
  - Asks for consent before it advertises the default network, or withdraws the routes of running pods.
  - Give O(name) and O(spec) for one object, or O(route_advertisements) for several under one plan.
author: day2net.cluster contributors (!UNKNOWN)
extends_documentation_fragment:
  - day2net.cluster.options.route_advertisement
  - day2net.cluster.cluster
  - kubernetes.core.k8s_auth_options
"""

EXAMPLES = r"""
- name: Advertise networks in the default VRF
  day2net.cluster.route_advertisement:
    name: to-the-core
    spec:
      advertisements: [PodNetwork]
      nodeSelector: {}
      frrConfigurationSelector: {matchLabels: {peers: core}}
      networkSelectors:
        - networkSelectionType: ClusterUserDefinedNetworks
          clusterUserDefinedNetworkSelector:
            networkSelector: {matchLabels: {example.com/advertise: "true"}}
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
    entry.main("route_advertisement")


if __name__ == "__main__":
    main()
