"""The options of each module, and the variables. Argument specs, plugin docs and role specs are made from these."""

from __future__ import annotations

from dataclasses import replace

from .._layouts.choice import LAYOUT
from .._networks.registry import NETWORKS, SINGLE_OBJECTS
from .._schema import control_values, values
from .._schema.approved_plan import approved_plan
from .._schema.link_options import BOND_KEYS
from .._schema.node_options import ACCEPT, KEYFILES, NM_KEYFILES, ROLE_INPUT, STATE
from .._schema.schema import Option

VARIABLE_PREFIX = "day2net_"

SCOPE = {
    "owner": Option(
        "str",
        "Marks every object. A run changes and prunes only its owner's objects.",
        default="default",
        parse=values.label_value,
        absence="the owner named default",
    ),
    "accept": ACCEPT,
    "frr_namespace": Option("str", "Where frr-k8s runs. Detected by default.", parse=values.dns_label),
}

_SNAPSHOT = {
    "snapshot": Option(
        "str",
        "A folder to read in place of the cluster: from the playbook snapshot, must-gather or oc adm inspect.",
        absence="the live cluster",
    ),
}

_WINDOW = {
    "pause": Option(
        "int",
        "Seconds to wait after each batch, after which its health is judged again.",
        default=0,
        parse=values.seconds,
        bounds=(0, 86400),
    ),
    "deadline": Option(
        "str",
        "A day and time, such as 2027-03-01 06:00 +01:00, after which no batch starts. Local time with no offset.",
        parse=values.moment,
        absence="no deadline",
    ),
}

_NODES = {
    "limit": Option(
        "raw",
        "Only these nodes: names, or a mapping of labels. The others are neither written for nor awaited.",
        parse=control_values.node_limit,
        absence="every node",
    ),
    "skip": Option(
        "raw",
        "Not these nodes: names, or a mapping of labels.",
        parse=control_values.node_selection,
        absence="that no node is skipped",
    ),
}

_HOOKS = {
    "before_batch": Option(
        "str",
        "For the roles, a task file to run before each batch, with day2net_current_batch.",
        absence="no tasks before a batch",
    ),
    "after_batch": Option(
        "str",
        "For the roles, a task file to run after each batch. If it fails, the batch fails.",
        absence="no tasks after a batch",
    ),
}

RUN = {
    "namespace": Option(
        "str",
        "Holds the Lease, the revisions and the pods that reach nodes. Created at the first write.",
        default="day2net",
        parse=values.dns_label,
    ),
    "patience": Option(
        "int", "Seconds without progress before a wait fails.", default=900, parse=values.seconds, bounds=(1, 86400)
    ),
    "reason": Option("str", "Why the run is made, such as a ticket's number. The revision and the report show it."),
    "retries": Option("int", "New attempts for each failed policy in one run.", default=2, bounds=(0, 100)),
    "adopt": Option(
        "bool",
        "Take over objects of the same name that others made, and retire those that the networks replace.",
        default=False,
        is_risky=True,
    ),
    "session_settle": Option(
        "int",
        "Seconds for which a BGP session that a change may have broken is not believed on an older report. "
        "frr-k8s polls every 120 s. By default 15% of patience, and 135 at most.",
        parse=values.seconds,
        bounds=(0, 3600),
    ),
    "batch_by": Option(
        "str",
        "A node label, such as the zone. No batch holds two of its values.",
        parse=values.label_key,
        absence="that a batch may hold any nodes",
    ),
    **_WINDOW,
    **_NODES,
    "drain": Option(
        "bool",
        "Drain a node before a change that breaks its workloads' links, and uncordon it after.",
        default=False,
        is_risky=True,
    ),
    "on_failure": Option(
        "str",
        "With revert, a run that fails puts back every node that it changed, last first.",
        default="stop",
        choices=("stop", "revert"),
    ),
    "approved": Option(
        "raw",
        "The result of a run in check mode, or the path of its file. A run that goes beyond it is refused.",
        parse=approved_plan,
        is_unlimited=True,
        absence="that no approval is needed",
    ),
    **_SNAPSHOT,
}

_MODE = {
    "mode": Option(
        "str",
        "rollback takes the networks from a revision. "
        "heal only gives nodes what they lack, by the record if no network is given.",
        default="apply",
        choices=("apply", "rollback", "heal"),
    ),
    "revision": Option(
        "int",
        "For rollback, the revision to go back to. By default only the last change is undone.",
        bounds=(1, 10**9),
        absence="that the last change is undone",
    ),
    "stepwise": Option(
        "bool", "For the roles. The task ends at each hook, and the module resume goes on from there.", default=False
    ),
}

