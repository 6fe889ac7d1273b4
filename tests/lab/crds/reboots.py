"""The kinds of OpenShift's that bear on a node's reboot: the control plane and the health checks."""

from __future__ import annotations

from .schema import ANY_OBJECT, INT_OR_STRING, SELECTOR, STRING, STRINGS, array, choice, crd, default, record

_TOPOLOGIES = choice("HighlyAvailable", "HighlyAvailableArbiter", "SingleReplica", "DualReplica", "External")
_INFRASTRUCTURE = record("spec", spec=record(), status=record(controlPlaneTopology=_TOPOLOGIES))

_MACHINE_HEALTH_CHECK = record(
    spec=record(
        selector=SELECTOR,
        maxUnhealthy=INT_OR_STRING,
        unhealthyConditions=array(record(type=STRING, status=STRING, timeout=STRING)),
    ),
    status=ANY_OBJECT,
)

_NOT_READY = [{"type": "Ready", "status": status, "duration": "300s"} for status in ("False", "Unknown")]
_NODE_HEALTH_CHECK = record(
    spec=record(
        selector=SELECTOR,
        minHealthy=INT_OR_STRING,
        pauseRequests=STRINGS,
        unhealthyConditions=default(array(record(type=STRING, status=STRING, duration=STRING)), _NOT_READY),
    ),
    status=ANY_OBJECT,
)

_UNCHECKED = record(spec=ANY_OBJECT, status=ANY_OBJECT)

CRDS = [
    crd("Infrastructure", "infrastructures.config.openshift.io", _INFRASTRUCTURE),
    crd(
        "MachineHealthCheck",
        "machinehealthchecks.machine.openshift.io",
        _MACHINE_HEALTH_CHECK,
        versions=("v1beta1",),
        namespaced=True,
    ),
    crd("NodeHealthCheck", "nodehealthchecks.remediation.medik8s.io", _NODE_HEALTH_CHECK, versions=("v1alpha1",)),
]

# Only the lab writes these, so LAB_CRDS need not have them.
ALWAYS_OWN = [
    crd("Etcd", "etcds.operator.openshift.io", _UNCHECKED),
    crd("Machine", "machines.machine.openshift.io", _UNCHECKED, versions=("v1beta1",), namespaced=True),
]
