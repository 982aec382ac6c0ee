"""What a file of predictions says about a corpus's sentences, once its ids and names are looked up."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256

import orjson

from annotations.codebook.question import Question, names_in, stored_answer
from annotations.formats.dataset import Predictions
from annotations.formats.sources.label_names import label_key
from annotations.models import Corpus, ModelVersion
from annotations.models.database import any_of
from annotations.problems import Problems, refusal
from annotations.problems import gettext_noop as _
from annotations.queries.visible import published

IDS_PER_LOOKUP = 20_000

# As Prediction.SEALED: the sentence's id, then a score or a name.
Row = tuple[int, float | None, str]


@dataclass(frozen=True)
class Matched:
    kind: str
    rule_version: int
    rows: list[Row]  # in the order of the sentences, so that the file's order does not matter
    test_rows: list[Row]

    def digest_of(self, rows: Iterable[Row]) -> str:
        return sha256(orjson.dumps([self.kind, list(rows)])).hexdigest()


def _stored_answers(
    predictions: Predictions, question: Question, problems: Problems
) -> dict[float | str, str]:
    """For a question that takes several labels, what is stored for each of the file's answers."""
    keys = {label_key(label.name): label.key for label in question.labels}
    listed = ", ".join(label.name for label in question.labels)
    stored: dict[float | str, str] = {}
    for _record_id, value, line in predictions.rows:
        if value in stored:
            continue
        names = names_in(str(value))
        if unknown := [name for name in names if label_key(name) not in keys]:
            message = _(
                "“%(name)s” is not one of the labels: %(labels)s. Write several as “a | b”, "
                "and no label as “none of these”."
            )
            problems.add(message, line, name=unknown[0], labels=listed)
        else:
            stored[value] = stored_answer(keys[label_key(name)] for name in names)
    return stored


def _stored_names(
    predictions: Predictions, question: Question, problems: Problems
) -> tuple[str, dict[float | str, str]]:
    """Whether the file holds groups or labels, and what is stored for each of its spellings."""
    if question.takes_several:
        return ModelVersion.Kind.LABEL.value, _stored_answers(predictions, question, problems)
    groups = {label_key(group): group for group in question.groups}
    labels = {label_key(label.name): label.key for label in question.labels}
    used = {value: label_key(str(value)) for value in {row[1] for row in predictions.rows}}
    for kind, known in ((ModelVersion.Kind.GROUP, groups), (ModelVersion.Kind.LABEL, labels)):
        if known.keys() >= set(used.values()):
            return kind.value, {value: known[key] for value, key in used.items()}

    faulty = {value for value, key in used.items() if key not in groups and key not in labels}
    message = _("“%(name)s” is neither a label (%(labels)s) nor a group (%(groups)s) of the coding rule.")
    if not faulty:
        faulty = {value for value, key in used.items() if key not in labels}
        message = _("“%(name)s” is a group, but other lines hold labels. Give only labels or only groups.")
    label_names = ", ".join(label.name for label in question.labels)
    for _record_id, value, line in predictions.rows:
        if value in faulty:
            problems.add(message, line, name=value, labels=label_names, groups=", ".join(question.groups))
    return "", {}


def match_predictions(corpus: Corpus, question: Question, predictions: Predictions) -> Matched:
    """Refuses unknown ids and names, line by line."""
    problems = Problems(", ".join(file.name for file in predictions.files))
    kind, names = ModelVersion.Kind.SCORE.value, None
    if predictions.kind == "name":
        kind, names = _stored_names(predictions, question, problems)
    elif not question.target:
        message = _("A score is for a target, and this question has none. Give a column “label” instead.")
        raise refusal(message, predictions.files[0].name)
    rows: list[Row] = []
    test_rows: list[Row] = []
    for start in range(0, len(predictions.rows), IDS_PER_LOOKUP):
        part = predictions.rows[start : start + IDS_PER_LOOKUP]
        sentences = published(corpus).filter(record_id__in=any_of([row[0] for row in part]))
        known = {found[0]: found[1:] for found in sentences.values_list("record_id", "id", "split")}
        for record_id, value, line in part:
            pk, split = known.get(record_id, (None, ""))
            if pk is None:
                problems.add(_("No sentence in this corpus has the id “%(id)s”."), line, id=record_id)
                continue
            # Adding zero turns -0.0, which SQLite would not give back as it was sealed, into 0.0.
            row = (pk, float(value) + 0.0, "") if names is None else (pk, None, names.get(value, ""))
            rows.append(row)
            if split == "test":
                test_rows.append(row)
    problems.refuse_if_any()
    return Matched(kind, corpus.rule.version, sorted(rows), sorted(test_rows))
