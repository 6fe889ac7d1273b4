"""Parsers for single values. Each returns the canonical spelling or raises BadValueError."""

from __future__ import annotations

import ipaddress
import re
from datetime import date, datetime
from typing import Any

from .._base.names import NAME_LIMIT
from . import bonds
from .schema import BadValueError, as_dict, as_int, as_text, is_blank, shown
from .spelling import nearest

_DNS_LABEL = r"[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_DNS_NAME = rf"{_DNS_LABEL}(\.{_DNS_LABEL})*"
_LABEL_VALUE = r"[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?"
_LABEL_KEY = rf"({_DNS_NAME}/)?{_LABEL_VALUE}"
_MOMENT = re.compile(
    r"(?P<day>\d{4}-\d\d-\d\d)(T|\s+)(?P<hour>\d\d?)(?P<minute>:\d\d(:\d\d)?)(\.\d+)?"
    r"\s*((?P<utc>Z|UTC)|(?P<hours_off>[+-]\d\d):?(?P<minutes_off>\d\d)?)?",
    re.IGNORECASE | re.ASCII,
)


def _matching(value: Any, pattern: str, limit: int, allowed: str) -> str:
    text = as_text(value)
    if len(text) > limit or not re.fullmatch(pattern, text):
        raise BadValueError(f"{shown(text)} is not a valid name", f"Use up to {limit} {allowed}.")
    return text


def dns_label(value: Any) -> str:
    return _matching(value, _DNS_LABEL, 63, "lower-case letters, digits and inner dashes")


def dns_name(value: Any) -> str:
    return _matching(value, _DNS_NAME, 253, "lower-case letters, digits, inner dashes and dots")


def word(value: Any) -> str:
    text = as_text(value)
    if not re.fullmatch(r"[\x21-\x7e]+", text):
        raise BadValueError(f"{shown(text)} is not one word", "Give a list, with ASCII and no space in each item.")
    return text


def description(value: Any) -> str:
    text = as_text(value)
    if "{{" in text:
        raise BadValueError("nmstate reads {{ in a policy as the start of a capture", "Remove the braces.")
    return text


def localnet_name(value: Any) -> str:
    return _matching(value, r"[^\s,:]+", 253, "characters, with no space, comma or colon")


def secret_name(value: Any) -> str:
    """Never quoted, since what is not a Secret's name may be the password itself."""
    try:
        return dns_name(value)
    except BadValueError as error:
        fix = (
            "Put the password in a Secret, and give that Secret's name as text: lower-case letters, digits and dashes."
        )
        raise BadValueError("this is not a valid name for a Secret", fix, error.code) from None


def label_value(value: Any) -> str:
    return _matching(value, _LABEL_VALUE, 63, "letters, digits, inner dashes, underscores and dots")


def vrf_network_name(value: Any) -> str:
    name = as_text(value)
    if len(name) > NAME_LIMIT:
        message = f"{shown(name)} has {len(name)} characters; a VRF name allows {NAME_LIMIT}"
        raise BadValueError(message, code="vrf-name-not-predictable")
    if name == "default":
        raise BadValueError('"default" is the name of the main VRF', code="vrf-name-not-predictable")
    return dns_label(name)


def fitting_name(name: str) -> str:
    """Return a shorter name to suggest, which keeps a VLAN's id."""
    stem, dot, suffix = name.rpartition(".")
    if not (stem and suffix.isdecimal() and len(suffix) <= 4):
        return name[:NAME_LIMIT]
    return stem[-(NAME_LIMIT - len(suffix) - 1) :].split("-", 1)[-1] + dot + suffix


def interface_name(value: Any) -> str:
    name = as_text(value)
    if re.search(r"[\s/:]|[^\x21-\x7e]", name) or name in (".", ".."):
        raise BadValueError(f"{shown(name)} is not an interface name", "Use ASCII with no space, slash or colon.")
    if len(name) > NAME_LIMIT:
        raise BadValueError(
            f"{shown(name)} has {len(name)} characters; the kernel allows {NAME_LIMIT}",
            f'Use a name that fits, such as "{fitting_name(name)}".',
            "interface-name-too-long",
        )
    return name


