#!/usr/bin/python
# Copyright (c) the day2net.cluster contributors
# GNU General Public License v3.0 or later (see LICENSE)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: history_info
short_description: List an owner's revisions
version_added: 0.1.0
description:
  - A run records a revision whenever it changes the wanted networks. Passwords in a revision's variables are masked.
author: day2net.cluster contributors (!UNKNOWN)
extends_documentation_fragment:
  - day2net.cluster.options.history_info
  - day2net.cluster.cluster
  - kubernetes.core.k8s_auth_options
"""

EXAMPLES = r"""
- name: List the revisions
  day2net.cluster.history_info:
  register: history
"""

RETURN = r"""
revisions:
  description:
    - Oldest first, each with C(number), C(time), C(user), C(reason), C(outcome), C(summary) and C(restores).
    - C(networks) names the networks that the revision changed, and C(changes) says how.
    - C(nodes_ready) of C(nodes_total) nodes have the change.
    - With O(revision), only that revision is listed, with its C(diff).
  type: list
  elements: dict
  returned: success
"""

from ..module_utils._commands import entry


def main() -> None:
    entry.main("history_info")


if __name__ == "__main__":
    main()
