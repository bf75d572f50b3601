"""make install, and then the command, find_package and pkg-config."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from user import GUIDES, HERE, run, use_command, use_core_program, use_io_program

STRICT = ["-Wall", "-Wextra", "-pedantic", "-Werror"]
LANGUAGES = {"C": ["cc", "-x", "c", "-std=c11"], "C++": ["c++", "-x", "c++", "-std=c++17"]}


@pytest.fixture(scope="module")
def prefix(repository, tmp_path_factory):
    """It has been moved since it was installed, and its source and build are gone."""
    folder = tmp_path_factory.mktemp("installed")
    run("git", "clone", repository, folder / "source")
    run("make", "install", f"PREFIX={folder / 'first'}", cwd=folder / "source")
    shutil.rmtree(folder / "source")
    return (folder / "first").rename(folder / "moved")


def flags(prefix, *words):
    return shlex.split(
        run("pkg-config", "--cflags", "--libs", *words, env={"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"})
    )


def needed_libraries(path):
    return set(re.findall(r"NEEDED.*\[lib(.+?)\.so", run("readelf", "--dynamic", path)))


def test_command_renders_and_casts(prefix):
    use_command(prefix / "bin/raylane")


def test_man_page_and_completions_are_installed(prefix):
    assert all((prefix / name).stat().st_size > 1000 for name in GUIDES)
    assert "--layer-height" in run("man", "-M", prefix / "share/man", "raylane")


def test_find_package_gives_shared_and_static_libraries(prefix):
    run("cmake", "-S", HERE / "found", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "build")
    for form in ("", "-static"):
        use_core_program(f"build/core{form}")
        use_io_program(f"build/io{form}")
        assert ("raylane" in needed_libraries(f"build/core{form}")) == (form == "")
        assert ("raylane-io" in needed_libraries(f"build/io{form}")) == (form == "")


@pytest.mark.parametrize("language", LANGUAGES)
def test_pkg_config_links_the_core(prefix, language):
    run(*LANGUAGES[language], *STRICT, HERE / "core.c", "-o", "core", *flags(prefix, "raylane"))
    use_core_program("./core", env={"LD_LIBRARY_PATH": prefix / "lib"})


def test_pkg_config_links_the_formats(prefix):
    run("cc", HERE / "io.c", "-o", "io", *flags(prefix, "raylane-io"), f"-Wl,-rpath,{prefix / 'lib'}")
    use_io_program("./io")


def test_pkg_config_links_statically(prefix):
    run("cc", "-static", HERE / "core.c", "-o", "core", *flags(prefix, "--static", "raylane"))
    use_core_program("./core")
    # Not every library under the formats has an archive, so -static is not possible there.
    archives = shutil.copytree(prefix, Path("archives").resolve(), ignore=shutil.ignore_patterns("*.so*"))
    run("cc", HERE / "io.c", "-o", "io", *flags(archives, "--static", "raylane-io"))
    use_io_program("./io")


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_header_compiles_alone(prefix, language):
    headers = sorted((prefix / "include/raylane").iterdir())
    for header in headers:
        Path(f"{header.stem}.c").write_text(f"#include <raylane/{header.name}>\n" * 2)
    run(*LANGUAGES[language], *STRICT, "-fsyntax-only", f"-I{prefix}/include", *(f"{one.stem}.c" for one in headers))


def exported(library):
    return set(run("nm", "--dynamic", "--defined-only", "--format=just-symbols", library).split())


def declared(prefix, *headers):
    source = "".join(f"#include <raylane/{name}>\n" for name in headers)
    text = run("cc", "-E", f"-I{prefix}/include", "-", input=source)
    return set(re.findall(r'"default"\)\)\)[^(;]*?(raylane_\w+)\(', text))


def test_libraries_export_the_public_functions_and_nothing_else(prefix):
    core = declared(prefix, "raylane.h")
    everything = declared(prefix, *(header.name for header in (prefix / "include/raylane").iterdir()))
    assert exported(prefix / "lib/libraylane.so") == core
    assert exported(prefix / "lib/libraylane-io.so") == everything - core


def test_formats_find_the_core_beside_them(prefix):
    assert f"=> {prefix}/lib/libraylane.so" in run("ldd", prefix / "lib/libraylane-io.so")


def test_core_needs_only_the_c_library(prefix):
    assert needed_libraries(prefix / "lib/libraylane.so") <= {"c", "m", "pthread"}


@pytest.mark.parametrize(
    "limit",
    [1_600_000, pytest.param(1_000_000, marks=pytest.mark.xfail(reason="the aim; see Size in docs/performance.md"))],
)
def test_stripped_core_is_under(prefix, limit):
    run("strip", prefix / "lib/libraylane.so", "-o", "stripped.so")
    assert Path("stripped.so").stat().st_size < limit
