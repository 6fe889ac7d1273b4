"""The namespaces that a must-gather lacks."""

from __future__ import annotations

from ..._base.selectors import EXISTS, IN, LabelSelector
from ..._objects import frr
from ..._objects import resources as kinds
from ..._objects.cluster import Cluster
from ..._objects.cudns import is_primary
from ..._objects.resources import PRIMARY_NETWORK_LABEL, stored_namespace


def infer_namespaces(cluster: Cluster) -> None:
    """Infer the tenants' namespaces.

    A must-gather lacks them, but has the attachments that OVN-Kubernetes created in them.
    """
    found = cluster.objects[kinds.NAMESPACE]
    for attachment in cluster.all(kinds.ATTACHMENT):
        cudn = cluster.objects[kinds.CUDN].get(attachment.name)
        if cudn and attachment.has_owner and attachment.namespace not in found:
            primary = {PRIMARY_NETWORK_LABEL: ""} if is_primary(cudn.spec.get("network")) else {}
            selected_by = _labels_that_match(LabelSelector.read(cudn.spec.get("namespaceSelector")))
            cluster.take(stored_namespace(attachment.namespace, {**primary, **selected_by}))
    homes = (peering.namespace for peering in cluster.all(kinds.PEERING))
    cluster.frr_namespace = cluster.frr_namespace or next(homes, frr.OPENSHIFT_NAMESPACE)
    found.setdefault(cluster.frr_namespace, stored_namespace(cluster.frr_namespace, {}))


def _labels_that_match(selector: LabelSelector) -> dict[str, str]:
    """Return labels that explain the attachment. Of several values, the snapshot cannot tell which is the true one."""
    present = {requirement.key: "" for requirement in selector.requirements if requirement.operator == EXISTS}
    listed = [requirement for requirement in selector.requirements if requirement.operator == IN and requirement.values]
    return {**present, **{requirement.key: requirement.values[0] for requirement in listed}}
