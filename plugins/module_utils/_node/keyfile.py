"""The syntax of NetworkManager's keyfiles, which is GLib's. Standard library only, because nodes run it.

A value is the text after "=" as it stands in the file, escapes included. Only the setting knows whether it is a
string or a list, so this is the one form in which a key that we do not know can be carried over unharmed.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

Keyfile = dict[str, dict[str, str]]

MASK = "********"
# GLib's idea of white space. str.strip() alone would also take a vertical tab and the Unicode spaces.
SPACE = " \t\n\f\r"

_HEADER = re.compile(r"\[([^\]]*)\][ \t]*")
_SECTION = re.compile(r"[^\[\]\x00-\x1f\x7f]+")
_KEY = re.compile(r"[^\[\]]*[^\[\] ](\[[\w.@-]*\])?")
_SURROGATE = re.compile("[\ud800-\udfff]")
_UNESCAPED = {"s": " ", "n": "\n", "t": "\t", "r": "\r", "\\": "\\"}
_ESCAPES = str.maketrans({"\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r"})
_SECRET_KEY = re.compile(
    r"passw|passphrase|secret|credential|(private|preshared|api)[-_]?key|wep-key[0-9]"
    r"|(^|[-_.])(psk|pin|cak)$|[-_.]token$",
    re.IGNORECASE,
)


class KeyfileError(ValueError):
    """Names the place and the cause. It never quotes a value, which may be a secret."""


def parse(text: str) -> Keyfile:
    """Parse a keyfile.

    A repeated section continues the earlier one, and of a repeated key the last wins. Comments are dropped.
    """
    keyfile: Keyfile = {}
    section = None
    for number, line in enumerate(re.split(r"\r?\n", text), start=1):
        try:
            section = _read_line(line.lstrip(SPACE), keyfile, section)
        except KeyfileError as error:
            hint = "; a carriage return alone does not end a line" if "\r" in line else ""
            raise KeyfileError(f"line {number}: {error}{hint}") from None
    return keyfile


def _read_line(line: str, keyfile: Keyfile, section: str | None) -> str | None:
    """Returns the section that the next line belongs to."""
    if "\0" in line:
        raise KeyfileError("has a NUL character; a keyfile is UTF-8 text")
    if not line or line.startswith("#"):
        return section
    if _SURROGATE.search(line):
        raise KeyfileError("is not UTF-8 text")
    if section is None and line.startswith("\ufeff"):
        raise KeyfileError("starts with a byte order mark, for which NetworkManager refuses the file; remove it")
    if header := _HEADER.fullmatch(line):
        return _open_section(header[1], keyfile)
    _read_pair(line, keyfile, section)
    return section


def _open_section(name: str, keyfile: Keyfile) -> str:
    if not _SECTION.fullmatch(name):
        raise KeyfileError("the section name is empty, or has a bracket or a control character")
    keyfile.setdefault(name, {})
    return name


def _read_pair(line: str, keyfile: Keyfile, section: str | None) -> None:
    key, equals, value = line.partition("=")
    if not key or not equals:
        raise KeyfileError("is not a [section], a key=value pair or a comment that starts with #")
    if section is None:
        raise KeyfileError("a key comes before the first [section]")
    key, value = key.rstrip(SPACE), value.lstrip(SPACE)
    if not _KEY.fullmatch(key):
        raise KeyfileError("the key has a misplaced bracket")
    if key == "Encoding" and section == next(iter(keyfile)) and value.lower() != "utf-8":
        raise KeyfileError("names an encoding other than UTF-8")
    keyfile[section][key] = value


def render(keyfile: Keyfile) -> str:
    """Raises KeyfileError for anything that `parse` would not give back as it is."""
    blocks: list[str] = []
    for position, (section, entries) in enumerate(keyfile.items(), start=1):
        header = f"[{section}]\n"
        if not _reads_as(header, {section: {}}):
            raise KeyfileError(f"section {position}: the name is empty, or has a bracket or a control character")
        # GLib gives the key Encoding a meaning in the first section alone.
        before: Keyfile = {"": {}} if blocks else {}
        lines = [_line(section, index, entry, before) for index, entry in enumerate(entries.items(), start=1)]
        blocks.append(header + "".join(lines))
    return "\n".join(blocks)


def _line(section: str, position: int, entry: tuple[str, str], before: Keyfile) -> str:
    key, value = entry
    header, line = f"[{section}]\n", f"{key}={value}\n"
    # A bad key is not quoted: it may be a whole "key=secret" line.
    if not _reads_as(f"{header}{key}=UTF-8\n", {section: {key: "UTF-8"}}):
        raise KeyfileError(
            f"[{section}] key {position}: a key cannot be empty, start with #, start or end with white space, "
            "or have =, a bracket or a line break"
        )
    if not isinstance(value, str):
        raise KeyfileError(f"[{section}] {key}: the value is {type(value).__name__}, not text")
    if "\n" in value or value.endswith("\r"):
        raise KeyfileError(rf"[{section}] {key}: the value has a line break; write it as \n or \r")
    if value != value.lstrip(SPACE):
        raise KeyfileError(rf"[{section}] {key}: the value starts with white space; write it as \s or \t")
    try:
        _read_line(line[:-1], {**before, section: {}}, section)
    except KeyfileError as error:
        raise KeyfileError(f"[{section}] {key}: {error}") from None
    return line


def _reads_as(text: str, expected: Keyfile) -> bool:
    try:
        return parse(text) == expected
    except KeyfileError:
        return False


def masked(keyfile: Keyfile) -> Keyfile:
    """Return the keyfile with its secrets masked.

    Secrets are recognised by name, which also covers settings that we do not know.
    """
    return {
        section: {key: MASK if value and _is_secret(section, key) else value for key, value in entries.items()}
        for section, entries in keyfile.items()
    }


def masked_keys(keyfile: Keyfile) -> list[str]:
    """Return the secrets whose value is the mask, as in a file that was copied from a diff."""
    return [
        f"{section}.{key}"
        for section, entries in keyfile.items()
        for key, value in entries.items()
        if value.strip() == MASK and _is_secret(section, key)
    ]


def _is_secret(section: str, key: str) -> bool:
    # password-flags and its like only say where the secret is kept.
    return section == "vpn-secrets" or (not key.endswith("-flags") and bool(_SECRET_KEY.search(key)))


def as_string(value: str) -> str:
    """Return the value with its escapes resolved.

    Empty if one is invalid, because NetworkManager then ignores the key.
    """
    try:
        return re.sub(r"\\(.?)", lambda found: _UNESCAPED[found[1]], value)
    except KeyError:
        return ""


def as_list(value: str) -> list[str]:
    """Return the items of a list that ";" separates, without the empty ones."""
    escapes = {**_UNESCAPED, ";": ";"}
    return [
        re.sub(r"\\(.)", lambda found: escapes.get(found[1], found[0]), item)
        for item in re.findall(r"(?:\\.|[^;])+", value)
    ]


def as_integer(value: str, low: int, high: int) -> int | None:
    """Return a number as C reads it, so 0x10 is 16 and 010 is 8. None for what NetworkManager would ignore."""
    for base, digits in ((16, "0[xX][0-9a-fA-F]{1,32}"), (8, "0[0-7]{0,32}"), (10, "[1-9][0-9]{0,32}")):
        if re.fullmatch(f"[+-]?{digits}", value.strip(SPACE)):
            return int(value, base) if low <= int(value, base) <= high else None
    return None


def as_decimal(value: str, high: int) -> int | None:
    """Return a number inside a value, such as a prefix or a metric, where a leading zero means nothing."""
    return int(value) if re.fullmatch("[0-9]{1,32}", value) and int(value) <= high else None


def as_boolean(value: str) -> bool | None:
    """Parse a boolean. Return None for what NetworkManager would ignore, which includes yes, no and False."""
    return {"true": True, "1": True, "false": False, "0": False}.get(value.strip(SPACE))


def list_value(items: Iterable[str]) -> str:
    """Join items into a keyfile list. This is the inverse of `as_list`."""
    escaped = (item.translate(_ESCAPES).replace(";", "\\;") for item in items)
    return "".join(re.sub("^ ", r"\\s", item) + ";" for item in escaped)
