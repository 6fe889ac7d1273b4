"""A second opinion on each desired state, from the real nmstatectl that LAB_NMSTATECTL names. It only parses."""

from __future__ import annotations

import json
import os
import subprocess
from functools import cache

from .kube import Json
from .nmstate_schema import NmstateError, check_document

VARIABLE = "LAB_NMSTATECTL"
_UNKNOWN_KEY = "unknown field"


@cache
def _run(program: str, *arguments: str, text: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run([program, *arguments], input=text, capture_output=True, text=True, check=False, timeout=60)


def refusal(desired: Json) -> str:
    """Why nmstate cannot parse the state, or nothing if it can."""
    if "capture" in desired:
        return f"{_UNKNOWN_KEY} `capture`"  # nmstatectl would take this for a policy, and read this machine's network.
    done = _run(os.environ[VARIABLE], "format", "-", text=json.dumps(desired, sort_keys=True))
    if done.returncode == 0:
        return ""
    return done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"


def disagreement(desired: Json) -> str:
    """How the lab's reading of a state departs from nmstate's. Nothing if it does not, or with no nmstatectl."""
    if not os.environ.get(VARIABLE):
        return ""
    ours, theirs = _own_refusal(desired), refusal(desired)
    if theirs and not ours:
        return f"nmstate cannot parse a state that the lab accepts: {theirs}\n{json.dumps(desired)}"
    # nmstate reads an entry with no type only on the node, once it knows the type.
    if _UNKNOWN_KEY in ours and not theirs and all("type" in entry for entry in desired.get("interfaces") or []):
        return f"The lab refuses a key that nmstate knows: {ours}\n{json.dumps(desired)}"
    return ""


def _own_refusal(desired: Json) -> str:
    version = _run(os.environ[VARIABLE], "--version").stdout.split()[-1]
    try:
        check_document(desired, version)
    except NmstateError as error:
        return str(error)
    return ""
