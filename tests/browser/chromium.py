"""Drives a headless Chromium through the DevTools protocol on a pipe, which needs no driver and opens no port."""

import base64
import contextlib
import json
import os
import select
import shutil
import subprocess
import tempfile

_SECONDS = 120
_FLAGS = (
    "--headless",
    "--remote-debugging-pipe",
    "--no-sandbox",  # the sandbox refuses to start as root, and the only pages are the tests' own
    "--disable-gpu",
    "--hide-scrollbars",
    "--run-all-compositor-stages-before-draw",  # or a busy machine leaves blank tiles in a picture
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
)
A4_INCHES = {"paperWidth": 8.27, "paperHeight": 11.69}


def program(name, package):
    path = shutil.which(name)
    if not path:
        raise FileNotFoundError(f"{name} is not installed. On Debian, run: apt-get install {package}")
    return path


@contextlib.contextmanager
def browser():
    """Start Chromium, and yield its one tab."""
    # Chromium reads descriptor 3 and writes descriptor 4.
    redirected = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", program("chromium", "chromium")]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [*redirected, *_FLAGS, f"--user-data-dir={profile}"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, bufsize=0, **pipes) as process:
            try:
                yield Tab(process)
            finally:
                process.terminate()


class Tab:
    def __init__(self, process):
        self._process, self._unread, self._calls, self._session = process, b"", 0, {}
        target = self._call("Target.createTarget", url="about:blank")
        self._session = self._call("Target.attachToTarget", **target, flatten=True)

    def show(self, html, width=1200, media="screen"):
        self._resize(width, 900)
        self._call("Emulation.setEmulatedMedia", media=media)
        frame = self._call("Page.navigate", url="about:blank")["frameId"]
        self._call("Page.setDocumentContent", frameId=frame, html=html)

    def evaluate(self, expression):
        answer = self._call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def png(self, height):
        """Return a picture of the top of the page."""
        self._resize(self.evaluate("innerWidth"), height)
        return base64.b64decode(self._call("Page.captureScreenshot")["data"])

    def pdf(self):
        return base64.b64decode(self._call("Page.printToPDF", **A4_INCHES)["data"])

    def _resize(self, width, height):
        self._call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def _call(self, method, **parameters):
        self._calls += 1
        request = {"id": self._calls, "method": method, "params": parameters, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        answer = self._message()
        while answer.get("id") != self._calls:
            answer = self._message()
        assert "error" not in answer, answer
        return answer["result"]

    def _message(self):
        while b"\0" not in self._unread:
            assert select.select([self._process.stdout], [], [], _SECONDS)[0], "Chromium does not answer"
            received = os.read(self._process.stdout.fileno(), 1 << 20)
            assert received, "Chromium has exited"
            self._unread += received
        message, _end, self._unread = self._unread.partition(b"\0")
        return json.loads(message)
