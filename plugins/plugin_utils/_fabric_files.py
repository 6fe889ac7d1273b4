"""The files of the playbook fabric, from the topologies that its module returns."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from ..module_utils._base.documents import Json, unknown_keys
from ..module_utils._base.findings import Finding, invalid, merge
from ..module_utils._base.names import natural
from ..module_utils._topology.declared import Switches, read_switches
from ..module_utils._topology.describe import describe
from ..module_utils._topology.documents import read_layouts
from ..module_utils._topology.unused import check_undescribed, unused_on
from ._csv_report import CABLING_HEADER, cabling_csv
from ._switch_files import is_switch_file, platforms, switch_files

CABLING_FILE = "cabling.csv"


def fabric_files(result: Json, accept: Collection[str] = ()) -> tuple[dict[str, str], list[Finding]]:
    """Return each file's text by its name. There are none if a finding is an error."""
    switches = read_switches(result["switches"])
    if unknown := list(_check_platforms(switches)):
        return {}, unknown
    wanted = describe(read_layouts(result["layouts"]), switches)
    if errors := [finding for finding in wanted.findings if finding.blocks(accept)]:
        return {}, [*errors, *(finding for finding in wanted.findings if not finding.blocks(()))]
    stored = describe(read_layouts(result["stored_layouts"]), switches)
    files = {CABLING_FILE: cabling_csv(wanted)}
    for name, switch in wanted.switches.items():
        files.update(switch_files(switch, unused_on(name, stored, wanted)))
    return files, [*wanted.findings, *check_undescribed(stored, wanted)]


def fabric_result(
    result: Json, files: Collection[str], findings: list[Finding], folder: str, accept: Collection[str]
) -> Json:
    """Return the module's result with the files' names in the place of the topologies."""
    what = f"The switches' files and {CABLING_FILE} are" if len(files) > 1 else f"The file {CABLING_FILE} is"
    return {
        **unknown_keys(result, ("layouts", "stored_layouts", "switches")),
        "msg": f"{what} in {folder}",
        "files": sorted(files, key=natural),
        "findings": [*result["findings"], *merge(findings, accept)],
    }


def is_fabric_file(text: str) -> bool:
    return text.startswith(CABLING_HEADER) or is_switch_file(text)


def _check_platforms(switches: Switches) -> Iterator[Finding]:
    fix = f"Use one of: {', '.join(platforms())}. For another vendor's switch, omit it and use {CABLING_FILE}."
    for index, switch in enumerate(switches):
        if switch.platform and switch.platform not in platforms():
            yield invalid(f"switches[{index}].platform", f"there is no template for {switch.platform}", fix)
