"""What a user does once Raylane is installed. ball.yaml, a unit sphere, lies in the working folder."""

import os
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
GUIDES = [
    "share/man/man1/raylane.1",
    "share/bash-completion/completions/raylane",
    "share/zsh/site-functions/_raylane",
    "share/fish/vendor_completions.d/raylane.fish",
]


def run(*words, fails=False, env=None, **keywords):
    """Returns both of the command's outputs as one text."""
    environment = os.environ | {name: str(value) for name, value in (env or {}).items()}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "timeout": 1800}
    result = subprocess.run(list(map(str, words)), env=environment, **options | keywords)
    assert (result.returncode != 0) == fails, result.stdout
    return result.stdout


def take_picture():
    picture = Path("ball.png")
    assert picture.read_bytes().startswith(b"\x89PNG")
    picture.unlink()


def use_core_program(program, **keywords):
    assert run(program, **keywords) == "t = 4, sky = 0.25, the ball is darker\n"


def use_io_program(program, **keywords):
    assert run(program, **keywords) == "t = 4\n"
    take_picture()


def use_command(command, **keywords):
    assert "\n0,4," in run(command, "cast", "ball.yaml", "--rays", "-", input="0,0,5,0,0,-1\n", **keywords)
    run(command, "render", "ball.yaml", "--size", "16x9", "-o", "ball.png", **keywords)
    take_picture()
