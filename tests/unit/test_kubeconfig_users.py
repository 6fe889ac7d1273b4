"""Each way in which a kubeconfig's user logs in, and what it costs. test_beside_kubectl.py compares with kubectl."""

import base64
import json
import subprocess
import sys
import tempfile

import pytest
import yaml
from ansible_collections.day2net.cluster.plugins.module_utils._base.findings import RunError
from ansible_collections.day2net.cluster.plugins.module_utils._base.progress import Progress
from ansible_collections.day2net.cluster.plugins.module_utils._kube.connection import connect
from decoys import serving

from lab import pki

EXEC_API = "client.authentication.k8s.io/v1"
SECRET = "Sesame-0pen"
COSTLY = {"kubernetes", "requests", "google", "websocket", "oauthlib"}
RUN = """
import json, sys
from ansible_collections.day2net.cluster.plugins.module_utils._commands import entry
try:
    entry.main("cluster_info")
finally:
    print(json.dumps(list(sys.modules)))
"""


@pytest.fixture
def server(certificates):
    with serving(certificates) as decoy:
        yield decoy


@pytest.fixture
def saved(tmp_path):
    def save(server, user, **cluster):
        kubeconfig = server.kubeconfig("")
        kubeconfig["users"][0]["user"] = user
        kubeconfig["clusters"][0]["cluster"].update(cluster)
        (tmp_path / "kubeconfig").write_text(json.dumps(kubeconfig))
        return str(tmp_path / "kubeconfig")

    return save


def asker(path, **options):
    """Return a function that sends a request a minute after the last."""
    sent = []
    progress = Progress(now=lambda: 60 * len(sent))
    send = connect(progress, kubeconfig=path, **options)
    return lambda: sent.append(send("GET", "/api", {}, None))


def plugin(folder, **status):
    (folder / "answer").write_text(json.dumps({"apiVersion": EXEC_API, "kind": "ExecCredential", "status": status}))
    return {"exec": {"apiVersion": EXEC_API, "command": "cat", "args": ["answer"]}}


def inline(path):
    return base64.b64encode(path.read_bytes()).decode()


def test_a_module_with_a_token_imports_no_client_library(server, saved, tmp_path):
    arguments = tmp_path / "arguments"
    arguments.write_text(json.dumps({"ANSIBLE_MODULE_ARGS": {"kubeconfig": saved(server, {"token": "mine"})}}))
    done = subprocess.run([sys.executable, "-c", RUN, arguments], capture_output=True, text=True, check=True)
    result, modules = map(json.loads, done.stdout.strip().replace("\n\n", "\n").splitlines())
    assert result["cluster_id"] == "decoy"
    assert not COSTLY & set(modules)


@pytest.mark.parametrize("source", ["data", "data without memfd", "relative paths", "exec"])
def test_a_client_certificate_leaves_no_file(certificates, saved, tmp_path, monkeypatch, source):
    pki.write(tmp_path, is_client=True)
    certificate, key = tmp_path / "tls.crt", tmp_path / "tls.key"
    user = {"client-certificate-data": inline(certificate), "client-key-data": inline(key), "client-key": "unused"}
    if source == "relative paths":
        user = {"client-certificate": "tls.crt", "client-key": "./tls.key"}
    elif source == "exec":
        user = plugin(tmp_path, clientCertificateData=certificate.read_text(), clientKeyData=key.read_text())
    elif source != "data":
        monkeypatch.delattr("os.memfd_create", raising=False)
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    with serving(certificates, client_ca=tmp_path / "ca.crt") as server:
        trust = {"certificate-authority": "unused", "certificate-authority-data": inline(certificates / "ca.crt")}
        asker(saved(server, user, **trust))()
    assert len(server.requests) == 1
    assert not list((tmp_path / "temporary").iterdir())


def test_a_rotated_token_is_sent_before_the_old_one_is_rejected(server, saved, tmp_path):
    token = tmp_path / "token"
    token.write_text("old\n")
    ask = asker(saved(server, {"tokenFile": "token"}))
    for rotate in (lambda: None, token.unlink, token.touch, lambda: token.write_text("new")):
        rotate()
        ask()
    assert [token for _, token in server.requests] == ["old", "old", "old", "new"]


@pytest.mark.parametrize(("expiry", "second"), [("2001-01-01T00:00:00Z", "new"), ("2999-01-01T00:00:00Z", "old")])
def test_a_plugin_runs_again_only_when_its_token_expires(server, saved, tmp_path, expiry, second):
    ask = asker(saved(server, plugin(tmp_path, token="old", expirationTimestamp=expiry)))
    ask()
    plugin(tmp_path, token="new", expirationTimestamp=expiry)
    ask()
    (tmp_path / "answer").unlink()
    ask()
    assert [token for _, token in server.requests] == ["old", second, second]


@pytest.mark.parametrize("is_saved", [False, True])
def test_an_auth_provider_renews_its_token_and_saves_it_if_asked(server, saved, tmp_path, monkeypatch, is_saved):
    def renew(loader, provider):
        provider["config"].value["id-token"] = "a.e30.new"

    monkeypatch.setattr("kubernetes.config.kube_config.KubeConfigLoader._refresh_oidc", renew)
    expired = "a." + base64.urlsafe_b64encode(b'{"exp":1}').decode() + ".old"
    path = saved(server, {"auth-provider": {"name": "oidc", "config": {"id-token": expired}}})
    asker(path, persist_config=is_saved)()
    assert server.tokens == {"a.e30.new"}
    stored = yaml.safe_load((tmp_path / "kubeconfig").read_text())
    assert stored["users"][0]["user"]["auth-provider"]["config"]["id-token"] == ("a.e30.new" if is_saved else expired)


def test_an_option_replaces_only_its_own_part_of_the_impersonation(server, saved):
    asker(saved(server, {"token": "mine", "as": "ops", "as-groups": ["a"]}), impersonate_user="auditor")()
    assert server.last_headers.get_all("Impersonate-User") == ["auditor"]
    assert server.last_headers.get_all("Impersonate-Group") == ["a"]


def test_a_renewed_credential_does_not_end_the_impersonation(server, saved):
    ask = asker(saved(server, {"token": "mine", "as": "ops"}))
    saved(server, {"token": "mine"})
    server.rejects = lambda token: True
    ask()
    ask()
    assert server.last_headers["Impersonate-User"] == "ops"


@pytest.mark.parametrize(
    ("user", "said"),
    [
        ({"as": ["ops"]}, "to impersonate"),
        ({"as": "ops\nX: y"}, "to impersonate"),
        ({"as": "ops", "as-groups": "admins"}, "to impersonate"),
        ({"as": "ops", "as-user-extra": ["scopes"]}, "as-user-extra is not a mapping"),
        ({"tokenFile": "gone"}, "gone cannot be read"),
        ({"client-certificate": "gone"}, "client-certificate does not exist"),
        ({"client-key-data": SECRET[:-1]}, "client-key-data is not base64"),
        ({"exec": {"apiVersion": EXEC_API, "command": "false"}}, "exec plugin failed: exec: process returned 1"),
    ],
)
def test_a_user_that_cannot_be_honoured_sends_nothing(server, saved, user, said):
    with pytest.raises(RunError, match=said):
        asker(saved(server, user))()
    assert server.requests == []


def test_a_kubeconfig_given_as_text_is_not_shown(server):
    with pytest.raises(RunError) as raised:
        connect(kubeconfig=yaml.safe_dump(server.kubeconfig(SECRET * 30)))
    assert SECRET not in str(raised.value.findings)
