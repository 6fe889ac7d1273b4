---
# bond_primary against a real kernel. It needs root and a network namespace: run it with make test-guest.
prerun: false  # it would install the dependencies from Galaxy
ansible:
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_SCENARIO_DIRECTORY}/../shared/inventory/hosts.yml
        - --inventory=${MOLECULE_SCENARIO_DIRECTORY}/inventory/hosts.yml
        - --extra-vars=@${MOLECULE_SCENARIO_DIRECTORY}/../../examples/primary-bond.yml
scenario:
  test_sequence: [destroy, create, converge, idempotence, verify, destroy]
  create_sequence: [create]
  converge_sequence: [create, converge]
  destroy_sequence: [destroy]
