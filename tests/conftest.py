"""Gives a bare `pytest` the environment that `make` gives it, before any test imports a Kubernetes client."""

import os
import sys

from tools import devenv

_environment = devenv.environment(os.environ)
os.environ.clear()
os.environ.update(_environment)
sys.path[:0] = [path for path in _environment["PYTHONPATH"].split(os.pathsep) if path not in sys.path]
