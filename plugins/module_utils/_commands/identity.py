"""The module cluster_info: which cluster a connection reaches."""

from __future__ import annotations

from .._base.documents import Json, dig
from .._base.findings import RunError, refusal
from .._base.progress import Progress
from .._kube.client import BRIEF_PATIENCE
from .._objects.resources import NAMESPACE
from .sources import Source


def identify(source: Source, progress: Progress) -> Json:
    """Identify the cluster by the uid of kube-system, which lives as long as the cluster and does not depend on its
    address.
    """
    try:
        namespace = source.open(progress, BRIEF_PATIENCE).get(NAMESPACE, "kube-system")
    except RunError as error:
        return refusal(error.findings)
    return {"changed": False, "failed": False, "cluster_id": dig(namespace, "metadata", "uid")}
