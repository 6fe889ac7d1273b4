"""One kubeconfig and one environment, given to the real kubectl and to us. No API server is started."""

import contextlib
import json
import os
import shutil
import subprocess
from dataclasses import dataclass, field

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._base.findings import RunError
from ansible_collections.day2net.cluster.plugins.module_utils._kube.connection import connect
from decoys import EXEC_OUTPUT, serving
from proxies import PASSWORD, proxying

from lab import pki
from lab.binaries import kubectl

DIRECT, PROXIED, REFUSED = "direct", "proxied", "refused"
NO_CA = {"certificate-authority": None}
# Go never sends a loopback address to the environment's proxy. It does send 0.0.0.0, which is this machine too.
REMOTE = {"server": "https://0.0.0.0:{port}", "tls-server-name": "localhost"}
PROXY_URL = {"proxy-url": "{proxy}"}
HTTPS_PROXY = {"HTTPS_PROXY": "{proxy}"}


@dataclass
class Case:
    expected: str
    cluster: dict = field(default_factory=dict)
    environment: dict = field(default_factory=dict)
    proxy: str = "http"
    has_password: bool = True
    password: str = PASSWORD
    scheme: str = "https"


CASES = {
    "the kubeconfig's CA": Case(DIRECT),
    "no CA": Case(REFUSED, NO_CA),
    "SSL_CERT_FILE": Case(DIRECT, NO_CA, {"SSL_CERT_FILE": "{ca}"}),
    "SSL_CERT_DIR": Case(DIRECT, NO_CA, {"SSL_CERT_DIR": "{store}"}),
    "another CA hides the system's": Case(REFUSED, {"certificate-authority": "{other}"}, {"SSL_CERT_FILE": "{ca}"}),
    "the server's own certificate as CA": Case(DIRECT, {"certificate-authority": "{leaf}"}),
    "insecure-skip-tls-verify": Case(DIRECT, {**NO_CA, "insecure-skip-tls-verify": True}),
    "tls-server-name": Case(DIRECT, REMOTE),
    "a wrong tls-server-name": Case(REFUSED, {"tls-server-name": "other.test"}),
    "an address that the certificate lacks": Case(REFUSED, {"server": REMOTE["server"]}),
    "proxy-url": Case(PROXIED, PROXY_URL, has_password=False),
    "proxy-url with a password": Case(PROXIED, PROXY_URL),
    "proxy-url with a wrong password": Case(REFUSED, PROXY_URL, password="wrong"),
    "proxy-url beats NO_PROXY": Case(PROXIED, PROXY_URL, {"NO_PROXY": "127.0.0.1"}, has_password=False),
    "proxy-url with no CA": Case(REFUSED, {**PROXY_URL, **NO_CA}),
    "an https proxy": Case(PROXIED, PROXY_URL, proxy="https"),
    "a socks5 proxy": Case(PROXIED, PROXY_URL, proxy="socks5", has_password=False),
    "a socks5 proxy with a password": Case(PROXIED, PROXY_URL, proxy="socks5"),
    "a socks5 proxy with a wrong password": Case(REFUSED, PROXY_URL, proxy="socks5", password="wrong"),
    "HTTPS_PROXY": Case(PROXIED, REMOTE, HTTPS_PROXY),
    "https_proxy": Case(PROXIED, REMOTE, {"https_proxy": "{proxy}"}),
    "HTTPS_PROXY spares loopback": Case(DIRECT, {}, HTTPS_PROXY),
    "HTTP_PROXY is not for https": Case(DIRECT, REMOTE, {"HTTP_PROXY": "{proxy}"}),
    "HTTP_PROXY": Case(PROXIED, {"server": "http://0.0.0.0:{port}"}, {"HTTP_PROXY": "{proxy}"}, scheme="http"),
    "NO_PROXY": Case(DIRECT, REMOTE, {**HTTPS_PROXY, "NO_PROXY": "other.test, 0.0.0.0"}),
    "NO_PROXY with a CIDR": Case(DIRECT, REMOTE, {**HTTPS_PROXY, "no_proxy": "0.0.0.0/8"}),
    "NO_PROXY with another port": Case(PROXIED, REMOTE, {**HTTPS_PROXY, "NO_PROXY": "0.0.0.0:1"}),
    "NO_PROXY beats no_proxy": Case(PROXIED, REMOTE, {**HTTPS_PROXY, "NO_PROXY": "other.test", "no_proxy": "*"}),
}


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pki")
    pki.write(folder)
    (folder / "other").mkdir()
    pki.write(folder / "other")
    (folder / "store").mkdir()
    shutil.copy(folder / "ca.crt", folder / "store")
    return folder


