#!/usr/bin/python
# Copyright (c) the day2net.cluster contributors
# GNU General Public License v3.0 or later (see LICENSE)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: cluster_info
short_description: Tell which cluster the credentials reach (used by the roles)
version_added: 0.1.0
description:
  - The roles use this module to refuse two inventory hosts that connect to the same cluster.
author: day2net.cluster contributors (!UNKNOWN)
extends_documentation_fragment:
  - day2net.cluster.options.cluster_info
  - day2net.cluster.cluster
  - kubernetes.core.k8s_auth_options
"""

EXAMPLES = r"""
- name: Identify the cluster
  day2net.cluster.cluster_info:
  register: cluster
"""

RETURN = r"""
cluster_id:
  description: The uid of the namespace kube-system.
  type: str
  returned: success
"""

from ..module_utils._commands import entry


def main() -> None:
    entry.main("cluster_info")


if __name__ == "__main__":
    main()
