"""Finding codes: cluster and run."""

from __future__ import annotations

from .code import ACCEPTABLE, ERROR, WARNING, Code

CODES = {
    "api-unreachable": Code(
        ERROR, "The API server does not answer.", "Check the connection settings and the network, then run again."
    ),
    "credentials-rejected": Code(
        ERROR, "The API server does not accept the credentials.", "Renew the token or log in, then run again."
    ),
    "server-not-verified": Code(
        WARNING,
        "The API server's certificate is not checked, so anyone on the path can read the credential.",
        "Use https, give the cluster's certificate authority, and leave verification on. "
        "In AAP, fill in the credential's Certificate Authority data and tick Verify SSL.",
    ),
    "missing-permission": Code(
        ACCEPTABLE,
        "The user may not do what the run needs. Accepted, check mode goes on without its dry runs.",
        "Bind the ClusterRole in rbac/day2net.yml to the user; for prepare, rbac/day2net-prepare.yml; "
        "for bond_primary, rbac/day2net-bond-primary.yml.",
    ),
    "write-rejected": Code(ERROR, "The API server refused an object.", "Correct what the message names."),
    "same-cluster-twice": Code(
        ERROR, "Two inventory hosts reach one cluster.", "Give each host its own day2net_connection."
    ),
    "run-in-progress": Code(ERROR, "Another run holds the Lease.", "Let it end, then run again."),
    "run-cancelled": Code(ERROR, "The playbook ended while the module was at work.", "Run again to finish."),
    "run-not-finished": Code(
        ERROR, "A run ended with work left undone.", "Mend what the warnings name, and run again."
    ),
    "operator-missing": Code(ERROR, "An operator's API is not on the cluster.", "Install the operator."),
    "feature-missing": Code(
        ERROR, "A cluster feature is off or too old.", "Switch it on; on OpenShift, by the playbook prepare."
    ),
    "wrong-gateway-mode": Code(
        ERROR,
        "The cluster is in shared gateway mode.",
        "Switch to local gateway mode (routingViaHost). On OpenShift, run the playbook day2net.cluster.prepare.",
    ),
    "forwarding-restricted": Code(
        ACCEPTABLE,
        "Nodes forward on OVN's interfaces alone.",
        "Run the playbook day2net.cluster.prepare, which sets ipForwarding: Global.",
    ),
    "schema-lacks-field": Code(
        ERROR, "The cluster's schema would drop a field in silence.", "Upgrade the cluster; EVPN needs OpenShift 4.22."
    ),
    "cluster-will-roll": Code(WARNING, "A switch restarts network pods on every node.", "Use a maintenance window."),
    "rollout-not-finished": Code(
        ERROR, "The network operator's rollout has stalled.", "Read its conditions, then run prepare again."
    ),
    "not-owned": Code(
        ERROR, "An object of that name belongs to someone else.", "Use another name, or set day2net_adopt: true."
    ),
    "tracked-by-gitops": Code(
        ACCEPTABLE,
        "Argo CD or Flux manages the object.",
        "Change it in Git, by render; or stop the tool from tracking it.",
    ),
    "cannot-be-rendered": Code(ERROR, "A setting needs a cluster.", "Write it out in full, or use apply."),
    "secret-in-manifests": Code(
        ACCEPTABLE,
        "render would write a new password or key into its files, in clear.",
        "Name a Secret in its place, or set that object up with the playbook apply. Otherwise encrypt the files.",
    ),
    "not-exported": Code(WARNING, "The variables cannot express something.", "Keep its manifest, or do without it."),
    "file-not-written": Code(ERROR, "An output file cannot be written.", "Check the path and its permissions."),
    "object-being-deleted": Code(ERROR, "An object of that name is being deleted.", "Let it go, then run again."),
    "object-differs": Code(ERROR, "An object is not as the variables say.", "Run apply."),
    "network-not-in-variables": Code(
        WARNING,
        "This owner made a network that the variables do not name.",
        "Add it to the variables, or run remove with its name in day2net_remove.",
    ),
    "prune-everything": Code(
        ACCEPTABLE, "An empty variable would prune every network of its kind.", "Check that the variables were loaded."
    ),
}
