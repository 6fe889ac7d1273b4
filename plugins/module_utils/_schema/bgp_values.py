"""Parsers for the values of BGP policy. Each returns the canonical spelling or raises BadValueError."""

from __future__ import annotations

import ipaddress
import re
from typing import Any

from . import values
from .schema import BadValueError, as_text, shown

ASN_BOUNDS = (1, 2**32 - 1)
EXTERNAL, INTERNAL = "external", "internal"

_LONGEST_PASSWORD = 80  # the kernel's limit for TCP MD5
# frr-k8s takes numbers alone.
_WELL_KNOWN = {
    "graceful-shutdown": "65535:0",
    "blackhole": "65535:666",
    "no-export": "65535:65281",
    "no-advertise": "65535:65282",
    "local-as": "65535:65283",
    "no-peer": "65535:65284",
}


def peer_asn(value: Any) -> int | str:
    word = str(value).strip().lower()
    if word in (EXTERNAL, INTERNAL):
        return word
    fix = f"Use {ASN_BOUNDS[0]} to {ASN_BOUNDS[1]}, {EXTERNAL} or {INTERNAL}."
    try:
        number = values.asn(value)
    except BadValueError as error:
        raise BadValueError(str(error), error.fix or fix, error.code) from None
    if not ASN_BOUNDS[0] <= number <= ASN_BOUNDS[1]:
        raise BadValueError(f"{number} is out of range", fix)
    return number


def community(value: Any) -> str:
    text = as_text(value).lower()
    if text in _WELL_KNOWN:
        return _WELL_KNOWN[text]
    if re.fullmatch(r"[0-9]{1,5}:[0-9]{1,5}|(large:)?[0-9]{1,10}(:[0-9]{1,10}){2}", text):
        numbers = [int(part) for part in text.removeprefix("large:").split(":")]
        prefix, limit = ("", 2**16) if len(numbers) == 2 else ("large:", 2**32)
        if max(numbers) < limit:
            return prefix + ":".join(map(str, numbers))
    fix = f'Give "A:B" with each up to 65535, "large:A:B:C", or one of: {", ".join(_WELL_KNOWN)}.'
    raise BadValueError(f"{shown(text)} is not a community", fix)


def password(value: Any) -> str:
    """Never quoted. frr-k8s pastes it into a line of FRR's configuration, where it must be one word."""
    if not isinstance(value, str):
        raise BadValueError("YAML did not read this as text", "In the variables, quote it.", "value-needs-quotes")
    text = value.strip()
    if not re.fullmatch(rf"[!-~]{{1,{_LONGEST_PASSWORD}}}", text):
        fix = f"Use up to {_LONGEST_PASSWORD} ASCII letters, digits and punctuation marks, with no space."
        raise BadValueError("FRR cannot use this password", fix)
    return text


def router_id(value: Any) -> str:
    address = ipaddress.ip_address(values.ip(value))
    if address.version != 4 or address.is_unspecified:
        raise BadValueError(
            f"{address} is not a router ID", "Give the router ID as an IPv4 address other than 0.0.0.0."
        )
    return str(address)
