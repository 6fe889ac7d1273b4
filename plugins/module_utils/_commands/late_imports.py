"""The parts of a run that are imported only where they are used.

Ansible's loader keeps no bytecode, so each process compiles every file that it imports. A part that most runs never
reach is therefore imported by the function that starts it. Those are import statements, by which Ansible also finds the
files to ship with a module.
"""

from __future__ import annotations

from types import ModuleType


def import_rest_of_run() -> tuple[ModuleType, ...]:
    """Import all that a run on a live cluster can still reach.

    Ansible deletes a shipped module's files at the first hook, and the collection may be upgraded during a long run.
    Neither may stop a run between two writes.
    """
    from .._checks import policies
    from .._kube import drain, focused_reader
    from .._output import topology
    from .._plan import adoption
    from .._probe import prober
    from . import focusing

    return policies, drain, focused_reader, topology, adoption, prober, focusing
