"""Fuzzes the keyfile reader, and compares it with GLib's own where libglib is installed.

atheris is not among the development tools. Run this from the checkout, in a virtual environment that has it:

    python -m tools.fuzz_keyfile -max_total_time=60 [CORPUS_FOLDER]
"""

from __future__ import annotations

import ctypes
import ctypes.util
import importlib
import itertools
import sys
from typing import Any

_KEEP_TRANSLATIONS = 2
# Every second input is spelled with these, which reaches the settings far sooner than bytes do.
_WORDS = (
    *"\n\n\n[]=#;,/\\ \t\r\f\v!&|*:-0é",
    *("\n[connection]\n", "\n[ethernet]\n", "\n[802-3-ethernet]\n", "\n[ipv4]\n", "\n[ipv6]\n", "\n[bond]\n"),
    *("\n[vlan]\n", "\n[match]\n", "\ntype=", "\nmode=", "\nmtu=", "\nid=", "\nmaster=", "\ninterface-name="),
    *("\nmac-address=", "\naddress1=", "\naddresses=", "\nroute0=", "\nroute0_options=", "\ndns=", "\ngateway="),
    *("\nEncoding=", "\nmiimon=", "\npsk=", "UTF-8", "bond", "vlan", "table", "24", "192.0.2.1", "fd00::1", "eno1"),
)


class Glib:
    def __init__(self, library: str) -> None:
        self.lib = lib = ctypes.CDLL(library)
        pointer, text = ctypes.c_void_p, ctypes.c_char_p
        signatures: tuple[tuple[Any, Any, Any], ...] = (
            (lib.g_key_file_new, pointer, []),
            (lib.g_key_file_free, None, [pointer]),
            (lib.g_key_file_load_from_data, ctypes.c_int, [pointer, text, ctypes.c_size_t, ctypes.c_int, pointer]),
            (lib.g_key_file_get_groups, ctypes.POINTER(text), [pointer, pointer]),
            (lib.g_key_file_get_keys, ctypes.POINTER(text), [pointer, text, pointer, pointer]),
            (lib.g_key_file_get_value, pointer, [pointer, text, text, pointer]),
            (lib.g_strfreev, None, [pointer]),
            (lib.g_free, None, [pointer]),
        )
        for function, result, arguments in signatures:
            function.restype, function.argtypes = result, arguments

    def parse(self, data: bytes) -> dict[str, dict[str, str]] | None:
        lib, handle = self.lib, self.lib.g_key_file_new()
        try:
            if not lib.g_key_file_load_from_data(handle, data, len(data), _KEEP_TRANSLATIONS, None):
                return None
            return {
                group.decode(): {
                    key.decode(): self._take_text(lib.g_key_file_get_value(handle, group, key, None))
                    for key in self._take_list(lib.g_key_file_get_keys(handle, group, None, None))
                }
                for group in self._take_list(lib.g_key_file_get_groups(handle, None))
            }
        finally:
            lib.g_key_file_free(handle)

    def _take_list(self, array: Any) -> list[bytes]:
        items = list(itertools.takewhile(lambda item: item is not None, (array[at] for at in itertools.count())))
        self.lib.g_strfreev(array)
        return items

    def _take_text(self, pointer: int) -> str:
        text = ctypes.string_at(pointer).decode()
        self.lib.g_free(pointer)
        return text


def main() -> None:
    atheris = importlib.import_module("atheris")
    with atheris.instrument_imports(include=["plugins"]):
        keyfile, profile, readback = (
            importlib.import_module(f"plugins.module_utils._node.{name}") for name in ("keyfile", "profile", "readback")
        )
    library = ctypes.util.find_library("glib-2.0")
    glib = Glib(library) if library else None
    print("Comparing with GLib." if glib else "No libglib here: not comparing with it.", file=sys.stderr)

    def check(data: bytes) -> None:
        if data[:1] and data[0] % 2:
            text = "".join(_WORDS[byte % len(_WORDS)] for byte in data[1:])
        else:
            text = data.decode(errors="replace")
        try:
            parsed = keyfile.parse(text)
        except keyfile.KeyfileError:
            parsed = None
        # GLib cuts a line short at a NUL, which we refuse.
        if glib and "\0" not in text:
            assert parsed == glib.parse(text.encode()), ascii(text)
        if parsed is None:
            return
        read = profile.Profile("/fuzz", parsed)
        read.fits("eno1", "52:54:00:12:34:56")
        short = profile.Profile("/fuzz", profile.with_canonical_sections(parsed))
        assert all("as invalid" in line for line in readback.differences(read, short)), ascii(text)
        # A carriage return that no line feed follows stays in the value, and cannot be written again.
        if not any(value.endswith("\r") for entries in parsed.values() for value in entries.values()):
            assert keyfile.parse(keyfile.render(parsed)) == parsed, ascii(text)

    atheris.Setup(sys.argv, check)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
