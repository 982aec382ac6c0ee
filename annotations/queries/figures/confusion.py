"""The confusion table of a reading, with what it leaves out and what it must own up to."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

import orjson
from django.db.models import F, Q
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotations.formats.dataset import SPLITS
from annotations.models import Batch, ReferencePath
from annotations.queries.classifiers.evaluation_locks import lock_caveats
from annotations.queries.figures.checked import Checked
from annotations.queries.figures.no_table import why_empty
from annotations.queries.numbers import percent
from annotations.queries.reading import BY_STATE, Cause, Reading, Standing
from annotations.queries.tallies import BY_BATCH, Tally, outlined
from annotations.queries.visible import batches_of
from annotations.refusals import Invalid
from annotations.stats.confusion import CELLS, Rate, Table, rate

ALL = "all"
NOT_RECORDED = "not recorded"
PATHS_FROM_VOTES = {
    ReferencePath.TWO_CODERS,
    ReferencePath.ONE_CODER,
    ReferencePath.AGREED,
    ReferencePath.MAJORITY,
    ReferencePath.RECONCILED,
}
PATHS_OF_VOTES_ALONE = {ReferencePath.AGREED, ReferencePath.ONE_CODER}
COVERAGE_GAP_WORTH_SAYING = 0.02


@dataclass(frozen=True)
class Confusion:
    reading: Reading
    split: str
    table: Table
    excluded_by: dict[str, int]
    paths: Counter[str]  # of the references in the table
    sent_coverage: Rate  # the share of sent sentences that have a reference
    unsent_coverage: Rate
    checked: Checked = field(default_factory=Checked)  # agreeing is being on the same side of the target

    @property
    def excluded(self) -> int:
        return sum(self.excluded_by.values())

    @property
    def exclusions(self) -> list[tuple[Cause, int]]:
        return [(cause, self.excluded_by[cause]) for cause in Cause if cause in self.excluded_by]

    @property
    def why_no_rates(self) -> str:
        if not self.table.total:
            return why_empty(self.excluded_by)
        if self.table.by_construction:
            return _(
                "No rate is given: every reference here was set by the unanimous votes that the table "
                "scores, so it only compares them with themselves. It takes references that someone "
                "decided: reconcile the sentences on which coders differ, or import references."
            )
        return ""

    @property
    def caveats(self) -> list[str]:
        return [self.why_no_rates] * self.table.by_construction + self.notes

    @property
    def notes(self) -> list[str]:
        """The caveats that a page puts below its figures."""
        found = []
        if self.reading.question.key != self.reading.policy.question:
            found.append(
                _(
                    "The policy does not route on this question, so "
                    "the table shows what would be sent if it did."
                )
            )
        rates_votes = self.reading.model is None and not self.table.by_construction
        if rates_votes and PATHS_FROM_VOTES & set(self.paths):
            found.append(
                _(
                    "These references came from the very votes that the table scores, so it flatters the "
                    "policy, and may even show no misses at all."
                )
            )
        elif rates_votes and ReferencePath.IMPORTED in self.paths:
            found.append(
                _("If the imported references came from these coders’ votes, the table flatters the policy.")
            )
        if self.table.total and (unsettled := self.table.unsettled):
            message = ngettext(
                "A range covers every way in which %(count)s sentence could still be reconciled.",
                "A range covers every way in which %(count)s sentences could still be reconciled.",
                unsettled,
            )
            found.append(message % {"count": unsettled})
            if any(each.by_construction and not each.open_range for each in self.table.rates.values()):
                found.append(_("Where a rate has no range, no reconciliation can move it."))
        sent, unsent = self.sent_coverage.value, self.unsent_coverage.value
        uneven = sent is not None and unsent is not None and abs(sent - unsent) > COVERAGE_GAP_WORTH_SAYING
        if uneven and not self.table.by_construction:
            found.append(
                _(
                    "References cover %(sent)s of sent sentences but %(unsent)s of the others, "
                    "so these rates may not hold for all of them."
                )
                % {"sent": percent(sent, 0), "unsent": percent(unsent, 0)}
            )
        if self.reading.model:
            found += self.checked.caveats(self.paths)
        if self.reading.model and self.split in ("test", ALL):
            found += lock_caveats(self.reading)
        return found

    def as_json(self) -> dict[str, Any]:
        reading = self.reading
        return {
            **dict(zip(CELLS, self.table.cells, strict=True)),
            "excluded": self.excluded,
            "excluded_by": {str(cause): count for cause, count in self.exclusions},
            "rates": {name: asdict(value) for name, value in self.table.rates.items()},
            "question": reading.question.name,
            "entry": reading.entry,
            "split": self.split,
            "threshold": reading.threshold,
            "model": reading.model and reading.model.full_name,
            "rule_version": reading.rule.version,
            "policy_version": reading.policy.version,
            "caveats": self.caveats,
        } | ({"checked": self.checked.as_json()} if self.checked.agreeing.denominator else {})


def splits_in(counted: Iterable[Tally]) -> list[str]:
    present = {tally.standing.state.split for tally in counted}
    return [split for split in SPLITS if split in present]


def has_splits(reading: Reading) -> bool:
    return bool(splits_in(outlined(reading.by_votes)))


def has_coder_labels(reading: Reading) -> bool:
    return any(tally.standing.state.labels for tally in outlined(reading.by_votes))


def choose_split(counted: Iterable[Tally], asked: str | None) -> str:
    """The split that was asked for, or else validation where there is one."""
    if not asked:
        return "validation" if "validation" in splits_in(counted) else ALL
    if asked.lower() not in (*SPLITS, ALL):
        raise Invalid(_("The split is one of train, validation, test and all."))
    return asked.lower()


def in_split(counted: Iterable[Tally], split: str) -> list[Tally]:
    return [tally for tally in counted if split in (ALL, tally.standing.state.split)]


def of_split(split: str) -> Q:
    """For a pass over the sentences, which is quicker without the other splits."""
    return Q() if split == ALL else Q(sentence__split=split)


def split_tallies(reading: Reading, split: str, by: Any = None) -> list[Tally]:
    """By outline. Votes are counted without a pass over the sentences, unless `by` needs one."""
    if reading.model:
        return outlined(reading, where=of_split(split), by=by)
    # Where every state has to be read, those that do not even name the split are spared.
    among = (("packed__contains", split),) if reading.grain == BY_STATE and split != ALL else ()
    return in_split(outlined(reading, by=by, among=among), split)


def is_unsettled(standing: Standing) -> bool:
    """Scored and coded more than once, and still without a reference that can be set against the score."""
    return standing.cause in (Cause.NO_REFERENCE, Cause.SET_BY_MAJORITY) and len(standing.labels) > 1


def counts_in(reading: Reading, standing: Standing) -> tuple[str, ...]:
    """The fields of `Table` that count this sentence."""
    if not standing.cell:
        side = "unsettled_sent" if standing.sent else "unsettled_not_sent"
        return (side,) if is_unsettled(standing) else ()
    echoed = reading.model is None and standing.state.path in PATHS_OF_VOTES_ALONE and standing.is_unanimous
    return (standing.cell, "echoed") if echoed else (standing.cell,)


def table_of(reading: Reading, counted: Iterable[tuple[Standing, int]]) -> Table:
    counts: Counter[str] = Counter()
    for standing, sentences in counted:
        for name in counts_in(reading, standing):
            counts[name] += sentences
    return Table(**counts)


def confusion_from(reading: Reading, counted: Iterable[Tally], split: str) -> Confusion:
    counted = in_split(counted, split)
    causes: Counter[str] = Counter()
    paths: Counter[str] = Counter()
    routed: Counter[bool | None] = Counter()
    for tally in counted:
        standing = tally.standing
        routed[standing.sent] += tally.sentences
        if standing.cell:
            paths[standing.state.path] += tally.sentences
        else:
            causes[standing.cause] += tally.sentences
    table = table_of(reading, ((tally.standing, tally.sentences) for tally in counted))
    coverage = rate(table.sent, routed[True]), rate(table.not_sent, routed[False])
    checked = Checked.of(
        (tally, standing.sent == standing.reference.is_among(reading.target))
        for tally in counted
        if (standing := tally.standing).cause == Cause.CHECKED and standing.reference
    )
    return Confusion(reading, split, table, dict(causes), paths, *coverage, checked)


def confusion(reading: Reading, split: str | None = None) -> Confusion:
    split = choose_split(outlined(reading.in_force), split)
    return confusion_from(reading, split_tallies(reading, split), split)


def declared_attributes(reading: Reading) -> list[str]:
    batches = batches_of(reading)
    return sorted(
        {name for counts in batches.values_list("counts", flat=True) for name in counts.get("attributes", [])}
    )


def confusion_by(reading: Reading, split: str, by: str) -> dict[str, Confusion]:
    """A table per value of a declared attribute, or per batch (named by its entry's number)."""
    groups: dict[str, list[Tally]] = defaultdict(list)
    declared = declared_attributes(reading)
    attribute = next((name for name in declared if name.casefold() == by.casefold()), None)
    if attribute:
        for tally in outlined(reading, where=of_split(split), by=F("sentence__attributes")):
            groups[orjson.loads(tally.by).get(attribute, NOT_RECORDED)].append(tally)
    elif by == "batch":
        entries = dict(Batch.objects.filter(corpus=reading.corpus).values_list("id", "entry"))
        for tally in split_tallies(reading, split, BY_BATCH):
            groups[str(entries[tally.by])].append(tally)
    else:
        raise Invalid(
            _("“%(name)s” was not declared at import, and nothing is guessed. You can group by: %(choices)s.")
            % {"name": by, "choices": ", ".join([*declared, "batch"])}
        )
    order = sorted(
        groups, key=lambda value: (value == NOT_RECORDED, value.zfill(20) if value.isdecimal() else value)
    )
    return {value: confusion_from(reading, groups[value], split) for value in order}
