"""What OVN-Kubernetes demands of a network whose transport is EVPN."""

from __future__ import annotations

from . import kube
from .kube import Json, labels_of, name_of, selects
from .vteps import is_accepted
from .world import World


class Transport:
    def __init__(self, world: World) -> None:
        self.world = world
        self._reserved: dict[tuple[str, int], tuple[str, str]] = {}  # VTEP and VNI to a CUDN's uid and name

    def release(self, present: set[str]) -> None:
        """Free the VNIs of the networks whose uid is not among `present`."""
        self._reserved = {key: holder for key, holder in self._reserved.items() if holder[0] in present}

    def obstacle(self, cudn: Json) -> tuple[str, str] | None:
        """The reason and message for which this network gets no new attachment. Reserves its VNIs otherwise."""
        if not (evpn := cudn["spec"]["network"].get("evpn")):
            return None
        if not self.world.settings.route_advertisements:
            return "EVPNConfigError", "EVPN transport requested but EVPN feature is not enabled"
        name = evpn["vtep"]
        if not (vtep := self.world.stores[kube.VTEP].get(name)):
            return "VTEPNotFound", f'Cannot create network: VTEP "{name}" does not exist'
        if not is_accepted(vtep):
            return "VTEPNotAccepted", f'Cannot create network: VTEP "{name}" is not accepted'
        own = (cudn["metadata"]["uid"], name_of(cudn))
        keys = [(name, evpn[vrf]["vni"]) for vrf in ("macVRF", "ipVRF") if vrf in evpn]
        for key in keys:
            if (holder := self._reserved.get(key, own)) != own:
                return "EVPNConfigError", f'VNI {key[1]} on VTEP "{name}" is already reserved by network "{holder[1]}"'
        self._reserved.update(dict.fromkeys(keys, own))
        return None

    def condition(self, cudn: Json, obstacle: tuple[str, str] | None) -> Json:
        reason, message = self._verdict(cudn, obstacle)
        status = str(reason == "EVPNTransportAccepted")
        return {"type": "TransportAccepted", "status": status, "reason": reason, "message": message}

    def _verdict(self, cudn: Json, obstacle: tuple[str, str] | None) -> tuple[str, str]:
        if not self.world.settings.route_advertisements:
            return "RouteAdvertisementsNotEnabled", "The RouteAdvertisements feature is not enabled."
        if obstacle:
            return obstacle
        advertising = [ra for ra in self.world.stores[kube.RA].all() if _advertises(ra, cudn)]
        if not advertising:
            return "EVPNRouteAdvertisementsIsMissing", "No RouteAdvertisements CR is advertising the pod networks."
        if not any(map(is_accepted, advertising)):
            message = (
                f"RouteAdvertisements CR {name_of(advertising[0])} advertises the pod subnets, but is not accepted."
            )
            return "EVPNRouteAdvertisementsNotAccepted", message
        return "EVPNTransportAccepted", "Transport has been configured as 'EVPN'."


def _advertises(ra: Json, cudn: Json) -> bool:
    selectors = [entry.get("clusterUserDefinedNetworkSelector") for entry in ra["spec"]["networkSelectors"]]
    return "PodNetwork" in ra["spec"]["advertisements"] and any(
        selects(selector["networkSelector"], labels_of(cudn)) for selector in selectors if selector
    )
