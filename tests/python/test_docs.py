"""The examples of docs/python.md, run in a copy of the examples folder."""

import doctest
import re
import shutil

import raylane


def test_the_manuals_examples_print_what_it_shows(examples, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(examples, tmp_path / "examples"))
    page = examples.parent / "docs" / "python.md"
    text = re.sub(r"^```.*$", "", page.read_text(encoding="utf-8"), flags=re.M)
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0))
    assert results.attempted > 30 and results.failed == 0


def test_the_packages_example_prints_what_it_shows():
    assert doctest.testmod(raylane) == (0, 3)
