#!/usr/bin/python
# Copyright (c) the day2net.cluster contributors
# GNU General Public License v3.0 or later (see LICENSE)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: publish
short_description: Write the result of a role's tasks, and show the verdict (used by the roles)
version_added: 0.1.0
description:
  - Runs on the controller. Combines the tasks' results, and writes C(day2net_result_file) if that variable is set,
    also in check mode.
  - Writing the file is not a change.
  - Shows the verdict, and fails if any of the tasks has found an error.
author: day2net.cluster contributors (!UNKNOWN)
options:
  registered:
    description: >-
      The names under which the results of this collection's modules are registered, in the order in which they ran.
      Any may be unset. Names spare Ansible the templating of large results.
    required: true
    type: list
    elements: str
  job:
    description: The job whose verdict is shown.
    type: str
    default: apply
    choices: [apply, remove, rollback, heal, verify, history, prepare, keyfiles, bond_primary, export, render, snapshot]
  set_stats:
    description: Hand a successful result to the job's caller as M(ansible.builtin.set_stats) does.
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
    registered: [change, health]
  register: published
"""

RETURN = r"""
outcome:
  description: The combined result, as the roles set it in C(day2net_result).
  type: dict
  returned: on success, if the task is registered
"""
