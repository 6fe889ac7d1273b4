"""Which proxy leads to the API server, by the rules of client-go."""

from __future__ import annotations

import base64
import ipaddress
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import SplitResult, unquote, urlsplit

from .._base.documents import Json
from .._base.findings import Finding, RunError

DEFAULT_PORTS = {"http": 80, "https": 443, "socks5": 1080, "socks5h": 1080}


@dataclass(frozen=True)
class Proxy:
    scheme: str
    host: str
    port: int
    source: str  # the option, key or variable that names it
    login: str = field(repr=False)  # user:password
    headers: Mapping[str, str] = field(repr=False)

    @property
    def title(self) -> str:
        return f"the proxy {self.scheme}://{authority(self.host, self.port)} (from {self.source})"

    @property
    def is_socks(self) -> bool:
        return self.scheme.startswith("socks")

    @property
    def secrets(self) -> set[str]:
        password = self.login.partition(":")[2]
        return {password, _encoded(self.login)} if password else set()


def choose_proxy(server: SplitResult, options: Json, cluster: Json, environment: Mapping[str, str]) -> Proxy | None:
    """Return the proxy for the server.

    The option comes first, then the kubeconfig, then the environment. NO_PROXY limits only the last.
    """
    if is_exempt(server, options.get("no_proxy", "")):
        return None
    headers = options.get("proxy_headers") or {}
    for source, url in (("proxy", options.get("proxy")), ("proxy-url", cluster.get("proxy-url"))):
        if url:
            return _parse(str(url), source, headers)
    source, url = _variable(f"{server.scheme}_proxy", environment)
    if not url or is_loopback(server) or is_exempt(server, _variable("no_proxy", environment)[1]):
        return None
    return _parse(url, source, headers)


def authority(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def port_of(url: SplitResult) -> int:
    return url.port or DEFAULT_PORTS[url.scheme]


def is_loopback(server: SplitResult) -> bool:
    return is_exempt(server, "127.0.0.0/8,::1") or server.hostname == "localhost"


def is_exempt(server: SplitResult, no_proxy: str) -> bool:
    entries = [entry.strip().lower() for entry in no_proxy.split(",")]
    return any(_matches(entry, server.hostname or "", port_of(server)) for entry in entries if entry)


def _matches(entry: str, host: str, port: int) -> bool:
    if entry == "*":
        return True
    pattern, wanted_port = _split_port(entry)
    if wanted_port not in ("", str(port)):
        return False
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return _matches_name(pattern, host)
    try:
        return address in ipaddress.ip_network(pattern, strict=False)
    except ValueError:
        return False


def _split_port(entry: str) -> tuple[str, str]:
    if entry.startswith("["):
        address, _bracket, rest = entry[1:].partition("]")
        return address, rest.removeprefix(":")
    if entry.count(":") == 1:
        host, _colon, port = entry.partition(":")
        return host, port
    return entry, ""


def _matches_name(pattern: str, host: str) -> bool:
    """Return whether a NO_PROXY pattern matches the host. With a leading dot, only subdomains match."""
    if pattern.startswith((".", "*.")):
        return host.endswith(pattern.removeprefix("*"))
    return host == pattern or host.endswith(f".{pattern}")


def _variable(name: str, environment: Mapping[str, str]) -> tuple[str, str]:
    """Return the spelling that is set, and its value. Go prefers upper case, and Python lower case."""
    for spelling in (name.upper(), name):
        if value := environment.get(spelling, "").strip():
            return spelling, value
    return name, ""


def _parse(text: str, source: str, extra: Json) -> Proxy:
    try:
        url = urlsplit(text if "://" in text else f"http://{text}")
        port = port_of(url)
    except (KeyError, ValueError):
        raise _malformed(source) from None
    # A password with a bare slash ends the host early, and part of it would be shown as the port.
    if url.scheme not in DEFAULT_PORTS or not url.hostname or "@" in url.path + url.query + url.fragment:
        raise _malformed(source)
    in_url = f"{unquote(url.username)}:{unquote(url.password or '')}" if url.username else ""
    login = extra.get("proxy_basic_auth") or in_url
    return Proxy(url.scheme, url.hostname, port, source, login, _headers(login, extra))


def _headers(login: str, extra: Json) -> dict[str, str]:
    logins = {"Proxy-Authorization": login, "Authorization": extra.get("basic_auth")}
    headers = {name: f"Basic {_encoded(value)}" for name, value in logins.items() if value}
    if extra.get("user_agent"):
        headers["User-Agent"] = extra["user_agent"]
    return headers


def _encoded(login: str) -> str:
    return base64.b64encode(login.encode()).decode()


def _malformed(source: str) -> RunError:
    fix = "Write it as http://USER:PASSWORD@HOST:PORT, or with https or socks5. Percent-encode the user and password."
    return RunError(Finding("invalid-value", f"{source} is not a valid URL of a proxy", fix))
