"""The server, its trust and the credential: a kubeconfig's context, with the options laid over it."""

from __future__ import annotations

import base64
import contextlib
import os
import re
import ssl
import tempfile
from collections.abc import Iterator, Mapping
from urllib.parse import SplitResult, urlsplit

from .._base.documents import Json
from .._base.findings import Finding
from .._base.masking import shown_url
from .authenticators import Authenticator, authenticator_of, bearer
from .credentials import is_complete, normal_address
from .dialer import Dialer, tls_context
from .impersonation import impersonation_headers
from .kubeconfig import Context, Entry, load_context
from .proxies import choose_proxy, is_loopback

_HEADER_VALUE = re.compile(r"[\x20-\x7e\xa0-\xff]*")


class Login:
    """Takes settled options. Raises ValueError, and whatever an auth provider does."""

    def __init__(self, options: Json, environment: Mapping[str, str]) -> None:
        self._environment = environment
        self._context = context = Context() if is_complete(options) else load_context(options, environment)
        # Another terminal may switch the kubeconfig's context while the run lasts.
        self._options = {**options, "context": context.name} if context.name else options
        self.url: str = options.get("host", context.server)
        self.is_verified = options.get("validate_certs", not context.cluster.settings.get("insecure-skip-tls-verify"))
        self.impersonation = impersonation_headers(options, context.user.settings)
        if "api_key" in options:
            self._authenticator = Authenticator(bearer(options["api_key"]))
        else:
            self._authenticator = authenticator_of(context, options.get("persist_config", False))
        self._ca = options.get("ca_cert") or self._pem(context.cluster, "certificate-authority")
        certificate, key = self._certificate_and_key()
        self.has_certificate = bool(certificate)
        self.dialer = self._dialer()
        self.tls = self._tls(certificate, key)

    def _certificate_and_key(self) -> tuple[str | bytes, str | bytes]:
        options, fetched, user = self._options, self._authenticator, self._context.user
        return (
            options.get("client_cert") or fetched.certificate or self._pem(user, "client-certificate"),
            options.get("client_key") or fetched.key or self._pem(user, "client-key"),
        )

    def _pem(self, entry: Entry, key: str) -> str | bytes:
        """Return the entry's inline data as bytes, or else the path of its file."""
        if self._context.server.startswith("http://"):
            return ""
        if data := entry.settings.get(f"{key}-data"):
            try:
                return base64.b64decode(data)
            except (TypeError, ValueError):
                raise ValueError(f"the kubeconfig's {key}-data is not base64") from None
        path = entry.path(key)
        if path and not os.path.isfile(path):
            raise ValueError(f"the kubeconfig's {key} does not exist: {path}")
        return path

    def _dialer(self) -> Dialer:
        server, cluster = self._server(), self._context.cluster.settings
        # As with kubectl's --server, the kubeconfig's server name does not apply to another address.
        is_own_server = normal_address(self._context.server) == normal_address(self.url)
        name = str(cluster.get("tls-server-name") or "") if is_own_server else ""
        return Dialer(server, name, choose_proxy(server, self._options, cluster, self._environment))

    def _server(self) -> SplitResult:
        """Return the server's URL.

        With no scheme, plain HTTP is used only if there is no credential or CA, as for `kubectl proxy`.
        """
        url = self.url.rstrip("/")
        if "://" not in url:
            wants_tls = self.headers() or self.has_certificate or self._ca
            url = f"{'https' if wants_tls else 'http'}://{url}"
        try:
            server = urlsplit(url)
            if server.scheme in ("http", "https") and server.hostname and server.port != 0:
                return server
        except ValueError:  # the error's text can quote a password
            pass
        raise ValueError("the address of the server is not a valid URL")

    def _tls(self, certificate: str | bytes, key: str | bytes) -> ssl.SSLContext:
        try:
            with _as_file(self._ca) as ca_file:
                context = tls_context(self.is_verified, ca_file, self._environment)
        except OSError as error:
            raise ValueError(f"the certificate authority cannot be read: {error.strerror}") from None
        if not certificate:
            return context
        try:
            with _as_file(certificate) as certificate_file, _as_file(key) as key_file:
                # With no password, OpenSSL would ask the terminal for that of an encrypted key.
                context.load_cert_chain(certificate_file, key_file or None, password="")
        except OSError as error:
            raise ValueError(f"the client certificate or its key cannot be read: {error.strerror}") from None
        return context

    def headers(self) -> dict[str, str]:
        """Return the headers that authenticate a request. A token is renewed here if it is about to expire."""
        value = self._authenticator.header()
        if not _HEADER_VALUE.fullmatch(value):
            raise ValueError("a credential contains a line break, or another character that HTTP does not allow")
        return {"Authorization": value} if value else {}

    def renewed(self) -> Login:
        """Read the kubeconfig and the token's file again, and run the exec plugin. Without a result, stay as is."""
        try:
            fresh = Login(self._options, self._environment)
            has_credential = fresh.headers() or fresh.has_certificate
        except Exception:  # noqa: BLE001 (the file may be half written, and the server's refusal is the error to report)
            return self
        return fresh if has_credential and fresh._terms() == self._terms() else self

    def _terms(self) -> tuple[object, ...]:
        """What a renewal must leave as it was."""
        return self._context.server, self.is_verified, self.impersonation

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


@contextlib.contextmanager
def _as_file(pem: str | bytes) -> Iterator[str]:
    """Yield a path, as `ssl` reads keys only from files. Data gets a file with no name, which no crash can leave."""
    if isinstance(pem, str):
        yield pem
        return
    is_linux = hasattr(os, "memfd_create")
    with open(os.memfd_create("pem"), "w+b") if is_linux else tempfile.TemporaryFile() as file:
        file.write(pem)
        file.seek(0)
        yield f"/dev/fd/{file.fileno()}"
