"""Route rules. nmstate keeps them, and a NodeNetworkState does not show them."""

from __future__ import annotations

import ipaddress

from .kube import Json
from .nmstate_routes import MAIN_TABLE
from .nmstate_schema import NmstateError

_FIRST_PRIORITY = 30000
_SUBNETS = ("ip-from", "ip-to")
_NUMBERS = ("priority", "route-table")  # nmstate takes them as text too
_UNSET = {"ip-from": "", "ip-to": "", "fwmark": 0}  # in an absent rule, these match a rule without the key


def merge_rules(saved: list[Json], entries: list[Json]) -> list[Json]:
    """Rules add up. In an absent one, a key that is left out matches anything."""
    stated = [_read(entry) for entry in entries]
    absent = [rule for rule in stated if rule.pop("state", None) == "absent"]
    rules = [rule for rule in saved if not any(pattern.items() <= {**_UNSET, **rule}.items() for pattern in absent)]
    for rule in stated:
        if not any(rule is pattern for pattern in absent):
            _add(rules, rule)
    return rules


def _add(rules: list[Json], rule: Json) -> None:
    if "family" not in rule:
        raise NmstateError("Neither ip-from, ip-to nor family is defined in a route rule")
    if "action" not in rule:
        rule.setdefault("route-table", MAIN_TABLE)
    if not any(rule.items() <= other.items() for other in rules):
        highest = max([_FIRST_PRIORITY - 1, *(other["priority"] for other in rules)])
        rules.append({"priority": highest + 1, **rule})


def _read(entry: Json) -> Json:
    rule = {key: int(value) if key in _NUMBERS else value for key, value in entry.items()}
    for key in rule.keys() & _SUBNETS:
        if not rule[key]:
            continue
        try:
            subnet = ipaddress.ip_network(rule[key], strict=False)
        except ValueError as error:
            raise NmstateError(f"Invalid route rule: {error}") from None
        rule.update({key: str(subnet), "family": f"ipv{subnet.version}"})
    return rule
