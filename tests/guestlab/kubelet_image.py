"""A second image: the first, plus the kubelet, containerd, runc and an image for pods."""

from __future__ import annotations

import fcntl
import hashlib
import io
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Mapping
from pathlib import Path

from lab import binaries

from . import disk, image

POD_IMAGE = "lab.invalid/busybox:1"  # also in files/kubelet/containerd.toml
_PACKAGES = "containerd,runc,busybox-static"
_PROGRAMS = ("containerd", "containerd-shim-runc-v2", "ctr", "runc")
# Few on purpose: whatever else a command needs, it must find on the node.
_APPLETS = ("sh", "sleep", "chroot")


def ensure() -> Path:
    """Return the folder that holds `root.raw` and `vmlinux`, after building them if need be."""
    base, kubelet = image.ensure(), binaries.ensure().kube_apiserver.with_name("kubelet")
    recipe = hashlib.sha256(Path(__file__).read_bytes() + bytes(kubelet)).hexdigest()[:12]
    folder = base.with_name(f"{base.name}-kubelet-{recipe}")
    with base.with_name("kubelet.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            print(f"Building the guest image with a kubelet in {folder}", file=sys.stderr, flush=True)
            draft = base.with_name("kubelet-draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            _build(draft, base, kubelet)
            draft.rename(folder)
    return folder


def _build(folder: Path, base: Path, kubelet: Path) -> None:
    subprocess.run(["cp", "--sparse=always", "--reflink=auto", base / "root.raw", base / "vmlinux", folder], check=True)
    with tempfile.TemporaryDirectory(dir=folder) as staging:
        root, archive = Path(staging, "root"), Path(staging, "pod-image.tar")
        # Only unpacked: the first image has every library that these programs need.
        command = ["unshare", "--mount", "mmdebstrap", "--quiet", "--mode=root", "--variant=extract"]
        command += [f"--include={_PACKAGES}", '--aptopt=Acquire::Retries "3"']
        subprocess.run([*command, image.SUITE, str(root), image._mirror()], check=True, stdin=subprocess.DEVNULL)
        found = {name: next(root.glob(f"usr/*bin/{name}")).resolve() for name in (*_PROGRAMS, "busybox")}
        archive.write_bytes(_pod_image(found.pop("busybox").read_bytes()))
        commands = [f'write "{path}" /usr/bin/{name}' for name, path in {**found, "kubelet": kubelet}.items()]
        if errors := disk._debugfs(folder / "root.raw", [*commands, f'write "{archive}" /opt/{archive.name}']):
            raise RuntimeError(f"could not add the kubelet to the image:\n{errors}")


def _pod_image(busybox: bytes) -> bytes:
    """An archive as `docker save` writes them. Its default command lets it serve as the sandbox image too."""
    layer = _tar({"bin/busybox": busybox}, {f"bin/{applet}": "busybox" for applet in _APPLETS})
    config = {
        "architecture": "amd64",
        "os": "linux",
        "config": {"Env": ["PATH=/bin"], "Cmd": ["sleep", "2147483647"]},
        "rootfs": {"type": "layers", "diff_ids": [f"sha256:{hashlib.sha256(layer).hexdigest()}"]},
    }
    manifest = [{"Config": "config.json", "RepoTags": [POD_IMAGE], "Layers": ["layer.tar"]}]
    documents = {"config.json": json.dumps(config).encode(), "manifest.json": json.dumps(manifest).encode()}
    return _tar({"layer.tar": layer, **documents}, {})


def _tar(files: Mapping[str, bytes], links: Mapping[str, str]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(data), 0o755
            archive.addfile(entry, io.BytesIO(data))
        for name, target in links.items():
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname = tarfile.SYMTYPE, target
            archive.addfile(entry)
    return buffer.getvalue()
