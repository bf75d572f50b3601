"""The figures, as Markdown tables."""

import sys
from dataclasses import dataclass, field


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


def against_target(figure: str, met: bool) -> str:
    return figure if met else f"{figure} (missed)"
