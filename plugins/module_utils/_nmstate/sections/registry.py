"""Every section."""

from __future__ import annotations

from . import dns, ovn, route_rules, routes
from .base import Section

SECTIONS: tuple[Section, ...] = (
    routes.Routes(),
    route_rules.RouteRules(),
    dns.Resolvers(),
    ovn.BridgeMappings(),
)
LISTED_SECTIONS = tuple(section for section in SECTIONS if section.is_list)
# The top-level keys of a state document that are understood.
KNOWN_PARTS = {"interfaces", "description", *(section.path[0] for section in SECTIONS)}
