---
# The collection against the lab: a local API server, and stand-ins for the operators.
prerun: false  # it would install the dependencies from Galaxy
ansible:
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_SCENARIO_DIRECTORY}/../shared/inventory/hosts.yml
        - --extra-vars=@${MOLECULE_SCENARIO_DIRECTORY}/../../examples/vrf-lite.yml
  playbooks:
    converge: ../shared/converge.yml
    verify: ../shared/verify.yml
    side_effect: ../shared/remove.yml
scenario:
  test_sequence: [destroy, create, converge, idempotence, verify, side_effect, destroy]
  create_sequence: [create]
  converge_sequence: [create, converge]
  destroy_sequence: [destroy]
