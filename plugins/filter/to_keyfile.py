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
  - A key whose value is null is left out. A section whose value is null is written with no keys.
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

from collections.abc import Callable, Iterator, Mapping

from ansible.errors import AnsibleFilterError

from ..module_utils._node.keyfile import Keyfile, KeyfileError, list_value, render

_NUMBERED = {"addresses": "address", "address": "address", "routes": "route", "route": "route"}


def to_keyfile(sections: object) -> str:
    try:
        return render(_as_keyfile(sections))
    except KeyfileError as error:
        raise AnsibleFilterError(f"to_keyfile: {error}") from None


def _as_keyfile(sections: object) -> Keyfile:
    if not isinstance(sections, Mapping):
        raise _wrong_type(sections, "the input must be a dictionary of sections")
    keyfile: Keyfile = {}
    for section, entries in sections.items():
        if entries is not None and not isinstance(entries, Mapping):
            raise _wrong_type(entries, f"[{section}] must be a dictionary of keys")
        written = keyfile.setdefault(str(section), {})
        for key, value in (entries or {}).items():
            for name, text in _entries(str(section), str(key), value):
                if name in written:
                    raise KeyfileError(f"[{section}] {name}: given twice, counting the items of a list")
                written[name] = text
    return keyfile


def _entries(section: str, key: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, (list, tuple)):
        items = [_scalar(section, key, item) for item in value]
        if section in ("ipv4", "ipv6") and key in _NUMBERED:
            # As one list, the second address would be taken for the first one's gateway.
            yield from ((f"{_NUMBERED[key]}{number}", item) for number, item in enumerate(items, start=1))
        else:
            yield key, ",".join(items) if section == "bond" else list_value(items)
    elif value is not None:
        yield key, _scalar(section, key, value)


def _scalar(section: str, key: str, value: object) -> str:
    if isinstance(value, bool):
        return str(int(value)) if section == "bond" else str(value).lower()
    if isinstance(value, int) and ("mac-address" in key or key == "ad_actor_system"):
        raise KeyfileError(f"[{section}] {key}: YAML read this MAC address as a number; put it in quotes")
    # A vaulted value is text too; its class differs between Ansible versions.
    if isinstance(value, (str, int)) or type(value).__name__ in ("AnsibleVaultEncryptedUnicode", "EncryptedString"):
        return str(value)
    raise _wrong_type(value, f"[{section}] {key}: the value must be text, a whole number, a boolean or a list of them")


def _wrong_type(value: object, message: str) -> KeyfileError:
    str(value)  # An undefined variable raises its own error here, which names it.
    return KeyfileError(message)


class FilterModule:
    def filters(self) -> dict[str, Callable[[object], str]]:
        return {"to_keyfile": to_keyfile}
