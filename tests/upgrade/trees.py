"""A folder as JSON, since Git keeps no mode but the executable bit, and linters would judge the files."""

import json
import os
from pathlib import Path

VERSIONS = (1, 2, 3)
# These have static routes in their policies, FRR's connected check on, and one sync wave for all nodes.
BEFORE_RELEASE_2 = (1, 2)


def stored(name, version=1):
    return json.loads((Path(__file__).parent / f"format-{version}" / f"{name}.json").read_text())


def read_tree(root):
    paths = (path for path in sorted(root.rglob("*")) if not path.is_dir())
    return {str(path.relative_to(root)): _entry(path) for path in paths}


def _entry(path):
    if path.is_symlink():
        return {"link": os.readlink(path)}
    return {"mode": f"{path.stat().st_mode & 0o777:04o}", "lines": path.read_text().split("\n")}


def write_tree(root, tree):
    for name, entry in tree.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if "link" in entry:
            path.symlink_to(entry["link"])
        else:
            path.write_text("\n".join(entry["lines"]))
            path.chmod(int(entry["mode"], 8))
