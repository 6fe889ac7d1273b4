---
name: Plan
"on": pull_request
permissions:
  contents: read
jobs:
  plan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install the collection
        env:
          # A variable of this repository: the collection's tarball, or git+ and its URL.
          SOURCE: ${{ vars.DAY2NET_SOURCE }}
        run: |
          pip install ansible-core
          ansible-galaxy collection install "$SOURCE"
          ansible-galaxy collection install -r requirements.yml
          pip install -r ~/.ansible/collections/ansible_collections/day2net/cluster/requirements.txt
      - run: sh check.sh
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: plans
          path: plans
