"""Servers on loopback that pass for a cluster, and note who calls."""

import base64
import contextlib
import hashlib
import json
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_WEBSOCKET_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
EXEC_OUTPUT = b"\x01hello"


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        credential = self.headers.get("Authorization", "")
        self.server.requests.append((self.command, credential.partition(" ")[2]))
        self.server.last_path, self.server.last_headers = self.path, self.headers
        status, body = 200, {"kind": "Decoy", "apiVersion": "v1", "groups": [], "metadata": {"uid": "decoy"}}
        if self.server.rejects(credential.partition(" ")[2]):
            status, body = 401, {"message": "Unauthorized"}
        elif self.server.refusal:
            status, body = 400, {"message": self.server.refusal.format(token=credential.partition(" ")[2])}
        elif self.headers.get("Upgrade") == "websocket":
            self._answer_exec()
            return
        payload = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    def _answer_exec(self):
        digest = hashlib.sha1((self.headers["Sec-WebSocket-Key"] + _WEBSOCKET_GUID).encode()).digest()
        self.send_response(101)
        self.send_header("Upgrade", "websocket")
        self.send_header("Connection", "Upgrade")
        self.send_header("Sec-WebSocket-Accept", base64.b64encode(digest).decode())
        self.send_header("Sec-WebSocket-Protocol", "v4.channel.k8s.io")
        self.end_headers()
        self.wfile.write(bytes([0x82, len(EXEC_OUTPUT)]) + EXEC_OUTPUT)

    do_GET = do_PATCH = do_DELETE = answer  # noqa: N815

    def log_message(self, *arguments):
        pass


def with_tls(listener, certificates, client_ca=None):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificates / "tls.crt", certificates / "tls.key")
    if client_ca:
        context.load_verify_locations(client_ca)
        context.verify_mode = ssl.CERT_REQUIRED
    return context.wrap_socket(listener, server_side=True)


class Decoy(ThreadingHTTPServer):
    def __init__(self, certificates, scheme="https", client_ca=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if scheme == "https":
            self.socket = with_tls(self.socket, certificates, client_ca)
        self.url = f"{scheme}://127.0.0.1:{self.server_port}"
        self.ca = str(certificates / "ca.crt")
        self.requests = []
        self.refusal = ""  # the message with which it refuses every request
        self.rejects = lambda token: False  # whether it answers 401

    @property
    def tokens(self):
        return {token for _, token in self.requests}

    def kubeconfig(self, token, context="amber", user="error"):
        return {
            "current-context": context,
            "contexts": [{"name": context, "context": {"cluster": "failed", "user": user}}],
            "clusters": [{"name": "failed", "cluster": {"server": self.url, "certificate-authority": self.ca}}],
            "users": [{"name": user, "user": {"token": token}}],
        }


def serving(certificates, **options):
    return running(Decoy(certificates, **options))


@contextlib.contextmanager
def running(server):
    with server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
