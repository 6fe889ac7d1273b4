"""Which cluster is reached, with which credential, and what errors show of it."""

import json

import pytest
from ansible.module_utils.basic import AnsibleModule
from ansible_collections.day2net.cluster.plugins.module_utils._base.findings import Finding, refusal
from ansible_collections.day2net.cluster.plugins.module_utils._base.masking import censored_report, shown_url
from ansible_collections.day2net.cluster.plugins.module_utils._base.progress import Progress
from ansible_collections.day2net.cluster.plugins.module_utils._base.unlogged import UnloggedModule
from ansible_collections.day2net.cluster.plugins.module_utils._commands import entry
from ansible_collections.day2net.cluster.plugins.module_utils._kube import kubeconfig as kubeconfigs
from ansible_collections.day2net.cluster.plugins.module_utils._kube.connection import connect
from clusters import UPLINK, tenant
from decoys import serving

SECRET = "Sesame-0pen"
PEM = f"-----BEGIN KEY-----\n{SECRET}\n-----END KEY-----\n"
CONFIG_MAP = {"metadata": {"name": "manager", "namespace": "osac"}}


@pytest.fixture
def far(certificates):
    with serving(certificates) as server:
        yield server


@pytest.fixture
def home(certificates, tmp_path, monkeypatch):
    """The cluster in whose pod the test seems to run."""
    with serving(certificates) as server:
        (tmp_path / "token").write_text("pod-token")
        monkeypatch.setattr(kubeconfigs, "POD_TOKEN_FILE", str(tmp_path / "token"))
        monkeypatch.setattr(kubeconfigs, "POD_CA_FILE", server.ca)
        monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
        monkeypatch.setenv("KUBERNETES_SERVICE_PORT", str(server.server_port))
        monkeypatch.delenv("KUBECONFIG")
        monkeypatch.setenv("HOME", str(tmp_path))
        yield server


@pytest.fixture
def saved(tmp_path):
    def save(kubeconfig):
        (tmp_path / "kubeconfig").write_text(json.dumps(kubeconfig))
        return str(tmp_path / "kubeconfig")

    return save


@pytest.fixture
def home_file(tmp_path):
    (tmp_path / ".kube").mkdir()
    return tmp_path / ".kube" / "config"


def run(module="cluster_info", given=None, **connection):
    return entry.run_module(module, given or {}, connection, Progress(), check_mode=False, diff=False)


def test_a_pod_with_nothing_else_reaches_its_own_cluster(home):
    assert run()["cluster_id"] == "decoy"
    assert home.tokens == {"pod-token"}


def test_kubeconfig_is_preferred_to_the_pod(home, far, saved, monkeypatch):
    monkeypatch.setenv("KUBECONFIG", saved(far.kubeconfig("far-token")))
    assert not run()["failed"]
    assert (home.requests, far.tokens) == ([], {"far-token"})


def test_the_kubeconfig_in_the_home_folder_is_preferred_to_the_pod(home, far, home_file):
    home_file.write_text(json.dumps(far.kubeconfig("far-token")))
    assert not run()["failed"]
    assert not run(context="amber")["failed"]
    assert not run(host=far.url)["failed"]
    assert (home.requests, far.tokens) == ([], {"far-token"})


@pytest.mark.parametrize(
    "edit",
    [None, {"current-context": ""}, {"contexts": [{"name": "amber", "context": {"namespace": "apps"}}]}],
    ids=["empty", "no current context", "only a namespace"],
)
def test_a_home_file_that_selects_no_server_leaves_the_pod(home, far, home_file, edit):
    home_file.write_text(json.dumps({**far.kubeconfig("far-token"), **edit}) if edit else "")
    assert not run()["failed"]
    assert (home.tokens, far.requests) == ({"pod-token"}, [])


@pytest.mark.parametrize("text", ["clusters: [", "current-context: gone", "- a list"])
def test_a_broken_home_file_does_not_fall_back_on_the_pod(home, home_file, text):
    home_file.write_text(text)
    assert [finding["code"] for finding in run()["findings"]] == ["api-unreachable"]
    assert home.requests == []


