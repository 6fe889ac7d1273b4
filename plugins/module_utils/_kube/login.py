"""The server, its trust and the credential: what the client library loads, with the options laid over it."""

from __future__ import annotations

import re
import ssl
from collections.abc import Mapping
from typing import Any
from urllib.parse import SplitResult, urlsplit

from .._base.documents import Json
from .._base.findings import Finding
from .._base.masking import shown_url
from .credentials import is_complete, load_configuration, normal_address
from .dialer import Dialer, tls_context
from .kubeconfig import selected_cluster, selected_context
from .proxies import choose_proxy, is_loopback

_HEADER_VALUE = re.compile(r"[\x20-\x7e\xa0-\xff]*")


class Login:
    """Takes settled options. Raises whatever the client library does, and ValueError."""

    def __init__(self, options: Json, environment: Mapping[str, str]) -> None:
        self._environment = environment
        # Another terminal may switch the kubeconfig's context while the run lasts.
        self._options = {**options, "context": selected_context(options)} if "kubeconfig" in options else options
        self._loaded: Any = None if is_complete(options) else load_configuration(self._options)
        self.url: str = self._setting("host", "host")
        self.is_verified = self._setting("validate_certs", "verify_ssl") is not False
        self.dialer = self._dialer()
        self.tls = self._tls()

    def _setting(self, option: str, attribute: str) -> Any:
        return self._options.get(option, getattr(self._loaded, attribute, None))

    def _dialer(self) -> Dialer:
        server = self._server()
        cluster = selected_cluster(self._options) if self._loaded else {}
        # As with kubectl's --server, the kubeconfig's server name does not apply to another address.
        is_own_server = normal_address(str(cluster.get("server"))) == normal_address(self.url)
        name = str(cluster.get("tls-server-name") or "") if is_own_server else ""
        return Dialer(server, name, choose_proxy(server, self._options, cluster, self._environment))

    def _server(self) -> SplitResult:
        """Return the server's URL.

        With no scheme, plain HTTP is used only if there is no credential or CA, as for `kubectl proxy`.
        """
        url = self.url.rstrip("/")
        if "://" not in url:
            wants_tls = self.headers() or self.client_cert or self._setting("ca_cert", "ssl_ca_cert")
            url = f"{'https' if wants_tls else 'http'}://{url}"
        try:
            server = urlsplit(url)
            if server.scheme in ("http", "https") and server.hostname and server.port != 0:
                return server
        except ValueError:  # the error's text can quote a password
            pass
        raise ValueError("the address of the server is not a valid URL")

    @property
    def client_cert(self) -> Any:
        return self._setting("client_cert", "cert_file")

    def _tls(self) -> ssl.SSLContext:
        ca_file = self._setting("ca_cert", "ssl_ca_cert")
        try:
            context = tls_context(self.is_verified, ca_file, self._environment)
        except OSError as error:
            raise ValueError(f"the certificate authority cannot be read: {error.strerror}") from None
        try:
            if self.client_cert:  # with no password, OpenSSL would ask the terminal for that of an encrypted key
                context.load_cert_chain(self.client_cert, self._setting("client_key", "key_file"), password="")
        except OSError as error:
            raise ValueError(f"the client certificate or its key cannot be read: {error.strerror}") from None
        return context

    def headers(self) -> dict[str, str]:
        """Return the headers that authenticate a request.

        The client library renews a token here if it is about to expire.
        """
        if "api_key" in self._options:
            headers = {"authorization": f"Bearer {self._options['api_key']}"}
        else:
            settings = self._loaded.auth_settings().values() if self._loaded else ()
            headers = {setting["key"]: setting["value"].strip() for setting in settings if setting["value"]}
        if not all(map(_HEADER_VALUE.fullmatch, headers.values())):
            raise ValueError("a credential contains a line break, or another character that HTTP does not allow")
        return headers

    def impersonation(self) -> list[tuple[str, str]]:
        headers = [("Impersonate-Group", group) for group in self._options.get("impersonate_groups", ())]
        if "impersonate_user" in self._options:
            headers.append(("Impersonate-User", self._options["impersonate_user"]))
        return headers

    def renewed(self) -> Login:
        """Read the kubeconfig and the token's file again, and run the exec plugin. Without a result, stay as is."""
        try:
            fresh = Login(self._options, self._environment)
            has_credential = fresh.headers() or fresh.client_cert
        except Exception:  # noqa: BLE001 (the file may be half written, and the server's refusal is the error to report)
            return self
        is_same_cluster = getattr(fresh._loaded, "host", None) == getattr(self._loaded, "host", None)
        return fresh if has_credential and is_same_cluster and fresh.is_verified == self.is_verified else self

    def warnings(self) -> list[Finding]:
        server = self.dialer.server
        if server.scheme == "http":
            cause = "" if is_loopback(server) else "its URL is not https"
        elif self.is_verified:
            cause = ""
        elif "validate_certs" in self._options:
            cause = "validate_certs or K8S_AUTH_VERIFY_SSL is false"
        else:
            cause = "the kubeconfig sets insecure-skip-tls-verify"
        message = f"The identity of {shown_url(self.url)} is not verified, because {cause}"
        return [Finding("server-not-verified", message)] if cause else []
