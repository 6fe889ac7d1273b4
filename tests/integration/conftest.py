"""One lab for each pytest process, reset for each test."""

import pytest

pytest.register_assert_rewrite("scenario", "hosts", "tenants", "faults", "upgraded")

from hosts import Hosts, Objects  # noqa: E402
from rights import granted  # noqa: E402
from scenario import Scenario  # noqa: E402
from tenants import Tenants  # noqa: E402

from lab.facade import Lab  # noqa: E402


@pytest.fixture(scope="session")
def running_lab(tmp_path_factory):
    with Lab(tmp_path_factory.mktemp("lab"), watch_cache=False, workers=[]) as started:
        yield started


@pytest.fixture
def lab(running_lab, request):
    options = {}
    for marker in reversed(list(request.node.iter_markers("lab"))):
        options.update(marker.kwargs)
    running_lab.reset(**options)
    yield running_lab
    running_lab.check()


@pytest.fixture
def driver(lab):
    """The collection's modules, in process, as the user who has only the shipped roles."""
    # Imported late, so that the lab's own tests run without the collection.
    from driver import Driver

    return Driver(lab.kubeconfig)


@pytest.fixture
def net(lab, driver):
    return Scenario(lab, driver)


@pytest.fixture
def hosts(lab, driver):
    return Hosts(lab, driver)


@pytest.fixture
def nncp(lab, driver):
    return Objects(lab, driver, "nncp")


@pytest.fixture
def tenants(lab, driver):
    return Tenants(lab, driver)


@pytest.fixture(scope="session")
def routed_state(running_lab):
    """What an undisturbed run of faults.routed() leaves. As it is for the session, it is made before `lab` resets."""
    import faults

    running_lab.reset(workers=faults.WORKERS)
    faults.succeeds(running_lab, faults.routed())
    return faults.state_of(running_lab)


@pytest.fixture
def reader(lab):
    """The kubeconfig of a user who has only the read-only role."""
    with granted(lab, "day2net-verify.yml") as kubeconfig:
        yield kubeconfig
