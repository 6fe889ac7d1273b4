"""One guest for all the tests in this folder. Each test, or each file, starts with `site.reset()`."""

import pytest

pytest.register_assert_rewrite("wire.operating")

from guestlab import wire  # noqa: E402

from .operating import Operator  # noqa: E402


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    with wire.started(tmp_path_factory.mktemp("wire")) as started:
        yield started


@pytest.fixture
def operator(site):
    yield Operator(site)
    site.lab.check()
