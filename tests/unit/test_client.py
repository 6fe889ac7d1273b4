import json

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._base.progress import Progress
from ansible_collections.day2net.cluster.plugins.module_utils._kube.client import ApiError, Client, Response
from ansible_collections.day2net.cluster.plugins.module_utils._objects.resources import NODE

FORBIDDEN = 'nodes is forbidden: User "ops" cannot list resource "nodes"'


def page(*names, token=""):
    return Response(200, json.dumps({"items": list(names), "metadata": {"continue": token}}).encode())


def status(code, message="", retry_after=""):
    return Response(code, json.dumps({"message": message}).encode(), retry_after)


class Script:
    """Answers in order, repeating the last, on a clock that only pauses move."""

    def __init__(self, *answers):
        self.answers, self.time = list(answers), 0.0
        self.progress = Progress(now=lambda: self.time, sleep=self.sleep)
        self.client = Client(self.send, self.progress, patience=100)

    def sleep(self, seconds):
        self.time += seconds

    def send(self, method, url, headers, body):
        answer = self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
        if isinstance(answer, Exception):
            raise answer
        return answer

    def nodes(self):
        return self.client.list(NODE, str)


def test_an_expired_page_token_starts_the_list_again():
    assert Script(page("a", token="t"), status(410), page("a", token="u"), page("b")).nodes() == ["a", "b"]


def test_throttling_waits_as_long_as_asked():
    script = Script(status(429, retry_after="7"), page("a"))
    assert (script.nodes(), script.time) == (["a"], 7)


def test_a_restarting_server_may_forbid_for_a_moment():
    assert Script(ConnectionError("refused"), status(403, FORBIDDEN), page("a")).nodes() == ["a"]


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (status(403, FORBIDDEN), "missing-permission"),
        (status(403, FORBIDDEN.replace("ops", "system:anonymous")), "credentials-rejected"),
        (status(500, "field not declared in schema"), "write-rejected"),
        (Response(200, b"<html>"), "api-unreachable"),
    ],
)
def test_a_final_error_is_not_retried(answer, code):
    script = Script(answer)
    with pytest.raises(ApiError) as raised:
        script.nodes()
    assert (raised.value.finding.code, script.time) == (code, 0)


def test_a_long_outage_ends_with_patience_and_is_never_silent():
    script = Script(ConnectionError("refused"))
    with pytest.raises(ApiError, match="refused"):
        script.nodes()
    assert 100 <= script.time < 110
    assert len(script.progress.lines) >= 100 // 30


def test_the_time_to_start_counts_from_the_end_of_a_long_outage():
    script = Script(*[ConnectionError("refused")] * 14, status(403, FORBIDDEN), page("a"))
    assert script.nodes() == ["a"]
    assert script.time > 45


def test_a_401_is_retried_for_a_minute_once_any_request_has_passed():
    script = Script(page("a"), *[status(401, "Unauthorized")] * 14, page("b"))
    script.nodes()
    assert script.client.with_patience(100).list(NODE, str) == ["b"]
    assert script.time > 50


def test_a_credential_that_stays_rejected_is_waited_for_once():
    script = Script(page("a"), status(401, "Unauthorized"))
    script.nodes()
    for _ in range(3):
        with pytest.raises(ApiError, match="wrong or have expired"):
            script.nodes()
        assert 60 <= script.time < 66


@pytest.mark.parametrize("patience", [0, 2])
def test_a_brief_try_that_meets_a_401_leaves_the_minute_to_the_others(patience):
    script = Script(page("a"), *[status(401)] * 10, page("b"))
    script.nodes()
    with pytest.raises(ApiError):
        script.client.with_patience(patience).list(NODE, str)
    assert script.nodes() == ["b"]


def test_a_401_to_the_first_request_gets_a_few_tries():
    assert Script(status(401), status(401), page("a")).nodes() == ["a"]
    script = Script(status(401))
    with pytest.raises(ApiError, match="wrong or have expired"):
        script.nodes()
    assert script.time < 5


def test_a_server_that_has_never_answered_is_reported_at_once():
    script = Script(ConnectionError("refused"), ConnectionError("refused"), page("a"))
    script.nodes()
    assert script.progress.lines == ["Waiting for the API server: refused"]
