"""What a file of predictions says about a corpus's sentences, once its ids and names are looked up."""

import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from hashlib import sha256
from itertools import chain, islice, repeat
from statistics import median
from typing import Any, NamedTuple

import orjson

from annotations.codebook.question import Question, names_in, stored_answer
from annotations.formats.dataset import Beside, Predictions
from annotations.formats.sources.label_names import label_key
from annotations.formats.spool import ROWS_PER_BLOCK, Piles, Spool, json_list
from annotations.models import Batch, Erasure, ModelVersion, Prediction, Rule
from annotations.models.database import any_of
from annotations.problems import Problems, refusal
from annotations.problems import gettext_noop as _
from annotations.queries.reading import USUAL_THRESHOLD, Reading
from annotations.queries.routing import WITHHELD_SPLIT
from annotations.queries.visible import published

IDS_PER_LOOKUP, LETTERS_COMPARED = 4000, 20
SCORE, LABEL, GROUP = ModelVersion.Kind.values


class Row(NamedTuple):
    """As Prediction.sealed_fields."""

    sentence: int
    score: float | None
    name: str
    confidence: float | None
    rationale: str


class Named(NamedTuple):
    """A label or a group as the file spells it."""

    name: str
    line: int


@dataclass(frozen=True)
class Matched:
    kind: str
    kind_beside: str
    rows: Spool[Row]  # in the order of the sentences, so that the file's order does not matter
    test_rows: Spool[Row]
    known: int = 0  # rows that the version has already

    def digest_of(self, rows: Iterable[Row]) -> str:
        """Stored with each batch, so a row without confidence and rationale must keep its short form."""
        short = (row[:3] if row[3:] == (None, "") else row[:] for row in rows)
        digest = sha256(b"[" + orjson.dumps(self.kind) + b",")
        for piece in chain(json_list(short), [b"]"]):
            digest.update(piece)
        return digest.hexdigest()


def prediction_counts(reading: Reading, model: ModelVersion) -> dict[str, int]:
    """`predictions` and `test_predictions`, with those that were added to the version."""
    batches = Batch.objects.filter(id__in=replace(reading, model=model).prediction_batches)
    counts = list(batches.values_list("counts", flat=True))
    return {name: sum(each[name] for each in counts) for name in ("predictions", "test_predictions")}


def version_to_add_to(reading: Reading, name: str) -> ModelVersion | None:
    """`name@2` is that version. A bare name is the one that the policy routes by, or else the latest."""
    versions = reading.models.filter(question=reading.question.key).order_by("version")
    named = [each for each in versions if name in (each.name, each.full_name)] or [
        each for each in versions if name.casefold() in (each.name.casefold(), each.full_name.casefold())
    ]
    return max(named, key=lambda each: (each.pk == reading.policy.model_id, each.version), default=None)


def _usual_kind(reading: Reading, model: str) -> str:
    """How to read names that are both labels and groups."""
    if _has_wider_groups(reading.question):
        return GROUP
    # As before, so that the same file again changes nothing.
    earlier = version_to_add_to(reading, model)
    return (earlier and earlier.kind_of_names) or LABEL


def _has_wider_groups(question: Question) -> bool:
    return any([label.name for label in labels] != [group] for group, labels in question.groups.items())