def labels(value: Any) -> dict[str, str]:
    clean = {}
    for key, given in as_dict(value).items():
        # A label that YAML misread matches no node, and is refused for that.
        text = str(given).lower() if isinstance(given, int) else as_text("" if given is None else given)
        name = as_text(key)
        if not re.fullmatch(_LABEL_KEY, name) or not re.fullmatch(f"({_LABEL_VALUE})?", text):
            raise BadValueError(f"{shown(name)}: {shown(text)} is not a label", "Give plain label keys and values.")
        clean[name] = text
    return dict(sorted(clean.items()))


def label_key(value: Any) -> str:
    key = as_text(value)
    if not re.fullmatch(_LABEL_KEY, key):
        raise BadValueError(f"{shown(key)} is not a label's key", "Give the key alone, as topology.kubernetes.io/zone.")
    return key


def ip(value: Any) -> str:
    return _ip(value, "Give one address, with no prefix length.")


def _ip(value: Any, fix: str) -> str:
    text = as_text(value)
    try:
        if "%" not in text:
            return str(ipaddress.ip_address(text))
    except ValueError:
        pass
    raise BadValueError(f"{shown(text)} is not an IP address", fix)


def cidr(value: Any) -> str:
    text = as_text(value)
    try:
        network = ipaddress.ip_network(text, strict=False)
    except ValueError:
        network = None
    if network is None or "/" not in text or "%" in text:
        raise BadValueError(
            f"{shown(text)} is not a subnet", "Give the subnet as address/length, such as 192.0.2.0/24."
        )
    if ipaddress.ip_interface(text).ip != network.network_address:
        raise BadValueError(f"{shown(text)} has host bits set", f"Use {network}.")
    return str(network)


def address_range(value: Any) -> str:
    """Parse a range `first-last`, a CIDR or one address."""
    text = as_text(value)
    fix = "Give one address, a subnet such as 192.0.2.0/28, or a range such as 192.0.2.10-192.0.2.20."
    if "-" not in text:
        return cidr(text) if "/" in text else _ip(text, fix)
    first, last = (ipaddress.ip_address(_ip(end, fix)) for end in text.split("-", 1))
    if first.version != last.version or int(first) > int(last):
        raise BadValueError(f"{shown(text)} is not a range", "Give the range as first-last, the lower address first.")
    return f"{first}-{last}"


def as_cidrs(ranges: list[str]) -> list[str]:
    """Return the subnets that cover exactly these results of `address_range`, in their order."""
    subnets: list[str] = []
    for text in ranges:
        if "-" in text:
            first, last = map(ipaddress.ip_address, text.split("-"))
            subnets += map(str, ipaddress.summarize_address_range(first, last))
        else:
            subnets.append(str(ipaddress.ip_network(text)))
    return subnets


def node_addresses(value: Any) -> dict[str, str]:
    clean = {}
    for node, address in as_dict(value).items():
        try:
            text = as_text(address)
            clean[as_text(node)] = str(ipaddress.ip_interface(text)) if "/" in text else ip(text)
        except BadValueError as error:
            raise BadValueError(f"{node}: {error}", error.fix, error.code) from None
        except ValueError:
            raise BadValueError(f"{node}: {shown(address)} is not an IP address") from None
    return clean


def prefix_or_all(value: Any) -> str:
    return "all" if as_text(value).lower() == "all" else cidr(value)


def asn(value: Any) -> int:
    """Parse an AS number: a plain number, or the dotted form as text."""
    if isinstance(value, float):
        as_text(value)
    dotted = re.fullmatch(r"([0-9]{1,5})\.([0-9]{1,5})", str(value).strip())
    if dotted and int(dotted[2]) < 2**16:
        return int(dotted[1]) * 2**16 + int(dotted[2])
    return as_int(value)


def seconds(value: Any) -> int:
    timed = re.fullmatch(r"([0-9]{1,9})\s*([smh])", str(value).strip().lower())
    return int(timed[1]) * {"s": 1, "m": 60, "h": 3600}[timed[2]] if timed else as_int(value)


def moment(value: Any) -> str:
    """Parse a day and time, which is local if it has no offset.

    An hour alone is refused, because a rerun could not tell which day is meant.
    """
    fix = 'Give the day and the time, such as "2027-03-01 06:00" or "2027-03-01 06:00 +01:00".'
    found = _MOMENT.fullmatch(value.isoformat() if isinstance(value, date) else str(value).strip())
    if not found:
        raise BadValueError(f"{shown(value)} is not a day with a time", fix)
    offset = "+00:00" if found["utc"] else ""
    if found["hours_off"]:
        offset = f"{found['hours_off']}:{found['minutes_off'] or '00'}"
    try:
        given = datetime.fromisoformat(f"{found['day']}T{found['hour']:0>2}{found['minute']}{offset}")
        return (given if offset else given.astimezone()).isoformat()
    except (ValueError, OverflowError) as error:
        raise BadValueError(f"{shown(value)} is not a time: {error}", fix) from None