def test_the_first_current_context_in_a_list_of_files_counts(home, far, tmp_path, monkeypatch):
    second = json.dumps(home.kubeconfig("home-token", "blue", "other")).replace('"failed"', '"second"')
    (tmp_path / "first").write_text(json.dumps(far.kubeconfig("far-token")))
    (tmp_path / "second").write_text(second)
    monkeypatch.setenv("KUBECONFIG", ":".join(str(tmp_path / name) for name in ("missing", "first", "second")))
    assert not run()["failed"]
    assert (home.requests, far.tokens) == ([], {"far-token"})
    assert not run(context="blue")["failed"]
    assert home.tokens == {"home-token"}


def test_a_missing_kubeconfig_does_not_fall_back_on_the_pod(home, tmp_path, monkeypatch):
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "missing"))
    assert run()["failed"]
    assert home.requests == []


@pytest.mark.parametrize("lender", ["pod", "KUBECONFIG", "K8S_AUTH_KUBECONFIG", "an earlier connection"])
def test_a_bare_host_borrows_no_credential(home, far, saved, monkeypatch, lender):
    if lender.isupper():
        monkeypatch.setenv(lender, saved(home.kubeconfig("home-token")))
    elif lender != "pod":
        connect(kubeconfig=home.kubeconfig("home-token"))
        home.requests.clear()
    assert not run(host=far.url, ca_cert=far.ca)["failed"]
    assert (home.requests, far.tokens) == ([], {""})


def test_nor_does_an_injected_host(home, far, monkeypatch):
    monkeypatch.setenv("K8S_AUTH_HOST", far.url)
    assert not run(ca_cert=far.ca)["failed"]
    assert (home.requests, far.tokens) == ([], {""})


def test_a_bare_host_gets_the_credential_that_is_its_own(home, far, saved, monkeypatch):
    assert not run(host=home.url + "/")["failed"]
    monkeypatch.setenv("KUBECONFIG", saved(far.kubeconfig("far-token")))
    assert not run(host=far.url)["failed"]
    assert (home.tokens, far.tokens) == ({"pod-token"}, {"far-token"})


def test_a_host_beside_a_kubeconfig_is_the_one_written_to(home, far):
    result = run("manager_registration", {"definition": CONFIG_MAP}, host=far.url, kubeconfig=home.kubeconfig("mine"))
    assert result["progress"] == [f"The cluster is {far.url}"]
    assert ("PATCH", "mine") in far.requests
    assert ("PATCH", "mine") not in home.requests


def test_a_connection_inherits_nothing_from_the_last(home, far):
    assert not run(kubeconfig=home.kubeconfig("home-token"))["failed"]
    assert not run(host=far.url, api_key="far-token", ca_cert=far.ca)["failed"]
    assert (home.tokens, far.tokens) == ({"home-token"}, {"far-token"})


def test_injected_variables_and_options_may_not_name_two_clusters(home, far, monkeypatch):
    monkeypatch.setenv("K8S_AUTH_HOST", home.url)
    monkeypatch.setenv("K8S_AUTH_API_KEY", "home-token")
    for options in ({"kubeconfig": far.kubeconfig("far-token")}, {"host": far.url}):
        assert "name another cluster" in run(ca_cert=far.ca, **options)["msg"]
    assert home.requests == far.requests == []

    assert not run(host=far.url, api_key="far-token", ca_cert=far.ca)["failed"]
    assert not run(kubeconfig=home.kubeconfig("home-token"), ca_cert=home.ca)["failed"]


def test_the_server_is_named_once_before_the_first_write(far):
    said = []
    progress = Progress(lambda line: said.append((line, {method for method, _ in far.requests})))
    send = connect(progress, host=far.url.replace("//", f"//me:{SECRET}@"), api_key="token", ca_cert=far.ca)
    send("GET", "/api/v1/nodes", {}, None)
    assert said == []
    send("PATCH", "/api/v1/nodes/a", {}, b"{}")
    send("DELETE", "/api/v1/nodes/a", {}, None)
    assert said == [(f"The cluster is {far.url}", {"GET"})]


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://me:p@ss/w?rd@api.example.com:6443/", "https://api.example.com:6443"),
        ("me:word@api.example.com", "api.example.com"),
        ("https://api.example.com/clusters/east?token=word", "https://api.example.com/clusters/east"),
    ],
)
def test_a_url_is_shown_without_credentials(url, shown):
    assert shown_url(url) == shown