_NODE_ACCESS = {
    "node_access": Option(
        "str", "How nodes are reached. By default api for probes, and ssh for bond_primary.", choices=("api", "ssh")
    ),
    "node_image": Option(
        "str",
        "The image of the pod that gives access through the API. It needs only sleep and chroot.",
        default="registry.access.redhat.com/ubi9/ubi-minimal",
    ),
}
_PROBES = {
    "probe": Option("bool", "Also test bonds, MTUs, routes and VNIs on the nodes themselves.", default=False),
    **_NODE_ACCESS,
    "ssh_args": Option(
        "str", "For probes over SSH, more arguments for ssh, such as -i and a key.", many=True, default=[]
    ),
}

_FLEET = {
    "layout": LAYOUT,
    "state": Option(
        "str", "With absent, every network given is removed.", default="present", choices=("present", "absent")
    ),
    "prune": Option(
        "bool",
        "Remove this owner's networks that a defined list does not name, and free the addresses of departed nodes.",
        default=False,
        is_risky=True,
    ),
    "remove": Option(
        "raw",
        "For remove, the networks to remove: names, or all for every network that the variables name. "
        "Needed where the variables name more than one.",
        parse=control_values.names_or_all,
        is_risky=True,
        absence="the one network that the variables name",
    ),
    "move_routes": Option(
        "bool",
        "Move to FRR the tenants' static routes that release 1.0.0 put into policies. Needed once, after the upgrade.",
        default=False,
    ),
    "forget": Option(
        "raw",
        "Deleted nodes whose addresses are to be freed: names, or all. It removes no network.",
        parse=control_values.names_or_all,
        is_risky=True,
    ),
    "partial": Option(
        "bool", "The lists are not complete, so other networks are neither reported nor pruned.", default=False
    ),
}

_BATCH = Option(
    "raw",
    "Nodes changed at once, read like Ansible's serial. A failed batch ends the run.",
    many=True,
    default=[1, "25%"],
    parse=values.batch_size,
)


def _single_object_module(option: str) -> dict[str, Option]:
    entry = SINGLE_OBJECTS[option].options
    own = {key: replace(entry[key], required=False) for key in ("name", "state", "spec", "labels", "annotations")}
    return {**own, option: SINGLE_OBJECTS[option], **SCOPE, **RUN, **ROLE_INPUT}


PRIMARY_BOND = {
    "primary_bond": Option(
        "dict",
        "The bond under br-ex. Addressing is read from the node.",
        options={
            **BOND_KEYS,
            "name": replace(BOND_KEYS["name"], required=False, default="bond0"),
            "ports": replace(BOND_KEYS["ports"], required=True),
            "state": replace(STATE, description="With absent, the node returns to its saved profiles."),
        },
    ),
    "node_name": Option(
        "str", "The host's Node. The inventory name by default.", parse=values.dns_name, absence="the inventory name"
    ),
    "allow_reboot": Option("bool", "Your consent to reboot the node.", default=False, is_risky=True),
    "confirm_timeout": Option(
        "int",
        "Seconds from the start of the trial boot after which an unconfirmed node rolls back by itself.",
        default=900,
        parse=values.seconds,
        bounds=(30, 86400),
    ),
    "patience": RUN["patience"],
    **_WINDOW,
    **_NODES,
    **_HOOKS,
    "accept": ACCEPT,
}
_STAGE = {
    "stage": Option(
        "str",
        "The stage to run. start and finish are only for a run with hooks.",
        default="check",
        choices=("check", "start", "drain", "convert", "finish"),
    ),
    "failed_task": Option("str", "For start and finish, the name of the hook's task that has just failed."),
    "paths": Option("str", "For convert, the paths that check returned.", many=True),
}

_LAYOUTS = Option("bool", "Also return each node's links and peers, from which the report is drawn.", default=False)
_OUTPUT_DIR = Option("str", "The folder that render, export and snapshot write to.")
_NMSTATE_VERSION = Option(
    "str", "For render, the nodes' handlerNmstateVersion, such as 2.2.55. Routes in policies are checked against it."
)
_WAVE_PER_BATCH = Option(
    "bool", "For render, give each batch of nodes a sync wave of its own. Without, all change at once.", default=True
)

