"""`make bench`: the collection beside a plain kubernetes.core playbook. See docs/development/benchmarks.md."""
