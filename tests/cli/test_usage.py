"""Help, the version, and bad usage."""

import re

import pytest

COMMANDS = ["render", "merge", "cast", "info"]


def test_version_is_three_numbers(raylane):
    assert re.fullmatch(r"raylane \d+\.\d+\.\d+\n", raylane("--version").stdout)


def test_help_lists_every_command(raylane):
    text = raylane("--help").stdout
    assert all(f"\n  {name} " in text for name in COMMANDS)
    assert raylane(status=2).stderr == text


@pytest.mark.parametrize("name", COMMANDS)
def test_command_help_has_options_and_examples(raylane, name):
    text = raylane(name, "--help").stdout
    assert "--threads N" in text and f"raylane {name}" in text.split("Examples:")[1]
    assert raylane("help", name).stdout == text


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("csat", 'unknown command "csat"; did you mean "cast"?'),
        ("--verison", 'did you mean "--version"?'),
        ("info", "info needs a scene or model file"),
        ("info a.obj b.obj", 'takes one file, but got "a.obj" and "b.obj"'),
        ("info a.obj --jsno", 'unknown option "--jsno"; did you mean "--json"?'),
        ("info a.obj --json=1", "--json takes no value"),
        ("info a.obj --threads -1", '--threads takes a whole number from 0 to 1024, not "-1"'),
        ("info a.obj --threads=2x", 'not "2x"'),
        ("merge -o out.png", "merge needs the parts to join"),
        ("cast a.obj", "cast needs rays"),
        ("cast a.obj --rays --all", "--rays needs a value"),
        ("cast a.obj --rays r.csv --any --all", "--any or --all, not both"),
        ("cast a.obj --rays r.csv -o hits.png", "must end in .csv or .npy"),
    ],
)
def test_bad_usage_exits_with_2_and_says_why(raylane, words, message):
    result = raylane(*words.split(), status=2)
    assert message in result.stderr and "--help" in result.stderr and result.stdout == ""


def test_two_dashes_end_the_options(raylane, tmp_path):
    (tmp_path / "-part.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    assert '"triangles": 1' in raylane("info", "--json", "--", "-part.obj").stdout
