from __future__ import annotations

import argparse
import sys
import tempfile
from pathlib import Path

from lab.facade import Lab

from .measure import BenchError
from .rows import GROUPS, Row


def _line(row: Row) -> str:
    other, ratio = ("", "") if row.other is None else (f"{row.other:.2f}", f"{row.judged:.3g}")
    verdict = "met" if row.judged <= row.limit else "MISSED"
    return (
        f"| {row.work} | {row.figure} | {round(row.ours, 2):.10g} | {other} | {ratio} | {row.limit:.3g} | {verdict} |"
    )


def main() -> str | None:
    parser = argparse.ArgumentParser(prog="make bench ARGS=")
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"some of {', '.join(GROUPS)}; by default all")
    names = parser.parse_args().groups or list(GROUPS)
    if unknown := [name for name in names if name not in GROUPS]:
        parser.error(f"there is no group {unknown[0]}, only {', '.join(GROUPS)}")
    print("| Work | Figure | Ours | Other | Ratio | At most | |\n|---|---|---|---|---|---|---|", flush=True)
    try:
        with tempfile.TemporaryDirectory() as folder, Lab(Path(folder)) as lab:
            for row in (row for name in names for row in GROUPS[name](lab)):
                print(_line(row), flush=True)
    except BenchError as error:
        return str(error)
    return None


if __name__ == "__main__":
    sys.exit(main())
