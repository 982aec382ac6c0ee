"""A selection of sentences as a file, with all that a new corpus needs to show the same figures."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

import orjson
from django.db.models import Q
from django.utils.translation import gettext as _

from annotations.codebook.drafts import draft_of
from annotations.codebook.question import Question
from annotations.formats.dataset import ExportSettings, Pairs
from annotations.formats.export.labels import Answers, Columns, ExportRow, export_chunks
from annotations.formats.export.writers import check_fits_workbook
from annotations.models import Batch, CoderLabel, Sentence
from annotations.models.database import any_of
from annotations.models.sentence import unpack_context
from annotations.models.summary import Coding
from annotations.problems import BadFile
from annotations.queries.corpora.sentences import Selection, SentenceView
from annotations.queries.figures.confusion import declared_attributes
from annotations.queries.reading import Reading
from annotations.refusals import Invalid

MOST_COMBINATIONS_KEPT = 5000
# Past either, columns for each coder would be mostly empty, or too many to import again.
MOST_CODERS_SIDE_BY_SIDE = 30
MOST_CODER_COLUMNS = 1000


def _names(question: Question, keys: frozenset[str]) -> list[str]:
    return [label.name for label in question.labels if label.key in keys]


def _to_recode(question: Question) -> list[str]:
    keys = (*question.by_key, *question.retired)
    return sorted({question.name_given(key, 0) for key in keys if question.needs_recoding(key, 0)})


def _as_read(reading: Reading) -> Question:
    """With the target of a what-if."""
    question = reading.question
    is_own = reading.target == set(question.target)
    return question if is_own else replace(question, target=tuple(reading.target), target_name="")


def _settings(readings: list[Reading], batches: list[Batch]) -> ExportSettings:
    routed = next(each for each in readings if each.question.key == each.policy.question)
    question, policy = routed.question, {"purpose": routed.policy.purpose}
    rule = draft_of(replace(routed.codebook, questions=tuple(map(_as_read, readings))))
    if routed.codebook.has_several:
        policy["question"] = question.name
        for draft, reading in zip(rule["questions"], readings, strict=True):
            draft["to_recode"] = _to_recode(reading.question)

    def from_passports(fact: str) -> str:
        return "; ".join(dict.fromkeys(filter(None, (batch.passport.get(fact) for batch in batches))))

    return ExportSettings(
        labels=[label.name for label in question.labels],
        to_recode=_to_recode(question),
        target=_names(question, routed.target),
        votes=_names(question, routed.votes),
        threshold=routed.threshold,
        least_coders=routed.min_coders,
        model=routed.model.name if routed.model else "",
        licence=from_passports("licence"),
        credit=from_passports("credit"),
        rule=rule,
        policy=policy,
    )


def _coders(reading: Reading, batches: list[Batch]) -> list[str]:
    given_here = CoderLabel.objects.filter(corpus=reading.corpus, entry__lte=reading.entry)
    imported = (name for batch in batches for name in batch.counts.get("coders", []))
    return sorted({*imported, *given_here.values_list("coder", flat=True).distinct()})


def _context_names(reading: Reading) -> list[str]:
    """In the order in which they are shown, though a sentence lacks the fields that are empty for it."""
    sentences = Sentence.objects.filter(corpus=reading.corpus, id__lte=reading.last_sentence).exclude(
        context=""
    )
    kinds = {
        tuple(dict(unpack_context(each))) for each in sentences.values_list("context", flat=True).iterator()
    }
    names: list[str] = []
    for kind in sorted(kinds, key=lambda kind: (-len(kind), kind)):
        for position, name in enumerate(kind):
            if name not in names:
                following = [names.index(later) for later in kind[position:] if later in names]
                names.insert(min(following, default=len(names)), name)
    return names


def _answers_under(question: Question) -> Callable[[SentenceView], Answers]:
    name_given = lru_cache(MOST_COMBINATIONS_KEPT)(question.name_given)

    @lru_cache(MOST_COMBINATIONS_KEPT)
    def labels(codings: tuple[Coding, ...]) -> Pairs:
        return tuple((coder, name_given(key, version)) for coder, key, version in codings)

    def answers(seen: SentenceView) -> Answers:
        state, score = seen.standing.state, seen.standing.score
        reference, version = name_given(state.reference, state.reference_rule), state.reference_rule or None
        return Answers(labels(seen.codings), reference, state.path, version, score, state.dispute)

    return answers


def _same_sentences(part: list[SentenceView], reading: Reading) -> Iterator[SentenceView]:
    for others in Selection(reading, where=Q(sentence__in=any_of([seen.id for seen in part]))).stream():
        yield from others


def _rows(selection: Selection, readings: list[Reading]) -> Iterator[ExportRow]:
    readers = [_answers_under(each.question) for each in readings]

    @lru_cache(MOST_COMBINATIONS_KEPT)
    def attributes(packed: str) -> Pairs:
        return tuple(orjson.loads(packed).items())

    for part in filter(None, selection.stream()):
        by_question = [
            map(answers, part if each is selection.reading else _same_sentences(part, each))
            for each, answers in zip(readings, readers, strict=True)
        ]
        for seen, answers in zip(part, zip(*by_question, strict=True), strict=True):
            split, described = seen.standing.state.split, attributes(seen.packed_attributes)
            yield ExportRow(seen.record_id, seen.text, seen.document, split, described, seen.context, answers)


def labels_file(selection: Selection, format: str, *, long: bool | None = None) -> Iterator[bytes]:
    """Under every question, and long where coders are many. Any refusal comes before the first byte."""
    reading, readings = selection.reading, selection.reading.every_question
    batches = list(Batch.objects.filter(corpus=reading.corpus, entry__lte=reading.entry).order_by("entry"))
    questions, coders = [each.question.name for each in readings], _coders(reading, batches)
    if long is None:
        long = len(coders) > MOST_CODERS_SIDE_BY_SIDE or len(coders) * len(questions) > MOST_CODER_COLUMNS
    columns = Columns(questions, coders, declared_attributes(reading), _context_names(reading))
    try:
        if format == "xlsx":
            check_fits_workbook(len(selection))
        return export_chunks(
            format, _rows(selection, readings), columns, _settings(readings, batches), long=long
        )
    except BadFile as error:
        raise Invalid(error.describe(_)) from None
