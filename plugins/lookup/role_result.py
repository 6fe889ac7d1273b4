# Copyright (c) the day2net.cluster contributors
# GNU General Public License v3.0 or later (see LICENSE)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
name: role_result
short_description: Combine the results of a role's tasks (used by the roles)
version_added: 2.0.0
description:
  - Returns the value that the roles set in C(day2net_result).
author: day2net.cluster contributors (!UNKNOWN)
options:
  _terms:
    description: >-
      The names under which the results of this collection's modules are registered, in the order in which they ran.
      Any may be unset. Names spare Ansible the templating of large results.
    type: list
    elements: str
    required: true
"""

EXAMPLES = r"""
- name: Set day2net_result
  ansible.builtin.set_fact:
    day2net_result: "{{ lookup('day2net.cluster.role_result', 'change', 'health') }}"
"""

RETURN = r"""
_raw:
  description: The combined result.
  type: list
  elements: dict
"""

from typing import Any

from ansible.plugins.lookup import LookupBase

from ..module_utils._base.documents import Json
from ..plugin_utils._outcome import combine, registered_results


class LookupModule(LookupBase):
    def run(self, terms: list[str], variables: Json | None = None, **kwargs: Any) -> list[Json]:
        return [combine(registered_results(variables or {}, terms))]
