# Copyright (c) the day2net.cluster contributors
# GNU General Public License v3.0 or later (see LICENSE)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
name: to_keyfile
short_description: Write a NetworkManager keyfile
version_added: 0.1.0
description:
  - Turns a dictionary of sections into the text of a keyfile, in the order given.
  - Text is written as it is, so a backslash starts an escape. Whole numbers are written in decimal.
  - Booleans become C(true) and C(false), except in the section C(bond), whose options take C(1) and C(0).
  - Each item of a list is escaped and ends in C(;). In the section C(bond), commas join the items.
  - A list under C(addresses) or C(routes) in C(ipv4) or C(ipv6) becomes the numbered keys that NetworkManager reads,
    such as C(address1) and C(address2).
  - A key whose value is null is omitted. A section whose value is null is written with no keys.
  - Anything that would not read back the same, such as a line break in a value, is an error.
    Settings are not validated.
notes:
  - Quote MAC addresses. YAML reads one like C(52:54:00:12:34:56) as a number, which this filter refuses.
author: day2net.cluster contributors (!UNKNOWN)
options:
  _input:
    description: The sections by name, each a dictionary of key to value.
    type: dict
    required: true
"""

EXAMPLES = r"""
- name: Render a profile
  ansible.builtin.set_fact:
    storage_keyfile: "{{ profile | day2net.cluster.to_keyfile }}"
  vars:
    profile:
      connection: {id: storage, type: ethernet, interface-name: eno3, autoconnect: true}
      ethernet: {mtu: 9000}
      ipv4: {method: manual, addresses: [192.0.2.10/24], dns: [192.0.2.53, 192.0.2.54]}
"""

RETURN = r"""
_value:
  description: The text of the keyfile.
  type: str
"""

from collections.abc import Callable

from ansible.errors import AnsibleFilterError

from ..module_utils._node.keyfile import KeyfileError, render
from ..module_utils._node.settings import as_keyfile


def to_keyfile(sections: object) -> str:
    try:
        return render(as_keyfile(sections))
    except KeyfileError as error:
        raise AnsibleFilterError(f"to_keyfile: {error}") from None


class FilterModule:
    def filters(self) -> dict[str, Callable[[object], str]]:
        return {"to_keyfile": to_keyfile}
