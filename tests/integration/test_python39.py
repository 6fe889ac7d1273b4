"""RHCOS has Python 3.9, on which the development tools do not run."""

import json
from pathlib import Path

import ansible_collections.kubernetes.core as kubernetes_core
import netaddr
import pytest
from playbook import CHECKOUT, run_command
from tenants import example

from lab import binaries

SPECS = ("python 3.9.*", "ansible-core 2.15.*", "jmespath", "python-kubernetes")
SCRIPT = """
import importlib, json, sys
from driver import Driver

kubeconfig, variables, *plugins = sys.argv[1:]
assert sys.version_info[:2] == (3, 9)
for name in plugins:
    importlib.import_module("ansible_collections.day2net.cluster." + name)
result = Driver(kubeconfig).network(**json.loads(variables))
sys.exit(not result["ready"] and result["msg"])
"""


@pytest.mark.lab(workers=["wk-1"])
def test_every_plugin_imports_and_a_run_converges(lab, tmp_path):
    python = binaries.environment("python", SPECS) / "bin" / "python"
    for name, source in (("day2net/cluster", CHECKOUT), ("kubernetes/core", Path(kubernetes_core.__path__[0]))):
        (tmp_path / "ansible_collections" / name).parent.mkdir(parents=True)
        (tmp_path / "ansible_collections" / name).symlink_to(source)
    # conda-forge's package of it has an entry point that the installer refuses.
    (tmp_path / "netaddr").symlink_to(netaddr.__path__[0])
    files = (path.relative_to(CHECKOUT).with_suffix("") for path in (CHECKOUT / "plugins").rglob("*.py"))
    plugins = [".".join(path.parts) for path in files]

    arguments = (lab.kubeconfig, json.dumps(example("all-networks.yml")), *plugins)
    run_command(python, "-c", SCRIPT, *arguments, cwd=tmp_path, env={"PYTHONPATH": Path(__file__).parent})

    assert "plugins.connection.node" in plugins
    assert lab.interfaces("wk-1")["bond1.110"]["controller"] == "amber"
