#!/usr/bin/python
# Copyright (c) the day2net.cluster contributors
# GNU General Public License v3.0 or later (see LICENSE)
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: nm_keyfiles
short_description: Change a node's NetworkManager keyfiles as one transaction
version_added: 0.1.0
description:
  - Writes and removes files in /etc/NetworkManager/system-connections, all or none, even across a power cut.
  - Refuses files that NetworkManager would ignore, misread or not activate at the next boot.
  - Nothing is reloaded and nothing reboots. For the primary interface, use the role C(day2net.cluster.bond_primary).
author: day2net.cluster contributors (!UNKNOWN)
extends_documentation_fragment:
  - day2net.cluster.options.nm_keyfiles
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
  diff_mode:
    description: Shows each file before and after, with secrets masked.
    support: full
"""

EXAMPLES = r"""
- name: Replace a profile
  day2net.cluster.nm_keyfiles:
    files:
      - name: storage.nmconnection
        settings:
          connection: {id: storage, type: ethernet, interface-name: ens6}
          ipv4: {method: manual, address1: 198.51.100.11/24}
      - {name: ens6.nmconnection, state: absent}
"""

RETURN = r"""
ready:
  description: Whether the files are in place.
  type: bool
  returned: always
findings:
  description: Errors and warnings, as for M(day2net.cluster.network).
  type: list
  elements: dict
  returned: always
paths:
  description: The files that change.
  type: list
  elements: str
  returned: once the node has been read
backup:
  description: The folder that keeps the replaced files.
  type: str
  returned: changed
"""

from ..module_utils._base.documents import Json
from ..module_utils._base.unlogged import UnloggedModule
from ..module_utils._node.keyfile_set import apply_keyfiles
from ..module_utils._node.requests import KeyfileEntry, KeyfilesRequest
from ..module_utils._schema.node_options import NM_KEYFILES
from ..module_utils._schema.schema import argument_spec


def read_request(params: Json) -> KeyfilesRequest:
    files = [
        KeyfileEntry(entry["name"], entry["state"] == "absent", entry["content"], entry["settings"], entry["mode"])
        for entry in params["files"]
    ]
    return KeyfilesRequest(files, params["root"], params["accept"])


def main() -> None:
    module = UnloggedModule(argument_spec(NM_KEYFILES), supports_check_mode=True)
    result = apply_keyfiles(read_request(module.params), module.check_mode)
    (module.fail_json if result.pop("failed") else module.exit_json)(**result)


if __name__ == "__main__":
    main()
