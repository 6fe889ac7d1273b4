#!/usr/bin/python
# Copyright (c) the day2net.cluster contributors
# GNU General Public License v3.0 or later (see LICENSE)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: render
short_description: Write the networks as manifests, with no cluster
version_added: 0.1.0
description:
  - Runs on the controller. Writes a file for each network and a kustomization, sorted and byte for byte repeatable.
  - Each node keeps the addresses that it has in the folder's existing files.
author: day2net.cluster contributors (!UNKNOWN)
extends_documentation_fragment:
  - day2net.cluster.options.render
  - day2net.cluster.options.networks
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Shows each file before and after.
    support: full
"""

EXAMPLES = r"""
- name: Render the day2net_* variables
  day2net.cluster.render:
    from_variables: true
"""

RETURN = r"""
findings:
  description: Errors and warnings, as for M(day2net.cluster.network).
  type: list
  elements: dict
  returned: always
"""
