#!/usr/bin/python
# Copyright (c) the day2net.cluster contributors
# GNU General Public License v3.0 or later (see LICENSE)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: primary_bond_step
short_description: The node's side of the role bond_primary (used by the roles)
version_added: 0.1.0
description:
  - Private to M(day2net.cluster.primary_bond). Its options and results may change in any release.
author: day2net.cluster contributors (!UNKNOWN)
options:
  step:
    description: The step to take.
    type: str
    required: true
    choices: [plan, swap, reboot, status, confirm, roll_back, dismiss]
  request:
    description: The step's input.
    type: dict
    required: true
attributes:
  check_mode:
    description: Only the steps that read are taken.
    support: full
  diff_mode:
    description: The step V(plan) returns the keyfile diff.
    support: full
"""

EXAMPLES = r"""
- name: Read the guard's state
  day2net.cluster.primary_bond_step:
    step: status
    request: {}
"""

RETURN = r"""
findings:
  description: The problems that prevent the step.
  type: list
  elements: dict
  returned: always
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.documents import Json
from ..module_utils._node.bond_profiles import Bond
from ..module_utils._node.bond_steps import STEPS, BondSteps
from ..module_utils._node.requests import BondChange, StepRequest


def read_request(given: Json) -> StepRequest:
    return StepRequest(
        change=_read_change(given) if given.get("bond") else None,
        paths=given.get("paths", []),
        node_addresses=given.get("node_addresses", []),
        reason=given.get("reason", ""),
        reboot=given.get("reboot", False),
    )


def _read_change(given: Json) -> BondChange:
    values, bond = given["bond"], None
    if values["state"] != "absent":
        bond = Bond(values["name"], values["mode"], tuple(values["ports"]), values["options"] or {})
    return BondChange(bond, given["accept"], given["confirm_timeout"])


def main() -> None:
    spec = {
        "step": {"type": "str", "required": True, "choices": list(STEPS)},
        "request": {"type": "dict", "required": True},
    }
    module = AnsibleModule(spec, supports_check_mode=True)
    if module.check_mode and module.params["step"] not in ("plan", "status"):
        module.exit_json(changed=True, findings=[])
    module.exit_json(**BondSteps().take(module.params["step"], read_request(module.params["request"])))


if __name__ == "__main__":
    main()
