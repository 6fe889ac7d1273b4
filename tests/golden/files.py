"""Compares a value with its golden file, or with GOLDEN=rewrite writes that file."""

import difflib
import json
import os
from html.parser import HTMLParser
from pathlib import Path

import pytest

EXPECTED = Path(__file__).parent / "expected"
_WIDTH = 160
_LINES_SHOWN = 80


def as_text(value, indent=""):
    """JSON that diffs well: what is short stays on one line, and a text of several lines becomes a list of them."""
    if isinstance(value, str) and "\n" in value:
        value = value.split("\n")
    flat = json.dumps(value, sort_keys=True)
    if len(indent) + len(flat) <= _WIDTH or not isinstance(value, (dict, list)):
        return flat
    inner = indent + " "
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + as_text(item, inner) for item in value) + f"\n{indent}]"
    lines = (f"{inner}{json.dumps(key)}: {as_text(value[key], inner)}" for key in sorted(value))
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def assert_golden(name, value):
    assert_golden_text(f"{name}.json", as_text(value) + "\n")


def assert_golden_text(file_name, actual):
    path = EXPECTED / file_name
    if os.environ.get("GOLDEN") == "rewrite":
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(actual)
    expected = path.read_text()
    if actual != expected:
        lines = difflib.unified_diff(expected.splitlines(), actual.splitlines(), path.name, "now", lineterm="", n=5)
        pytest.fail("\n".join(list(lines)[:_LINES_SHOWN]), pytrace=False)


def texts_in(folder):
    return {path.name: path.read_bytes().decode() for path in sorted(folder.iterdir())}


class _Outline(HTMLParser):
    def __init__(self):
        super().__init__()
        self.parts = []

    def handle_starttag(self, tag, attributes):
        self.parts.append("<" + " ".join([tag, *(f"{name}={value!r}" for name, value in sorted(attributes))]) + ">")

    def handle_endtag(self, tag):
        self.parts.append(f"</{tag}>")

    def handle_data(self, data):
        if data.strip():
            self.parts.append(" ".join(data.split()))


def outline(html):
    """A page's elements, attributes and text, without its white space or its choice of escapes."""
    parser = _Outline()
    parser.feed(html)
    parser.close()
    return parser.parts
