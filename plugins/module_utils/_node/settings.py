"""Sections as people write them in YAML, turned into a keyfile's text values."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from .keyfile import Keyfile, KeyfileError, list_value

_NUMBERED = {"addresses": "address", "address": "address", "routes": "route", "route": "route"}


def as_keyfile(sections: object) -> Keyfile:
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
            # In a single list, the second address would be read as the first one's gateway.
            yield from ((f"{_NUMBERED[key]}{number}", item) for number, item in enumerate(items, start=1))
        else:
            yield key, ",".join(items) if section == "bond" else list_value(items)
    elif value is not None:
        yield key, _scalar(section, key, value)


def _scalar(section: str, key: str, value: object) -> str:
    if isinstance(value, bool):
        return str(int(value)) if section == "bond" else str(value).lower()
    if isinstance(value, int) and ("mac-address" in key or key == "ad_actor_system"):
        raise KeyfileError(f"[{section}] {key}: YAML read this MAC address as a number; quote it")
    if isinstance(value, float):
        raise KeyfileError(f"[{section}] {key}: YAML read this as a number with a fraction; quote it")
    # A vaulted value is text too; its class differs between Ansible versions.
    if isinstance(value, (str, int)) or type(value).__name__ in ("AnsibleVaultEncryptedUnicode", "EncryptedString"):
        return str(value)
    raise _wrong_type(value, f"[{section}] {key}: the value must be text, a whole number, a boolean or a list of them")


def _wrong_type(value: object, message: str) -> KeyfileError:
    str(value)  # An undefined variable raises its own error here, which names it.
    return KeyfileError(message)
