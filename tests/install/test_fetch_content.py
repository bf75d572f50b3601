"""Raylane as a part of another CMake project."""

import json
from pathlib import Path

from user import HERE, run, use_core_program, use_io_program


def configure(repository, *options):
    run("cmake", "-S", HERE / "fetched", "-B", "build", f"-DREPOSITORY={repository}", "-DRAYLANE_WERROR=ON", *options)


def test_core_is_built_alone_and_leaves_the_parent_as_it_is(repository):
    configure(repository)
    commands = {
        entry["file"]: entry["command"] for entry in json.loads(Path("build/compile_commands.json").read_text())
    }
    parents = commands.pop(str(HERE / "core.c"))
    assert not [word for word in parents.split() if word.startswith(("-O", "-W", "-f", "-D", "-m", "-std"))]
    assert all(" -O" in command and "/src/io/" not in file for file, command in commands.items())

    cache = Path("build/CMakeCache.txt").read_text()
    assert "CMAKE_BUILD_TYPE:STRING=\n" in cache
    assert not [name for name in ("CMAKE_CXX_COMPILER:", "PKG_CONFIG", "CMAKE_INSTALL_LIBDIR") if name in cache]

    # ccache has the objects of a release build.
    configure(repository, "-DCMAKE_BUILD_TYPE=Release")
    run("cmake", "--build", "build")
    use_core_program("build/core")
    run("cmake", "--install", "build", "--prefix", Path("prefix").resolve())
    assert not Path("prefix").exists()


def test_formats_are_built_when_asked_for(repository):
    configure(repository, "-DRAYLANE_IO=ON", "-DCMAKE_BUILD_TYPE=Release")
    run("cmake", "--build", "build", "--target", "io")
    use_io_program("build/io")
