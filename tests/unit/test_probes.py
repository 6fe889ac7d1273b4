"""The probes' judgement, on made-up answers."""

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._probe.probes import probe
from ansible_collections.day2net.cluster.plugins.module_utils._probe.targets import Path, Targets

TARGETS = Targets(paths={Path("bond1.110", "192.0.2.1", 9000)})


def path_that_takes(largest):
    def run(commands):
        return {each: (int(int(each[each.index("-s") + 1]) + 28 > largest), "") for each in commands}

    return run


@pytest.mark.parametrize("largest", [576, 1499, 1500, 1504, 4321, 8999])
def test_the_largest_size_that_passes_is_found(largest):
    (finding,) = probe("wk-1", TARGETS, path_that_takes(largest))
    assert (finding.code, finding.message.split()[-1]) == ("path-mtu-too-small", str(largest))


@pytest.mark.parametrize(
    ("run", "codes"),
    [
        (path_that_takes(9000), []),
        (path_that_takes(0), ["gateway-unreachable"]),
        (lambda commands: dict.fromkeys(commands, (127, "does not answer pings")), ["probe-failed"]),
    ],
)
def test_a_probe_that_could_not_run_is_no_pass(run, codes):
    assert [finding.code for finding in probe("wk-1", TARGETS, run)] == codes
