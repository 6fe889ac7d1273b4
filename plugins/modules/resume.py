#!/usr/bin/python
# Copyright (c) the day2net.cluster contributors
# GNU General Public License v3.0 or later (see LICENSE)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: resume
short_description: Continue a run that has paused for a hook (used by the roles)
version_added: 0.1.0
description:
  - The roles call this module after the tasks of C(day2net_before_batch) or C(day2net_after_batch).
    Use those variables instead of this module.
  - Returns the same keys as M(day2net.cluster.network), at the next hook or at the end of the run.
author: day2net.cluster contributors (!UNKNOWN)
extends_documentation_fragment:
  - day2net.cluster.options.resume
  - day2net.cluster.cluster
  - kubernetes.core.k8s_auth_options
"""

EXAMPLES = r"""
- name: Go on
  day2net.cluster.resume:
    run: "{{ change.paused.run }}"
  register: change
"""

RETURN = r"""
paused:
  description: The next hook, as M(day2net.cluster.network) returns it.
  type: dict
  returned: unless the run has ended
"""

from ..module_utils._commands import entry


def main() -> None:
    entry.main("resume")


if __name__ == "__main__":
    main()
