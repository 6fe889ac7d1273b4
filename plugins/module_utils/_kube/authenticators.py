"""The ways in which a kubeconfig's user proves who it is.

Only an exec plugin and an auth provider import the `kubernetes` library, which costs more than a small run itself.
"""

from __future__ import annotations

import base64
import contextlib
import inspect
import time
from functools import partial
from typing import Any

from .._base.documents import Json
from .kubeconfig import Context, Entry, save_auth_provider

_RENEWAL_SECONDS = 60  # before a plugin's token expires


class Authenticator:
    """Gives a fixed Authorization header, or none."""

    certificate = b""  # PEM, like the key
    key = b""

    def __init__(self, header: str = "") -> None:
        self._header = header

    def header(self) -> str:
        """Return the header's value as of now."""
        return self._header


def authenticator_of(context: Context, saves_tokens: bool) -> Authenticator:
    user = context.user.settings
    if user.get("auth-provider"):
        provider = _AuthProvider(context.user, saves_tokens)
        if provider.header():
            return provider
    if user.get("token"):
        return Authenticator(bearer(user["token"]))
    if user.get("tokenFile"):
        return _TokenFile(context.user.path("tokenFile"))
    if user.get("exec"):
        return _ExecPlugin(context)
    if "username" in user and "password" in user:
        login = f"{user['username']}:{user['password']}"
        return Authenticator(f"Basic {base64.b64encode(login.encode()).decode()}")
    return Authenticator()


def bearer(token: Any) -> str:
    text = str(token or "").strip()
    return f"Bearer {text}" if text else ""


class _TokenFile(Authenticator):
    """The file is read each time, because the kubelet replaces a pod's token."""

    def __init__(self, path: str) -> None:
        self._path = path
        super().__init__(self._read())

    def header(self) -> str:
        with contextlib.suppress(ValueError):  # it is being replaced, and the last token is still good
            self._header = self._read() or self._header
        return self._header

    def _read(self) -> str:
        try:
            with open(self._path, encoding="utf-8") as file:
                return bearer(file.read())
        except OSError as error:
            raise ValueError(f"the token's file {self._path} cannot be read: {error.strerror}") from None


class _ExecPlugin(Authenticator):
    """The library only runs the plugin. Its loader would leave the plugin's key in a temporary file."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._renew_at = float("inf")
        self._fetch()

    def header(self) -> str:
        if self._header and time.time() >= self._renew_at:
            with contextlib.suppress(ValueError):  # the last token serves until the server rejects it
                self._fetch()
        return self._header

    def _fetch(self) -> None:
        from kubernetes.config.dateutil import parse_rfc3339

        status = self._run()
        certificate, key = status.get("clientCertificateData") or "", status.get("clientKeyData") or ""
        if not (status.get("token") or (certificate and key)):
            raise ValueError("the kubeconfig's exec plugin gave neither a token nor a certificate with its key")
        self._header = bearer(status.get("token"))
        self.certificate, self.key = certificate.encode(), key.encode()
        expiry = status.get("expirationTimestamp")
        self._renew_at = parse_rfc3339(expiry).timestamp() - _RENEWAL_SECONDS if expiry else float("inf")

    def _run(self) -> Json:
        from kubernetes.config import ConfigException
        from kubernetes.config.exec_provider import ExecProvider
        from kubernetes.config.kube_config import ConfigNode

        user, cluster = self._context.user, self._context.cluster
        arguments = [ConfigNode("exec", user.settings["exec"]), user.folder or None]
        if "cluster" in inspect.signature(ExecProvider).parameters:  # older libraries ignore provideClusterInfo
            arguments.append(ConfigNode("cluster", cluster.settings))
        try:
            return dict(ExecProvider(*arguments).run() or {})
        except (ConfigException, OSError) as error:
            raise ValueError(f"the kubeconfig's exec plugin failed: {error}") from None


class _AuthProvider(Authenticator):
    """The library is shown the provider alone. It would copy the kubeconfig's keys to temporary files."""

    def __init__(self, user: Entry, saves_tokens: bool) -> None:
        from kubernetes.client import Configuration
        from kubernetes.config.kube_config import KubeConfigLoader

        super().__init__()
        kubeconfig = {
            "contexts": [{"name": "only", "context": {"cluster": "only", "user": "only"}}],
            "clusters": [{"name": "only", "cluster": {}}],
            "users": [{"name": "only", "user": {"auth-provider": user.settings["auth-provider"]}}],
        }
        save = partial(save_auth_provider, user) if saves_tokens and user.file else None
        self._loaded = Configuration()
        KubeConfigLoader(kubeconfig, "only", config_persister=save).load_and_set(self._loaded)

    def header(self) -> str:
        """The library renews a token here if it is about to expire."""
        values = (setting["value"] for setting in self._loaded.auth_settings().values())
        return str(next(filter(None, values), "")).strip()
