"""pip install, from git and from a wheel that carries its libraries."""

import re
import sys
import zipfile
from pathlib import Path

import pytest
from user import GUIDES, run, take_picture, use_command

PROGRAM = """
import importlib.metadata, raylane
scene = raylane.Scene.load("ball.yaml")
scene.render(size=(16, 9)).save("ball.png")
print(float(scene.cast((0, 0, 5), (0, 0, -1)).t), raylane.__version__ == importlib.metadata.version("raylane"))
"""


def pip(environment, *words, **keywords):
    """This Python's pip does the work, which saves putting one in each new environment."""
    return run(sys.executable, "-m", "pip", "--python", environment / "bin/python", *words, **keywords)


@pytest.fixture
def environment(tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", "venv")
    return tmp_path / "venv"


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    source = tmp_path_factory.mktemp("wheel")
    run("git", "clone", repository, source)
    run("make", "wheel", cwd=source)
    (built,) = (source / "dist").iterdir()
    return built


def use_environment(environment):
    assert run(environment / "bin/python", "-c", PROGRAM) == "4.0 True\n"
    take_picture()
    use_command(environment / "bin/raylane")
    assert all((environment / name).is_file() for name in GUIDES)
    assert {path.name.split("-")[0] for path in environment.rglob("*.dist-info")} == {"numpy", "raylane"}


def test_install_from_git_renders_and_casts(repository, environment):
    pip(environment, "install", "--no-compile", f"git+{repository.as_uri()}")
    use_environment(environment)


def test_wheel_renders_and_casts_with_its_own_libraries(wheel, environment):
    pip(environment, "install", "--no-compile", wheel)
    use_environment(environment)
    (package,) = environment.glob("lib/*/site-packages/raylane")
    for binary in ("_native.abi3.so", "bin/raylane"):
        found = re.findall(r"lib(\S+?)\.so\S* => (\S+)", run("ldd", package / binary))
        from_system = {name for name, path in found if "raylane.libs" not in path}
        assert from_system <= {"c", "m", "dl", "pthread", "stdc++", "gcc_s", "z"}

    Path("rays.csv").write_text("0,0,5,0,0,-1\n" * 100_000)
    piped = run("sh", "-c", f"{environment}/bin/raylane cast ball.yaml --rays rays.csv | head -1")
    assert piped.startswith("ray,t,") and piped.count("\n") == 1


def test_wheel_is_abi3_and_typed_with_no_c_library_in_it(wheel):
    assert "-cp311-abi3-manylinux" in wheel.name
    names = zipfile.ZipFile(wheel).namelist()
    assert {"raylane/py.typed", "raylane/_native.pyi"} <= set(names)
    assert not [name for name in names if name.endswith((".h", ".a", ".c", ".cmake", ".pc")) or "libraylane" in name]


def test_missing_libraries_are_all_named_at_once(repository, environment):
    modules = Path("modules").resolve()
    modules.mkdir()
    for folder in run("pkg-config", "--variable=pc_path", "pkg-config").strip().split(":"):
        for module in Path(folder).glob("*.pc"):
            if module.stem not in ("draco", "yaml-0.1") and not (modules / module.name).exists():
                (modules / module.name).symlink_to(module)
    hidden = {"PKG_CONFIG_LIBDIR": modules, "PKG_CONFIG_PATH": ""}
    output = pip(environment, "install", f"git+{repository.as_uri()}", env=hidden, fails=True)
    assert "apt-get install libyaml-dev libdraco-dev\n" in output
