"""The two filters, as a playbook reaches them."""

import json
import subprocess

import pytest

PROFILE = {
    "connection": {"id": "a b", "autoconnect": False, "autoconnect-priority": -1, "uuid": None},
    "bond": {"use_carrier": True, "arp_ip_target": ["192.0.2.1", "192.0.2.2"]},
    "ipv4": {"addresses": ["192.0.2.8/24", "192.0.2.9/24"], "dns-search": ["a;b", "c"]},
    "proxy": None,
}
TEXT = (
    "[connection]\nid=a b\nautoconnect=false\nautoconnect-priority=-1\n\n"
    "[bond]\nuse_carrier=1\narp_ip_target=192.0.2.1,192.0.2.2\n\n"
    "[ipv4]\naddress1=192.0.2.8/24\naddress2=192.0.2.9/24\ndns-search=a\\;b;c;\n\n[proxy]\n"
)
RESULTS = {
    "profile | to_keyfile": TEXT,
    "text | from_keyfile | to_keyfile": TEXT,
    "(text | from_keyfile).connection": {"id": "a b", "autoconnect": "false", "autoconnect-priority": "-1"},
}
ERRORS = {
    "'id=a' | from_keyfile": "line 1: a key comes before the first [section]",
    "profile | from_keyfile": "takes the text of a keyfile",
    "nowhere | from_keyfile": "'nowhere' is undefined",
    "nowhere | to_keyfile": "'nowhere' is undefined",
    "{'a': {'k': nowhere} } | to_keyfile": "'nowhere' is undefined",
    "text | to_keyfile": "must be a dictionary of sections",
    "{'a': 'b'} | to_keyfile": "[a] must be a dictionary of keys",
    "{'a': {'k': text} } | to_keyfile": "[a] k: the value has a line break",
    "{'a': {'k': 1.10} } | to_keyfile": "quote it",
    "{'ethernet': {'mac-address': 41135085296} } | to_keyfile": "quote it",
    "{'ipv4': {'address1': 'a', 'addresses': ['b']} } | to_keyfile": "[ipv4] address1: given twice",
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    """One run for all, in a process of its own: Ansible's collection loader cannot be taken out again."""
    folder, expressions = tmp_path_factory.mktemp("filters"), [*RESULTS, *ERRORS]
    tasks = [
        {
            "ansible.builtin.debug": {"msg": "{{ " + expression.replace("| ", "| day2net.cluster.") + " }}"},
            "register": f"result{index}",
            "ignore_errors": True,
        }
        for index, expression in enumerate(expressions)
    ]
    results = ", ".join(f"result{index}.msg" for index in range(len(tasks)))
    tasks.append({"ansible.builtin.copy": {"content": f"{{{{ [{results}] | to_json }}}}", "dest": f"{folder}/out"}})
    variables = {"profile": PROFILE, "text": TEXT, "ansible_python_interpreter": "{{ ansible_playbook_python }}"}
    play = {"hosts": "localhost", "connection": "local", "gather_facts": False, "vars": variables, "tasks": tasks}
    (folder / "play.yml").write_text(json.dumps([play]))
    run = subprocess.run(
        ["ansible-playbook", folder / "play.yml"], stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
    )
    assert run.returncode == 0, run.stdout + run.stderr
    return dict(zip(expressions, json.loads((folder / "out").read_text())))


@pytest.mark.parametrize("expression", RESULTS)
def test_results(outcomes, expression):
    assert outcomes[expression] == RESULTS[expression]


@pytest.mark.parametrize("expression", ERRORS)
def test_errors(outcomes, expression):
    assert ERRORS[expression] in outcomes[expression]
