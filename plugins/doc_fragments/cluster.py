# Copyright (c) the day2net.cluster contributors
# GNU General Public License v3.0 or later (see LICENSE)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options: {}
requirements:
  - python >= 3.9
  - kubernetes >= 24.2.0, != 36.0.0
  - PyYAML
  - netaddr
  - jmespath
attributes:
  check_mode:
    description: Can run in check mode and return the plan without changing the cluster.
    support: full
  diff_mode:
    description: Shows each object that changes, before and after.
    support: full
  action_group:
    description: Use C(group/day2net.cluster.cluster) in C(module_defaults). It covers kubernetes.core's modules too.
    support: full
    membership: [day2net.cluster.cluster]
"""
