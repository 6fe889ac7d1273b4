"""Route rules. A node's report leaves them out, so they can be written and removed but not compared."""

from __future__ import annotations

from .base import Section


class RouteRules(Section):
    path = ("route-rules", "config")
