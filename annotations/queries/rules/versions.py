"""The history of a corpus's rules, policies and models, and the cases that ask for the next rule."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotations.models import Corpus, Entry, ModelVersion, Objection, Policy, Rule
from annotations.queries.audit.entries import entries_of
from annotations.queries.disputes.cases import objections_of
from annotations.queries.reading import Reading
from annotations.refusals import NotFound


def rules_of(corpus: Corpus) -> QuerySet[Rule]:
    return Rule.objects.filter(corpus=corpus).order_by("-version")


def policies_of(corpus: Corpus) -> QuerySet[Policy]:
    return Policy.objects.filter(corpus=corpus).select_related("model").order_by("-version")


def models_of(reading: Reading) -> QuerySet[ModelVersion]:
    return reading.models.select_related("predictions_batch").order_by("name", "-version")


def rule_in(corpus: Corpus, version: int) -> Rule:
    if not 1 <= version <= corpus.rule.version:
        raise NotFound(_("The coding rule has no such version."))
    return rules_of(corpus).get(version=version)


def with_entries(corpus: Corpus, versions: Iterable[Rule | Policy]) -> list[tuple[Any, Entry]]:
    """Each version with the entry that holds its author, date and reason."""
    versions = list(versions)
    found = entries_of(corpus).filter(number__in={version.entry or 0 for version in versions})
    entries: dict[int | None, Entry] = {entry.number: entry for entry in found}
    return [(version, entries[version.entry]) for version in versions]


def rule_gaps(corpus: Corpus) -> QuerySet[Objection]:
    return objections_of(corpus).filter(rule_gap=True).select_related("sentence").order_by("-status_since")


def with_flagging_entries(corpus: Corpus, gaps: Iterable[Objection]) -> list[tuple[Objection, Entry]]:
    """Each case with the latest entry that flagged it."""
    gaps = list(gaps)
    steps = entries_of(corpus).filter(record_id__in=[gap.sentence.record_id for gap in gaps])
    flagged = {entry.objection: entry for entry in steps if entry.facts.get("rule_gap")}
    return [(gap, flagged[gap.pk]) for gap in gaps]
