#!/usr/bin/python
# Copyright (c) the day2net.cluster contributors
# GNU General Public License v3.0 or later (see LICENSE)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: fabric
short_description: Write the configuration that the switches need for the nodes
version_added: 2.0.0
description:
  - Reads a cluster or a snapshot, and writes a file for each of O(switches) and C(cabling.csv) into O(output_dir).
  - Changes nothing on the cluster, and never connects to a switch. The lines only add, and have no password.
  - What the given networks leave unused goes into a separate file for each switch, to be used after the change.
  - With no networks given, it goes by the cluster's record of what is wanted.
author: day2net.cluster contributors (!UNKNOWN)
extends_documentation_fragment:
  - day2net.cluster.options.fabric
  - day2net.cluster.options.networks
  - day2net.cluster.cluster
  - kubernetes.core.k8s_auth_options
"""

EXAMPLES = r"""
- name: Write the files of a pair of leaves
  day2net.cluster.fabric:
    output_dir: switches
    switches:
      - {name: leaf-1a, platform: eos, pair: leaf-1b}
      - {name: leaf-1b, platform: eos, pair: leaf-1a}
"""

RETURN = r"""
files:
  description: The names of the files in O(output_dir).
  type: list
  elements: str
  returned: success
findings:
  description: Errors and warnings, as for M(day2net.cluster.network).
  type: list
  elements: dict
  returned: always
"""

from ..module_utils._commands import entry


def main() -> None:
    entry.main("fabric")


if __name__ == "__main__":
    main()
