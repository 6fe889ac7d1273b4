"""Servers on loopback that pass for a cluster, and note who calls."""

import contextlib
import json
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        credential = self.headers.get("Authorization", "")
        self.server.requests.append((self.command, credential.partition(" ")[2]))
        is_discovery = self.path.rstrip("/") in ("/version", "/apis", "/api")
        status, body = 200, {"kind": "Decoy", "apiVersion": "v1", "groups": [], "metadata": {"uid": "decoy"}}
        if self.server.refusal and not is_discovery:
            status, body = 400, {"message": self.server.refusal.format(token=credential.partition(" ")[2])}
        payload = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    do_GET = do_PATCH = do_DELETE = answer  # noqa: N815

    def log_message(self, *arguments):
        pass


class Decoy(ThreadingHTTPServer):
    def __init__(self, certificates):
        super().__init__(("127.0.0.1", 0), _Handler)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificates / "tls.crt", certificates / "tls.key")
        self.socket = context.wrap_socket(self.socket, server_side=True)
        self.url = f"https://127.0.0.1:{self.server_port}"
        self.ca = str(certificates / "ca.crt")
        self.requests = []
        self.refusal = ""  # the message with which it refuses all but discovery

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


@contextlib.contextmanager
def serving(certificates):
    with Decoy(certificates) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
