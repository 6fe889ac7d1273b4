"""NetworkManager's own test keyfiles, from the folder that LAB_KEYFILES names."""

import os
from pathlib import Path

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._node.ip_config import Route
from ansible_collections.day2net.cluster.plugins.module_utils._node.keyfile import parse, render
from ansible_collections.day2net.cluster.plugins.module_utils._node.profile import Profile

FOLDER = os.environ.get("LAB_KEYFILES")
NAMES = sorted(path.name for path in Path(FOLDER).iterdir() if path.suffix != ".md") if FOLDER else []

pytestmark = pytest.mark.skipif(not FOLDER, reason="LAB_KEYFILES is not set")


def sample(name):
    return Profile(name, parse((Path(FOLDER) / name).read_text(encoding="utf-8")))


@pytest.mark.parametrize("name", NAMES)
def test_each_has_a_type_and_survives_a_round_trip(name):
    read = sample(name)
    assert read.type in ("ethernet", "wifi", "bridge", "vlan", "infiniband", "gsm")
    assert parse(render(read.keyfile)) == read.keyfile
    skipped = read.ip("ipv4").ignored + read.ip("ipv6").ignored
    assert skipped == (["dns"] if name == "Test_Wired_Connection" else [])


def test_legacy_ipv4():
    read = sample("Test_Wired_Connection").ip("ipv4")
    assert read.addresses == [
        *("2.3.4.5/24", "192.168.0.5/24", "1.2.3.4/16", "3.4.5.6/16", "4.5.6.7/24"),
        *("5.6.7.8/24", "1.2.3.30/24", "1.2.3.30/25", "1.2.3.31/24", "1.2.3.31/25"),
    ]
    assert (read.gateway, len(read.routes), len(read.dns)) == ("2.3.4.6", 14, 2)
    assert read.routes[-1] == Route("1.2.3.4/32", options={"type": "local"})


def test_legacy_ipv6():
    read = sample("Test_Wired_Connection").ip("ipv6")
    assert [len(items) for items in (read.addresses, read.routes, read.dns, read.search)] == [10, 7, 2, 3]
    assert read.gateway == "2:3:4:5:1:2:3:4"


def test_the_gateway_key_wins():
    read = sample("Test_Duplicate_Gateways")
    assert (read.ip("ipv4").gateway, read.ip("ipv6").gateway) == ("192.168.0.253", "fd01::bbbb")


@pytest.mark.parametrize("name", ["Test_minimal_port_1", "Test_minimal_port_2", "Test_minimal_port_4"])
def test_what_a_port_leaves_out_is_inferred(name):
    read = sample(name)
    assert (read.type, read.controller, read.port_type) == ("ethernet", "br0", "bridge")
