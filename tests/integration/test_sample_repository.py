"""examples/repository, copied and used as its README says, on two clusters."""

import shutil

import pytest
from manual import Reader
from playbook import CHECKOUT, run_command

from lab.facade import Lab

PASSWORD = "sample-leaf-password"
OWN_SETTINGS = {"ANSIBLE_CONFIG": None}  # so that the repository's ansible.cfg counts


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.lab(workers=["wk-1"])
@pytest.mark.slow
def test_two_clusters_are_applied_and_pull_requests_are_checked_with_no_credentials(lab, tmp_path):
    repository = shutil.copytree(CHECKOUT / "examples" / "repository", tmp_path / "repository")
    (repository / "kubeconfigs").mkdir()
    with Lab(tmp_path / "west", watch_cache=False, workers=["wk-1"]) as west:
        lab.peer("192.0.2.1", password=PASSWORD)
        west.peer("198.51.100.1", password=PASSWORD)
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