@pytest.mark.parametrize("typed", [f"{SECRET}\n", f"{SECRET}\r\n", f" \t{SECRET} "])
@pytest.mark.parametrize("place", ["api_key", "K8S_AUTH_API_KEY", "kubeconfig"])
def test_white_space_around_a_token_is_dropped(far, monkeypatch, place, typed):
    options = {"kubeconfig": far.kubeconfig(typed)} if place == "kubeconfig" else {"host": far.url, "ca_cert": far.ca}
    if place == "api_key":
        options["api_key"] = typed
    elif place.isupper():
        monkeypatch.setenv(place, typed)
    assert not run(**options)["failed"]
    assert far.tokens == {SECRET}


def without_user_key(kubeconfig):
    return {**kubeconfig, "users": [{"name": "error", "token": SECRET}]}


BROKEN = {
    "two lines": lambda far, saved: {"host": far.url, "ca_cert": far.ca, "api_key": f"{SECRET}\n{SECRET}"},
    "two lines in a file": lambda far, saved: {"kubeconfig": saved(far.kubeconfig(f"{SECRET}\n{SECRET}"))},
    "misindented file": lambda far, saved: {"kubeconfig": saved(without_user_key(far.kubeconfig("")))},
    "misindented mapping": lambda far, saved: {"kubeconfig": without_user_key(far.kubeconfig(""))},
    "echoed key": lambda far, saved: {"host": far.url, "ca_cert": far.ca, "api_key": SECRET},
    "echoed from a file": lambda far, saved: {"kubeconfig": saved(far.kubeconfig(SECRET))},
    "key for a path": lambda far, saved: {"host": far.url, "client_cert": far.ca, "client_key": PEM},
    "proxy": lambda far, saved: {"host": far.url, "api_key": "token", "proxy": f"http://me:{SECRET}/@127.0.0.1:x"},
    "proxy headers": lambda far, saved: {"host": far.url, "api_key": "token", "proxy_headers": f"me:{SECRET}"},
}


@pytest.mark.parametrize("case", BROKEN)
def test_no_error_shows_a_credential(far, saved, case):
    far.refusal = "who is {token}?"
    result = run(**BROKEN[case](far, saved))
    assert result["failed"]
    assert result["findings"]
    assert SECRET not in json.dumps(result)


def test_nor_does_a_crash(far, monkeypatch):
    def crash(source, progress):
        source.connect()
        raise KeyError(SECRET)

    monkeypatch.setattr(entry, "identify", crash)
    result = run(kubeconfig=far.kubeconfig(SECRET))
    assert (result["failed"], result["msg"]) == (True, "The module crashed: KeyError('********')")
    assert SECRET not in result["exception"]


def test_the_other_words_of_a_kubeconfig_stay(far):
    far.refusal = "amber failed with an error, for {token}"
    assert "amber failed with an error, for ********" in run(kubeconfig=far.kubeconfig(SECRET))["msg"]


@pytest.mark.parametrize("secret", ["error", "failed", "rejected", "code", "wk-1"])
def test_a_secret_that_is_a_common_word_changes_messages_alone(secret):
    def report(word):
        return refusal([Finding("write-rejected", f"It said {word}", node="wk-1")])

    assert censored_report(report(secret), {secret}) == report("********")


def frr_configuration(reference):
    neighbor = {"address": "192.0.2.1", "asn": 64513, "passwordSecret": reference}
    return {"name": "leaf", "spec": {"bgp": {"routers": [{"asn": 64512, "neighbors": [neighbor]}]}}}


@pytest.mark.parametrize("password", [SECRET, 73105529, 7310.5529, "s" * 300])
def test_a_password_in_the_place_of_a_secrets_name_is_not_shown(password):
    peers = [{**UPLINK["peers"][0], "password_secret": password}]
    for module, given, place in (
        ("network", {"vrf_lite": [tenant({"peers": peers})]}, "peers[0].password_secret"),
        ("frr_configuration", frr_configuration({"name": password}), "neighbors[0].passwordSecret"),
        ("frr_configuration", frr_configuration(password), "neighbors[0].passwordSecret"),
    ):
        result = run(module, given)
        assert place in result["msg"]
        assert str(password)[:8] not in json.dumps(result)


@pytest.mark.parametrize("method", sorted(name for name in vars(UnloggedModule) if not name.startswith("__")))
def test_a_module_does_not_start_if_ansible_renames_what_it_overrides(method, monkeypatch, capsys):
    monkeypatch.delattr(AnsibleModule, method)
    with pytest.raises(SystemExit, match="1"):
        UnloggedModule({})
    result = json.loads(capsys.readouterr().out)
    assert result["failed"]
    assert method in result["msg"]