def _stored_answers(named: Spool[Named], question: Question, problems: Problems) -> dict[str, str]:
    """For a question that takes several labels, what is stored for each of the file's answers."""
    keys = {label_key(label.name): label.key for label in question.labels}
    listed = ", ".join(label.name for label in question.labels)
    stored: dict[str, str] = {}
    for value, line in named:
        if value in stored:
            continue
        names = names_in(value)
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
    named: Spool[Named], question: Question, problems: Problems, preferred: str
) -> tuple[str, dict[str, str]]:
    """Whether the file holds groups or labels, and what is stored for each of its spellings."""
    if question.takes_several:
        return LABEL, _stored_answers(named, question, problems)
    groups = {label_key(group): group for group in question.groups}
    labels = {label_key(label.name): label.key for label in question.labels}
    used = {value: label_key(value) for value in set(named.column("name"))}
    for kind, known in sorted({GROUP: groups, LABEL: labels}.items(), key=lambda each: each[0] != preferred):
        if known.keys() >= set(used.values()):
            return kind, {value: known[key] for value, key in used.items()}

    faulty = {value for value, key in used.items() if key not in groups and key not in labels}
    message = _("“%(name)s” is neither a label (%(labels)s) nor a group (%(groups)s) of the coding rule.")
    if not _has_wider_groups(question):
        message = _("“%(name)s” is not one of the labels: %(labels)s.")
    elif not faulty:
        faulty = {value for value, key in used.items() if key not in labels}
        message = _("“%(name)s” is a group, but other lines hold labels. Give only labels or only groups.")
    label_names = ", ".join(label.name for label in question.labels)
    for value, line in named:
        if value in faulty:
            problems.add(message, line, name=value, labels=label_names, groups=", ".join(question.groups))
    return "", {}


def _refuse_a_confidence(rows: Iterable[Row], question: Question, kind_beside: str, file: str) -> None:
    """Many libraries call the confidence in a label its score. Then it is high beside every label."""

    @cache
    def is_target(name: str) -> bool:
        labels = question.groups[name] if kind_beside == GROUP else [question.read(name)]
        return any(label and label.is_among(question.target) for label in labels)

    targets, others = list[float](), list[float]()
    for row in rows:
        if row.name:
            (targets if is_target(row.name) else others).append(row.score or 0)
    if others and median(others) >= min(USUAL_THRESHOLD, median(targets or [1])):
        message = _(
            "The scores are high also where the label is no target, as confidences are. Name the column "
            "“confidence” if it is the confidence in the label, or “target_score” if it is the target’s."
        )
        raise refusal(message, file)


def _refuse_unless_alike(
    into: ModelVersion, kinds: tuple[str, str], names: Collection[str], file: str
) -> None:
    if kinds[0] != into.kind or kinds[1] not in ("", into.kind_beside):
        message = {
            SCORE: _("%(model)s holds scores. Add a file with the columns that it was imported from."),
            LABEL: _("%(model)s holds labels. Add a file with the columns that it was imported from."),
            GROUP: _("%(model)s holds groups. Add a file with the columns that it was imported from."),
        }
        raise refusal(message[into.kind], file, model=into.full_name)
    if into.kind_of_names == GROUP:
        then = Rule.objects.get(corpus=into.corpus_id, version=into.rule_version)
        for name in sorted(set(names) - then.codebook.by_key[into.question].groups.keys()):
            message_of_rule = _("“%(name)s” came into the coding rule after %(model)s. Import a new version.")
            raise refusal(message_of_rule, file, name=name, model=into.full_name)


def _rows_of(reading: Reading, sentences: Collection[int]) -> dict[int, tuple[object, ...]]:
    its = Prediction.objects.filter(batch__in=reading.prediction_batches, sentence__in=any_of(sentences))
    return {row[0]: row for row in its.values_list(*Prediction.sealed_fields())}


def without_erased_rationales(reading: Reading, rows: Spool[Row]) -> Spool[Row]:
    """A rationale may quote its sentence."""
    erased = set(Erasure.objects.filter(corpus=reading.corpus).values_list("sentence", flat=True))
    if not erased:
        return rows
    return _spooled(row._replace(rationale="") if row.sentence in erased else row for row in rows)


def _spooled(rows: Iterable[Row]) -> Spool[Row]:
    spool = Spool(Row)
    for row in rows:
        spool.append(row, len(row.rationale))
    return spool


def _in_order(piles: Piles[tuple[Any, ...]]) -> Spool[Row]:
    return _spooled(Row._make(row) for _number, pile in piles for row in sorted(pile))


def _with_beside(predictions: Predictions) -> Iterator[tuple[tuple[str, float | str, int], Beside]]:
    return zip(predictions.rows, predictions.beside or repeat(Beside()), strict=False)


