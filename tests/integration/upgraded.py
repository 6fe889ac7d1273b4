"""Puts what a release stored onto today's lab, and runs today's code there. See tests/upgrade/README.md."""

import itertools

from scenario import QUICK, written

from lab import kube
from lab.metallb_model import ADDRESS_POOL

KINDS = {kind.kind: kind for kind in (*vars(kube).values(), ADDRESS_POOL) if isinstance(kind, kube.Kind)}


def restore(lab, objects, node_labels):
    """Kind by kind and rank by rank, as the release wrote them, so that no handler loses a race."""

    def step(item):
        return item["kind"], kube.name_of(item)[:10] if item["kind"] == kube.NNCP.kind else ""

    for (kind, _), items in itertools.groupby(objects, step):
        for item in items:
            lab.client.apply(KINDS[kind], item, manager="day2net")
        lab.settle()
    for node, labels in node_labels.items():
        earlier = [key for key in kube.labels_of(lab.client.get(kube.NODE, node)) if "day2net" in key]
        lab.label_node(node, {**dict.fromkeys(earlier), **labels})
        lab.settle()


def run(lab, driver, **options):
    mark = lab.server.audit.mark()
    result = driver.network(**{**QUICK, "patience": 60, **options})
    return result, written(lab.server.audit.writes_since(mark))


def outcomes(driver, **options):
    return [each["outcome"] for each in driver.run("history_info", **options)["revisions"]]


def assert_left_alone(lab, driver, **options):
    result, writes = run(lab, driver, **options)
    assert (result["ready"], writes) == (True, []), result["msg"]


def failing_hook(hook, batch):
    return None if batch["reverting"] else "Ping"
