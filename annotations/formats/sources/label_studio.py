"""Label Studio's JSON export: a list of tasks, each with its data, annotations and predictions."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

from annotations import limits
from annotations.codebook.question import written_answer
from annotations.formats.dataset import Dataset, Predictions
from annotations.formats.sources.mapping import ColumnMapping
from annotations.formats.sources.tool_items import SPANS, Item, dataset_of, generate_id, questions_to_read
from annotations.formats.tables import json_rows
from annotations.formats.tables.text import SAMPLE_BYTES, detect_encoding, open_text
from annotations.problems import BadFile, Problem, gettext_noop, place, refusal

T = TypeVar("T")
Answers = dict[str, list[str]]  # the chosen labels, by question

UNNAMED_MODEL = "label-studio"
UNKNOWN_CODER = "unknown coder"

MALFORMED = gettext_noop("“%(part)s” is missing or not as Label Studio writes it. Export again as JSON.")
CANCELLED = gettext_noop("Cancelled or empty annotations, which were skipped: %(count)s.")
SUPERSEDED = gettext_noop("Annotations replaced by the same coder's later one: %(count)s.")
EDITED_BY_ANOTHER = gettext_noop(
    "Labels last edited by someone other than the coder they are credited to: %(count)s."
)
NUMBERED_CODERS = gettext_noop(
    "Labels whose coder is known only by a number: %(count)s. An export snapshot can name coders."
)
UNKNOWN_CODERS = gettext_noop(
    "Labels whose coder's account was deleted: %(count)s. They are credited to “unknown coder”, "
    "who may be several people."
)
NUMBERED_PREDICTIONS = gettext_noop(
    "Predictions that the file lists without their labels: %(count)s. An export snapshot can include them."
)
GROUND_TRUTH = gettext_noop(
    "Annotations marked as ground truth, which count as coder labels and not as references: %(count)s."
)

_SIGNS = [
    re.compile(r"\A\s*\[\s*\{"),
    re.compile(r'"annotations"\s*:\s*\['),
    re.compile(r'"completed_by"\s*:|"data"\s*:\s*\{'),
]


def is_label_studio(path: Path) -> bool:
    try:
        with open_text(path, path.name, detect_encoding(path, path.name)) as file:
            start = file.read(SAMPLE_BYTES)
    except (BadFile, OSError):
        return False
    return all(sign.search(start) for sign in _SIGNS)


def read_items(path: Path, name: str, mapping: ColumnMapping) -> tuple[list[Item], "_TaskReader"]:
    limits.check_file_size(path, name)
    with open_text(path, name, mapping.encoding or detect_encoding(path, name)) as file:
        tasks = json_rows.parse_json(file.read(), name, numbers_as_text=True)
    reader = _TaskReader(name, mapping.label)
    return reader.read(tasks), reader


def read_label_studio(
    path: Path, *, name: str, mapping: ColumnMapping | None = None, named_labels: Sequence[str] = ()
) -> Dataset:
    """`mapping` chooses among the tasks' data fields, and its `label` can pick one question."""
    mapping = mapping or ColumnMapping()
    items, reader = read_items(path, name, mapping)
    questions = questions_to_read(reader.questions, name, mapping)
    dataset = dataset_of(items, path, name, mapping, named_labels, questions)
    dataset.notes += reader.notes()
    dataset.options["same_coders"] = reader.same_coders
    for (model, question), labels in reader.predictions.items():
        rows: dict[str, tuple[str, float | str, int]] = {}
        for position, label in labels.items():
            record_id = items[position - 1].record_id
            rows[record_id] = (record_id, label, position)
        # A prediction's score is confidence in its own label, not a score for the target.
        predictions = Predictions(model, "name", list(rows.values()), dataset.files)
        if dataset.others:  # a model answers one question
            predictions.model, predictions.question = f"{model} ({question})", question
        dataset.predictions.append(predictions)
    return dataset


