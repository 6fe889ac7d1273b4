"""Proxies on loopback. Whatever host they are asked for, they connect only to the one server that they were given."""

import base64
import contextlib
import select
import socket
import socketserver
from urllib.parse import quote

from decoys import running, with_tls

USER, PASSWORD = "ops", "Se:s@me/0pen"


class _Handler(socketserver.StreamRequestHandler):
    rbufsize = 0  # what follows the greeting is the server's

    def relay(self, target, first=b""):
        self.server.targets.append(target)
        with contextlib.suppress(OSError), socket.create_connection(self.server.upstream) as upstream:
            upstream.sendall(first)
            other = {self.connection: upstream, upstream: self.connection}
            while ready := select.select(list(other), [], [], 10)[0]:
                data = ready[0].recv(65536)
                if not data:
                    return
                other[ready[0]].sendall(data)


class _Http(_Handler):
    def handle(self):
        lines = []
        while (line := self.rfile.readline()).strip():
            lines.append(line)
        method, target, _ = lines[0].decode().split()
        offered = [line.split()[-1] for line in lines if line.lower().startswith(b"proxy-authorization:")]
        if self.server.has_password and offered != [base64.b64encode(f"{USER}:{PASSWORD}".encode())]:
            # A proxy may quote what it was sent.
            quoted = b" ".join([*offered, *map(base64.b64decode, offered)])
            self.wfile.write(b"HTTP/1.1 407 Not %s\r\nContent-Length: %d\r\n\r\n%s" % (quoted, len(quoted), quoted))
        elif method == "CONNECT":
            self.wfile.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
            self.relay(target)
        else:
            self.relay(target, b"".join(lines) + b"\r\n")


class _Socks(_Handler):
    def counted(self):
        return self.rfile.read(self.rfile.read(1)[0])

    def is_admitted(self):
        self.rfile.read(1)
        methods = self.counted()
        if not self.server.has_password:
            self.wfile.write(b"\x05\x00")
            return True
        if 2 not in methods:
            self.wfile.write(b"\x05\xff")
            return False
        self.wfile.write(b"\x05\x02")
        self.rfile.read(1)
        is_right = (self.counted().decode(), self.counted().decode()) == (USER, PASSWORD)
        self.wfile.write(b"\x01\x00" if is_right else b"\x01\x01")
        return is_right

    def handle(self):
        if self.is_admitted():
            is_name = self.rfile.read(4)[3] == 3
            host = self.counted().decode() if is_name else socket.inet_ntoa(self.rfile.read(4))
            port = int.from_bytes(self.rfile.read(2), "big")
            self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
            self.relay(f"{host}:{port}")


class Proxy(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, server, certificates, scheme, has_password):
        super().__init__(("127.0.0.1", 0), _Socks if scheme == "socks5" else _Http)
        if scheme == "https":
            self.socket = with_tls(self.socket, certificates)
        self.upstream, self.scheme, self.has_password = server.server_address, scheme, has_password
        self.targets = []

    def url(self, password=PASSWORD):
        login = f"{USER}:{quote(password, safe='')}@" if self.has_password and password else ""
        return f"{self.scheme}://{login}127.0.0.1:{self.server_address[1]}"


def proxying(server, certificates, scheme="http", has_password=True):
    return running(Proxy(server, certificates, scheme, has_password))
