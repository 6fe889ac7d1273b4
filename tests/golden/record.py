"""Takes the lab through the site's steps, and keeps its objects after each: python -m golden.record"""

import json
import tempfile
from pathlib import Path

from integration.driver import Driver
from lab import kube
from lab.facade import Lab

from .cluster import RECORDINGS
from .machines import furnish
from .variables import STEPS

_KINDS = (
    *(kube.NODE, kube.NAMESPACE, kube.SECRET, kube.DAEMON_SET, kube.NETWORK_OPERATOR, kube.NETWORK_CONFIG),
    *(kube.NNCP, kube.NNCE, kube.NNS, kube.CUDN, kube.UDN, kube.RA, kube.VTEP, kube.NAD),
    *(kube.FRR_CONFIG, kube.FRR_STATE, kube.BGP_SESSION),
)
_CLUSTER_ID = "165faf80-1deb-465d-9fe2-a1f7a6ba5202"  # results and digests depend on it


def slim(kind, item):
    """Of the managed fields, the engine reads only who holds the spec."""
    holders = [entry for entry in item["metadata"].get("managedFields", []) if "f:spec" in entry["fieldsV1"]]
    item["metadata"]["managedFields"] = [
        {"manager": entry["manager"], "operation": entry["operation"], "fieldsV1": {"f:spec": {}}} for entry in holders
    ]
    return {"apiVersion": kind.api_version, "kind": kind.kind, **item}


def is_revision(item):
    """Each test starts with no history."""
    return kube.name_of(item).startswith("day2net-revision-")


def save(lab, name):
    lab.settle()
    items = [slim(kind, item) for kind in _KINDS for item in lab.client.items(kind) if not is_revision(item)]
    text = "".join(json.dumps(item, sort_keys=True) + "\n" for item in items)
    uid = lab.client.get(kube.NAMESPACE, "kube-system")["metadata"]["uid"]
    (RECORDINGS / f"{name}.jsonl").write_text(text.replace(uid, _CLUSTER_ID))


def main():
    with tempfile.TemporaryDirectory() as folder, Lab(Path(folder), workers=[]) as lab:
        furnish(lab)
        save(lab, "bare")
        driver = Driver(lab.kubeconfig)
        for name, (variables, _) in STEPS.items():
            for module, options in variables.items():
                pace = {"batch": ["100%"]} if module == "network" else {}
                result = driver.run(module, **options, **pace, patience=60, session_settle=1)
                if result["failed"]:
                    raise SystemExit(f"{name}, {module}: {result['msg']}")
            save(lab, name)


if __name__ == "__main__":
    main()
