"""The parts of OpenShift's network and machine configuration that the collection touches."""

from __future__ import annotations

from .schema import (
    ANY_OBJECT,
    BOOLEAN,
    INT_OR_STRING,
    INTEGER,
    SELECTOR,
    STRING,
    STRINGS,
    array,
    checked,
    choice,
    crd,
    default,
    keyed_array,
    record,
)

_CLUSTER_NETWORK = array(record(cidr=STRING, hostPrefix=INTEGER))
_INTERNAL_RANGES = record(internalJoinSubnet=STRING, internalTransitSwitchSubnet=STRING)
_MASQUERADE_RANGE = record(internalMasqueradeSubnet=STRING)

_OVN_SETTINGS = record(
    mtu=INTEGER,
    genevePort=INTEGER,
    routeAdvertisements=choice("", "Enabled", "Disabled"),
    gatewayConfig=record(
        routingViaHost=default(BOOLEAN, False),
        ipForwarding=STRING,
        ipv4=_MASQUERADE_RANGE,
        ipv6=_MASQUERADE_RANGE,
    ),
    ipv4=_INTERNAL_RANGES,
    ipv6=_INTERNAL_RANGES,
    v4InternalSubnet=STRING,
    v6InternalSubnet=STRING,
)

_OPERATOR_SPEC = record(
    managementState=STRING,
    clusterNetwork=_CLUSTER_NETWORK,
    serviceNetwork=STRINGS,
    defaultNetwork=record(type=STRING, ovnKubernetesConfig=_OVN_SETTINGS),
    additionalRoutingCapabilities=record("providers", providers=array(choice("FRR"), minItems=1)),
    additionalNetworks=keyed_array(
        "name", record("name", name=STRING, namespace=STRING, type=STRING, rawCNIConfig=STRING)
    ),
    disableMultiNetwork=BOOLEAN,
)

_NEEDS_FRR = {
    "has(self.additionalRoutingCapabilities)"
    " || self.?defaultNetwork.?ovnKubernetesConfig.?routeAdvertisements.orValue('') != 'Enabled'": (
        "Route advertisements cannot be Enabled if 'FRR' routing capability provider is not available"
    )
}

_OPERATOR = record(spec=checked(_OPERATOR_SPEC, _NEEDS_FRR), status=ANY_OBJECT)

_CONFIG = record(
    "spec",
    spec=record(networkType=STRING, clusterNetwork=_CLUSTER_NETWORK, serviceNetwork=STRINGS),
    status=ANY_OBJECT,
)

_MACHINE_CONFIG = record(spec=record(config=ANY_OBJECT, kernelArguments=STRINGS, kernelType=STRING, osImageURL=STRING))

_POOL = record(
    "spec",
    spec=record(
        nodeSelector=SELECTOR,
        machineConfigSelector=SELECTOR,
        maxUnavailable=INT_OR_STRING,
        paused=BOOLEAN,
        configuration=ANY_OBJECT,
    ),
    status=ANY_OBJECT,
)

CLUSTER_OPERATOR = crd(
    "ClusterOperator", "clusteroperators.config.openshift.io", record(spec=record(), status=ANY_OBJECT), short_name="co"
)

CRDS = [
    CLUSTER_OPERATOR,
    crd("Network", "networks.operator.openshift.io", _OPERATOR),
    crd("Network", "networks.config.openshift.io", _CONFIG),
    crd("MachineConfig", "machineconfigs.machineconfiguration.openshift.io", _MACHINE_CONFIG, short_name="mc"),
    crd("MachineConfigPool", "machineconfigpools.machineconfiguration.openshift.io", _POOL, short_name="mcp"),
]
