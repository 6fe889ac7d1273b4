"""nmstatectl, built from its makers' crate once for each version."""

from __future__ import annotations

import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path

# A route on a VRF port is written in one way from 2.2.55, and in another from 2.2.39.
NEWEST, OLDER = "2.2.62", "2.2.48"
# DAY2NET_NMSTATE=newest saves the second build.
VERSIONS = (NEWEST,) if os.environ.get("DAY2NET_NMSTATE") == "newest" else (NEWEST, OLDER)
# Quick to build, and still quick enough under emulation.
_PROFILE = {"CARGO_PROFILE_RELEASE_OPT_LEVEL": "1", "CARGO_PROFILE_RELEASE_STRIP": "true"}


def ensure(version: str = NEWEST) -> Path:
    """Return the program, after building it if need be."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "day2net" / "nmstate"
    program = cache / version / "bin" / "nmstatectl"
    if not program.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with (cache / "build.lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not program.exists():
                _build(version, cache)
    return program


def _build(version: str, cache: Path) -> None:
    if not shutil.which("cargo"):
        raise RuntimeError(f"nmstatectl {version} is built with cargo, which is not on the PATH: install Rust")
    print(f"Building nmstatectl {version} in {cache}", file=sys.stderr, flush=True)
    command = ["cargo", "install", "--quiet", "--locked", "nmstatectl", f"--version={version}"]
    # The versions share what they can of the build.
    command += [f"--root={cache / version}", f"--target-dir={cache / 'target'}"]
    subprocess.run(command, env={**os.environ, **_PROFILE}, stdin=subprocess.DEVNULL, check=True)
