"""Opens every socket to the API server, so that requests, watches and exec share one proxy and one trust."""

from __future__ import annotations

import contextlib
import http.client
import ipaddress
import os
import socket
import ssl
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult

from .._base.findings import Finding
from .proxies import Proxy, authority, port_of

_CONNECT_SECONDS = 10
_LONGEST_ANSWER = 65536
_PARTIAL_CHAIN = 0x80000  # ssl.VERIFY_X509_PARTIAL_CHAIN, from Python 3.10
# A Python that the system did not build may look for its CAs somewhere else.
_SYSTEM_BUNDLES = (
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/ssl/ca-bundle.pem",
    "/etc/ssl/cert.pem",
)
_SOCKS_ANONYMOUS, _SOCKS_PASSWORD = b"\x00", b"\x02"
_SOCKS_IPV4, _SOCKS_NAME, _SOCKS_IPV6 = b"\x01", b"\x03", b"\x04"


class DialError(Exception):
    """No connection was made. `fix` is given where the cause is a setting, which waiting would not change."""

    def __init__(self, reason: str, fix: str = "") -> None:
        super().__init__(reason)
        self.finding = Finding("api-unreachable", f"Cannot connect to the cluster: {reason}", fix) if fix else None


def tls_context(is_verified: bool, ca_file: str | None, environment: Mapping[str, str]) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if not is_verified:
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
        return context
    context.hostname_checks_common_name = False
    context.verify_flags |= _PARTIAL_CHAIN  # Go trusts any certificate that it is given, root or not
    if ca_file:
        context.load_verify_locations(ca_file)
    else:
        _trust_system(context, environment)
    return context


def _trust_system(context: ssl.SSLContext, environment: Mapping[str, str]) -> None:
    context.load_default_certs()
    files = []
    if not environment.get("SSL_CERT_FILE"):
        files += [Path(name) for name in _SYSTEM_BUNDLES if os.path.exists(name)][:1]
    # Go reads every file there, and OpenSSL only those named by their hash.
    for folder in filter(None, environment.get("SSL_CERT_DIR", "").split(os.pathsep)):
        files += Path(folder).glob("*")
    for file in files:
        with contextlib.suppress(OSError):  # not a certificate
            context.load_verify_locations(file)


@dataclass(frozen=True)
class Dialer:
    server: SplitResult
    server_name: str  # replaces the host's name in TLS, if given
    proxy: Proxy | None

    @property
    def forwarding_proxy(self) -> Proxy | None:
        """Return the proxy that takes whole requests, if any.

        An HTTP proxy takes plain HTTP that way, and may allow tunnels only for TLS.
        """
        return self.proxy if self.proxy and not self.proxy.is_socks and self.server.scheme == "http" else None

    def open(self, context: ssl.SSLContext, needs_tunnel: bool = False) -> Any:
        """Return a socket that is ready for HTTP."""
        host, port, proxy = self.server.hostname or "", port_of(self.server), self.proxy
        with contextlib.ExitStack() as on_failure:
            try:
                stream = on_failure.enter_context(_connect(proxy.host, proxy.port) if proxy else _connect(host, port))
                if proxy and proxy.scheme == "https":  # client-go holds the proxy to the server's TLS settings
                    stream = on_failure.enter_context(self._secure(stream, context, proxy.host, proxy.title))
                if proxy and (needs_tunnel or not self.forwarding_proxy):
                    (_socks_tunnel if proxy.is_socks else _http_tunnel)(stream, proxy, host, port)
                if self.server.scheme == "https":
                    stream = self._secure(stream, context, host, "the server")
            except OSError as error:
                raise self._failure(error) from None
            on_failure.pop_all()
        return stream

    def _failure(self, error: OSError) -> DialError:
        peer = self.proxy.title if self.proxy else authority(self.server.hostname or "", port_of(self.server))
        is_unknown_name = isinstance(error, socket.gaierror) and error.errno == socket.EAI_NONAME
        fix = "Correct the address, or make its name resolve on this machine." if is_unknown_name else ""
        return DialError(f"{peer}: {error.strerror or error}", fix)

    def _secure(self, stream: Any, context: ssl.SSLContext, host: str, peer: str) -> Any:
        name = self.server_name or host
        try:
            if isinstance(stream, ssl.SSLSocket):
                return _nested_tls(stream, context, name)
            return context.wrap_socket(stream, server_hostname=name)
        except ssl.SSLCertVerificationError as error:
            fix = (
                "Give the cluster's certificate authority, in the kubeconfig or as ca_cert. "
                "If the certificate is for another name, set tls-server-name in the kubeconfig."
            )
            raise DialError(f"{peer} is not trusted: {error.verify_message}", fix) from None


