"""What an uploaded file holds and would add. A job works it out, so the server never reads the file."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from annotations.actions.importing.imports import corpus_to_import_into
from annotations.actions.importing.label_imports import preview_labels
from annotations.codebook.codebook import Codebook
from annotations.codebook.question import Question, names_in
from annotations.formats.dataset import Dataset
from annotations.formats.sources.first_reading import first_reading
from annotations.formats.sources.first_rule import RuleChoices
from annotations.formats.sources.kept_columns import Chosen
from annotations.formats.sources.label_names import answer_uses, label_key
from annotations.formats.sources.labels import read_labels, tool_of
from annotations.formats.sources.mapping import ColumnMapping
from annotations.models import Corpus
from annotations.problems import BadFile, Problem, gettext_noop
from annotations.queries.importing.earlier_columns import earlier_columns
from annotations.queries.importing.file_doubts import another_coder_doubt, reference_doubt
from annotations.queries.reading import question_in

SHOWN_ROWS = 3
SHOWN_LENGTH = 160
LOSSES = {
    "labels_replaced": gettext_noop("Coder labels replaced: %(count)s"),
    "labels_removed": gettext_noop("Coder labels removed: %(count)s"),
    "references_replaced": gettext_noop("References replaced: %(count)s"),
    "references_removed": gettext_noop("References removed: %(count)s"),
}


@dataclass
class UploadPreview:
    """As much as could be read before the first problem. Plain values only, as it is kept as JSON."""

    file: str
    mapping: dict[str, Any]
    source: str
    encoding: str = ""
    sheets: list[str] = field(default_factory=list)
    header: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    head: int = 0  # the corpus's latest entry when the file was compared with it
    corpus_questions: list[str] = field(default_factory=list)  # first the one that the policy routes on
    rule: dict[str, Any] = field(default_factory=dict)  # as it would be after the import
    # By each of the file's questions, in the file's order: how often each label is used.
    uses: dict[str, dict[str, int]] = field(default_factory=dict)
    namesakes: list[tuple[str, str, bool | None]] = field(default_factory=list)  # as Namesake
    counts: dict[str, int] = field(default_factory=dict)  # as Additions has them
    result: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    is_renewed: bool = False  # because the corpus changed under the preview that was approved

    @cached_property
    def codebook(self) -> Codebook:
        return Codebook.from_json(self.rule)

    @property
    def new_questions(self) -> list[Question]:
        added = [name for name in self.uses if name not in self.corpus_questions]
        return [question for question in self.codebook.questions if question.name in added] if added else []

    @property
    def known_uses(self) -> list[tuple[str, list[tuple[str, int]]]]:
        """Of the corpus's own questions that the file answers."""
        return [
            (name, list(uses.items()))
            for name, uses in self.uses.items()
            if name in self.corpus_questions and any(uses.values())
        ]

    @property
    def losses(self) -> list[str]:
        """What the import would take from the corpus."""
        return [
            _(message) % {"count": self.counts[name]}
            for name, message in LOSSES.items()
            if self.counts.get(name)
        ]

    def does_the_same_as(self, other: "UploadPreview") -> bool:
        """The table's cells may differ, since they move with every label that is given meanwhile."""
        return all(
            getattr(self, part) == getattr(other, part)
            for part in ("problems", "counts", "uses", "corpus_questions")
        )


def for_a_page(problems: Iterable[Problem], file: str) -> list[str]:
    """The page names the file once."""
    return [(replace(each, file="") if each.file == file else each).describe(_) for each in problems]


def _uses(dataset: Dataset, question: Question) -> dict[str, int]:
    uses = Counter[str]()
    for answer, count in answer_uses(dataset.records).items():
        uses.update(
            dict.fromkeys(map(label_key, names_in(answer) if question.takes_several else [answer]), count)
        )
    return {label.name: uses[label_key(label.name)] for label in question.labels}


def choices_for(dataset: Dataset, by_question: Mapping[str, RuleChoices]) -> RuleChoices:
    """A file's first question may have no name of its own, and then the first choices are its."""
    first = by_question.get(dataset.question or next(iter(by_question), ""), RuleChoices())
    names = [each.question for each in dataset.others]
    return replace(first, others={name: by_question[name] for name in names if name in by_question})


def _question_names(corpus: Corpus) -> list[str]:
    if not corpus.head:
        return []
    questions = sorted(corpus.rule.codebook.questions, key=lambda each: each.key != corpus.policy.question)
    return [question.name for question in questions]


def preview_upload(
    user: User,
    slug: str,
    paths: list[Path],
    given: ColumnMapping,
    *,
    named_labels: list[str],
    chosen: Chosen | None,
    same_person: Mapping[str, bool],
    questions: Mapping[str, RuleChoices],
) -> UploadPreview:
    """Where `given` names no columns, they follow what was `chosen` on the page, or for the corpus before."""
    corpus = corpus_to_import_into(user, slug)
    names, (path, *further) = _question_names(corpus), paths
    file = ", ".join(each.name for each in paths)
    shown = UploadPreview(
        file, given.to_json(), tool_of(path) or "table", head=corpus.head, corpus_questions=names
    )
    earlier = [*filter(None, [chosen]), *earlier_columns(corpus)]

    def compared(mapping: ColumnMapping, by_question: Mapping[str, RuleChoices]) -> UploadPreview:
        dataset = read_labels(
            path, name=path.name, mapping=mapping, named_labels=named_labels, further=further
        )
        outcome = preview_labels(user, slug, dataset, same_person, choices_for(dataset, by_question))
        doubt = reference_doubt(corpus, dataset) or another_coder_doubt(corpus, dataset, outcome.counts)
        doubts = [*start.doubts, *filter(None, [doubt])]
        asked = [(each, question_in(outcome.codebook, each.question)) for each in dataset.questions]
        return replace(
            shown,
            rule=outcome.codebook.as_json(),
            uses={question.name: _uses(each, question) for each, question in asked},
            namesakes=list(outcome.namesakes),
            counts=dict(+outcome.counts),
            result=outcome.result,
            doubts=for_a_page(doubts, file),
            notes=for_a_page((note for note in outcome.notes if note not in doubts), file),
        )

    try:
        start = first_reading(paths, given, earlier, usual=names[0] if names else "")
    except BadFile as error:
        return replace(shown, problems=for_a_page(error.problems, file))
    mapping = start.mapping
    if len(names) > 1 and start.source == "table":
        mapping = replace(mapping, question=mapping.question or names[0])
    shown = replace(
        shown,
        mapping=mapping.to_json(),
        source=start.source,
        encoding=start.encoding,
        sheets=start.sheets,
        header=start.header,
        rows=[[cell[:SHOWN_LENGTH] for cell in row] for row in start.rows[:SHOWN_ROWS]],
    )
    # Only these bear on how cells are read. The page lays the other choices over the file's own labels.
    reading = {
        name: RuleChoices(kind=each.kind, parent=each.parent, when=each.when)
        for name, each in questions.items()
    }
    try:
        return compared(mapping, reading)
    except BadFile as error:
        # The fault may lie in a kind or a condition, and those can be changed only where they are shown.
        with suppress(BadFile):
            shown = compared(mapping, {}) if reading else shown
        return replace(shown, problems=for_a_page(error.problems, file))
