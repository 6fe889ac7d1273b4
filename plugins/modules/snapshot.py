#!/usr/bin/python
# Copyright (c) the day2net.cluster contributors
# GNU General Public License v3.0 or later (see LICENSE)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: snapshot
short_description: Save the cluster objects that a run reads in a folder
version_added: 1.0.0
description:
  - Changes nothing on the cluster, reads no Secret, and masks the secrets in other objects.
  - The option C(snapshot) of the other modules reads such a folder instead of the cluster.
author: day2net.cluster contributors (!UNKNOWN)
extends_documentation_fragment:
  - day2net.cluster.options.snapshot
  - day2net.cluster.cluster
  - kubernetes.core.k8s_auth_options
"""

EXAMPLES = r"""
- name: Take a snapshot
  day2net.cluster.snapshot:
    output_dir: snapshots/production
"""

RETURN = r"""
findings:
  description: Errors and warnings, as for M(day2net.cluster.network).
  type: list
  elements: dict
  returned: always
"""

from ..module_utils._commands import entry


def main() -> None:
    entry.main("snapshot")


if __name__ == "__main__":
    main()
