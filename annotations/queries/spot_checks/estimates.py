"""What a spot check says about the sentences that were missed, and what that rests on."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from django.db.models import F, Q
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotations.models import Batch, Corpus, Entry, Erasure, SpotCheck, SpotLabel, State, StateGroup
from annotations.models.database import any_of
from annotations.models.summary import unpack_coded
from annotations.queries.audit.entries import entries_of
from annotations.queries.numbers import number, score_beside
from annotations.queries.reading import Reading, reading_of
from annotations.queries.spot_checks.frames import (
    ATTRIBUTE,
    BATCH,
    SCORE,
    frame_of,
    in_scope,
    score_bands,
    stratifier_name,
)
from annotations.queries.spot_checks.items import Item, Stage, items_of, spot_check_in, spot_checks_of
from annotations.queries.spot_checks.prevalence import Prevalences
from annotations.queries.tallies import outlined, tallies
from annotations.queries.visible import moves_of, summaries_of
from annotations.refusals import NotFound
from annotations.stats.figure import Figure
from annotations.stats.misses import Misses, Stratum, estimate_misses


@dataclass(frozen=True)
class StratumRow:
    name: str
    size: int
    drawn: int
    settled: int
    found: int
    filters: dict[str, Any]  # they list it at the frame's entry

    @property
    def unsettled(self) -> int:
        return self.drawn - self.settled

    @property
    def weight(self) -> float | None:
        """How many sentences of the frame each settled one stands for."""
        return self.size / self.settled if self.settled else None

    @property
    def stratum(self) -> Stratum:
        return Stratum(self.size, self.drawn, self.settled, self.found)

    @cached_property
    def missed(self) -> Figure:
        return estimate_misses([self.stratum], true_positives=0).missed


@dataclass(frozen=True)
class SpotResult:
    """Routing is as it was at the frame's entry. Labels, references and the target are today's."""

    check: SpotCheck
    reading: Reading
    items: list[Item]

    @cached_property
    def then(self) -> Reading:
        """Without the sentences withdrawn since. What is left of the sample is a sample of the rest."""
        at_the_draw = reading_of(self.reading.corpus, self.check.frame_entry, self.check.question)
        return replace(at_the_draw, withdrawn=self.reading.withdrawn)

    @cached_property
    def _sizes(self) -> dict[str, int]:
        if self.then.withdrawn == self.then.withdrawn.by(self.check.frame_entry):
            return dict(self.check.strata)
        return {name: len(ids) for name, ids in frame_of(self.then, self.check).items()}

    @cached_property
    def prevalences(self) -> Prevalences:
        """In place of the misses, for a sample of all sentences."""
        return Prevalences(self)

    @property
    def is_closed(self) -> bool:
        return hasattr(self.check, "closing")

    @property
    def steps(self) -> list[Entry]:
        rows = [self.check, self.check.closing] if self.is_closed else [self.check]
        numbers = [row.entry for row in rows if row.entry]
        return list(entries_of(self.reading.corpus).filter(number__in=numbers))

    @property
    def policy_in_force(self) -> bool:
        return self.then.policy.version == self.reading.policy.version

    @property
    def stratifier(self) -> str:
        return stratifier_name(self.check.stratified_by)

    @cached_property
    def stages(self) -> dict[str, int]:
        """How many wait at each. An erased sentence waits for nobody."""
        erased = set(Erasure.objects.filter(corpus=self.reading.corpus).values_list("sentence", flat=True))
        stages = Counter(item.stage for item in self.items if item.sentence_id not in erased)
        return {stage.value: stages[stage] for stage in (Stage.UNCODED, Stage.DISPUTED)}

    def _filters(self, name: str) -> dict[str, Any]:
        by = self.check.stratified_by
        if not name:
            return {}
        if by == BATCH:
            return {"batch": Batch.objects.get(corpus=self.reading.corpus, entry=name).pk}
        if by != SCORE:
            return {"attribute": by.removeprefix(ATTRIBUTE), "value": name}
        if bands := score_bands(self.then):
            return dict(zip(("score_from", "score_below"), bands[name], strict=True))
        return {"score": name}

    def _title(self, name: str) -> str:
        """A stratum of scores is stored under two digits, which may put it at or over the threshold."""
        threshold = self.then.threshold
        if not name or self.check.stratified_by != SCORE:
            return name
        if bands := score_bands(self.then):
            low, high = bands[name][0], min(bands[name][1], threshold)
            return name if high == round(high, 2) else f"{low:.2f}–{number(high)}"
        unsent = {tally.standing.score or 0 for tally in outlined(self.then) if tally.standing.sent is False}
        return (
            "; ".join(score_beside(score, threshold) for score in sorted(unsent) if f"{score:.2g}" == name)
            or name
        )

    def _row(self, name: str, size: int, items: list[Item]) -> StratumRow:
        settled, found = sum(bool(item.settled_as) for item in items), sum(item.missed for item in items)
        filters = {
            "split": self.check.split,
            "sent": "" if self.check.from_all else "no",
            **self._filters(name),
        }
        return StratumRow(self._title(name), size, len(items), settled, found, filters)

    @cached_property
    def strata(self) -> list[StratumRow]:
        return [
            self._row(name, self._sizes[name], [item for item in self.items if item.stratum == position])
            for position, (name, _size) in enumerate(self.check.strata)
            if name in self._sizes
        ]

    @cached_property
    def total(self) -> StratumRow:
        return self._row("", sum(self._sizes.values()), self.items)

    @cached_property
    def _sent(self) -> Counter[bool | None]:
        """The sentences sent at the frame's entry, by whether today's reference is a target."""
        question = self.reading.question
        sent: Counter[bool | None] = Counter()

        def is_target(state: State) -> bool | None:
            if self.reading.codebook.applies(question, state.premises) is False:
                return False
            label = question.read_given(state.reference, state.reference_rule)
            return None if label is None else label.is_among(question.target)

        for tally in outlined(self.then):
            if tally.standing.sent and in_scope(self.check, tally.standing):
                sent[is_target(tally.standing.state)] += tally.sentences
        later = moves_of(self.then).filter(entry__gt=self.check.frame_entry)
        if later.exists():
            moved = tallies(self.then, where=Q(sentence__in=later.values("sentence")), by=F("state_group"))
            today = StateGroup.objects.in_bulk({tally.by for tally in moved})
            for tally in moved:
                if tally.standing.sent and in_scope(self.check, tally.standing):
                    sent[is_target(tally.standing.state)] -= tally.sentences
                    sent[is_target(today[tally.by].state)] += tally.sentences
        return sent

    @property
    def sent(self) -> int:
        return self._sent.total()

    @property
    def true_positives(self) -> int:
        return self._sent[True]

    @property
    def sent_without_reference(self) -> int:
        return self._sent[None]

    def _estimate(self, true_positives: int) -> Misses:
        return estimate_misses([row.stratum for row in self.strata], true_positives=true_positives)

    @cached_property
    def misses(self) -> Misses:
        """Takes no sent sentence without a reference for a target, which gives the highest FNR."""
        return self._estimate(self.true_positives)

    @cached_property
    def misses_at_best(self) -> Misses:
        """Takes them all for targets, which gives the lowest."""
        return self._estimate(self.true_positives + self.sent_without_reference)

    @cached_property
    def _recoded_by_a_voter(self) -> int:
        coders = {item.sentence_id: item.labels.keys() for item in self.items if item.settled_as}
        coded = summaries_of(self.then).filter(sentence__in=any_of(coders)).values_list("sentence", "coded")
        return sum(any(each.coder in coders[pk] for each in unpack_coded(packed)) for pk, packed in coded)

    @cached_property
    def _not_coded_blind(self) -> int:
        settled = {item.id for item in self.items if item.settled_as}
        labels = SpotLabel.objects.filter(item__spot_check=self.check, reconciles=False).order_by("id")
        latest = {(item, coder): entry for item, coder, entry in labels.values_list("item", "coder", "entry")}
        entries = entries_of(self.reading.corpus).filter(number__in=labels.values("entry"))
        marked = {entry.number for entry in entries if entry.facts.get("could_see_labels")}
        return len({item for (item, _coder), entry in latest.items() if entry in marked} & settled)

    @property
    def caveats(self) -> Iterator[str]:
        if self.sent_without_reference:
            yield _(
                "The FNR is a range: a reference is lacking for %(lacking)s of %(sent)s sent sentences."
            ) % {"lacking": self.sent_without_reference, "sent": self.sent}
        if self.total.settled and not self.total.found and self.total.settled < self.total.size:
            yield _("Finding no miss in a sample does not show that there is none: read the interval.")
        if self.check.coders == 1:
            yield _("Each sentence has one coder, so nobody checked their labels.")
        if self._not_coded_blind:
            yield ngettext(
                "%(n)s sentence was not coded blind: its coder has a role that can see other labels.",
                "%(n)s sentences were not coded blind: a coder has a role that can see other labels.",
                self._not_coded_blind,
            ) % {"n": self._not_coded_blind}
        if self.then.model is None and self._recoded_by_a_voter:
            yield ngettext(
                "%(n)s sentence was coded by someone who also voted on it, and who may repeat a miss.",
                "%(n)s sentences were coded by someone who also voted on them, and who may repeat a miss.",
                self._recoded_by_a_voter,
            ) % {"n": self._recoded_by_a_voter}
        if self.check.without_test:
            yield _("The test split is left out: the model’s test was not locked at the time of the draw.")
        if not self.policy_in_force:
            yield _("This checks policy %(version)s, which is no longer in force.") % {
                "version": self.then.policy.version
            }


def spot_result(corpus: Corpus, check: SpotCheck) -> SpotResult:
    return SpotResult(check, reading_of(corpus, question=check.question), items_of(corpus, check))


def _is_shown(corpus: Corpus, check: SpotCheck) -> bool:
    """Without a target nothing can be missed."""
    return check.from_all or bool(corpus.rule.codebook.by_key[check.question].target)


def shown_result(corpus: Corpus, number: int) -> SpotResult:
    check = spot_check_in(corpus, number)
    if not _is_shown(corpus, check):
        raise NotFound(_("A spot check looks for missed targets, and this question has no target."))
    return spot_result(corpus, check)


def spot_results(corpus: Corpus) -> list[SpotResult]:
    return [spot_result(corpus, check) for check in spot_checks_of(corpus) if _is_shown(corpus, check)]