def _connect(host: str, port: int) -> socket.socket:
    stream = socket.create_connection((host, port), _CONNECT_SECONDS)
    stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return stream


def _nested_tls(stream: ssl.SSLSocket, context: ssl.SSLContext, name: str) -> Any:
    import urllib3

    try:
        from urllib3.util.ssltransport import SSLTransport
    except ImportError:
        version = urllib3.__version__  # type: ignore[attr-defined]
        reason = f"urllib3 {version} cannot use a proxy whose URL starts with https"
        raise DialError(reason, "Install urllib3 1.26 or later.") from None
    return SSLTransport(stream, context, name)


def _http_tunnel(stream: socket.socket, proxy: Proxy, host: str, port: int) -> None:
    target = authority(host, port)
    headers = [f"{name}: {value}" for name, value in {"Host": target, **proxy.headers}.items()]
    stream.sendall("\r\n".join([f"CONNECT {target} HTTP/1.1", *headers, "", ""]).encode())
    status = _read_status(stream)
    if status == http.HTTPStatus.OK:
        return
    if status == http.HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
        raise _login_refused(proxy)
    # The proxy's own message is omitted, because it can quote the password.
    reason = f"{proxy.title} answers {status} {http.client.responses.get(status, '')} for {target}"
    is_denied = status in (http.HTTPStatus.FORBIDDEN, http.HTTPStatus.METHOD_NOT_ALLOWED)
    raise DialError(
        reason, f"Allow CONNECT to {target} on the proxy, or connect without the proxy." if is_denied else ""
    )


def _read_status(stream: socket.socket) -> int:
    """Read byte by byte, since what follows the headers is the server's."""
    answer = b""
    while not answer.endswith((b"\r\n\r\n", b"\n\n")) and len(answer) < _LONGEST_ANSWER:
        answer += _read(stream, 1)
    words = answer.split()
    if len(words) < 2 or not words[1].isdigit():
        raise ConnectionError("the answer is not HTTP")
    return int(words[1])


def _socks_tunnel(stream: socket.socket, proxy: Proxy, host: str, port: int) -> None:
    """Open a SOCKS5 tunnel (RFC 1928). As with kubectl, the proxy resolves the name."""
    _socks_login(stream, proxy)
    stream.sendall(b"\x05\x01\x00" + _socks_address(host) + port.to_bytes(2, "big"))
    reply = _read(stream, 4)
    if reply[1]:
        raise ConnectionError(f"no connection to {authority(host, port)}, SOCKS error {reply[1]}")
    address_length = {_SOCKS_IPV4: 4, _SOCKS_IPV6: 16}.get(reply[3:]) or _read(stream, 1)[0]
    _read(stream, address_length + 2)


def _socks_login(stream: socket.socket, proxy: Proxy) -> None:
    methods = _SOCKS_ANONYMOUS + (_SOCKS_PASSWORD if proxy.login else b"")
    stream.sendall(b"\x05" + _counted(methods))
    method = _read(stream, 2)[1:]
    if method == _SOCKS_ANONYMOUS:
        return
    user, _colon, password = proxy.login.encode().partition(b":")
    if method == _SOCKS_PASSWORD and max(len(user), len(password)) < 256:
        stream.sendall(b"\x01" + _counted(user) + _counted(password))
        if _read(stream, 2)[1] == 0:
            return
    raise _login_refused(proxy)


def _socks_address(host: str) -> bytes:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return _SOCKS_NAME + _counted(host.encode("idna"))
    return (_SOCKS_IPV4 if address.version == 4 else _SOCKS_IPV6) + address.packed


def _counted(data: bytes) -> bytes:
    return bytes([len(data)]) + data


def _read(stream: socket.socket, length: int) -> bytes:
    data = b""
    while len(data) < length:
        part = stream.recv(length - len(data))
        if not part:
            raise ConnectionError("the connection was closed")
        data += part
    return data


def _login_refused(proxy: Proxy) -> DialError:
    problem = "refuses the user or password" if proxy.login else "asks for a user and a password"
    fix = f"Give them in {proxy.source}, percent-encoded: {proxy.scheme}://USER:PASSWORD@HOST:PORT."
    return DialError(f"{proxy.title} {problem}", fix)
