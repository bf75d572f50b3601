"""The command line of a benchmark that can be run in parts."""

import argparse
from pathlib import Path


def read_arguments(module: str, description: str, known: list[str]) -> tuple[Path, list[str]]:
    """The build folder, and the words that choose what to run."""
    parser = argparse.ArgumentParser(f"python -m {module}", description=description)
    parser.add_argument("build", type=Path, help="the folder that holds raylane")
    parser.add_argument("words", nargs="*", help=f"run only these: {', '.join(known)}")
    arguments = parser.parse_args()
    words = " ".join(arguments.words).split()
    if unknown := [word for word in words if word not in known]:
        parser.error(f'unknown word "{unknown[0]}"; choose from {", ".join(known)}')
    return arguments.build.resolve(), words
