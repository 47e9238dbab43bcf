import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import rastrum

ROOT = Path(__file__).resolve().parents[3]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    """Each test runs in an empty folder of its own, beside the fixtures."""
    (tmp_path / "fixtures").symlink_to(ROOT / "fixtures")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def still_life():
    return rastrum.load("fixtures/gltf/still-life.glb")


@pytest.fixture
def command_line():
    def run(arguments):
        command = [ROOT / "target/debug/rastrum", *arguments.split()]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout

    return run


@pytest.fixture
def in_new_process():
    """Runs a program and returns what it printed. The limit only keeps a hang from lasting for ever."""

    def run(program):
        command = [sys.executable, "-c", textwrap.dedent(program)]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=300).stdout

    return run


def python_blocks(page):
    blocks = (ROOT / "docs" / page).read_text(encoding="utf-8").split("```python\n")[1:]
    return [block.partition("```")[0] for block in blocks]


@pytest.fixture
def examples():
    return python_blocks("python.md")


@pytest.fixture
def recipes():
    return python_blocks("recipes.md")
