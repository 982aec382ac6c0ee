"""An archive for a data repository: the table, the codebook, and a description."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from annotations.codebook.codebook import Codebook
from annotations.codebook.drafts import draft_of
from annotations.codebook.question import KINDS, Question
from annotations.formats.export.writers import zip_chunks
from annotations.formats.tables.table import RELEASED_TABLE

FILES = """\
- `data.csv`: the sentences and their labels, in UTF-8.
- `codebook.json`: the codebook below, for programs.

`record_id` names a sentence. `reference` is its final label, `path` says how that came about, and `score` is
the share of votes for the target, or a model's score. An empty cell is no answer, and `a | b` is two labels
chosen together. An apostrophe stands wherever a spreadsheet could start a formula. The last column holds
the settings with which `prigovor import_labels` reads this archive again."""
WIDE = "Each row is a sentence, with a column `coder:NAME` for each coder."
LONG = "Each row is one coder's answer to one question. Only a sentence's first row has its text."


class Description(NamedTuple):
    title: str
    about: str
    licence: str
    credit: str
    facts: dict[str, object]
    is_long: bool


def _question_lines(codebook: Codebook, question: Question) -> Iterator[str]:
    yield from (f"### {question.name}", question.prompt, f"{KINDS[question.kind]}.")
    if parent := codebook.parent_of(question):
        yield f"Asked when {parent.name} is: {', '.join(map(parent.name_of, question.when))}."
    if question.target:
        yield f"Target: {', '.join(map(question.name_of, question.target))}."
    for label in question.labels:
        examples = "".join(f"\n  - “{example}”" for example in label.examples)
        yield f"- **{label.name}** {label.definition}".rstrip() + examples


def _readme(description: Description, codebook: Codebook) -> str:
    paragraphs = [
        f"# {description.title}",
        description.about,
        "\n".join(f"- {name}: {value}" for name, value in description.facts.items()),
        *("## Licence", description.licence, "## Credit", description.credit),
        *("## Files", FILES, LONG if description.is_long else WIDE),
        *("## Codebook", codebook.instructions),
        *(line for question in codebook.questions for line in _question_lines(codebook, question)),
    ]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def release_chunks(table: Iterable[bytes], codebook: Codebook, description: Description) -> Iterator[bytes]:
    return zip_chunks(
        {
            "README.md": [_readme(description, codebook).encode()],
            "codebook.json": [json.dumps(draft_of(codebook), ensure_ascii=False, indent=2).encode()],
            RELEASED_TABLE: table,
        }
    )
