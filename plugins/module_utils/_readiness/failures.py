"""Reads a handler's error: what to show of it, and whether another attempt could help."""

from __future__ import annotations

import re

_NMSTATE_ERROR = re.compile(
    r"\b(InvalidArgument|VerificationError|NotSupportedError|NotImplementedError|DependencyError|PluginFailure|Bug|"
    r"KernelIntegerRoundedError|SrIovVfNotFound|PermissionError|PolicyError|Timeout)\b: .*"
    r"|Provide file is not valid .*"
)
_MALFORMED = re.compile(
    r"unknown (field|variant)|invalid type|invalid value|is not valid NetworkState|failure generating desiredState"
)
_REFUSED = re.compile(r"InvalidArgument|NotSupportedError|NotImplementedError|DependencyError|KernelIntegerRounded")
_PROBE = re.compile(r"\bprobes?\b", re.IGNORECASE)
_PROBE_NAME = re.compile(r"\bprobe '([^']+)'")
_PROBE_FAULTS = {
    "ping": "the default gateway stopped answering",
    "dns": "names stopped resolving",
    "api-server": "the API server stopped answering",
    "node-readiness": "the node was not Ready",
}
_MISSING_CONTROLLER = re.compile(r"controller \S+ not found|not find a controller", re.IGNORECASE)
_RESOLVER_COPY = re.compile(r"ipv[46]\.dns\S*: this property is not allowed")
_RESOLVER_ADVICE = (
    "The profile of an interface that loses its address still contains the DNS servers. Apply that interface once "
    "with `state: absent`, which deletes the profile, and then run the playbook again"
)
_LONGEST = 500


def error_summary(message: str) -> str:
    """Return nmstate's own error, shortened. The handler wraps it in its whole log."""
    if probe := _failed_probe(message):
        return f"{_PROBE_FAULTS.get(probe, 'a check failed')} after the change (the handler's probe '{probe}')"
    errors = [found[0] for found in _NMSTATE_ERROR.finditer(message)]
    text = " ".join((errors[-1] if errors else message).split())
    if _RESOLVER_COPY.search(text):
        return f"{text[:_LONGEST]}. {_RESOLVER_ADVICE}"
    if len(text) <= _LONGEST:
        return text
    # An error begins with its cause, and a log ends with it.
    return f"{text[:_LONGEST]}..." if errors else f"...{text[-_LONGEST:]}"


def code_of(message: str) -> str:
    return "dns-probe-failed" if _failed_probe(message) == "dns" else "policy-failed"


def _failed_probe(message: str) -> str:
    named = _PROBE_NAME.search(message)
    return named[1] if named else ""


def is_malformed(message: str) -> bool:
    """Return whether nmstate cannot read the spec, so that no change on the node could make it work."""
    return bool(_MALFORMED.search(message))


def is_transient(message: str) -> bool:
    """Return whether to try again at once. A failed probe means that the change cut the node off, so never."""
    if _MISSING_CONTROLLER.search(message):
        return True
    return not (is_malformed(message) or _REFUSED.search(message) or _PROBE.search(message))
