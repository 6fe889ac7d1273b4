"""Takes secrets out of text for people. Keys, codes, names and the verdict never pass through here."""

from __future__ import annotations

import json
import re
from collections.abc import Collection
from typing import Any

from .documents import Json
from .findings import summarise_errors

# Known by their place, also where they were cut short or came from a kubeconfig's file.
_AFTER_SCHEME = re.compile(r"\b((?:[Bb]earer|Basic) )[^\s'\"]{16,}")
_BEFORE_HOST = re.compile(r"(://)\S*(?=@)")
_IN_FRR_LINE = re.compile(r"(\bneighbor \S+ password )\S+")  # a reload that fails quotes its lines
# A key in the place of its path, as PEM or as the base64 of that.
_PEM = re.compile(r"-----BEGIN[^'\"]*|LS0tLS1CRUdJT[\w+/=]*")


def censored(text: str, secrets: Collection[str]) -> str:
    text = _PEM.sub(MASK, without_secrets(text, secrets))
    for pattern in (_AFTER_SCHEME, _BEFORE_HOST, _IN_FRR_LINE):
        text = pattern.sub(rf"\1{MASK}", text)
    return text


def censored_report(report: Json, secrets: Collection[str]) -> Json:
    """Return the report with its secrets masked.

    The summary is rebuilt instead of masked, because it contains the codes.
    """
    if "findings" not in report:
        return report
    findings = [{**finding, "message": censored(finding["message"], secrets)} for finding in report["findings"]]
    summary = report["msg"].replace(summarise_errors(report["findings"]), summarise_errors(findings))
    return {**report, "findings": findings, "msg": summary}


def shown_url(url: str) -> str:
    """Without user, password and query."""
    return re.sub(r"^(\w+://)?.*@", r"\1", url).partition("?")[0].rstrip("/")


MASK = "********"
SECRET_KEYS = ("password", "private-key-password", "psk", "mka-cak", "etcd_password", "rawConfig")
_AFTER_SECRET_KEY = re.compile(rf"\b({'|'.join(SECRET_KEYS)})(['\"]?[\s:=]+).+", re.DOTALL)
_KEY_AND_SECRET = re.compile(rf"""\b((?:{"|".join(SECRET_KEYS)})[\\'"]*[:=] *)("(\\.|[^"])*"|'(''|[^'])*'|\S+)""")
_FRR_SECRET = re.compile(r"\b((?:password|key-string|authentication-key|message-digest-key|\w+-password)[ \t]+)(\S.*)")
_ONLY_ROUTES = re.compile(
    r"ip nht resolve-via-default\nvrf \S+\n(?: ! metric \d+\n| ip(?:v6)? route \S+(?: \S+){1,4}\n)+exit-vrf\n"
)
_ONLY_CONNECTED_CHECK = re.compile(r"router bgp \d+(?: vrf \S+)?\n bgp disable-ebgp-connected-route-check\nexit\n")


def is_secret(key: object, value: Any) -> bool:
    """Return whether the value must be masked.

    FRR's raw configuration may hold a password, unless it is nothing but what the collection itself writes.
    """
    if key == "rawConfig":
        return not any(harmless.fullmatch(str(value)) for harmless in (_ONLY_ROUTES, _ONLY_CONNECTED_CHECK))
    return key in SECRET_KEYS


def cut_at_secret(text: str) -> str:
    """Cut text off at its first secret.

    The text was meant as keys and values, so the end of the secret is not known.
    """
    return _AFTER_SECRET_KEY.sub(rf"\1\2{MASK}", text)


def masked(value: Any) -> Any:
    if isinstance(value, list):
        return [masked(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {key: MASK if is_secret(key, item) else masked(item) for key, item in value.items()}


def secrets_in(value: Any) -> set[str]:
    if isinstance(value, dict):
        own = {str(item) for key, item in value.items() if is_secret(key, item) and item}
        return own | secrets_in(list(value.values()))
    return {secret for item in value for secret in secrets_in(item)} if isinstance(value, list) else set()


def credentials_in(value: Any) -> set[str]:
    """Output masks raw FRR configuration as a whole, but only its passwords are secret."""
    if isinstance(value, list):
        return {secret for item in value for secret in credentials_in(item)}
    if not isinstance(value, dict):
        return set()
    in_raw = {match[2] for match in _FRR_SECRET.finditer(str(value.get("rawConfig") or ""))}
    own = {str(item) for key, item in value.items() if key in SECRET_KEYS and key != "rawConfig" and item}
    return in_raw | own | credentials_in(list(value.values()))


def without_frr_secrets(raw: str) -> str:
    return _FRR_SECRET.sub(rf"\1{MASK}", raw)


def without_quoted_secrets(text: str, specs: Any) -> str:
    """Mask the secrets of `specs` that an operator's error quotes as JSON, YAML or Go would.

    Call this before truncating the text.
    """
    secrets = secrets_in(specs)
    escaped = {json.dumps(secret, ensure_ascii=flag)[1:-1] for secret in secrets for flag in (True, False)}
    return censored(_KEY_AND_SECRET.sub(rf"\1{MASK}", without_secrets(text, secrets | escaped)), ())


def without_secrets(text: str, secrets: Collection[str]) -> str:
    """Mask the secrets in the text. An operator's error can quote the spec that it failed on."""
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, MASK)
    return text
