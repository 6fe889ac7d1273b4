"""Variables and helpers for the tests of pods and VMs on a network that changes."""

from hosts import policy

from golden import variables
from lab import kube

CUTS, IN_USE, RIDERS = "cuts-workloads", "network-still-in-use", "change-has-riders"
SITE = variables.APPLIED["network"]
OVERLAY = "ovn-k8s-cni-overlay"
FORBIDDEN = (403, 'forbidden: User "operator" cannot list them')


def nncp(*interfaces, **state):
    return {"module": "nncp", "nncps": [policy("links", *interfaces, **state)]}


def without(module, name):
    return {"module": module, f"{module}s": [{"name": name, "state": "absent"}]}


def mapping(bridge="br-ex", **keys):
    return {"bridge-mappings": [{"localnet": "datacenter", **({"bridge": bridge} if bridge else {}), **keys}]}


def bridge(*ports, name="br-dmz", kind="linux-bridge", **keys):
    listed = [port if isinstance(port, dict) else {"name": port} for port in ports]
    return {"name": name, "type": kind, "state": "up", "bridge": {"port": listed}, **keys}


def trunk(port, *tags):
    return {"name": port, "vlan": {"mode": "trunk", "trunk-tags": [{"id": tag} for tag in tags]}}


def localnet(physical="datacenter", namespace="vms"):
    settings = {"role": "Secondary", "physicalNetworkName": physical, "ipam": {"mode": "Disabled"}}
    selector = {"matchLabels": {"kubernetes.io/metadata.name": namespace}}
    spec = {"namespaceSelector": selector, "network": {"topology": "Localnet", "localnet": settings}}
    return {"module": "cudn", "cudns": [{"name": "vlan120", "spec": spec}]}


def store(site, options):
    """As an earlier run left it. No operator runs here to make it ready."""
    site.run(**options, patience=1)
    site.edit(kube.CUDN, "vlan120", {"status": {"conditions": [{"type": "NetworkCreated", "status": "True"}]}})


def lists_of(site, plural, **options):
    """The namespaces that are listed. The handlers' pods, which are picked by a label, do not count."""
    lists, serve = [], site._list
    site._list = lambda *request: lists.append(request) or serve(*request)
    site.run(check_mode=True, **options)
    return [namespace for kind, namespace, query in lists if kind.plural == plural and "labelSelector" not in query]
