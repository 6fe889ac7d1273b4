"""frr-k8s's resources."""

from __future__ import annotations

from .schema import BOOLEAN, INTEGER, SELECTOR, STRING, STRINGS, array, atomic, between, choice, crd, default, record

_ASN = {**between(0, 4294967295), "format": "int64"}
_MODE = default(choice("all", "filtered"), "filtered")
_MILLISECONDS = between(10, 60000)

# The defaults matter: they make the stored spec differ from the one that was sent.
_NEIGHBOR = record(
    address=STRING,
    interface=STRING,
    asn=_ASN,
    dynamicASN=choice("internal", "external"),
    sourceaddress=STRING,
    port=between(0, 16384),
    password=STRING,
    passwordSecret=atomic(record(name=STRING, namespace=STRING)),
    holdTime=STRING,
    keepaliveTime=STRING,
    connectTime=STRING,
    ebgpMultiHop=BOOLEAN,
    bfdProfile=STRING,
    enableGracefulRestart=BOOLEAN,
    disableMP=default(BOOLEAN, False),
    dualStackAddressFamily=default(BOOLEAN, False),
    # Only upstream's head has this one. It stands for whatever default the next release adds.
    addressFamilies=default(array(choice("unicast", "evpn")), ["unicast"]),
    toReceive=record(
        allowed=record(mode=_MODE, prefixes=array(record(prefix=STRING, le=between(1, 128), ge=between(1, 128))))
    ),
    toAdvertise=record(
        allowed=record(mode=_MODE, prefixes=STRINGS),
        withLocalPref=array(record(localPref=INTEGER, prefixes=STRINGS)),
        withCommunity=array(record(community=STRING, prefixes=STRINGS)),
    ),
)

_ROUTER = record(
    "asn",
    asn=_ASN,
    id=STRING,
    vrf=STRING,
    prefixes=STRINGS,
    imports=array(record(vrf=STRING)),
    neighbors=array(_NEIGHBOR),
)

_BFD_PROFILE = record(
    "name",
    name=STRING,
    receiveInterval=_MILLISECONDS,
    transmitInterval=_MILLISECONDS,
    echoInterval=_MILLISECONDS,
    detectMultiplier=between(2, 255),
    echoMode=BOOLEAN,
    passiveMode=BOOLEAN,
    minimumTtl=between(1, 254),
)

_CONFIGURATION = record(
    spec=record(
        nodeSelector=SELECTOR,
        bgp=record(routers=array(_ROUTER, maxItems=50), bfdProfiles=array(_BFD_PROFILE)),
        raw=record(priority=INTEGER, rawConfig=STRING),
    ),
    status=record(),
)

_NODE_STATE = record(
    spec=record(),
    status=record(lastConversionResult=STRING, lastReloadResult=STRING, runningConfig=STRING),
)

_SESSION_STATE = record(
    spec=record(),
    status=record(node=STRING, peer=STRING, vrf=STRING, bgpStatus=STRING, bfdStatus=STRING),
)

_BETA = ("v1beta1",)

CRDS = [
    crd("FRRConfiguration", "frrconfigurations.frrk8s.metallb.io", _CONFIGURATION, versions=_BETA, namespaced=True),
    crd("FRRNodeState", "frrnodestates.frrk8s.metallb.io", _NODE_STATE, versions=_BETA),
    crd("BGPSessionState", "bgpsessionstates.frrk8s.metallb.io", _SESSION_STATE, versions=_BETA, namespaced=True),
]
