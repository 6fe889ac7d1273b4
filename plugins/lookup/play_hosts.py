# Copyright (c) the day2net.cluster contributors
# GNU General Public License v3.0 or later (see LICENSE)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
name: play_hosts
short_description: Give a play its host pattern, and fail if that selects no host
version_added: 2.0.0
description:
  - Ansible skips a play that has no hosts, and exits with 0. The playbooks take their C(hosts) from this lookup, so
    that a misspelt pattern, or a C(--limit) that leaves no host, fails instead.
  - From then on, ansible-playbook polls its tasks 50 times a second instead of 1000, which saves CPU while a task waits
    for nodes. An C(internal_poll_interval) in C(ansible.cfg) takes precedence.
author: day2net.cluster contributors (!UNKNOWN)
options:
  _terms:
    description: The variable that holds the pattern, C(day2net_clusters) or C(day2net_node_hosts).
    type: list
    elements: str
    required: true
  until_stopped:
    description:
      Set this for a play that runs the role watch. ansible-playbook then ends the play in order on SIGTERM or Ctrl-C,
      prints each line at once, and polls its tasks only ten times a second.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Run on the same clusters as the collection's playbooks
  hosts: "{{ lookup('day2net.cluster.play_hosts', 'day2net_clusters') }}"
  connection: local
  roles:
    - day2net.cluster.verify
"""

RETURN = r"""
_raw:
  description: The host pattern.
  type: list
  elements: str
"""

from typing import Any

from ansible.errors import AnsibleLookupError
from ansible.inventory.manager import InventoryManager
from ansible.plugins.lookup import LookupBase

from ..module_utils._base.documents import Json
from ..module_utils._commands.options import VARIABLE_PREFIX, VARIABLES
from ..module_utils._schema.schema import is_blank
from ..plugin_utils._service import poll_less_often, prepare_process

_VARIABLES = ("day2net_clusters", "day2net_node_hosts")


class LookupModule(LookupBase):
    def run(self, terms: list[str], variables: Json | None = None, **kwargs: Any) -> list[str]:
        # A play's hosts are all that ansible-playbook's own process evaluates.
        poll_less_often()
        if kwargs.get("until_stopped"):
            prepare_process()
        return [self._checked_pattern(name, variables or {}) for name in terms]

    def _checked_pattern(self, name: str, variables: Json) -> str:
        pattern = self._pattern(name, variables)
        inventory = self._inventory(variables["groups"])
        if not inventory.get_hosts(pattern):
            raise AnsibleLookupError(
                f"{name} is {pattern}, which matches no host. Check its spelling, and the inventory that -i names."
            )
        limit = variables.get("ansible_limit")
        inventory.subset(limit or None)
        if not inventory.get_hosts(pattern):
            raise AnsibleLookupError(
                f"--limit {limit} leaves no host, because {name} is {pattern}. "
                f"Choose hosts with -e {name}=PATTERN. To change only some nodes of a cluster, use day2net_limit."
            )
        return pattern

    def _pattern(self, name: str, variables: Json) -> str:
        if name not in _VARIABLES:
            raise AnsibleLookupError(f"{name} holds no host pattern. Use one of: {', '.join(_VARIABLES)}.")
        default = VARIABLES[name.removeprefix(VARIABLE_PREFIX)].default
        if name not in variables and default is None:
            raise AnsibleLookupError(f"Set {name} to the nodes to change; it has no default.")
        given = self._templar.template(variables.get(name, default))
        pattern = ",".join(map(str, given)) if isinstance(given, list) else given
        if is_blank(pattern):
            raise AnsibleLookupError(f"{name} is blank, which is ambiguous. Give a host pattern.")
        return str(pattern)

    def _inventory(self, groups: Json) -> InventoryManager:
        """Build an inventory from the run's groups, because a lookup is not given the inventory itself."""
        inventory = InventoryManager(self._loader, parse=False)
        for group, hosts in groups.items():
            inventory.add_group(group)
            for host in hosts:
                inventory.add_host(host, group=group)
        return inventory
