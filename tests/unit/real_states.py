"""Node states that real handlers wrote. They are others' files, so they are read from the folder LAB_NODE_STATES."""

import os
from pathlib import Path

import pytest
import yaml
from tables import Site

from lab import kube


def folder():
    """Skips the test if no folder is named. One that is named and lacks a file fails it."""
    named = os.environ.get("LAB_NODE_STATES")
    if not named:
        pytest.skip("LAB_NODE_STATES is not set")
    return Path(named)


def objects_in(name):
    """A file has one object or a list of them, in JSON or YAML."""
    content = yaml.safe_load((folder() / name).read_text())
    return content if isinstance(content, list) else content.get("items", [content])


def site_reporting(name, address):
    """A site whose wk-1 reports this file. It can only be planned on."""
    (report,) = objects_in(name)
    site = Site()
    site.objects[kube.NNS]["", "wk-1"]["status"] = report["status"]
    site.edit(kube.NODE, "wk-1", {"status": {"addresses": [{"type": "InternalIP", "address": address}]}})
    return site
