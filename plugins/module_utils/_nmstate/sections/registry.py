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
