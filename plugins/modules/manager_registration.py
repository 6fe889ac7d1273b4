#!/usr/bin/python
# Copyright (c) the day2net.cluster contributors
# GNU General Public License v3.0 or later (see LICENSE)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: manager_registration
short_description: Write the ConfigMap that registers a network manager (used by the roles)
version_added: 0.1.0
description:
  - The role cudn_evpn uses this module, so that the manager is registered on the same cluster as its networks.
author: day2net.cluster contributors (!UNKNOWN)
extends_documentation_fragment:
  - day2net.cluster.options.manager_registration
  - day2net.cluster.cluster
  - kubernetes.core.k8s_auth_options
"""

EXAMPLES = r"""
- name: Register a manager
  day2net.cluster.manager_registration:
    definition:
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: manager, namespace: osac}
      data: {name: cudn_evpn}
"""

RETURN = r"""
progress:
  description: The progress lines, which name the cluster.
  type: list
  elements: str
  returned: success
"""

from ..module_utils._commands import entry


def main() -> None:
    entry.main("manager_registration")


if __name__ == "__main__":
    main()