def by_kubectl(path):
    command = [kubectl(), "--kubeconfig", path, "--cache-dir", path.parent, "get", "--raw", "/api"]
    return b"decoy" in subprocess.run(command, capture_output=True, check=False, timeout=30).stdout


def by_request(path):
    return b"decoy" in connect(kubeconfig=str(path))("GET", "/api", {}, None).body


def by_watch(path):
    with contextlib.closing(connect(kubeconfig=str(path)).follow("/api", {})) as feed:
        return b"decoy" in b"".join(feed.lines())


def by_exec(path):
    with contextlib.closing(connect(kubeconfig=str(path)).stream("/exec", 10)) as stream:
        return stream.receive() == EXEC_OUTPUT


def way_taken(client, path, proxy):
    proxy.targets.clear()
    with contextlib.suppress(RunError, ConnectionError):
        if client(path):
            return PROXIED if proxy.targets else DIRECT
    return REFUSED


def filled(settings, values):
    given = {key: value for key, value in settings.items() if value is not None}
    return {key: value.format(**values) if isinstance(value, str) else value for key, value in given.items()}


@pytest.mark.parametrize("name", CASES)
def test_requests_watches_and_exec_go_the_way_of_kubectl(name, certificates, tmp_path, monkeypatch):
    case, path = CASES[name], tmp_path / "kubeconfig"
    kubectl()  # fetched while the machine's own proxy and CAs are still set
    for variable in list(os.environ):
        if variable.lower().endswith("_proxy") or variable.startswith("SSL_CERT_"):
            monkeypatch.delenv(variable)
    with (
        serving(certificates, scheme=case.scheme) as server,
        proxying(server, certificates, case.proxy, case.has_password) as proxy,
    ):
        files = {"ca": "ca.crt", "leaf": "tls.crt", "other": "other/ca.crt", "store": "store"}
        values = {key: certificates / file for key, file in files.items()}
        values.update(port=server.server_port, proxy=proxy.url(case.password))
        kubeconfig = server.kubeconfig("token")
        entry = kubeconfig["clusters"][0]
        entry["cluster"] = filled({**entry["cluster"], **case.cluster}, values)
        path.write_text(json.dumps(kubeconfig))
        for variable, value in filled(case.environment, values).items():
            monkeypatch.setenv(variable, value)

        ways = [way_taken(client, path, proxy) for client in (by_kubectl, by_request, by_watch, by_exec)]
        assert ways == [case.expected] * 4
        assert "Proxy-Authorization" not in getattr(server, "last_headers", {}) or case.scheme == "http"


USERS = {
    "a token's file": {"tokenFile": "token"},
    "a user name and a password": {"username": "me", "password": "word"},
    "impersonation": {
        "token": "mine",
        "as": "zoë",
        "as-uid": "1234",
        "as-groups": ["ops", "system:authenticated"],
        "as-user-extra": {"example.com/Team 1%": ["a", "b"], "scopes": ["view"]},
    },
}


def identity_sent(client, path, server):
    assert client(path)
    headers = [(name.lower(), value) for name, value in server.last_headers.items()]
    return sorted(header for header in headers if header[0].startswith(("authorization", "impersonate-")))


@pytest.mark.slow
@pytest.mark.parametrize("name", USERS)
def test_requests_watches_and_exec_say_who_they_are_as_kubectl_does(name, certificates, tmp_path):
    path = tmp_path / "kubeconfig"
    (tmp_path / "token").write_text("from-the-file\n")
    with serving(certificates) as server:
        path.write_text(json.dumps({**server.kubeconfig(""), "users": [{"name": "error", "user": USERS[name]}]}))
        expected = identity_sent(by_kubectl, path, server)
        assert expected
        assert [identity_sent(client, path, server) for client in (by_request, by_watch, by_exec)] == [expected] * 3
