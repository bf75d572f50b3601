"""Each way of installing is tried on a copy of the project, outside the checkout."""

import os
import shutil
from pathlib import Path

import pytest
from user import ROOT, run


@pytest.fixture(scope="session", autouse=True)
def clean_environment(tmp_path_factory):
    """Nothing leads back to the checkout, but each build has the checkout's flags and layout, for ccache's sake."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("PYTHONPATH", "LD_LIBRARY_PATH", "MAKEFLAGS", "CMAKE_BUILD_TYPE", "CMAKE_GENERATOR"):
            patch.delenv(name, raising=False)
        for name in ("CCACHE_BASEDIR", "TMPDIR"):
            patch.setenv(name, str(tmp_path_factory.getbasetemp()))
        # pip would call the compiler by the name that built Python, and ccache goes by names.
        patch.setenv("CC", os.environ.get("CC", "cc"))
        patch.setenv("CXX", os.environ.get("CXX", "c++"))
        patch.setenv("CMAKE_FLAGS", "-DRAYLANE_WERROR=ON")
        patch.setenv("CMAKE_ARGS", "-DRAYLANE_WERROR=ON")
        patch.setenv("SKBUILD_BUILD_DIR", "build")
        patch.setenv("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count()))
        yield


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """A git repository of the working tree, with any changes that are not yet committed."""
    folder = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    run("git", "init", "--initial-branch=main", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-m", "All", cwd=folder)
    return folder


@pytest.fixture(autouse=True)
def folder_with_a_ball(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ball.yaml").write_text("objects: [{shape: sphere, center: [0, 0, 0], radius: 1}]\n")
