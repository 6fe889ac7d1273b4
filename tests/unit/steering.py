"""What the tests of the operator's controls share."""

import base64
import gzip
import json

from hosts import network
from tables import Site

from lab import kube

WORKERS = ["wk-1", "wk-2", "wk-3", "wk-4"]
ZONE = "topology.kubernetes.io/zone"
POOL = {"subnet": "10.7.0.0/24", "pool": "10.7.0.10-10.7.0.99"}


def zoned_site():
    """wk-1 and wk-2 are in zone a, the others in zone b."""
    site = Site(workers=[])
    for name, zone in zip(WORKERS, "aabb"):
        site.add_node(name, labels={ZONE: zone})
    return site


def storage(mtu=1500, name="storage", tag=7, **keys):
    addressed = {"ipv4": POOL} if tag == 7 else {}
    return network(name, vlans=[{"parent": "ens5", "id": tag, "mtu": mtu, **addressed}], **keys)


def wanted(*arguments, **keys):
    return {"host_networks": [storage(*arguments, **keys)]}


def mtus(site, link="ens5.7"):
    return [site.machines[name].interfaces().get(link, {}).get("mtu") for name in WORKERS]


def states(result):
    return {name: node["state"] for name, node in result["networks"][0]["nodes"].items()}


def outcomes(site, **options):
    return {each["number"]: each["outcome"] for each in site.succeeds(module="history_info", **options)["revisions"]}


def packed(record):
    return {"revision.json.gz": base64.b64encode(gzip.compress(json.dumps(record).encode())).decode()}


def as_release_1_stored_it(site):
    """Rewrites each revision in version 1, which names no layout but per_node."""
    keys = ("time", "user", "outcome", "summary", "variables", "networks", "restores", "way_back", "open_batch")
    for secret in site.objects[kube.SECRET].values():
        record = json.loads(gzip.decompress(base64.b64decode(secret["data"]["revision.json.gz"])))
        if record["variables"].get("layout") == "per_network":
            del record["variables"]["layout"]
        secret["data"] = packed({"version": 1, **{key: record[key] for key in keys}})


def make_sick(site, name):
    site.objects[kube.NODE]["", name]["status"]["conditions"] = [{"type": "Ready", "status": "Unknown"}]


class Hooks:
    """The site's tasks. `fails` is asked with the hook and the batch."""

    def __init__(self, fails=lambda hook, batch: False):
        self.calls, self._fails = [], fails
        self.options = {"before_batch": "before.yml", "after_batch": "after.yml", "run_tasks": self}

    def __call__(self, hook, batch):
        self.calls.append(
            " ".join([hook.removesuffix("_batch"), *batch["nodes"], *["(reverting)"] * batch["reverting"]])
        )
        return "Ping the array" if self._fails(hook, batch) else None


def failing_after(node):
    return Hooks(lambda hook, batch: hook == "after_batch" and node in batch["nodes"] and not batch["reverting"])
