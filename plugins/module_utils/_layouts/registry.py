"""The ways in which a network's policy is stored. The plan has one policy for each network and node in all of them."""

from __future__ import annotations

from collections.abc import Sequence

from .._objects.cluster import Cluster
from .._objects.resources import POLICY, Resource
from . import bundles
from .uplink_labels import changed_label, is_labelling


class Layout:
    """How a policy is stored. This base class is an object of its own, for one node or shared by many."""

    holds_several = False  # whether one object stores the policies of several networks
    writes_policy = True  # a NodeNetworkConfigurationPolicy is sent for it

    def stored_form(self, parts: Sequence[Resource], model: Resource) -> Resource:
        """Return the object that stores `parts`."""
        return parts[0] if parts else model

    def serves_one_node(self, policy: Resource) -> bool:
        """Return whether the object that stores the policy is for its node alone."""
        return bool(policy.node)

    def members(self, policy: Resource, cluster: Cluster) -> Sequence[Resource]:
        """Return the stored members of the policy's bundle, if it has one."""
        return ()

    def is_deletion_applied(self, policy: Resource) -> bool:
        """Return whether dropping the policy makes its node apply anything. Deleting an object does not."""
        return bool(changed_label(policy))

    def reapplies(self, policy: Resource, node: str, cluster: Cluster) -> Sequence[Resource]:
        """Return the stored policies that the node applies again when `policy` is written."""
        if not changed_label(policy):
            return ()
        # A handler works through every policy when its node's labels change.
        candidates = [other for other in cluster.all(POLICY) if other.node in ("", node)]
        return [other for other in candidates if node in cluster.admitted(other)]


class _NodeLabel(Layout):
    """A node's share of a shared uplink. Only a label on the node is written."""

    writes_policy = False

    def serves_one_node(self, policy: Resource) -> bool:
        return False


class _Bundle(Layout):
    holds_several = True

    def stored_form(self, parts: Sequence[Resource], model: Resource) -> Resource:
        return bundles.pack(parts, model)

    def members(self, policy: Resource, cluster: Cluster) -> Sequence[Resource]:
        return cluster.parts(policy.object_key)

    def is_deletion_applied(self, policy: Resource) -> bool:
        return True

    def reapplies(self, policy: Resource, node: str, cluster: Cluster) -> Sequence[Resource]:
        return self.members(policy, cluster)


_OWN_OBJECT = Layout()
_NODE_LABEL = _NodeLabel()
_BUNDLE = _Bundle()


def layout_of(policy: Resource) -> Layout:
    if bundles.bundle_of(policy):
        return _BUNDLE
    return _NODE_LABEL if is_labelling(policy) else _OWN_OBJECT
