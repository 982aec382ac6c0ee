"""How far each drawn sentence has come. Labels are read by today's rule, through renames and merges."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotations.codebook.question import Label, Question
from annotations.models import Corpus, Entry, Role, SpotCheck, SpotItem, SpotLabel
from annotations.models.summary import Coding
from annotations.permissions import Actor
from annotations.queries.audit.entries import entries_of
from annotations.queries.spot_checks.team import codes_blind
from annotations.refusals import NotFound


class Stage(models.TextChoices):
    UNCODED = "uncoded", _("not fully coded")
    DISPUTED = "disputed", _("coders disagree")
    AGREED = "agreed", _("coders agreed")
    RECONCILED = "reconciled", _("reconciled")


@dataclass(frozen=True)
class Item:
    id: int
    check_number: int
    sentence_id: int
    stratum: int
    labels: dict[str, Label]  # by coder
    coders_missing: int
    stage: Stage
    settled_as: Label | None
    missed: bool
    question: Question
    from_all: bool

    def awaits(self, coder: str) -> bool:
        return self.stage == Stage.UNCODED and coder not in self.labels


def spot_checks_of(corpus: Corpus) -> models.QuerySet[SpotCheck]:
    return SpotCheck.objects.filter(corpus=corpus).select_related("closing").order_by("number")


def spot_check_in(corpus: Corpus, number: int) -> SpotCheck:
    for check in spot_checks_of(corpus).filter(number=number):
        check.corpus = corpus
        return check
    raise NotFound(gettext("There is no such spot check in this corpus."))


def _items(corpus: Corpus, **lookup: Any) -> list[Item]:
    questions = corpus.rule.codebook.by_key
    checks = SpotCheck.objects.filter(corpus=corpus)
    items = SpotItem.objects.filter(corpus.withdrawn.spares(), spot_check__in=checks, **lookup)
    given: dict[int, dict[str, Label | None]] = defaultdict(dict)
    verdicts: dict[int, Label | None] = {}
    rows = SpotLabel.objects.filter(item__in=items).order_by("id")
    rows = rows.exclude(item__sentence__erasure__keeps_labels=False)
    for item, coder, key, version, reconciles, asked in rows.values_list(
        *SpotLabel.SEALED, "item__spot_check__question"
    ):
        question = questions[asked]
        if reconciles:
            verdicts[item] = question.read_given(key, version)
        else:
            given[item][coder] = question.read_given(key, version)

    def item_of(
        pk: int, number: int, sentence_id: int, stratum: int, coders_needed: int, asked: int, from_all: bool
    ) -> Item:
        labels = {coder: label for coder, label in given[pk].items() if label}
        settled_as = verdicts.get(pk)
        missing = max(coders_needed - len(labels), 0)
        if settled_as:
            stage = Stage.RECONCILED
        elif missing:
            stage = Stage.UNCODED
        elif len({label.key for label in labels.values()}) > 1:
            stage = Stage.DISPUTED
        else:
            stage, settled_as = Stage.AGREED, next(iter(labels.values()))
        missed = not from_all and settled_as is not None and settled_as.is_among(questions[asked].target)
        return Item(
            pk,
            number,
            sentence_id,
            stratum,
            labels,
            missing,
            stage,
            settled_as,
            missed,
            questions[asked],
            from_all,
        )

    columns = (
        "id",
        "spot_check__number",
        "sentence",
        "stratum",
        "spot_check__coders",
        "spot_check__question",
        "spot_check__from_all",
    )
    return [item_of(*row) for row in items.order_by("id").values_list(*columns)]


def items_of(corpus: Corpus, check: SpotCheck) -> list[Item]:
    return _items(corpus, spot_check=check)


def open_items(corpus: Corpus, **lookup: Any) -> list[Item]:
    """In the order of coding. A spot check rests while its question is retired, or has no target to miss."""
    asked = [question.key for question in corpus.rule.codebook.questions]
    lookup["sentence__erasure"] = None
    items = _items(corpus, spot_check__closing=None, spot_check__question__in=asked, **lookup)
    return [item for item in items if item.from_all or item.question.target]


def open_to(actor: Actor, items: list[Item]) -> list[Item]:
    """A sample of all sentences takes labels only from those who cannot have seen a model's."""
    of_unsent = [item for item in items if not item.from_all]
    return items if len(of_unsent) == len(items) or codes_blind(actor) else of_unsent


def to_code(actor: Actor) -> list[Item]:
    items = open_items(actor.corpus) if actor.has_role(Role.CODER) else []
    return [item for item in open_to(actor, items) if item.awaits(actor.name)]


def items_to_label(actor: Actor, items: list[Item]) -> list[Item]:
    """Of one sentence's open items, those that the coder's next answer is for."""
    unsettled = [item for item in open_to(actor, items) if item.stage != Stage.RECONCILED]
    # A label that comes after its reservation ran out still counts, though others have taken its place.
    unlabelled = [item for item in unsettled if actor.name not in item.labels]
    return of_first_question(
        [item for item in unlabelled if item.awaits(actor.name)] or unlabelled or unsettled
    )


def spot_questions(actor: Actor, ids: list[int]) -> dict[int, list[Question]]:
    """By sentence, the one question to ask this coder."""
    items = open_items(actor.corpus, sentence__in=ids)
    awaiting = {pk: items_to_label(actor, [item for item in items if item.sentence_id == pk]) for pk in ids}
    first = actor.corpus.rule.codebook.questions[0]
    return {pk: [each[0].question if each else first] for pk, each in awaiting.items()}


def to_reconcile(actor: Actor, **lookup: Any) -> list[Item]:
    items = open_items(actor.corpus, **lookup) if actor.has_role(Role.ADJUDICATOR) else []
    return [item for item in items if item.stage == Stage.DISPUTED]


def of_first_question(items: list[Item]) -> list[Item]:
    """Spot checks of different questions may have drawn one sentence. It is judged for each in turn."""
    return [item for item in items if item.question.key == items[0].question.key]


def sentences_of(items: list[Item]) -> int:
    return len({item.sentence_id for item in items})


def labels_on(corpus: Corpus, items: list[Item]) -> list[tuple[Coding, Entry]]:
    """Each coder's latest label, with the entry whose reason is their note."""
    rows = SpotLabel.objects.filter(item__in=[item.id for item in items], reconciles=False).order_by("id")
    latest = [row for row in {row.coder: row for row in rows}.values() if row.label]
    entries = {
        entry.number: entry for entry in entries_of(corpus).filter(number__in=[row.entry for row in latest])
    }
    return [(Coding(row.coder, row.label, row.rule_version), entries[row.entry]) for row in latest]
