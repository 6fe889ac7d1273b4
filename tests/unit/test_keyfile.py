"""The syntax: reading, writing and masking."""

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._node.keyfile import (
    MASK,
    KeyfileError,
    as_integer,
    as_list,
    as_string,
    list_value,
    masked,
    parse,
    render,
)
from hypothesis import given, settings
from hypothesis import strategies as st

QUICK = settings(max_examples=150, derandomize=True, deadline=None, database=None)
AWKWARD = st.text("ab=#;[]\\ \t\r\n\v\0é\u2028", max_size=5)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", {}),
        ("# note\n\n  # note\n[a]\n", {"a": {}}),
        ("[a]\nk=1\nk=2", {"a": {"k": "2"}}),
        ("[a]\nk=1\n[b]\n[a]\nl=2\n", {"a": {"k": "1", "l": "2"}, "b": {}}),
        ("[a]\r\nk=1\r\n", {"a": {"k": "1"}}),
        ("  [a] \t\n\tk \t= \tv \n", {"a": {"k": "v "}}),
        ("[a]\nk=x;y # z\n;l=1\n", {"a": {"k": "x;y # z", ";l": "1"}}),
        ("[a]\nk=1\n  l=2\n", {"a": {"k": "1", "l": "2"}}),
        ("[a]\nk=\\sx\\n\nK=100%\n", {"a": {"k": "\\sx\\n", "K": "100%"}}),
        ("[a]\nk=x\u2028l=y\vz\n", {"a": {"k": "x\u2028l=y\vz"}}),
        ("[tc]\nqdisc.ffff:fff1=ingress\n", {"tc": {"qdisc.ffff:fff1": "ingress"}}),
        ("[ipv4]\nroute1_options=table=254\n", {"ipv4": {"route1_options": "table=254"}}),
        ("[user]\norg.example.Origin=initrd\n", {"user": {"org.example.Origin": "initrd"}}),
        ("[.nmmeta]\nvolatile=true\n[a]\nk[de]=\n", {".nmmeta": {"volatile": "true"}, "a": {"k[de]": ""}}),
    ],
)
def test_text_is_read_as_glib_reads_it(text, expected):
    assert parse(text) == expected
    assert parse(render(expected)) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Warning: controller='hunter2' doesn't refer to any existing profile.\n[a]\n", "line 1: a key comes before"),
        ("[a]\n\nhunter2\n", "line 3: is not a"),
        ("[a]\n; hunter2\n", "line 2: is not a"),
        ("[a] # hunter2\n", "line 1: is not a"),
        ("[a]\n=hunter2\n", "line 2: is not a"),
        ("[a]\rk=hunter2\r", "line 1: .* a carriage return alone"),
        ("[]\n", "line 1: the section name"),
        ("[a]\nk]=hunter2\n", "line 2: the key has"),
        ("\ufeff[a]\n", "line 1: starts with a byte order mark"),
        ("[a]\nk=hunter2\0\n", "line 2: has a NUL"),
        ("[a]\nk=hunter2\udce9\n", "line 2: is not UTF-8"),
        ("[a]\nEncoding=hunter2\n", "line 2: names an encoding"),
    ],
)
def test_an_error_names_the_line_and_never_the_value(text, words):
    with pytest.raises(KeyfileError, match=words) as caught:
        parse(text)
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    "keyfile",
    [
        *({"a": {"k": value}} for value in ("hunter2\nl=1", "hunter2\r", " hunter2", "hunter2\0", 5, None)),
        *({"a": {key: "1"}} for key in ("", "#k", " k", "k ", "psk=hunter2", "k\nl", "[k]", "Encoding", 5)),
        *({name: {}} for name in ("", "a]", "a]\n[b", "a\tb", 5)),
    ],
)
def test_what_would_read_back_differently_is_not_written(keyfile):
    with pytest.raises(KeyfileError) as caught:
        render(keyfile)
    assert "hunter2" not in str(caught.value)


def test_the_layout_is_networkmanagers():
    assert render({"b": {"z": "1", "a": ""}, "a": {}}) == "[b]\nz=1\na=\n\n[a]\n"


@QUICK
@given(st.sampled_from(["a", "a b"]) | AWKWARD, st.just("k") | AWKWARD, st.just("v") | AWKWARD)
def test_whatever_is_written_reads_back_the_same(section, key, value):
    keyfile = {"connection": {"id": "x"}, section: {key: value, "last": "1"}}
    try:
        text = render(keyfile)
    except KeyfileError:
        assert not (section + key + value).isalpha() or not section or not key
    else:
        assert parse(text) == keyfile


@QUICK
@given(st.lists(AWKWARD.filter(bool), max_size=4))
def test_a_list_reads_back_the_same(items):
    assert as_list(list_value(items)) == items


def test_escapes_are_resolved_and_a_bad_one_voids_the_value():
    assert [as_string(value) for value in (r"\sa\tb\\n", r"a\qb", "a\\")] == [" a\tb\\n", "", ""]


def test_numbers_are_read_as_c_reads_them():
    texts = ("1500 ", "+5", "0x100", "01500", "0", "09", "-1", "1_0", "9001", "", "9" * 5000)
    assert [as_integer(text, 0, 9000) for text in texts] == [1500, 5, 256, 832, 0, *[None] * 6]


def test_secrets_are_masked_and_nothing_else():
    secrets = {
        "802-1x": ["password", "password-raw", "pin", "private-key", "phase2-private-key-password"],
        "wifi-security": ["psk", "wep-key0", "leap-password"],
        "macsec": ["mka-cak"],
        "wireguard-peer.abc": ["preshared-key"],
        "vpn-secrets": ["anything"],
        "user": ["org.example.api-token"],
    }
    plain = {"802-1x": ["identity", "password-flags"], "ipv6": ["token"], "bond": ["ad_user_port_key"]}
    for names, shown in ((secrets, MASK), (plain, "x")):
        keyfile = {section: dict.fromkeys(keys, "x") for section, keys in names.items()}
        assert masked(keyfile) == {section: dict.fromkeys(keys, shown) for section, keys in names.items()}
        assert all(set(entries.values()) == {"x"} for entries in keyfile.values())
