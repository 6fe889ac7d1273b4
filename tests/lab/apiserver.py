"""A real etcd and kube-apiserver on loopback, with static users and an audit log."""

from __future__ import annotations

import base64
import contextlib
import http.client
import json
import os
import secrets
import shutil
import socket
import ssl
import subprocess
import sys
import time
from pathlib import Path

from . import binaries, pki
from .audit import POLICY, AuditLog

# All but the admin have no rights until a test binds a role to them.
USERS = ("admin", "operator", "reader", "nobody", "handler")

_HOST = "127.0.0.1"
_START_SECONDS = 180
_START_ATTEMPTS = 3


class StartError(RuntimeError):
    """A server exited or never became ready."""


class _Server:
    """One program, which ends when this process does."""

    def __init__(self, program: Path, flags: dict[str, object], workdir: Path) -> None:
        self._log = workdir / f"{program.name}.log"
        tether = [sys.executable, "-I", "-S", str(Path(__file__).with_name("tether.py"))]
        # etcd takes settings from ETCD_* variables, and refuses those that repeat a flag.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("ETCD_")}
        with self._log.open("ab") as log:
            self._process = subprocess.Popen(
                [*tether, str(program), *(f"--{flag}={value}" for flag, value in flags.items())],
                cwd=workdir,
                env={**environment, "ETCD_UNSUPPORTED_ARCH": "arm64"},
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                # Out of reach of Ctrl-C, so that clean-up code still has a server to talk to.
                start_new_session=True,
            )

    def check(self) -> None:
        if self._process.poll() is not None:
            tail = "\n".join(self._log.read_text(errors="replace").splitlines()[-10:])
            raise StartError(f"{self._log.stem} exited. The end of {self._log}:\n{tail}")

    def stop(self) -> None:
        # This closes the tether's input, and waits.
        self._process.communicate(timeout=60)


