"""BGP policy, where the lab's operators or Ansible itself must show it."""

import base64
import json

import pytest
from playbook import CHECKOUT, run_command, run_playbook
from scenario import PEER, PEER6, POOL6, SHORT, Scenario, amber, finding, second_leaf, uplink, written

from lab import kube
from lab.fabric import Peer

pytestmark = pytest.mark.lab(workers=["wk-1", "wk-2"])

WORKERS = ["wk-1", "wk-2"]
PASSWORD = "correct-h0rse"
UNNUMBERED = second_leaf(ipv4=None, peers=[{"unnumbered": True, "asn": "external"}])


@pytest.fixture
def site(lab, driver):
    return Scenario(lab, driver)


def signed(password, **changes):
    return amber(uplink(peers=[{**PEER, "password": password}]), **changes)


def exported(site):
    result = site.driver.run("export", False)
    assert result["findings"] == []
    return result["variables"]["vrf_lite"]


def password_secrets(site):
    return [name for name in site.names(kube.SECRET) if not name.startswith("day2net-revision-")]


def names_written(site, verb):
    return [name for done, _, name in written(site.writes) if done == verb]


def test_an_ipv6_only_tenant_gets_sessions(site):
    site.converges(amber(uplink(ipv4=None, ipv6=POOL6, peers=[PEER6]), subnets=["2001:db8:10::/48"]))
    site.assert_routed(WORKERS, peer=PEER6["address"])
    assert len({site.router(node).id for node in WORKERS}) == 2
    site.only_records(*exported(site))


def test_a_whole_policy_is_applied_exported_edited_and_removed(site):
    site.lab.world.fabric.peers["ens6.120"] = Peer(asn=64999, vlan=120)
    leaf = uplink(peers=[{**PEER, "password": PASSWORD, "graceful_restart": True}])
    policy = {"receive": ["0.0.0.0/0", {"prefix": "172.16.0.0/12", "ge": 16, "le": 24}], "communities": ["64512:100"]}
    site.converges(amber(leaf, UNNUMBERED, **policy))

    site.assert_routed(WORKERS, "ens6.120", "ens6.120")
    for node, share in zip(WORKERS, ("10.10.1.0/24", "10.10.2.0/24"), strict=True):
        router = site.router(node)
        assert router.prefixes == {share}
        for neighbor in router.neighbors.values():
            assert neighbor.communities == {("64512:100", share)}
            assert (neighbor.accepts("172.16.1.0/24"), neighbor.accepts("172.16.1.0/25")) == (True, False)
        assert router.neighbors["192.0.2.1"].graceful_restart
    assert names_written(site, "patch")[-1] == "day2net-amber"  # no prefix went out untagged

    (tenant,) = exported(site)
    assert {key: tenant[key] for key in policy} == policy
    assert PASSWORD not in json.dumps(tenant)
    site.only_records(tenant)

    assert finding(site.changes({**tenant, "asn": 64500}, accept=["routes-withdrawn"]), "routes-withdrawn")
    assert ["communities" in name for name in names_written(site, "delete")[:3]] == [True, True, False]
    assert site.router("wk-1").neighbors["192.0.2.1"].communities

    site.changes({"name": "amber"}, state="absent")
    deleted = names_written(site, "delete")
    assert ["communities" in name for name in deleted[:2]] == [True, True]
    assert deleted[2] == "day2net-amber"
    assert password_secrets(site) == []
    site.assert_nothing_left()


def test_a_password_is_rotated_and_dropped(site):
    peer = site.lab.world.fabric.peers["192.0.2.1"] = Peer(password=PASSWORD)
    site.converges(signed(PASSWORD))

    result = site.fails("bgp-session-down", signed("the-next-one"), patience=SHORT)
    assert [resource for _, resource, _ in written(site.writes)] == ["secrets"]
    assert finding(result, "peering-changes-at-once")["nodes"] == WORKERS
    peer.password = "the-next-one"
    site.lab.world.host_changed("wk-1")
    site.lab.world.host_changed("wk-2")
    site.only_records(signed("the-next-one"))
    assert not site.driver.network_info(vrf_lite=[signed(PASSWORD)])["ready"]

    peer.password = ""
    assert finding(
        site.converges(amber(uplink(peers=[{**PEER, "graceful_restart": True}]))), "graceful-restart-pending"
    )
    assert password_secrets(site) == []


def test_a_vaulted_password_shows_nowhere(lab, tmp_path):
    lab.world.fabric.peers["192.0.2.1"] = Peer(password=PASSWORD)
    (tmp_path / "key").write_text("key of the vault")
    (tmp_path / "plain").write_text(PASSWORD + "\n")
    vault = ("--vault-password-file", tmp_path / "key")
    run_command("ansible-vault", "encrypt", *vault, "plain", cwd=tmp_path)
    lines = (tmp_path / "plain").read_text().splitlines()
    (tmp_path / "vault.yml").write_text("\n  ".join(["vault_leaf_password: !vault |", *lines]))

    def role(name, **keywords):
        """Each with files of its own, or the last would overwrite what the others had shown."""
        folder = tmp_path / (f"{name}-check" if keywords else name)
        folder.mkdir()
        files = {"day2net_output_dir": str(folder), "day2net_report_file": str(folder / "report.html")}
        return {"ansible.builtin.import_role": {"name": f"day2net.cluster.{name}"}, "vars": files, **keywords}

    tasks = [
        # A task with an environment runs its module in a process of its own.
        role("apply", check_mode=True, environment={"SHIPPED": "yes"}),
        role("apply"),
        role("verify"),
        role("export"),
        role("render"),
    ]
    play = tmp_path / "play.yml"
    play.write_text(json.dumps([{"hosts": "localhost", "gather_facts": False, "tasks": tasks}]))
    files = ("-e", f"@{CHECKOUT / 'examples' / 'bgp-policy.yml'}", "-e", f"@{tmp_path / 'vault.yml'}")
    variables = {"day2net_nodes": {"wk-1": {}}, "day2net_batch": ["100%"]}
    env = {"KUBECONFIG": lab.kubeconfig}

    run = run_playbook(
        play, "-vvvv", "--diff", *vault, *files, workdir=tmp_path, variables=variables, env=env, fails=True
    )

    assert "[cannot-be-rendered] The password of amber" in run.output
    assert "kind: Secret" in run.output
    assert lab.sessions("wk-1") == {("amber", "192.0.2.1"): "Established", ("amber", "ens6"): "Established"}
    texts = {str(path.relative_to(tmp_path)): path.read_text() for path in tmp_path.rglob("*") if path.is_file()}
    assert all("192.0.2.1" in texts[f"{name}/report.html"] for name in ("apply-check", "apply", "verify"))
    assert "password_secret: day2net-amber-password-" in texts["export/network.yml"]
    for name, text in {**texts, "the output": run.output}.items():
        assert PASSWORD not in text, name
        assert base64.b64encode(PASSWORD.encode()).decode() not in text, name
