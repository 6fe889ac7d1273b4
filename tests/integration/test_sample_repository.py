"""examples/repository, copied and used as its README says, on two clusters."""

import contextlib
import shutil

import pytest
from manual import Reader
from playbook import CHECKOUT, run_command

from lab import kube
from lab.facade import Lab

PASSWORD = "sample-leaf-password"
OWN_SETTINGS = {"ANSIBLE_CONFIG": None}  # so that the repository's ansible.cfg counts


@contextlib.contextmanager
def with_a_password(lab, leaf):
    """The leaf wants the Vault's password, and the user may keep it."""
    lab.peer(leaf, password=PASSWORD)
    name, namespace = "day2net-bgp-passwords", lab.world.settings.frr_namespace
    rights = {"roleRef": {"kind": "ClusterRole", "name": name}, "subjects": [{"kind": "User", "name": "operator"}]}
    lab.client.apply(kube.ROLE_BINDING, kube.ROLE_BINDING.new(name, namespace, **rights))
    try:
        yield
    finally:
        lab.client.delete(kube.ROLE_BINDING, name, namespace)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.lab(workers=["wk-1"])
def test_two_clusters_are_applied_and_pull_requests_are_checked_with_no_credentials(lab, tmp_path):
    repository = shutil.copytree(CHECKOUT / "examples" / "repository", tmp_path / "repository")
    (repository / "kubeconfigs").mkdir()
    with (
        Lab(tmp_path / "west", watch_cache=False, workers=["wk-1"]) as west,
        with_a_password(lab, "192.0.2.1"),
        with_a_password(west, "198.51.100.1"),
    ):
        shutil.copy(lab.kubeconfig, repository / "kubeconfigs" / "east")
        shutil.copy(west.kubeconfig, repository / "kubeconfigs" / "west")
        Reader(repository, OWN_SETTINGS).follow((repository / "README.md").read_text())
        for cluster, address in ((lab, "10.200.1.11/24"), (west, "10.200.2.11/24")):
            assert cluster.addresses("wk-1", "bond1.200") == [address]
            assert list(cluster.sessions("wk-1").values()) == ["Established"]
    snapshots = [path.read_text() for path in repository.glob("snapshots/*/*")]
    assert snapshots
    assert PASSWORD not in "".join(snapshots)

    shutil.rmtree(repository / "kubeconfigs")
    (repository / ".vault-password").unlink()
    mark = lab.server.audit.mark()

    edit(repository / "addresses.csv", "10.200.2.11", "10.200.2.21")
    planned = run_command("sh", "check.sh", cwd=repository, env=OWN_SETTINGS).stdout
    assert "[west] Plan for storage: update NodeNetworkConfigurationPolicy for wk-1" in planned
    assert "[east] Plan for" not in planned
    assert "10.200.2.21" in (repository / "plans" / "plan-west.csv").read_text()

    edit(repository / "group_vars" / "clusters" / "networks.yml", "ens8", "ens9")
    assert "[interface-missing]" in run_command("sh", "check.sh", cwd=repository, env=OWN_SETTINGS, fails=True).stdout
    assert lab.server.audit.since(mark) == []
