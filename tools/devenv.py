"""The environment in which the tests, molecule and the demo run.

It makes the checkout importable as ``ansible_collections.day2net.cluster``, and cuts every route by which a
Kubernetes client or Ansible could find the developer's own cluster.

Usage: devenv.py COMMAND [ARGUMENT ...]
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import sys
from collections.abc import Mapping
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent

# K8S_AUTH_* outranks a kubeconfig, KUBERNETES_* switches on in-cluster credentials, and Ansible's and molecule's
# settings can name inventories or plugins that bring credentials of their own.
_DROPPED_PREFIXES = ("K8S_AUTH_", "KUBERNETES_", "ANSIBLE_", "MOLECULE_")
# Without cached bytecode, Ansible takes twice the CPU time.
_DROPPED_NAMES = ("PYTHONDONTWRITEBYTECODE",)

_EMPTY_KUBECONFIG = "apiVersion: v1\nkind: Config\nclusters: []\ncontexts: []\nusers: []\n"

# The inventory is named so that /etc/ansible/hosts, and the variables beside it, are not read.
_ANSIBLE_CFG = """\
[defaults]
inventory = inventory.ini
nocows = true
localhost_warning = false

[inventory]
inventory_unparsed_warning = false
"""


def environment(inherited: Mapping[str, str]) -> dict[str, str]:
    """Return `inherited` with the collection on every search path and no way to a real cluster."""
    home = _prepare_home(inherited)
    kept = {
        name: value
        for name, value in inherited.items()
        if not name.startswith(_DROPPED_PREFIXES) and name not in _DROPPED_NAMES
    }
    if kept.get("LAB_CRDS"):
        # Molecule and the tests start the lab from other folders.
        kept["LAB_CRDS"] = str(Path(kept["LAB_CRDS"]).resolve())
    no_proxy = _prepend(["127.0.0.1", "localhost"], kept.get("no_proxy") or kept.get("NO_PROXY", ""), ",")
    return {
        **kept,
        # Unset, this would mean ~/.kube/config.
        "KUBECONFIG": str(home / "kubeconfig"),
        "ANSIBLE_CONFIG": str(home / "ansible.cfg"),
        "ANSIBLE_HOME": str(home / "ansible"),
        "ANSIBLE_COLLECTIONS_PATH": str(home),
        "PYTHONPATH": os.pathsep.join([str(home), str(CHECKOUT / "tests")]),
        "MYPYPATH": str(home),
        "PATH": _prepend([str(Path(sys.executable).parent)], kept.get("PATH", os.defpath), os.pathsep),
        # ansible-core imports DSA from cryptography, which says so at the top of every command's output.
        "PYTHONWARNINGS": _prepend(["ignore:DSA is deprecated"], kept.get("PYTHONWARNINGS", ""), ","),
        "NO_PROXY": no_proxy,
        "no_proxy": no_proxy,
    }


def _prepare_home(inherited: Mapping[str, str]) -> Path:
    """Lay out this checkout's folder in the user's cache. Inside the checkout, its link would be a loop."""
    cache = Path(inherited.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    home = cache / "day2net" / "checkouts" / hashlib.sha256(bytes(CHECKOUT)).hexdigest()[:12]
    link = home / "ansible_collections" / "day2net" / "cluster"
    link.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.suppress(FileExistsError):
        link.symlink_to(CHECKOUT, target_is_directory=True)
    _write(home / "kubeconfig", _EMPTY_KUBECONFIG)
    _write(home / "ansible.cfg", _ANSIBLE_CFG)
    _write(home / "inventory.ini", "")
    return home


def _write(path: Path, text: str) -> None:
    """Replace the file in one step, since parallel runs share it."""
    if path.exists() and path.read_text() == text:
        return
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    draft.write_text(text)
    draft.replace(path)


def _prepend(first: list[str], rest: str, separator: str) -> str:
    return separator.join(dict.fromkeys(filter(None, [*first, *rest.split(separator)])))


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(__doc__)
    os.execvpe(sys.argv[1], sys.argv[1:], environment(os.environ))
