# Copyright (c) the day2net.cluster contributors
# GNU General Public License v3.0 or later (see LICENSE)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
name: from_keyfile
short_description: Read a NetworkManager keyfile
version_added: 0.1.0
description:
  - Reads the text as NetworkManager does. Of a repeated key the last wins, and only C(#) starts a comment.
  - Every value is the text after C(=) as it stands in the file, with its escapes and list separators.
    P(day2net.cluster.to_keyfile#filter) writes it back unchanged. Comments are not kept.
  - Text that NetworkManager could not parse is an error that names the line. Settings are not validated.
  - The result holds any secrets of the file.
author: day2net.cluster contributors (!UNKNOWN)
options:
  _input:
    description: The text of a keyfile.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Read a profile
  ansible.builtin.slurp:
    src: /etc/NetworkManager/system-connections/eno1.nmconnection
  register: eno1
  no_log: true

- name: Show how it gets its address
  ansible.builtin.debug:
    msg: "{{ (eno1.content | b64decode | day2net.cluster.from_keyfile).ipv4.method }}"
"""

RETURN = r"""
_value:
  description: The sections by name, each a dictionary of key to text.
  type: dict
"""

from collections.abc import Callable

from ansible.errors import AnsibleFilterError

from ..module_utils._node.keyfile import Keyfile, KeyfileError, parse


def from_keyfile(text: object) -> Keyfile:
    if not isinstance(text, str):
        str(text)  # An undefined variable raises its own error here, which names it.
        raise AnsibleFilterError("from_keyfile takes the text of a keyfile; after slurp, pass content | b64decode")
    try:
        return parse(text)
    except KeyfileError as error:
        raise AnsibleFilterError(f"from_keyfile: {error}") from None


class FilterModule:
    def filters(self) -> dict[str, Callable[[object], Keyfile]]:
        return {"from_keyfile": from_keyfile}
