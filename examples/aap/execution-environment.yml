---
# make build && cp dist/day2net-cluster-*.tar.gz examples/aap/day2net-cluster.tar.gz
# With ansible-builder 3.1 or later:
# ansible-builder build --file examples/aap/execution-environment.yml --tag day2net-ee
version: 3
images:
  base_image:
    name: registry.access.redhat.com/ubi9/ubi-minimal:latest
options:
  package_manager_path: /usr/bin/microdnf
dependencies:
  python_interpreter: {package_system: python3.12, python_path: /usr/bin/python3.12}
  ansible_core: {package_pip: ansible-core>=2.16}
  ansible_runner: {package_pip: ansible-runner}
  system: [openssh-clients]
  # kubernetes.core before 5.4.3 and 6.5.0 requires this package. UBI has no such package, and nothing here runs oc.
  exclude:
    system: [openshift-clients]
  # The Python libraries come from the collection's requirements.txt.
  galaxy:
    collections:
      - {name: kubernetes.core, version: ">=5.2.0,<7.0.0"}
      - {name: collection/day2net-cluster.tar.gz, type: file}
additional_build_files:
  - {src: day2net-cluster.tar.gz, dest: collection}
