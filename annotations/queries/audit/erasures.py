"""What erasing some sentences would do, and where else their text stands. Nothing here takes a lock."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import orjson
from django.utils.translation import gettext as _

from annotations.models import Batch, Corpus, Prediction, Remark, Rule, Sentence, SpotCheck, Summary
from annotations.models.database import any_of, has_member, pages_of
from annotations.models.erasure import ERASED, TOMBSTONE
from annotations.models.sentence import pack_context, unpack_context
from annotations.queries.audit.entries import entries_of
from annotations.queries.audit.quotations import Words, reworded, rules_without
from annotations.queries.audit.resealing import Digests, Edits, Resealed
from annotations.queries.spot_checks.frames import ATTRIBUTE, draws_again
from annotations.queries.spot_checks.items import spot_checks_of
from annotations.queries.visible import ever_published, published
from annotations.refusals import Invalid, NotFound

MOST_AT_ONCE = 500


def sentences_named(
    corpus: Corpus, record_ids: Collection[str], *, withdrawn_only: bool = False
) -> list[int]:
    named = {"record_id__in": any_of(record_ids)}
    found = ever_published(corpus).filter(**named)
    if withdrawn_only:
        found = found.exclude(id__in=published(corpus).filter(**named))
    record_id_of = dict(found.order_by("id").values_list("id", "record_id"))
    if unknown := sorted(set(record_ids) - set(record_id_of.values())):
        raise NotFound(_("There is no such sentence in this corpus: %(ids)s.") % {"ids": ", ".join(unknown)})
    return list(record_id_of)


@dataclass
class Elsewhere:
    """Other sentences by id, each with its record id."""

    texts: dict[int, str] = field(default_factory=dict)
    contexts: dict[int, str] = field(default_factory=dict)
    contexts_without: dict[int, str] = field(default_factory=dict)  # packed


@dataclass
class ErasurePlan:
    """Its repr holds only the request, by which a double submit is known."""

    corpus: Corpus = field(repr=False)
    sentence_ids: list[int]
    keep_labels: bool = True
    remove_quotes: bool = False

    def __post_init__(self) -> None:
        if not 1 <= len(self.sentence_ids) <= MOST_AT_ONCE:
            raise Invalid(_("Erase 1 to %(most)s sentences at a time.") % {"most": MOST_AT_ONCE})
        chosen = ever_published(self.corpus).filter(id__in=any_of(self.sentence_ids)).order_by("id")
        if chosen.count() < len(set(self.sentence_ids)):
            raise NotFound(_("There is no such sentence in this corpus."))
        self.sentences = list(chosen.filter(erasure=None))
        self.words = Words(sentence.text for sentence in self.sentences)
        self._ids = {sentence.pk for sentence in self.sentences}

    @cached_property
    def withdrawn(self) -> set[int]:
        return set(filter(self.corpus.withdrawn.of_sentence, self._ids))

    @cached_property
    def labels(self) -> int:
        """Coders' labels and references."""
        summaries = Summary.objects.filter(sentence__in=any_of(self._ids - self.withdrawn))
        states = [summary.state for summary in summaries.select_related("state_group")]
        return sum(len(state.labels) + bool(state.reference) for state in states)

    @cached_property
    def elsewhere(self) -> Elsewhere:
        found = Elsewhere()
        others = ever_published(self.corpus).exclude(id__in=any_of(self._ids))
        for page in pages_of(others, "id", "record_id", "text", "context"):
            for pk, record_id, text, packed in page:
                if self.words.occur_in(text):
                    found.texts[pk] = record_id
                context = unpack_context(packed)
                without = tuple((name, self.words.struck_from(text)) for name, text in context)
                if without != context:
                    found.contexts[pk], found.contexts_without[pk] = record_id, pack_context(without)
        return found

    @cached_property
    def reasons(self) -> list[int]:
        """The entries whose free text quotes it."""
        remarks = Remark.objects.filter(entry__corpus=self.corpus, redacted_by=None)
        pages = pages_of(remarks, "pk", "entry__number", "text")
        return [number for page in pages for _pk, number, text in page if self.words.occur_in(text)]

    @cached_property
    def other_reasons(self) -> list[int]:
        """Those written about these sentences, which may repeat a part."""
        record_ids = any_of([sentence.record_id for sentence in self.sentences])
        entries = entries_of(self.corpus).filter(record_id__in=record_ids, remark__redacted_by=None)
        numbers = entries.exclude(reason_digest="").values_list("number", flat=True)
        return sorted(set(numbers) - set(self.reasons))

    @cached_property
    def rationales(self) -> dict[int, str]:
        """What is left of them, by prediction. Its own go whole, since they may quote or retell any part."""
        strike = self.words.telling.struck_from
        given = Prediction.objects.filter(corpus=self.corpus).exclude(rationale="")
        return {
            pk: rest
            for page in pages_of(given, "pk", "sentence", "rationale")
            for pk, sentence, text in page
            if (rest := "" if sentence in self._ids else strike(text)) != text
        }

    @cached_property
    def rules(self) -> dict[Rule, Any]:
        return rules_without(self.corpus, self.words)

    @cached_property
    def spot_checks(self) -> dict[SpotCheck, set[str]]:
        """Those drawn by an attribute of these sentences, with the values that no other sentence has."""
        found, others = {}, ever_published(self.corpus).exclude(id__in=any_of(self._ids))
        described = [orjson.loads(sentence.attributes) for sentence in self.sentences]
        for check in spot_checks_of(self.corpus).filter(stratified_by__startswith=ATTRIBUTE):
            name = check.stratified_by.removeprefix(ATTRIBUTE)
            if values := {each[name] for each in described if name in each}:
                own = values & {stratum for stratum, _size in check.strata}
                found[check] = {v for v in own if not others.filter(has_member("attributes", name, [v]))[:1]}
        return found

    @cached_property
    def edits(self) -> Edits:
        edits: Edits = {Sentence: dict.fromkeys(self._ids, TOMBSTONE), Batch: {}, SpotCheck: {}}
        strike = self.words.telling.struck_from
        for batch in Batch.objects.filter(corpus=self.corpus, entry__isnull=False):
            notes = batch.passport.get("notes", [])
            struck = [note | {"values": reworded(note["values"], strike)} for note in notes]
            if struck != notes:
                edits[Batch][batch.pk] = {"passport": batch.passport | {"notes": struck}}
        edits[Prediction] = {pk: {"rationale": rest} for pk, rest in self.rationales.items()}
        for check, values in self.spot_checks.items():
            if values:
                strata = [[ERASED if name in values else name, size] for name, size in check.strata]
                edits[SpotCheck][check.pk] = {"strata": strata}
        if self.remove_quotes:
            edits[Sentence] |= {pk: {"context": rest} for pk, rest in self.elsewhere.contexts_without.items()}
            edits[Rule] = {rule.pk: {"content": content} for rule, content in self.rules.items()}
        return edits

    @cached_property
    def vouched(self) -> dict[str, Digests | list[int]]:
        """For the entry's details: what was checked while the text was there, and the digests without it."""
        earlier = Resealed(self.corpus)
        checks = [check for check in self.spot_checks if check.number not in earlier.spot_checks]
        verified = [check.number for check in checks if draws_again(check)]
        return {"resealed": earlier.after(self.edits)} | (
            {"spot_checks_verified": verified} if verified else {}
        )

    def work_out(self) -> None:
        """Does the slow parts, which are kept."""
        _kept = self.vouched, self.remove_quotes and self.reasons

    def strata_left_in_trail(self) -> Iterator[int]:
        """The entries whose hashed details name a stratum that is being erased."""
        for check, values in self.spot_checks.items():
            drawn = entries_of(self.corpus).get(number=check.entry or 0)
            if values & {name for name, _size in drawn.facts.get("strata", [])}:
                yield drawn.number
