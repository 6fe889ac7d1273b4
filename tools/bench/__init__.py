"""`make bench`: the collection beside a plain kubernetes.core playbook. docs/performance.md has the method."""
