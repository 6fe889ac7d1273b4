"""The collection as users get it: installed by ansible-galaxy, with the checkout on no search path."""

import shutil
import tarfile

import pytest
from playbook import CHECKOUT, run_command, run_playbook

WORKERS = ("wk-1",)
pytestmark = pytest.mark.lab(workers=WORKERS)


@pytest.fixture
def elsewhere(tmp_path):
    """An environment in which only tmp_path/collections can supply this collection."""
    (tmp_path / "collections").mkdir()
    return {"ANSIBLE_COLLECTIONS_PATH": tmp_path / "collections", "PYTHONPATH": None}


def install(source, tmp_path, elsewhere):
    # Offline, the dependency on kubernetes.core has to be met by the copy in the ansible package.
    run_command("ansible-galaxy", "collection", "install", "--offline", source, cwd=tmp_path, env=elsewhere)
    return tmp_path / "collections" / "ansible_collections" / "day2net" / "cluster"


def assert_example_converges(lab, installed, tmp_path, env):
    example = installed / "examples" / "vrf-lite.yml"
    report = tmp_path / "report.html"
    arguments = ("-e", f"@{example}", "-e", f"day2net_report_file={report}")
    run = run_playbook("day2net.cluster.apply", *arguments, workdir=tmp_path, env=env)
    assert run.result["ready"]
    assert "<h1>Network report: Ready</h1>" in report.read_text()  # its template is shipped, and found
    for node in WORKERS:
        assert lab.interfaces(node)["ens5.110"]["controller"] == "amber"
        assert list(lab.sessions(node).values()) == ["Established"]


def test_from_the_tarball_with_a_kubeconfig(lab, tmp_path, elsewhere):
    run_command("ansible-galaxy", "collection", "build", "--output-path", tmp_path, cwd=CHECKOUT)
    (tarball,) = tmp_path.glob("day2net-cluster-*.tar.gz")
    with tarfile.open(tarball) as archive:
        packed = {name.split("/")[0] for name in archive.getnames()}
    assert packed >= {"LICENSE", "README.md", "docs", "rbac", "requirements.txt"}
    assert not {name for name in packed if name.startswith(".") or name in ("tests", "tools", "molecule")}

    installed = install(tarball, tmp_path, elsewhere)
    assert_example_converges(lab, installed, tmp_path, {**elsewhere, "KUBECONFIG": lab.kubeconfig})


def test_from_git_with_only_k8s_auth_variables(lab, tmp_path, elsewhere):
    installed = install(f"git+file://{commit_work_tree(tmp_path / 'repository')}", tmp_path, elsewhere)
    credentials = {
        # As on an automation controller: no KUBECONFIG, and a home folder with no .kube in it.
        "KUBECONFIG": None,
        "HOME": tmp_path,
        "K8S_AUTH_HOST": lab.server.url,
        "K8S_AUTH_API_KEY": lab.server.token_for("operator"),
        "K8S_AUTH_SSL_CA_CERT": lab.server.ca_file,
        "K8S_AUTH_VERIFY_SSL": "True",
    }
    assert_example_converges(lab, installed, tmp_path, {**elsewhere, **credentials})


def commit_work_tree(repository):
    """Make a repository of the files as they are now: a clone of the checkout would miss uncommitted edits."""
    listing = run_command("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT)
    for name in listing.stdout.split("\0"):
        if (CHECKOUT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, repository / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init", "--quiet"], ["add", "."], ["commit", "--quiet", "--message=Snapshot"]):
        # The developer's own settings could ask for signing, or run hooks.
        run_command(*git, *step, cwd=repository, env={"GIT_CONFIG_GLOBAL": "/dev/null"})
    return repository