def _opening(text: str) -> str:
    """What survives cutting a text short, or tidying it for a model."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))[:LETTERS_COMPARED]


def _refuse_other_texts(reading: Reading, texts: dict[str, str], file: str) -> None:
    """Row numbers make ids that fit any corpus, so a wrong file shows only by its texts."""
    known = published(reading).filter(record_id__in=any_of(texts), erasure=None).order_by("id")
    pairs = list(known.values_list("record_id", "text"))
    differing = [record_id for record_id, text in pairs if _opening(text) != _opening(texts[record_id])]
    if len(differing) > len(pairs) / 2:
        message = _(
            "The texts are not those of the sentences with these ids, such as “%(id)s”. "
            "If the ids are right, leave out the column “text”."
        )
        raise refusal(message, file, id=differing[0])


def match_predictions(reading: Reading, predictions: Predictions, into: ModelVersion | None) -> Matched:
    """Refuses unknown ids and names, line by line. With `into`, it keeps only what that version lacks."""
    question, file = reading.question, ", ".join(file.name for file in predictions.files)
    problems, has_scores = Problems(file), predictions.kind == "score"
    if has_scores and not question.target:
        message = _("A score is for a target, and this question has none. Give a column “label” instead.")
        if any(each.label for each in predictions.beside):
            message = _(
                "A score is for a target, and this question has none. "
                "If it is the confidence in the label, name the column “confidence”."
            )
        raise refusal(message, file)
    _refuse_other_texts(reading, predictions.first_texts, file)
    given = _with_beside(predictions) if predictions.beside or not has_scores else ()
    spelt = (Named(beside.label if has_scores else str(value), line) for (_id, value, line), beside in given)
    named = Spool(Named, (each for each in spelt if each.name))
    preferred = (into and into.kind_of_names) or _usual_kind(reading, predictions.model)
    kind_of_names, names = _stored_names(named, question, problems, preferred) if named else ("", {})
    kinds = (SCORE, kind_of_names) if has_scores else (kind_of_names, "")
    if into and not problems.found:
        _refuse_unless_alike(into, kinds, names.values(), file)

    version = replace(reading, model=into)
    # Piles of neighbouring sentences, so that they can be sorted one pile at a time.
    new, in_test, had = Piles[tuple[Any, ...]](), Piles[tuple[Any, ...]](), Spool(Row)
    unread = _with_beside(predictions)
    while part := list(islice(unread, IDS_PER_LOOKUP)):
        sentences = published(reading).filter(record_id__in=any_of([row[0] for row, _beside in part]))
        known = {found[0]: found[1:] for found in sentences.values_list("record_id", "id", "split")}
        earlier = _rows_of(version, [pk for pk, _split in known.values()]) if into else {}
        for (record_id, value, line), (label, confidence, rationale) in part:
            pk, split = known.get(record_id, (None, ""))
            if pk is None:
                problems.add(_("No sentence in this corpus has the id “%(id)s”."), line, id=record_id)
                continue
            # Adding zero turns -0.0, which SQLite would not give back as it was sealed, into 0.0.
            row = (
                pk,
                float(value) + 0.0 if has_scores else None,
                names.get(label if has_scores else str(value), ""),
                None if confidence is None else confidence + 0.0,
                rationale,
            )
            if pk not in earlier:
                new.add(pk // ROWS_PER_BLOCK, row, len(rationale))
                if split == WITHHELD_SPLIT:
                    in_test.add(pk // ROWS_PER_BLOCK, row, len(rationale))
            elif earlier[pk][:3] == row[:3]:
                had.append(Row._make(row), len(rationale))
            elif into:
                message = _(
                    "%(model)s has another prediction for “%(id)s”, and adding changes none. "
                    "Leave the row out, or import a new version."
                )
                problems.add(message, line, model=into.full_name, id=record_id)
    problems.refuse_if_any()
    rows = _in_order(new)
    is_ambiguous = kinds[1] and predictions.score_is_ambiguous
    if is_ambiguous and all(each.confidence is None for each in predictions.beside):
        _refuse_a_confidence(chain(rows, had), question, kinds[1], file)
    return Matched(*kinds, rows, _in_order(in_test), len(had))
