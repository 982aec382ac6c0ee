"""What withdrawing an import would do. The withdrawal stores exactly this, and its preview tells it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cache, cached_property
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext as _

from annotations.formats.spool import ROWS_PER_BLOCK
from annotations.models import (
    Action,
    Assignment,
    CoderLabel,
    Corpus,
    Entry,
    ModelVersion,
    Move,
    Policy,
    Prediction,
    Reference,
    ReferencePath,
    SpotItem,
    State,
    Summary,
)
from annotations.models.database import any_of
from annotations.models.reference import NewReference
from annotations.models.summary import unpack_state
from annotations.queries.audit.entries import entries_of
from annotations.queries.importing.table_moves import cells_of, describe_moves
from annotations.queries.importing.withdrawals import import_at, withdrawal_of
from annotations.queries.importing.withdrawn_references import ReferencesWithout
from annotations.queries.numbers import number as in_words
from annotations.queries.reading import USUAL_THRESHOLD, reading_of, reading_under
from annotations.queries.recount import recount
from annotations.queries.visible import batches_of, is_visible, published, summaries_of

WORK_LISTED = 50


class Restoration(NamedTuple):
    """Where a sentence that stays is left, under one question."""

    sentence: int
    before: State
    after: State
    coded: str
    reference: NewReference | None  # a row that the withdrawal has to add


class WithdrawalEffect:
    def __init__(self, corpus: Corpus, number: int) -> None:
        self.corpus, self.number, self.batch = corpus, number, import_at(corpus, number)
        self.withdrawal = withdrawal_of(self.batch, corpus.head + 1)
        self.corpus_after = copy(corpus)
        self.corpus_after.withdrawals = [*corpus.withdrawals, list(self.withdrawal)]

    def _its_own(self, column: str = "sentence") -> Q:
        after, last = self.withdrawal.after_sentence, self.withdrawal.last_sentence
        return Q((f"{column}__gt", after), (f"{column}__lte", last))

    @property
    def sentences(self) -> int:
        """How many leave."""
        return self.batch.counts.get("sentences", 0)

    @property
    def is_of_predictions(self) -> bool:
        return "predictions" in self.batch.counts

    def _has_confirmed_labels(self) -> bool:
        set_here = Reference.objects.filter(corpus=self.corpus, entry__gt=self.number)
        return set_here.filter(path=ReferencePath.MODEL).exists()

    @cached_property
    def model(self) -> ModelVersion | None:
        return ModelVersion.objects.filter(corpus=self.corpus, predictions_batch=self.batch).first()

    @cached_property
    def policy(self) -> Policy | None:
        """Unsaved. If the policy routes on this model, it goes back to the last one whose source stands."""
        now = self.corpus.policy
        if self.model is None or now.model_id != self.model.pk:
            return None
        question = self.corpus.rule.codebook.by_key[now.question]
        gone = self.corpus_after.withdrawn.batches
        earlier = Policy.objects.filter(corpus=self.corpus, question=now.question).order_by("version")
        last = earlier.exclude(model__predictions_batch__in=gone).last()
        last = last or Policy(votes=[], min_coders=now.min_coders, threshold=USUAL_THRESHOLD)
        votes = question.read_keys(last.votes) or question.target
        return Policy(
            version=now.version + 1,
            question=now.question,
            model=last.model,
            votes=[key for key in question.by_key if key in votes],
            min_coders=last.min_coders,
            threshold=last.threshold,
        )

    @cached_property
    def relabelled(self) -> list[int]:
        """The sentences that stay, and got labels or references from the import."""
        its = Q(is_visible(self.corpus), corpus=self.corpus, batch=self.batch)
        known = its & Q(sentence__lte=self.withdrawal.after_sentence)
        rows = (
            kind.objects.filter(known) for kind in (() if self.is_of_predictions else (CoderLabel, Reference))
        )
        return sorted({pk for each in rows for pk in each.values_list("sentence", flat=True).distinct()})

    def restorations(self, sentences: Sequence[int]) -> Iterator[list[Restoration]]:
        """For these of the relabelled sentences, some thousands at a time."""
        references = ReferencesWithout(self.corpus, self.number)
        for start in range(0, len(sentences), ROWS_PER_BLOCK):
            ids, reference_for = (
                sentences[start : start + ROWS_PER_BLOCK],
                cache(references.for_sentence),
            )
            found: dict[tuple[int, int], Restoration] = {}
            for key, question in self.corpus.rule.codebook.by_key.items():
                replayed = recount(self.corpus_after, ids, question)
                summaries = Summary.objects.filter(sentence__in=any_of(ids), question=key)
                for pk, packed in summaries.values_list("sentence", "state_group__packed"):
                    before, after = unpack_state(packed), replayed[pk].state
                    if reference := reference_for(question, replayed[pk], before):
                        after = after.with_reference(*reference)
                    if question.parent is not None:
                        after = after._replace(premises=found[pk, question.parent].after.as_premises)
                    found[pk, key] = Restoration(pk, before, after, replayed[pk].coded, reference)
            yield list(found.values())

    @cached_property
    def work(self) -> QuerySet[Entry]:
        """All that was done to its sentences since, which leaves with them and stays in the trail."""
        later = entries_of(self.corpus).filter(number__gt=self.number)
        if not self.sentences:
            return later.none()
        own = Q(self._its_own(), corpus=self.corpus)
        numbers: set[Any] = {
            *Move.objects.filter(own).values_list("entry", flat=True).distinct(),
            *SpotItem.objects.filter(own).values_list("entry", flat=True).distinct(),
            *Assignment.objects.filter(own).values_list("round__entry", flat=True).distinct(),
            *Prediction.objects.filter(own).values_list("batch__entry", flat=True).distinct(),
        } - {None, *(number for each in self.corpus.withdrawn for number in (each.entry, each.imported))}
        named = published(self.corpus).filter(self._its_own("id")).values("record_id")
        later = later.exclude(action=Action.TEXT_ERASED)  # an erasure outlasts the withdrawal
        return later.filter(Q(record_id__in=named) | Q(number__in=any_of(numbers)))

    @cached_property
    def work_by_action(self) -> dict[Action, int]:
        counts = dict(self.work.order_by().values_list("action").annotate(Count("id")))
        return {action: counts[action] for action in Action if action in counts}

    def _changes(self) -> tuple[int, list[str]]:
        """How many references change among the sentences that stay, and how the table moves."""
        corpus, now = self.corpus, reading_of(self.corpus)
        policy = self.policy or corpus.policy
        then = reading_under(corpus, corpus.rule, policy, entry=now.entry, last_sentence=now.last_sentence)
        then = replace(then, withdrawn=self.corpus_after.withdrawn)
        references, changes = 0, Counter[Any]()
        for page in self.restorations(self.relabelled):
            references += sum(each.before.reference != each.after.reference for each in page)
            routed = {each.sentence: each for each in page if each.after.question == then.question.key}
            summaries = summaries_of(then).filter(sentence__in=any_of(routed))
            outputs = dict(summaries.values_list("sentence", "predicted")) if then.model else {}
            for pk, each in routed.items():
                changes[each.before, outputs.get(pk)] -= 1
                changes[each.after, outputs.get(pk)] += 1
        cells = cells_of(then)
        for (state, output), change in changes.items():
            cells[state.split, then.standing(state, output).cell] += change
        return references, describe_moves(cells_of(now), cells) if now.target else []

    def describe(self) -> list[str]:
        """All but the work."""
        lines = []
        references, table_moves = self._changes()
        if self.model:
            lines.append(
                _("The predictions of %(model)s leave the corpus.") % {"model": self.model.full_name}
            )
        if added_to := self.batch.options.get("adds_to"):
            line = _("Predictions that leave %(model)s: %(count)s. Its others stay.")
            lines.append(line % {"model": added_to, "count": self.batch.counts["predictions"]})
        if self.is_of_predictions and self._has_confirmed_labels():
            lines.append(_("References that reviewers set by confirming a model’s label stay."))
        if self.policy:
            line = _("The routing policy uses them, so a new version routes by %(source)s at %(threshold)s.")
            source = self.policy.model.full_name if self.policy.model else _("the coders’ votes")
            lines.append(line % {"source": source, "threshold": in_words(self.policy.threshold)})
        if self.sentences:
            lines.append(_("Sentences that leave the corpus: %(count)s.") % {"count": self.sentences})
        if self.relabelled:
            line = _(
                "Sentences that stay, with what the import replaced back in place: %(count)s. "
                "References that change: %(references)s."
            )
            lines.append(line % {"count": len(self.relabelled), "references": references})
        later = batches_of(self.corpus).filter(entry__gt=self.number, counts__known__gt=0)
        if not self.is_of_predictions and (
            numbers := list(later.order_by("entry").values_list("entry", flat=True))
        ):
            line = _(
                "Later imports stored only what was new. If one repeats part of this one, import its file "
                "again afterwards. Entries: %(entries)s."
            )
            lines.append(line % {"entries": ", ".join(map(str, numbers))})
        return lines + table_moves
