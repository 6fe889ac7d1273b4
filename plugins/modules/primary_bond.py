#!/usr/bin/python
# Copyright (c) the day2net.cluster contributors
# GNU General Public License v3.0 or later (see LICENSE)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: primary_bond
short_description: One stage of moving a node's primary NIC into a bond (used by the roles)
version_added: 0.1.0
description:
  - The role C(day2net.cluster.bond_primary) runs the stages in order. Use the role instead of this module.
  - Runs on the controller, with its cluster credentials, and reaches the node over the play's connection.
author: day2net.cluster contributors (!UNKNOWN)
extends_documentation_fragment:
  - day2net.cluster.options.primary_bond
  - day2net.cluster.cluster
  - kubernetes.core.k8s_auth_options
"""

EXAMPLES = r"""
- name: See whether the node could be converted
  day2net.cluster.primary_bond:
    stage: check
    primary_bond: {name: bond0, mode: active-backup, ports: [enp1s0, enp2s0]}
  check_mode: true
"""

RETURN = r"""
work:
  description: Whether the stage V(convert) has anything to do.
  type: bool
  returned: success
drain:
  description: Whether the stage V(drain) must come first.
  type: bool
  returned: success
drained:
  description: True once the node is drained.
  type: bool
  returned: after the stage V(drain)
hooks:
  description: Under C(before_batch) and C(after_batch), where one is due, its task C(file) and its C(batch).
  type: dict
  returned: after the stage V(check)
started:
  description: True once the first hook has succeeded.
  type: bool
  returned: after the stage V(start)
paths:
  description: The files that would change, to pass on to the stage V(convert).
  type: list
  elements: str
  returned: success
findings:
  description: Errors and warnings, as for M(day2net.cluster.network).
  type: list
  elements: dict
  returned: always
"""
