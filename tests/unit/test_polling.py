"""How often ansible-playbook polls a task of a play that takes its hosts from the lookup."""

import pytest
from ansible import constants
from ansible.config.manager import ConfigManager
from ansible_collections.day2net.cluster.plugins.lookup.play_hosts import LookupModule


@pytest.mark.parametrize(("setting", "seconds"), [("", 0.02), ("internal_poll_interval = 0.001", 0.001)])
def test_less_often_unless_the_user_has_set_an_interval(monkeypatch, tmp_path, setting, seconds):
    (tmp_path / "ansible.cfg").write_text(f"[defaults]\n{setting}\n")
    monkeypatch.setattr(constants, "config", ConfigManager(str(tmp_path / "ansible.cfg")))
    monkeypatch.setattr(constants, "DEFAULT_INTERNAL_POLL_INTERVAL", 0.001)
    LookupModule().run([])
    assert seconds == constants.DEFAULT_INTERNAL_POLL_INTERVAL
