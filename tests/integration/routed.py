"""The variable day2net_routed, for the unit and integration tests."""

ROUTER = {"address": "10.250.0.1", "asn": 64513}  # on the machine network
DEFAULT = {"name": "default"}
CONSENT = "default-network-advertised"
ONE_FAMILY = "ip-family-not-advertised"
CONSENTS = [CONSENT, ONE_FAMILY]  # the lab is dual-stack, and ROUTER has only IPv4


def teal(**changes):
    return {"name": "teal", "namespaces": ["teal-apps"], "subnets": ["10.20.0.0/16"], **changes}


def routed(*networks, **changes):
    return {"asn": 64512, "uplinks": [{"peers": [ROUTER]}], "networks": list(networks or [teal()]), **changes}
