"""A document is read once, and again after an edit."""

from ansible_collections.day2net.cluster.plugins.module_utils._base import memo
from ansible_collections.day2net.cluster.plugins.module_utils._nmstate.state import read_desired
from clusters import nic


def test_a_document_is_read_again_only_after_an_edit():
    document = {"interfaces": [nic("ens5", mtu=1500)]}
    assert read_desired(document) is read_desired(document)
    document["interfaces"][0]["mtu"] = 9000
    assert read_desired(document).interfaces["ens5"].mtu == 9000


def test_equal_documents_share_no_reading_for_one_may_be_edited():
    first, second = ({"interfaces": [nic("ens5")]} for _ in range(2))
    assert read_desired(first).document is first
    assert read_desired(second).document is second


def test_a_memo_that_is_full_starts_afresh(monkeypatch):
    monkeypatch.setattr(memo, "MOST_CHARACTERS", 2 * len("[1]"))
    read = []
    remembering = memo.Memo(read.extend)
    one, two, three = [1], [2], [3]
    for document in (one, two, one, three, one, three):
        remembering(document)
    assert read == [1, 2, 3, 1]
