---
name: Checks

"on":
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    name: ansible-core, ${{ matrix.versions }}
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - {versions: oldest, python: "3.11"}
          - {versions: newest, python: "3.13"}
    env:
      VERSIONS: ${{ matrix.versions }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: make demo
      - run: make test test-slow
      - run: make sanity
