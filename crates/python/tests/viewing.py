"""What the viewer's tests share."""

import os
import shutil
import time

import pytest

# It only keeps a hang from lasting for ever.
DEADLINE = 60


def tool(name):
    """The path of a program. Without it the test is skipped, which under CI is a failure."""
    path = shutil.which(name)
    if path is None:
        (pytest.fail if "CI" in os.environ else pytest.skip)(f"{name} is not installed")
    return path


def wait_until(holds):
    start = time.monotonic()
    while not (result := holds()):
        assert time.monotonic() - start < DEADLINE
        time.sleep(0.02)
    return result
