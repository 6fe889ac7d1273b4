#!/usr/bin/python
# Copyright (c) the day2net.cluster contributors
# GNU General Public License v3.0 or later (see LICENSE)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: watch
short_description: Heal each node that needs it, until the task is stopped
version_added: 2.0.0
description:
  - Sleeps on watches, and heals a node that joins, returns, gets other labels, gains a VRF or fails a policy. A timer
    checks the whole cluster for drift. The networks come from the newest revisions.
  - SIGTERM or Ctrl-C ends the task. In check mode it checks the cluster once, and ends.
author: day2net.cluster contributors (!UNKNOWN)
extends_documentation_fragment:
  - day2net.cluster.options.watch
  - day2net.cluster.cluster
  - kubernetes.core.k8s_auth_options
"""

EXAMPLES = r"""
- name: Watch the cluster, and serve metrics
  day2net.cluster.watch:
    metrics_port: 9464
"""

RETURN = r"""
findings:
  description: Why the task could not start. In check mode, the findings of a heal.
  type: list
  elements: dict
  returned: always
"""

from ..module_utils._commands import entry


def main() -> None:
    entry.main("watch")


if __name__ == "__main__":
    main()
