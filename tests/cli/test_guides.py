"""The man page and shell completion, as man and the shells use them."""

import os
import pty
import re
import select
import shutil
import subprocess

import pytest

SHELLS = {
    "bash": (["bash", "--norc", "-i"], "bind 'set show-all-if-ambiguous on'; source completion"),
    "zsh": (["zsh", "-f", "-i"], "autoload compinit; compinit -u -D; source ./completion"),
}


def need(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")


def options_in_help(raylane):
    names = re.findall(r"^  ([a-z]+)  ", raylane("--help").stdout, re.MULTILINE)
    return {name: re.findall(r"^  (?:-\w, |    )(--[\w-]+)", raylane("help", name).stdout, re.M) for name in names}


def test_man_page_has_every_option_and_no_warnings(raylane):
    need("man")
    page = subprocess.run(
        ["man", "--warnings=w", "-l", "-"],
        input=raylane("manual").stdout,
        env=os.environ | {"MANWIDTH": "80", "LC_ALL": "C.UTF-8"},
        capture_output=True,
        text=True,
    )
    assert (page.returncode, page.stderr) == (0, "")
    sections = dict(re.findall(r"^   raylane (\w+)\n(.*?)Examples:", page.stdout, re.MULTILINE | re.DOTALL))
    for name, options in options_in_help(raylane).items():
        assert options and all(option in sections[name] for option in options)


def type_at_terminal(shell, folder, line):
    """Presses Tab after the line, and returns the words that the command then gets."""
    start, setup = SHELLS[shell]
    keys = f"""{setup}; raylane() {{ echo "<"got: "$@"">"; }}; echo "<"ready">"\n""", f"{line}\t\n"
    keyboard, terminal = pty.openpty()
    streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
    environment = os.environ | {"HOME": str(folder), "TERM": "dumb"}
    with subprocess.Popen(start, cwd=folder, env=environment, start_new_session=True, **streams) as process:
        try:
            for text, awaited in zip(keys, (r"<ready>.*[$#%] ", r"<got: (.*?)>"), strict=True):
                os.write(keyboard, text.encode())
                screen = ""
                while not (found := re.search(awaited, screen, re.DOTALL)):
                    assert select.select([keyboard], [], [], 30)[0], screen
                    screen += os.read(keyboard, 4096).decode()
        finally:
            process.kill()
            os.close(keyboard)
            os.close(terminal)
    return found[1]


def ask_fish(folder, line):
    words = ["fish", "--no-config", "-c", "source completion; complete -C $argv[1]", line]
    offers = subprocess.run(words, cwd=folder, capture_output=True, text=True, check=True).stdout
    return [offer.split("\t")[0] for offer in offers.splitlines()]


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("ren", "render"),
        ("help sl", "slice"),
        ("render --orth", "--orthographic"),
        ("render --mode di", "direct"),
        ("render --background=tr", "--background=transparent"),
        ("slice --unit i", "in"),
        ("cast my", "my part.stl"),
        ("cast a.stl --rays ra", "rays.csv"),
        ("render --spp ra", "ra"),
        ("completion z", "zsh"),
    ],
)
def test_shell_completes(raylane, tmp_path, shell, typed, completed):
    need(shell)
    (tmp_path / "completion").write_text(raylane("completion", shell).stdout)
    (tmp_path / "my part.stl").touch()
    (tmp_path / "rays.csv").touch()
    *before, last = typed.split()
    if shell == "fish":
        assert (ask_fish(tmp_path, f"raylane {typed}") or [last])[0] == completed
    else:
        assert type_at_terminal(shell, tmp_path, f"raylane {typed}") == " ".join([*before, completed])


@pytest.mark.parametrize("words", ["completion", "completion csh", "completion bash zsh", "manual render"])
def test_wrong_words_are_bad_usage(raylane, words):
    assert raylane(*words.split(), status=2).stdout == ""
