"""kubernetes-nmstate's resources."""

from __future__ import annotations

from .schema import ANY_OBJECT, INT_OR_STRING, INTEGER, STRING, STRINGS, TIME, array, crd, mapping, record

# There is no observedGeneration, so a condition does not say which spec it describes.
_CONDITIONS = array(
    record(
        "type",
        "status",
        type=STRING,
        status=STRING,
        reason=STRING,
        message=STRING,
        lastHeartbeatTime={**TIME, "nullable": True},
        lastTransitionTime={**TIME, "nullable": True},
    )
)

_POLICY = record(
    spec=record(
        nodeSelector=mapping(STRING),
        desiredState=ANY_OBJECT,
        capture=mapping(STRING),
        maxUnavailable=INT_OR_STRING,
    ),
    status=record(
        conditions=_CONDITIONS,
        unavailableNodeCount=INTEGER,
        unavailableNodeCountMap=mapping(INTEGER),
        lastUnavailableNodeCountUpdate=TIME,
    ),
)

_ENACTMENT = record(
    status=record(
        conditions=_CONDITIONS,
        policyGeneration=INTEGER,
        desiredState=ANY_OBJECT,
        desiredStateMetaInfo=record(time=TIME, version=STRING),
        capturedStates=mapping(ANY_OBJECT),
        features=STRINGS,
        retryCount=mapping(INTEGER),
    )
)

_NODE_STATE = record(
    status=record(
        conditions=_CONDITIONS,
        currentState=ANY_OBJECT,
        lastSuccessfulUpdateTime=TIME,
        handlerNmstateVersion=STRING,
        handlerNetworkManagerVersion=STRING,
        hostNetworkManagerVersion=STRING,
    )
)

CRDS = [
    crd(
        "NodeNetworkConfigurationPolicy",
        "nodenetworkconfigurationpolicies.nmstate.io",
        _POLICY,
        versions=("v1", "v1beta1"),
        short_name="nncp",
    ),
    crd(
        "NodeNetworkConfigurationEnactment",
        "nodenetworkconfigurationenactments.nmstate.io",
        _ENACTMENT,
        versions=("v1beta1",),
        short_name="nnce",
    ),
    crd("NodeNetworkState", "nodenetworkstates.nmstate.io", _NODE_STATE, versions=("v1beta1",), short_name="nns"),
]
