"""The option `receive`: the routes that a router accepts from its peers."""

from __future__ import annotations

import ipaddress
from collections.abc import Iterator, Sequence

from ..._base.documents import Json, without_empty
from ..._base.findings import Finding, invalid
from ..._schema import values as parsers
from ..._schema.schema import Option

ALL = "all"
_BOUNDS = ("ge", "le")

RECEIVE = Option(
    "dict",
    "The routes to accept from the peers: all, which is the default, or a list. Each entry is a prefix or a mapping.",
    many=True,
    shorthand="prefix",
    options={
        "prefix": Option(
            "str",
            "The prefix. With no length limits, only this exact prefix is accepted.",
            required=True,
            parse=parsers.prefix_or_all,
        ),
        "ge": Option("int", "Accept the prefixes inside this one that are at least this long.", bounds=(0, 128)),
        "le": Option("int", "Accept the prefixes inside this one that are at most this long.", bounds=(0, 128)),
    },
    absence="every route",
)


def parse_receive(given: list[Json] | None) -> tuple[Json, ...]:
    return ({"prefix": ALL},) if given is None else tuple(map(without_empty, given))


def check_receive(path: str, receive: Sequence[Json]) -> Iterator[Finding]:
    for index, rule in enumerate(receive):
        if rule["prefix"] != ALL:
            yield from _check_lengths(f"{path}[{index}]", rule)
        elif len(receive) > 1 or len(rule) > 1:
            yield invalid(path, "all cannot be combined with prefixes", "Keep one of the two.")


def _check_lengths(path: str, rule: Json) -> Iterator[Finding]:
    """Check the prefix lengths.

    frr-k8s accepts a length above 32 for IPv4, and FRR then applies no further change on those nodes.
    """
    prefix = ipaddress.ip_network(rule["prefix"])
    shortest, longest = prefix.prefixlen, prefix.max_prefixlen
    for bound in _BOUNDS:
        length = rule.get(bound, shortest)
        if shortest <= length <= longest:
            shortest = length
        else:
            yield invalid(f"{path}.{bound}", f"{length} is out of range for {prefix}", f"Use {shortest} to {longest}.")


def selectors_of(receive: Sequence[Json]) -> list[Json] | None:
    """Return the prefix selectors in the form of frr-k8s, or None to accept all routes."""
    if any(rule["prefix"] == ALL for rule in receive):
        return None
    return list(map(_selector, receive))


def _selector(rule: Json) -> Json:
    """Return one prefix selector.

    frr-k8s has no length 0, so "from 0" is written as `le` alone, and "up to 0" as an exact match.
    """
    if rule.get("ge") == 0:
        rule = {"le": ipaddress.ip_network(rule["prefix"]).max_prefixlen, **rule}
    return {key: value for key, value in rule.items() if value}