MODULES: dict[str, dict[str, Option]] = {
    "prepare": {
        **NETWORKS,
        "frr_configurations": SINGLE_OBJECTS["frr_configurations"],
        **{name: {**SCOPE, **RUN}[name] for name in ("accept", "frr_namespace", "patience")},
        **ROLE_INPUT,
    },
    "network": {
        **NETWORKS,
        **SINGLE_OBJECTS,
        "only": Option(
            "str", "Act on these options alone.", many=True, choices=(*NETWORKS, *SINGLE_OBJECTS), absence="every list"
        ),
        **_FLEET,
        **_MODE,
        **_HOOKS,
        "batch": _BATCH,
        "layouts": _LAYOUTS,
        **_PROBES,
        **SCOPE,
        **RUN,
        **ROLE_INPUT,
    },
    "network_info": {
        **NETWORKS,
        **SINGLE_OBJECTS,
        "only": Option(
            "str", "Look at these lists alone.", many=True, choices=(*NETWORKS, *SINGLE_OBJECTS), absence="every list"
        ),
        **_FLEET,
        **SCOPE,
        **ROLE_INPUT,
        **_PROBES,
        **_NODES,
        "namespace": RUN["namespace"],
        "layouts": _LAYOUTS,
        **_SNAPSHOT,
        "next_boot": Option("bool", "Also warn of what the next reboot or upgrade would change.", default=True),
        "query": Option(
            "str", "A JMESPath expression over the result. Its value is returned as answer.", parse=values.expression
        ),
    },
    "cluster_info": {**_SNAPSHOT, **ROLE_INPUT},
    "snapshot": {"output_dir": replace(_OUTPUT_DIR, required=True), **ROLE_INPUT},
    "history_info": {
        "owner": SCOPE["owner"],
        "namespace": RUN["namespace"],
        "revision": Option("int", "For history, show only this revision, with its diff.", bounds=(1, 10**9)),
        **ROLE_INPUT,
    },
    "resume": {
        "run": Option("str", "What the paused task returned as paused.run.", required=True),
        "failed_task": Option("str", "The name of the hook's task that failed. Without it, the hook has passed."),
        **ROLE_INPUT,
    },
    "manager_registration": {"definition": Option("dict", "The ConfigMap.", required=True), **ROLE_INPUT},
    "export": {
        "output_dir": _OUTPUT_DIR,
        "owner": SCOPE["owner"],
        "frr_namespace": SCOPE["frr_namespace"],
        **_SNAPSHOT,
        **ROLE_INPUT,
    },
    "render": {
        **NETWORKS,
        **SINGLE_OBJECTS,
        "nodes": Option(
            "dict", "For render, each node's labels by its name.", required=True, parse=values.nodes_and_labels
        ),
        "nmstate_version": _NMSTATE_VERSION,
        "wave_per_batch": _WAVE_PER_BATCH,
        "batch": _BATCH,
        "batch_by": RUN["batch_by"],
        "output_dir": replace(_OUTPUT_DIR, required=True),
        "prune": _FLEET["prune"],
        "forget": _FLEET["forget"],
        "move_routes": _FLEET["move_routes"],
        "layout": LAYOUT,
        **SCOPE,
        **ROLE_INPUT,
    },
    "primary_bond": {**_STAGE, **PRIMARY_BOND, **ROLE_INPUT},
    "nm_keyfiles": NM_KEYFILES,
    **{option[:-1]: _single_object_module(option) for option in SINGLE_OBJECTS},
}

# Variables that the playbooks and roles read themselves.
PLAY = {
    "clusters": Option("str", "The host pattern. For a fleet, one inventory host a cluster.", default="localhost"),
    "node_hosts": Option("str", "The host pattern of bond_primary. It has no default."),
    "subnet": Option("dict", "For the role cudn_evpn, one entry in the form of day2net_evpn.networks."),
    "manager_namespace": Option(
        "str", "For the role cudn_evpn, the provisioning operator's namespace.", default="osac"
    ),
    "manager_format": Option(
        "str",
        "The registration's form, which follows the installed version.",
        default="capabilities",
        choices=("capabilities", "role"),
    ),
    "connection": Option(
        "dict",
        "kubernetes.core's connection options, such as kubeconfig or api_key. Never logged.",
        absence="the cluster of the environment",
    ),
    "report_file": Option("str", "Where to write the HTML report. A CSV for the fabric team goes beside it."),
    "nodes": replace(MODULES["render"]["nodes"], required=False),
    "nmstate_version": _NMSTATE_VERSION,
    "wave_per_batch": _WAVE_PER_BATCH,
    "output_dir": _OUTPUT_DIR,
    "result_file": Option("str", "Where to write the result as JSON, also on failure and in check mode."),
}

VARIABLES = {
    name: option
    for name, option in {**MODULES["network"], **PRIMARY_BOND, "keyfiles": KEYFILES, **PLAY}.items()
    if name not in ("state", "only", "partial", "layouts", "mode", "stepwise", *ROLE_INPUT)
}
# AAP hands one job's stats to the next as variables, and a hook may call a role.
OUTPUT_VARIABLES = ("result", "results", "current_batch")