class _TaskReader:
    def __init__(self, name: str, question: str | None) -> None:
        self.name = self.place = name
        self.question = question
        self.questions: dict[str, None] = {}  # in the order in which they first occur
        # By model and question, then by position.
        self.predictions: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
        self.same_coders: dict[str, str] = {}  # a snapshot's name for a coder, and a plain export's
        self._counts: Counter[str] = Counter()
        self._other_answers: set[str] = set()

    def read(self, tasks: Any) -> list[Item]:
        items = []
        for position, task in enumerate(self._expect(tasks, list, "tasks"), 1):
            self.place = place(self.name, position)
            items.append(self._item(self._expect(task, dict, "task")))
            self._add_predictions(task, position)
        self._check_has_choices()
        return items

    def notes(self) -> list[Problem]:
        notes = [Problem(message, {"count": count}, self.name) for message, count in self._counts.items()]
        if self._other_answers:
            message = gettext_noop("Answers that are not choices were left out: %(kinds)s.")
            notes.append(Problem(message, {"kinds": ", ".join(sorted(self._other_answers))}, self.name))
        return notes

    def _expect(self, value: Any, kind: type[T], part: str) -> T:
        if not isinstance(value, kind):
            raise refusal(MALFORMED, self.place, part=part)
        return value

    def _item(self, task: dict[str, Any]) -> Item:
        fields = json_rows.flatten(self._expect(task.get("data"), dict, "data"), self.place)
        # A task's time tells projects apart even where they hold the same texts under the same numbers.
        created = task.get("created_at")
        identity = [created] if isinstance(created, str) else sorted(fields.values())
        generated_id = generate_id(self._expect(task.get("id"), str, "id"), *identity)
        return Item(generated_id, fields, self._answers(task))

    def _answers(self, task: dict[str, Any]) -> list[tuple[str, Answers]]:
        latest: dict[str, tuple[Answers, dict[str, Any]]] = {}
        unknown = 0
        for annotation in self._oldest_first(task.get("annotations"), "annotations"):
            answers = {} if annotation.get("was_cancelled") else self._choices(annotation)
            if not answers:
                self._counts[CANCELLED] += 1
                continue
            if annotation.get("completed_by", "") is None:
                # Nothing says that two of these are one person's, so neither replaces the other.
                unknown += 1
                coder = UNKNOWN_CODER if unknown == 1 else f"{UNKNOWN_CODER} {unknown}"
            else:
                coder = self._coder(annotation.get("completed_by"))
            if coder in latest:
                self._counts[SUPERSEDED] += 1
            latest[coder] = answers, annotation
        for _, annotation in latest.values():
            self._count_caveats(annotation)
        return [(coder, answers) for coder, (answers, _) in latest.items()]

    def _coder(self, author: Any) -> str:
        if isinstance(author, dict):
            email, number = author.get("email"), author.get("id")
            if email and number:
                self.same_coders[self._coder(email)] = self._coder(number)
            author = email or number
        coder = self._expect(author, str, "completed_by")
        return f"user {coder}" if coder.isdecimal() else coder

    def _count_caveats(self, annotation: dict[str, Any]) -> None:
        author = annotation["completed_by"]
        if author is None:
            self._counts[UNKNOWN_CODERS] += 1
        elif isinstance(author, dict):
            author = author.get("id")
        elif author.isdecimal():
            self._counts[NUMBERED_CODERS] += 1
        if annotation.get("updated_by") not in (None, author):
            self._counts[EDITED_BY_ANOTHER] += 1
        if annotation.get("ground_truth"):
            self._counts[GROUND_TRUTH] += 1

    def _add_predictions(self, task: dict[str, Any], position: int) -> None:
        listed = self._expect(task.get("predictions") or [], list, "predictions")
        in_full = [prediction for prediction in listed if not isinstance(prediction, str)]
        if len(in_full) < len(listed):
            self._counts[NUMBERED_PREDICTIONS] += len(listed) - len(in_full)
        for prediction in self._oldest_first(in_full, "predictions"):
            model = self._expect(prediction.get("model_version") or "", str, "model_version").strip()
            for question, labels in self._choices(prediction).items():
                if max(map(len, (model, *labels))) > limits.MOST_NAME_LENGTH:
                    raise limits.past_limit(limits.NAME_TOO_LONG, limits.MOST_NAME_LENGTH, self.place)
                self.predictions[model or UNNAMED_MODEL, question][position] = written_answer(labels)

    def _oldest_first(self, entries: Any, part: str) -> list[dict[str, Any]]:
        def last_change(entry: dict[str, Any]) -> float:
            time = entry.get("updated_at") or entry.get("created_at")
            try:
                return datetime.fromisoformat(time).timestamp() if time else 0
            except (TypeError, ValueError):
                raise refusal(MALFORMED, self.place, part="updated_at") from None

        checked = [self._expect(entry, dict, part) for entry in self._expect(entries, list, part)]
        return sorted(checked, key=last_change)

    def _choices(self, entry: dict[str, Any]) -> Answers:
        """In an annotation or a prediction."""
        answers: Answers = defaultdict(list)
        for result in self._expect(entry.get("result"), list, "result"):
            kind = self._expect(self._expect(result, dict, "result").get("type"), str, "type")
            value = self._expect(result.get("value", {}), dict, "value")
            if "start" in value or kind.endswith("labels"):
                raise refusal(SPANS, self.place)
            if kind != "choices":
                self._other_answers.add(kind)
                continue
            question = self._expect(result.get("from_name"), str, "from_name")
            self.questions[question] = None
            for choice in self._expect(value.get("choices"), list, "choices"):
                answers[question].append(self._expect(choice, str, "choices").strip())
        return {
            question: list(dict.fromkeys(filter(None, labels)))
            for question, labels in answers.items()
            if any(labels) and question.casefold() == (self.question or question).casefold()
        }

    def _check_has_choices(self) -> None:
        if self._other_answers and not self.questions:
            message = gettext_noop(
                "The project's answers are of the kind %(kinds)s. Only choices are labels."
            )
            raise refusal(message, self.name, kinds=", ".join(sorted(self._other_answers)))
