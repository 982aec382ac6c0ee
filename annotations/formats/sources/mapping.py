"""Which column holds what."""

from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, Self


@dataclass(frozen=True)
class QuestionColumns:
    """Where one question's answers are. A cell may list several labels."""

    question: str = ""  # its name; empty for the one that the policy routes on
    coders: list[str] | None = None  # a column for each coder
    reference: str | None = None
    # The answer of the row's coder; without a column of coders, the reference. Either one column, or
    # 0/1 columns, each of which is a label of that name.
    label: str | None = None
    ticks: list[str] = field(default_factory=list)

    def answer_columns(self) -> list[str]:
        return [name for name in (self.reference, self.label, *self.ticks, *(self.coders or ())) if name]


@dataclass(frozen=True)
class ColumnMapping(QuestionColumns):
    """The sentences' columns, with those of the file's first question.

    None leaves a part to the proposal; an empty name or list says that the file has no such column.
    """

    id: str | None = None
    text: str | None = None
    coder: str | None = None  # in a file with a row for each coder and sentence
    split: str | None = None
    document: str | None = None
    context: list[str] = field(default_factory=list)
    others: list[QuestionColumns] = field(default_factory=list)  # further questions; nothing is proposed
    keep: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # values that mean "no label"
    encoding: str | None = None
    sheet: str = ""
    make_split: bool = False
    coder_per_file: bool | None = None  # or per sheet; each is named after its coder

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Self:
        """Passes over whatever else a batch keeps among its options."""
        parts = {part.name: values[part.name] for part in fields(cls) if part.name in values}
        return replace(cls(**parts), others=[QuestionColumns(**each) for each in values.get("others", [])])

    @property
    def questions(self) -> list[QuestionColumns]:
        return [self, *self.others]

    def columns(self) -> list[str]:
        answers = (name for each in self.questions for name in each.answer_columns())
        single = (self.id, self.text, self.coder, self.split, self.document)
        return [name for name in (*single, *self.context, *answers) if name]
