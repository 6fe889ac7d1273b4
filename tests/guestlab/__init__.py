"""A Debian guest with a real kernel, NetworkManager and Open vSwitch, as a node of the lab.

See docs/development/testing.md.
"""
