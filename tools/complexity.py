"""Fails on a function of plugins/ that radon scores above the limit. `radon cc` itself always exits with 0."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path

from radon.complexity import add_inner_blocks, cc_visit

ROOT = Path(__file__).resolve().parent.parent
LIMIT = 15


def too_complex() -> Iterator[str]:
    for path in sorted((ROOT / "plugins").rglob("*.py")):
        for block in add_inner_blocks(cc_visit(path.read_text())):
            if block.complexity > LIMIT:
                place = f"{path.relative_to(ROOT)}:{block.lineno}"
                yield f"{place}: {block.fullname} scores {block.complexity}, above {LIMIT}"


if __name__ == "__main__":
    sys.exit("\n".join(too_complex()) or None)
