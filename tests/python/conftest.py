"""These tests import raylane. `make test` finds it in the build folder."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

import raylane

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def ball():
    """A unit sphere, which is object 0, on the plane y = -1."""
    scene = raylane.Scene()
    scene.add_sphere((0, 0, 0), 1)
    scene.add_plane((0, -1, 0), (0, 1, 0))
    return scene


@pytest.fixture
def octahedron():
    vertices = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [-1, 0, 0], [0, -1, 0], [0, 0, -1]], float)
    return vertices, np.array([[0, 1, 2], [1, 3, 2], [3, 4, 2], [4, 0, 2], [1, 0, 5], [3, 1, 5], [4, 3, 5], [0, 4, 5]])


@pytest.fixture
def examples():
    return ROOT / "examples"


@pytest.fixture
def run_command(tmp_path):
    """Runs the raylane command in tmp_path, and returns what it prints."""
    command = Path(os.environ.get("RAYLANE", ROOT / "build" / "raylane")).resolve()
    return lambda *words: subprocess.run(
        [command, *map(str, words)], cwd=tmp_path, check=True, capture_output=True
    ).stdout
