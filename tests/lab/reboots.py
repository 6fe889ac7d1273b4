"""What OpenShift does around a node's reboot, on a clock that the test moves: minutes here cost no time."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from . import crds, kube
from .control_plane import ControlPlane
from .health_checks import HealthChecks
from .kube import ApiError, Client, Json, name_of, until
from .pools import Pools


@contextlib.contextmanager
def serving_kinds(client: Client) -> Iterator[None]:
    """The CRDs that the rest of the lab does without."""
    definitions = crds.load_for_reboots()
    for definition in definitions:
        client.apply(kube.CRD, definition)
    until(lambda: all(_is_served(client, definition) for definition in definitions), "the CRDs")
    yield
    for definition in definitions:
        client.delete(kube.CRD, name_of(definition))
    until(lambda: not any(_is_served(client, definition) for definition in definitions), "the CRDs to go")


def _is_served(client: Client, definition: Json) -> bool:
    """By the API's index, which is the last to know."""
    spec = definition["spec"]
    try:
        index = client.request("GET", f"/apis/{spec['group']}/{spec['versions'][0]['name']}")
    except ApiError:
        return False
    return any(entry["name"] == spec["names"]["plural"] for entry in index["resources"])


class Operators:
    """Needs `serving_kinds`."""

    def __init__(self, client: Client, topology: str = "HighlyAvailable") -> None:
        self._client = client
        self.control_plane = ControlPlane(client, topology)
        self.pools = Pools(client)
        self.health_checks = HealthChecks(client)

    def reconcile(self, now: float) -> None:
        nodes = self._client.items(kube.NODE)
        for operator in (self.control_plane, self.pools, self.health_checks):
            operator.reconcile(now, nodes)

    def remove(self) -> None:
        for operator in (self.control_plane, self.pools, self.health_checks):
            operator.remove()
