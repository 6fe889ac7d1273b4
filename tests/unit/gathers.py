"""A cluster in memory, written out as must-gather does."""

import json

import yaml

from lab import kube

IMAGE = "must-gather.local.4711/quay-io-openshift-release-dev-sha256-0123"
GATHERED = (kube.NODE, kube.NAD, kube.NNS, kube.NNCP, kube.NNCE, kube.CUDN, kube.RA, kube.FRR_CONFIG, kube.FRR_STATE)
_AS_LISTS = (kube.NETWORK_OPERATOR, kube.NETWORK_CONFIG)


def folder_of(root, kind, namespace=""):
    scope = f"namespaces/{namespace}" if namespace else "cluster-scoped-resources"
    return root / IMAGE / scope / (kind.api_version.rpartition("/")[0] or "core") / kind.plural


def write(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("---\n" + yaml.dump(json.loads(json.dumps(document)), Dumper=yaml.CSafeDumper))


def gather(site, root, kinds=GATHERED):
    for kind in kinds:
        for (namespace, name), item in site.objects[kind].items():
            write(folder_of(root, kind, namespace) / f"{name}.yaml", item)
    for kind in _AS_LISTS:
        listed = {"apiVersion": kind.api_version, "kind": "NetworkList", "items": list(site.objects[kind].values())}
        write(folder_of(root, kind).with_suffix(".yaml"), listed)
    for (_, name), namespace in site.objects[kube.NAMESPACE].items():
        if name.startswith("openshift-"):
            write(root / IMAGE / "namespaces" / name / f"{name}.yaml", namespace)
    (root / IMAGE / "timestamp").write_text("2027-01-04 10:00:00\n")
    return str(root)