class ApiServer:
    """An empty cluster with no controllers. Its files are kept in `workdir`.

    The watch cache is most of what an idle server costs. A read that names no resourceVersion gets the same without it.
    """

    def __init__(self, workdir: Path, watch_cache: bool = True) -> None:
        self.workdir = Path(workdir).resolve()
        self._watch_cache = watch_cache
        self.ca_file = self.workdir / "ca.crt"
        self.admin_kubeconfig = self.kubeconfig_for("admin")
        self.audit = AuditLog(self.workdir / "audit.log", self._get)
        self._tokens = {user: secrets.token_hex(16) for user in USERS}
        self._port = self._etcd_port = 0
        self._etcd: _Server | None = None
        self._api: _Server | None = None
        # No simulated node has an address of this type, so an exec into a pod is refused and nothing is dialled.
        self._kubelet_flags: dict[str, object] = {"kubelet-preferred-address-types": "ExternalIP"}

    def __enter__(self) -> ApiServer:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def url(self) -> str:
        return f"https://{_HOST}:{self._port}"

    def token_for(self, user: str) -> str:
        return self._tokens[user]

    def kubeconfig_for(self, user: str) -> Path:
        if user not in USERS:
            raise KeyError(f"The lab has no user {user!r}, only {', '.join(USERS)}")
        return self.workdir / f"{user}.kubeconfig"

    def start(self) -> ApiServer:
        """Start with no objects, and return once requests are served."""
        if self._etcd:
            return self
        self._write_settings()
        for attempt in range(1, _START_ATTEMPTS + 1):
            try:
                self._start_on_free_ports()
                break
            except BaseException as error:
                self.stop()
                # A lab that starts at the same moment can take a port before ours binds it.
                if attempt == _START_ATTEMPTS or "address already in use" not in str(error):
                    raise
        for user in USERS:
            _write_private(self.kubeconfig_for(user), json.dumps(self._kubeconfig(user), indent=2))
        return self

    def stop(self) -> None:
        for server in (self._api, self._etcd):
            if server:
                server.stop()
        self._api = self._etcd = None
        # etcd sets aside over 100 MB for its log, and pytest keeps the folders of past runs.
        shutil.rmtree(self.workdir / "etcd", ignore_errors=True)

    def restart(self) -> None:
        """Kill the API server and start it again on the same port. The objects stay."""
        if not self._api:
            raise StartError("The API server is not running")
        self._api.stop()
        self._watch_cache = True  # While it fills, a real server answers 429.
        self._start_api()

    def reach_kubelets(self, certificate: str, key: str) -> None:
        """Restart, and dial kubelets at their nodes' addresses. Only for a network namespace of the test's own."""
        _write_private(self.workdir / "kubelet-client.crt", certificate)
        _write_private(self.workdir / "kubelet-client.key", key)
        self._kubelet_flags = {
            "kubelet-preferred-address-types": "InternalIP",
            "kubelet-client-certificate": "kubelet-client.crt",
            "kubelet-client-key": "kubelet-client.key",
        }
        self.restart()

    def _write_settings(self) -> None:
        self.workdir.mkdir(parents=True, exist_ok=True)
        shutil.rmtree(self.workdir / "etcd", ignore_errors=True)
        pki.write(self.workdir)
        lines = [
            f"{token},{user},{user}" + (",system:masters" if user in ("admin", "handler") else "")
            for user, token in self._tokens.items()
        ]
        _write_private(self.workdir / "tokens.csv", "\n".join(lines))
        (self.workdir / "audit-policy.json").write_text(json.dumps(POLICY))
        self.audit.path.write_text("")

    def _start_on_free_ports(self) -> None:
        self._port, self._etcd_port, peer_port = _free_ports(3)
        clients, peers = f"http://{_HOST}:{self._etcd_port}", f"http://{_HOST}:{peer_port}"
        flags: dict[str, object] = {
            "data-dir": "etcd",
            "listen-client-urls": clients,
            "advertise-client-urls": clients,
            "listen-peer-urls": peers,
            "initial-advertise-peer-urls": peers,
            "initial-cluster": f"default={peers}",
            # Without this, etcd 3.4 makes watches fail with "Too large resource version".
            "experimental-watch-progress-notify-interval": "1s",
            "unsafe-no-fsync": "true",
        }
        self._etcd = _Server(binaries.ensure().etcd, flags, self.workdir)
        self._start_api()

    def _start_api(self) -> None:
        flags: dict[str, object] = {
            "etcd-servers": f"http://{_HOST}:{self._etcd_port}",
            "bind-address": _HOST,
            "advertise-address": _HOST,
            "secure-port": self._port,
            "endpoint-reconciler-type": "none",
            "service-cluster-ip-range": "172.30.0.0/16",
            "tls-cert-file": "tls.crt",
            "tls-private-key-file": "tls.key",
            "service-account-issuer": self.url,
            "service-account-key-file": "sa.key",
            "service-account-signing-key-file": "sa.key",
            "token-auth-file": "tokens.csv",
            "authorization-mode": "RBAC",
            # Both wait for a controller manager: to make service accounts, and to lift a new node's taint.
            "disable-admission-plugins": "ServiceAccount,TaintNodesByCondition",
            "allow-privileged": "true",
            "watch-cache": str(self._watch_cache).lower(),
            "audit-policy-file": "audit-policy.json",
            "audit-log-path": self.audit.path,
            # Marks are file positions, so the log must not rotate. The unit is MB.
            "audit-log-maxsize": 100_000,
            **self._kubelet_flags,
        }
        self._api = _Server(binaries.ensure().kube_apiserver, flags, self.workdir)
        deadline = time.monotonic() + _START_SECONDS
        while not self._is_ready():
            for server in (self._etcd, self._api):
                if server:
                    server.check()
            if time.monotonic() > deadline:
                raise StartError(f"kube-apiserver is not ready after {_START_SECONDS} s. Logs are in {self.workdir}")
            time.sleep(0.1)

    def _is_ready(self) -> bool:
        try:
            return all(self._get(path) == http.client.OK for path in ("/readyz", "/api/v1/namespaces/default"))
        except (OSError, http.client.HTTPException):
            return False

    def _get(self, path: str) -> int:
        context = ssl.create_default_context(cafile=self.ca_file)
        with contextlib.closing(http.client.HTTPSConnection(_HOST, self._port, timeout=30, context=context)) as server:
            server.request("GET", path, headers={"Authorization": f"Bearer {self._tokens['admin']}"})
            response = server.getresponse()
            response.read()
            return response.status

    def _kubeconfig(self, user: str) -> dict[str, object]:
        authority = base64.b64encode(self.ca_file.read_bytes()).decode()
        return {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "lab",
            "clusters": [{"name": "lab", "cluster": {"server": self.url, "certificate-authority-data": authority}}],
            "users": [{"name": user, "user": {"token": self._tokens[user]}}],
            "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": user}}],
        }


def _free_ports(count: int) -> list[int]:
    with contextlib.ExitStack() as stack:
        return [stack.enter_context(socket.create_server((_HOST, 0))).getsockname()[1] for _ in range(count)]


def _write_private(path: Path, text: str) -> None:
    path.touch(mode=0o600)
    path.write_text(text + "\n")
