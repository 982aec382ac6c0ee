"""What a part is given: the corpus's size, the homes, and somewhere to put its figures."""

import sys
from dataclasses import dataclass, field

from benchmarks.figures import Figures
from benchmarks.homes import Homes


@dataclass
class Run:
    homes: Homes
    size: int
    figures: dict[str, Figures] = field(default_factory=dict)

    def record(self, task: str, figures: Figures) -> None:
        self.figures[task] = {name: round(value, 1) for name, value in figures.items()}
        print(f"{self.size:,} {task}: {self.figures[task]}", file=sys.stderr, flush=True)

    @property
    def repeats(self) -> int:
        """Of a whole command."""
        return 3 if self.size <= 100_000 else 1
