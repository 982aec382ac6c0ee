"""A selection of sentences as a file, with all that a new corpus needs to show the same figures."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import orjson
from django.db.models import Q
from django.utils.translation import gettext as _

from annotations.codebook.drafts import draft_of
from annotations.codebook.question import Question
from annotations.formats.dataset import ExportSettings, Pairs
from annotations.formats.export.labels import (
    MOST_COMBINATIONS_KEPT,
    Answers,
    Columns,
    ExportRow,
    export_chunks,
)
from annotations.formats.export.writers import check_fits_workbook
from annotations.models import Batch, CoderLabel
from annotations.models.database import any_of
from annotations.models.sentence import unpack_context
from annotations.models.summary import Coding, State
from annotations.problems import BadFile
from annotations.queries.corpora.pseudonyms import pseudonym, with_pseudonyms
from annotations.queries.corpora.sentences import Selection, SentenceView
from annotations.queries.figures.confusion import declared_attributes
from annotations.queries.reading import Reading
from annotations.queries.visible import batches_of, is_visible, published
from annotations.refusals import Invalid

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


def from_passports(batches: list[Batch], fact: str, also: str = "") -> str:
    return "; ".join(dict.fromkeys(filter(None, (*(batch.passport.get(fact) for batch in batches), also))))


def _settings(readings: list[Reading], batches: list[Batch], *, with_purpose: bool) -> ExportSettings:
    routed = next(each for each in readings if each.question.key == each.policy.question)
    question, policy = routed.question, {"purpose": routed.policy.purpose if with_purpose else ""}
    rule = draft_of(replace(routed.codebook, questions=tuple(map(_as_read, readings))))
    if routed.codebook.has_several:
        policy["question"] = question.name
        for draft, reading in zip(rule["questions"], readings, strict=True):
            draft["to_recode"] = _to_recode(reading.question)

    return ExportSettings(
        labels=[label.name for label in question.labels],
        to_recode=_to_recode(question),
        target=_names(question, routed.target),
        votes=_names(question, routed.votes),
        threshold=routed.threshold,
        least_coders=routed.min_coders,
        model=routed.model.name if routed.model else "",
        licence=from_passports(batches, "licence"),
        credit=from_passports(batches, "credit"),
        rule=rule,
        policy=policy,
    )


def coders_of(reading: Reading, batches: list[Batch]) -> list[str]:
    given_here = CoderLabel.objects.filter(
        is_visible(reading), corpus=reading.corpus, entry__lte=reading.entry
    )
    imported = (name for batch in batches for name in batch.counts.get("coders", []))
    return sorted({*imported, *given_here.values_list("coder", flat=True).distinct()})


def _context_names(reading: Reading) -> list[str]:
    """In the order in which they are shown, though a sentence lacks the fields that are empty for it."""
    sentences = published(reading).exclude(context="")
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
    def answers(codings: tuple[Coding, ...], state: State, score: float | None) -> Answers:
        labels = tuple((coder, name_given(key, version)) for coder, key, version in codings)
        reference, version = name_given(state.reference, state.reference_rule), state.reference_rule or None
        return Answers(labels, reference, state.shown_path, version, score, state.dispute)

    return lambda seen: answers(seen.codings, seen.standing.state, seen.standing.score)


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


def batches_in_order(reading: Reading) -> list[Batch]:
    return list(batches_of(reading).order_by("entry"))


def _attributes(reading: Reading, keep: Sequence[str] | None) -> list[str]:
    declared = declared_attributes(reading)
    if unknown := set(keep or ()).difference(declared):
        message = _("The corpus has no attribute “%(name)s”. It has: %(names)s.")
        raise Invalid(message % {"name": min(unknown), "names": ", ".join(declared) or _("none")})
    return [name for name in declared if keep is None or name in keep]


class Export:
    """Under every question, and long where coders are many.

    Only the attributes to `keep` go in. By default that is all, or none if it is anonymous, because any of
    them may hold a coder's notes or tell who the coder is.
    """

    def __init__(
        self,
        selection: Selection,
        *,
        long: bool | None = None,
        anonymous: bool = False,
        keep: Sequence[str] | None = None,
    ) -> None:
        reading = selection.reading
        self.selection, self.anonymous, self._readings = selection, anonymous, reading.every_question
        self.batches = batches_in_order(reading)
        self.coders = coders_of(reading, self.batches)
        self.settings = _settings(self._readings, self.batches, with_purpose=not anonymous)
        self._attributes = _attributes(reading, keep or [] if anonymous else keep)
        many, columns = len(self.coders), len(self.coders) * len(self._readings)
        self.long = (
            (many > MOST_CODERS_SIDE_BY_SIDE or columns > MOST_CODER_COLUMNS) if long is None else long
        )

    def chunks(self, format: str) -> Iterator[bytes]:
        """Any refusal comes before the first byte."""
        reading, coders = self.selection.reading, self.coders
        rows = _rows(self.selection, self._readings)
        if self.anonymous:
            rows = with_pseudonyms(rows, reading.corpus, coders)
            coders = sorted(pseudonym(reading.corpus, coder) for coder in coders)
        questions = [each.question.name for each in self._readings]
        columns = Columns(questions, coders, self._attributes, _context_names(reading))
        try:
            if format == "xlsx":
                check_fits_workbook(len(self.selection))
            return export_chunks(format, rows, columns, self.settings, long=self.long)
        except BadFile as error:
            raise Invalid(error.describe(_)) from None
