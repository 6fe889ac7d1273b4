"""One of our snapshots, written again as must-gather would."""

from __future__ import annotations

import json
from pathlib import Path

import yaml


def as_must_gather(snapshot: Path, root: Path) -> None:
    for source in snapshot.glob("*.jsonl"):
        plural, _, group = source.stem.partition(".")
        for line in source.read_text().splitlines():
            item = json.loads(line)
            namespace = item["metadata"].get("namespace")
            folder = root / (f"namespaces/{namespace}" if namespace else "cluster-scoped-resources") / group / plural
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{item['metadata']['name']}.yaml").write_text(yaml.dump(item, Dumper=yaml.CSafeDumper))
