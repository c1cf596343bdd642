"""Runs a test's work in a process that may take only 1.5 GB of memory and 30 s of processor time."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from lsviz.errors import LsvizError

needs_a_cap = pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")


def under_a_cap(attempt, inputs):
    """For each input, as text, what `attempt` returns for it or the refusal that it raises."""
    command = [sys.executable, "-m", __name__, attempt.__module__, attempt.__name__, *map(str, inputs)]
    run = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[1])
    assert run.returncode == 0, run.stderr
    return run.stdout.splitlines()


def main(module, name, *inputs):
    import resource

    attempt = getattr(import_module(module), name)
    resource.setrlimit(resource.RLIMIT_DATA, (3 * 2**29, 3 * 2**29))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
    for each in inputs:
        try:
            print(attempt(each))
        except LsvizError as error:
            print(error)


if __name__ == "__main__":
    main(*sys.argv[1:])
