"""etcd, kube-apiserver and other programs, installed once from conda-forge into the user's cache folder."""

from __future__ import annotations

import asyncio
import fcntl
import hashlib
import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

# The API server's flags in apiserver.py are written for these versions.
SPECS = ("kubernetes-server 1.34.*", "etcd 3.4.*")


class Binaries(NamedTuple):
    etcd: Path
    kube_apiserver: Path


class InstallError(RuntimeError):
    """The programs are not in the cache and could not be fetched."""


def ensure() -> Binaries:
    prefix = environment("servers", SPECS)
    return Binaries(prefix / "bin" / "etcd", prefix / "bin" / "kube-apiserver")


def kubectl() -> Path:
    return environment("kubectl", ("kubernetes-client 1.34.*",)) / "bin" / "kubectl"


def environment(name: str, specs: tuple[str, ...]) -> Path:
    """Return the folder that has these packages, installing them if need be. Safe to call from parallel processes."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "day2net"
    prefix = cache / f"{name}-{hashlib.sha256(' '.join(specs).encode()).hexdigest()[:12]}"
    complete = prefix / ".complete"
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not complete.exists():
            print(f"Fetching {', '.join(specs)} from conda-forge into {prefix}", file=sys.stderr)
            # What is there was left by an interrupted install.
            shutil.rmtree(prefix, ignore_errors=True)
            try:
                asyncio.run(_install(specs, prefix, cache / "downloads"))
            except Exception as error:  # rattler's errors share no base class
                raise InstallError(f"Could not install {', '.join(specs)} from conda-forge: {error}") from error
            complete.touch()
    return prefix


async def _install(specs: tuple[str, ...], prefix: Path, downloads: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)


if __name__ == "__main__":
    print(*ensure(), sep="\n")
