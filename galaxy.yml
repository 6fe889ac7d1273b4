---
namespace: day2net
name: cluster
version: 2.0.0
readme: README.md
description: Node and tenant networks on OpenShift and OVN-Kubernetes, checked first and verified on every node
authors:
  - The day2net.cluster contributors
license:
  - GPL-3.0-or-later
tags:
  - networking
  - kubernetes
  - openshift
  - nmstate
  - bgp
  - vrf
dependencies:
  kubernetes.core: ">=5.2.0,<7.0.0"
# Empty until the collection has a public home. An upload to Galaxy needs it.
repository: ""
build_ignore:
  - ".*"
  - "*.tar.gz"
  - changelogs/.plugin-cache.yaml
  - dist
  - Makefile
  - molecule
  - pyproject.toml
  - requirements-*
  - tests
  - tools
