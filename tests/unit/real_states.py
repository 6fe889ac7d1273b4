"""Node states that real handlers wrote. They are others' files, so they are read from `shared` beside the checkout."""

from pathlib import Path

import pytest
import yaml
from tables import Site

from lab import kube


def site_reporting(name, address):
    """A site whose wk-1 reports this file of shared/node-states. It can only be planned on."""
    candidates = (folder / "shared" / "node-states" / name for folder in Path(__file__).resolve().parents)
    path = next((candidate for candidate in candidates if candidate.is_file()), None)
    if path is None:
        pytest.skip(f"../shared/node-states/{name} is not there")
    site = Site()
    site.objects[kube.NNS]["", "wk-1"]["status"] = yaml.safe_load(path.read_text())["status"]
    site.edit(kube.NODE, "wk-1", {"status": {"addresses": [{"type": "InternalIP", "address": address}]}})
    return site
