import json
import re
import subprocess

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._base.codes import CODES
from ansible_collections.day2net.cluster.plugins.module_utils._commands.options import MODULES

from tools.generate import ROOT, generated_files

FILES = generated_files()


@pytest.mark.parametrize("path", FILES)
def test_generated_file_is_current(path):
    assert (ROOT / path).read_text() == FILES[path], "run make generate"


def test_the_codes_in_the_source_are_the_documented_ones():
    source = "".join(path.read_text() for path in (ROOT / "plugins").rglob("*.py") if path.parent.name != "catalogue")
    assert set(re.findall(r'Finding\(\s*"([a-z-]+)"', source)) <= set(CODES)
    assert [code for code in CODES if f'"{code}"' not in source] == []


def test_every_option_of_every_module_is_documented():
    listed = subprocess.run(
        ["ansible-doc", "--json", *(f"day2net.cluster.{name}" for name in MODULES)],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=True,
    )
    docs = json.loads(listed.stdout)
    for name, options in MODULES.items():
        assert set(options) <= set(docs[f"day2net.cluster.{name}"]["doc"]["options"]), name
