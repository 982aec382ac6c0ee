"""What is wrong with a file, kept as facts so that it can be translated when shown."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

MOST_PROBLEMS_LISTED = 50


def gettext_noop(message: str) -> str:
    """Marks a message for the translation catalogue."""
    return message


class LineOf(int):
    """A line's number that knows its file, where several files are read as one."""

    file: str

    def __new__(cls, file: str, number: int) -> "LineOf":
        line = super().__new__(cls, number)
        line.file = file
        return line

    def __getnewargs__(self) -> tuple[str, int]:  # type: ignore[override]
        return self.file, int(self)

    def __str__(self) -> str:
        return f"{int(self)} ({self.file})"


@dataclass(frozen=True)
class Problem:
    """A fault, or a note worth reading. `message` has %(name)s slots that `values` fills.

    The words fit a page as well as a command. `flag` is the option that helps, and only commands show it.
    """

    message: str
    values: Mapping[str, object] = field(default_factory=dict)
    file: str = ""
    line: int | None = None
    column: str = ""
    flag: str = ""

    def __post_init__(self) -> None:
        if isinstance(self.line, LineOf):
            object.__setattr__(self, "file", self.line.file)
            object.__setattr__(self, "line", int(self.line))

    def describe(self, translate: Callable[[str], str] = str) -> str:
        place = [self.file] if self.file else []
        if self.line is not None:
            place.append(translate(gettext_noop("line %(line)s")) % {"line": self.line})
        if self.column:
            place.append(translate(gettext_noop("column “%(column)s”")) % {"column": self.column})
        cause = translate(self.message) % self.values
        return f"{', '.join(place)}: {cause}" if place else cause

    def __str__(self) -> str:
        """As a command prints it."""
        return f"{self.describe().removesuffix('.')} ({self.flag})." if self.flag else self.describe()


def place(name: str, position: int) -> str:
    """An item is known by its position, not by a line."""
    return f"{name} #{position}"


class BadFile(Exception):
    """A file that cannot be imported, with its problems listed together."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        if len(self.problems) > MOST_PROBLEMS_LISTED:
            self.problems[MOST_PROBLEMS_LISTED:] = [Problem(gettext_noop("More problems follow these."))]
        super().__init__("\n".join(map(str, self.problems)))

    def describe(self, translate: Callable[[str], str] = str) -> str:
        return "\n".join(problem.describe(translate) for problem in self.problems)

    def by_position(self, name: str) -> "BadFile":
        """For a file whose rows were numbered as lines, but are not on lines of their own."""
        return BadFile(
            replace(problem, file=place(name, problem.line), line=None)
            if problem.line and problem.file == name
            else problem
            for problem in self.problems
        )


class Problems:
    """Gathers one file's faults, and gives up once there are more than anyone would read."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.found: list[Problem] = []

    def add(
        self, message: str, line: int | None = None, column: str = "", *, flag: str = "", **values: object
    ) -> None:
        self.found.append(Problem(message, values, self.file, line, column, flag))
        if len(self.found) > MOST_PROBLEMS_LISTED:
            self.refuse_if_any()

    def refuse_if_any(self) -> None:
        if self.found:
            raise BadFile(sorted(self.found, key=lambda problem: (problem.file, problem.line or 0)))


def refusal(
    message: str, file: str, line: int | None = None, column: str = "", *, flag: str = "", **values: object
) -> BadFile:
    return BadFile([Problem(message, values, file, line, column, flag)])
