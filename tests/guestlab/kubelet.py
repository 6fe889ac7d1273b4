"""A guest with a real kubelet and no SSH server, joined to the API lab."""

from __future__ import annotations

import base64
import contextlib
import datetime
import json
import select
import socket
import socketserver
import subprocess
import threading
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from lab import kube
from lab.facade import Lab
from lab.kube import Json

from . import disk, kubelet_image, processes, site
from .guest import BOOT_SECONDS, Guest

API_PORT, KUBELET_PORT = 6443, 10250
_SHELL_PORT = 2323  # also in files/kubelet/lab-shell.socket
_SETTINGS = "/etc/kubernetes"
# The kubelet is not Ready without a pod network. This one gives a pod only its loopback.
_POD_NETWORK = {"cniVersion": "1.0.0", "name": "none", "plugins": [{"type": "loopback"}]}


class KubeletGuest(Guest):
    """Both directions between its kubelet and the API server go over the node's address."""

    def __init__(self, workdir: Path, files: Mapping[str, str], lab: Lab) -> None:
        processes.require_isolation()
        self._lab = lab
        super().__init__(workdir, {**files, **_node_files(), **_credentials(lab)}, kubelet_image.ensure())

    def __enter__(self) -> KubeletGuest:
        labels = {"node-role.kubernetes.io/worker": ""}  # which a kubelet may not give itself
        self._lab.client.apply(kube.NODE, kube.NODE.new(site.NODE, metadata={"labels": labels}))
        with contextlib.ExitStack() as stack:
            super().__enter__()
            stack.push(self._cleanup)
            forwarder = stack.enter_context(_Forwarder(self._lab.server.url))
            threading.Thread(target=forwarder.serve_forever, daemon=True).start()
            stack.callback(forwarder.shutdown)
            self._cleanup = stack.pop_all()
        return self

    def _write_inventory(self, sockets: Path) -> None:
        """Only the Node's name: no address, user or key."""
        self.inventory.write_text(json.dumps({"workers": {"hosts": {site.NODE: {}}}}))

    def _manage(self, script: str) -> subprocess.CompletedProcess[str]:
        try:
            with socket.create_connection((site.MANAGEMENT_ADDRESS, _SHELL_PORT), 30) as shell:
                shell.settimeout(BOOT_SECONDS)
                shell.sendall(script.encode())
                shell.shutdown(socket.SHUT_WR)
                with shell.makefile(errors="replace") as answer:
                    output, _, status = answer.read().rpartition("\n")
        except OSError as error:
            output, status = str(error), ""
        return subprocess.CompletedProcess(script, int(status) if status.isdigit() else 255, output, "")

    def listens(self, port: int) -> bool:
        with socket.socket() as probe:
            probe.settimeout(30)
            return probe.connect_ex((site.ADDRESS, port)) == 0

    def reachable(self) -> bool:
        """Whether the kubelet answers at the node's address."""
        return self.listens(KUBELET_PORT)

    def node(self) -> Json:
        """With the condition Ready first, where the stand-in kubelet has it."""
        node = self._lab.client.request("GET", kube.NODE.path(site.NODE))
        node["status"].get("conditions", []).sort(key=lambda entry: entry["type"] != "Ready")
        return node


class _Forwarder(socketserver.ThreadingTCPServer):
    """Offers the API server, which listens on loopback, at the gateway's address."""

    daemon_threads = allow_reuse_address = True

    def __init__(self, url: str) -> None:
        self._target = ("127.0.0.1", urlsplit(url).port or 443)
        super().__init__((site.GATEWAY, API_PORT), socketserver.BaseRequestHandler)

    def verify_request(self, request: object, client_address: tuple[str, int]) -> bool:
        return client_address[0] == site.ADDRESS

    def finish_request(self, request: socket.socket, client_address: tuple[str, int]) -> None:
        with contextlib.suppress(OSError), socket.create_connection(self._target) as server:
            other = {request: server, server: request}
            while True:
                for source in select.select(list(other), [], [])[0]:
                    if not (data := source.recv(65536)):
                        return
                    other[source].sendall(data)


def _node_files() -> dict[str, str]:
    folders = {".service": disk.UNITS, ".socket": disk.UNITS}
    sources = (disk.FILES / "kubelet").iterdir()
    return {
        **{f"{folders.get(each.suffix, _SETTINGS)}/{each.name}": each.read_text() for each in sources},
        f"{_SETTINGS}/cni/none.conflist": json.dumps(_POD_NETWORK),
        f"{disk.UNITS}/sockets.target.d/lab.conf": "[Unit]\nWants=lab-shell.socket\n",
        # An empty unit is a masked one.
        f"{disk.UNITS}/ssh.service": "",
        f"{disk.UNITS}/ssh.socket": "",
    }


def _credentials(lab: Lab) -> dict[str, str]:
    """Let the API server and the kubelet in to each other, and return the kubelet's files for that."""
    client_certificate, client_key = _self_signed("api-server")
    lab.server.reach_kubelets(client_certificate, client_key)
    certificate, key = _self_signed(site.NODE)
    cluster = {
        "server": f"https://{site.GATEWAY}:{API_PORT}",
        "tls-server-name": "localhost",
        "certificate-authority-data": base64.b64encode(lab.client.ca).decode(),
    }
    kubeconfig = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "lab",
        "clusters": [{"name": "lab", "cluster": cluster}],
        "users": [{"name": "kubelet", "user": {"token": _node_token(lab.client)}}],
        "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": "kubelet"}}],
    }
    return {
        f"{_SETTINGS}/kubeconfig": json.dumps(kubeconfig),
        f"{_SETTINGS}/api-server.crt": client_certificate,
        f"{_SETTINGS}/kubelet.crt": certificate,
        f"{_SETTINGS}/kubelet.key": key,
    }


def _node_token(client: kube.Client) -> str:
    account = {"kind": "ServiceAccount", "name": "kubelet", "namespace": "kube-system"}
    role = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "system:node"}
    client.apply(kube.SERVICE_ACCOUNT, kube.SERVICE_ACCOUNT.new("kubelet", "kube-system"))
    client.apply(kube.CLUSTER_ROLE_BINDING, kube.CLUSTER_ROLE_BINDING.new("kubelet", roleRef=role, subjects=[account]))
    path = kube.SERVICE_ACCOUNT.path("kubelet", "kube-system") + "/token"
    return str(client.request("POST", path, {"spec": {"expirationSeconds": 86400}})["status"]["token"])


def _self_signed(subject: str) -> tuple[str, str]:
    """A certificate and its key, as PEM."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.timezone.utc)
    name, day = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, subject)]), datetime.timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), now - day, now + day)
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return builder.sign(key, hashes.SHA256()).public_bytes(pem).decode(), secret.decode()
