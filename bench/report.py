"""The figures, as Markdown tables."""

import sys
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path


@dataclass
class Table:
    title: str
    columns: list[str]
    rows: list[list[str]] = field(default_factory=list)

    def __str__(self) -> str:
        head, *body = (f"| {' | '.join(row)} |" for row in [self.columns, *self.rows])
        return "\n".join([f"## {self.title}\n", head, "|---" * len(self.columns) + "|", *body, ""])


def note(words: str) -> None:
    print(words, file=sys.stderr, flush=True)


def versions(*packages: str) -> str:
    return ", ".join(f"{name} {version(name.lower())}" for name in packages)


def publish(report: str, path: Path) -> None:
    print(report)
    path.write_text(report)
    note(f"The tables are in {path}.")


def milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:.{1 if seconds >= 1e-3 else 3}f}"


def against_target(figure: str, met: bool) -> str:
    return figure if met else f"{figure} (missed)"
