#!/usr/bin/python
# Copyright (c) the day2net.cluster contributors
# GNU General Public License v3.0 or later (see LICENSE)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: publish
short_description: Combine the results of a role's tasks, and write the result file
version_added: 0.1.0
description:
  - Runs on the controller. Writes C(day2net_result_file) if that variable is set, also in check mode.
  - Writing the file is not a change.
author: day2net.cluster contributors (!UNKNOWN)
options:
  runs:
    description: The registered results of this collection's modules, in the order in which they ran.
    type: list
    elements: dict
  registered:
    description: >-
      In the place of O(runs), the names under which they are registered, of which any may be unset. This spares Ansible
      the templating of large results.
    type: list
    elements: str
  set_stats:
    description: Hand the result to the job's caller as M(ansible.builtin.set_stats) does, and return no C(stats).
    type: bool
    default: false
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Changes nothing, so it has no diff.
    support: N/A
    details: Nothing on a cluster or a node changes.
"""

EXAMPLES = r"""
- name: Write the result file
  day2net.cluster.publish:
    runs: ["{{ change }}", "{{ health }}"]
  register: published
"""

RETURN = r"""
outcome:
  description: The combined result, as the roles set it in C(day2net_result).
  type: dict
  returned: success
stats:
  description: The data for M(ansible.builtin.set_stats).
  type: dict
  returned: unless O(set_stats=true)
is_fleet:
  description: Whether the play has several hosts.
  type: bool
  returned: success
"""