def batch_size(value: Any) -> int | str:
    text = "".join(str(value).split())
    if re.fullmatch(r"(100|[1-9]?[0-9])(\.[0-9]+)?%", text) and float(text[:-1]) > 0:
        return text
    if re.fullmatch(r"[0-9]{1,9}", text):
        return int(text)
    raise BadValueError(f"{shown(value)} is not a batch size", 'Give a number of nodes, or a share such as "25%".')


def expression(value: Any) -> str:
    text = as_text(value)
    try:
        import jmespath
    except ImportError:
        return text  # the module says that the library is missing, where it is needed
    try:
        jmespath.compile(text)
    except jmespath.exceptions.JMESPathError as error:
        raise BadValueError(f"{shown(text)} is not JMESPath: {str(error).splitlines()[0].rstrip(':')}") from None
    except RecursionError:
        raise BadValueError(f"{shown(text)} is nested too deeply") from None
    return text


def policy_name(value: Any) -> str:
    return _matching(value, _DNS_NAME, 63, "lower-case letters, digits, inner dashes and dots")


def annotation_map(value: Any) -> dict[str, str]:
    # kubectl's copy of an earlier spec would mislead, and nmstate's stamp changes on every write.
    stale = ("kubectl.kubernetes.io/last-applied-configuration", "nmstate.io/webhook-mutating-timestamp")
    return {as_text(key): as_text(text) for key, text in as_dict(value).items() if key not in stale}


def bond_mode(value: Any) -> str:
    mode = bonds.mode_name(value)
    if mode is None:
        raise BadValueError(f"{shown(value)} is not a bond mode", f"Use 0 to 6, lacp, or: {', '.join(bonds.MODES)}.")
    return mode


def bond_options(value: Any) -> dict[str, Any]:
    clean = {}
    for key, given in as_dict(value).items():
        name = str(key).strip().lower()
        if name not in bonds.OPTIONS:
            close = nearest(name, bonds.OPTIONS)
            raise BadValueError(f"{name} is not a bond option", close and f"Did you mean {close}?", "unknown-option")
        if is_blank(given):
            continue
        try:
            if isinstance(bonds.OPTIONS[name].default, str) and not (
                bonds.OPTIONS[name].words or isinstance(given, list)
            ):
                as_text(given)
            clean[name] = bonds.option_value(name, given)
        except BadValueError as error:
            raise BadValueError(f"{name}: {error}", error.fix, error.code) from None
        except ValueError as error:
            raise BadValueError(f"{name} cannot be {shown(given)}", f"Use {error}.", "bond-option-invalid") from None
    return dict(sorted(clean.items()))


def mac(value: Any) -> str:
    text = as_text(value)
    digits = re.sub(r"[-:.]", "", text.lower())
    if not re.fullmatch(r"[0-9a-f]{12}", digits):
        raise BadValueError(f"{shown(text)} is not a MAC address", "Give six bytes, as in 0a:58:0a:1e:00:01.")
    return bytes.fromhex(digits).hex(":")


def host_or_cidr(value: Any) -> str:
    if "/" in as_text(value):
        return cidr(value)
    return str(ipaddress.ip_network(_ip(value, "Give one address, or a subnet such as 192.0.2.0/24.")))


def route_target(value: Any) -> str:
    text = as_text(value)
    parts = re.fullmatch(r"(\*|[0-9]{1,10}|[0-9.]{7,15}):([0-9]{1,10})", text)
    if parts:
        is_short = parts[1] == "*" or (parts[1].isdecimal() and int(parts[1]) < 2**16)
        is_valid = is_short or (int(parts[1]) < 2**32 if parts[1].isdecimal() else bool(ip(parts[1])))
        if is_valid and int(parts[2]) < (2**32 if is_short else 2**16):
            return text
    fix = "Give ASN:NUMBER. After an address or an ASN above 65535, the number is at most 65535."
    raise BadValueError(f"{shown(text)} is not a route target", fix)


def nodes_and_labels(value: Any) -> dict[str, dict[str, str]]:
    return {dns_name(name): labels(given or {}) for name, given in as_dict(value).items()}
