"""What was decided about sentences like this one. Only for those who may see labels, and never when blind."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from django.db.models import Case, Count, Min, Q, QuerySet, Value, When
from django.db.models.functions import Length
from django.utils.translation import gettext as _

from annotations.codebook.question import Label
from annotations.models import Action, Corpus, Entry, Move, Objection, ReferencePath, Sentence
from annotations.models.database import any_of, without_index
from annotations.models.search_index import candidates
from annotations.models.summary import unpack_state
from annotations.queries.audit.entries import entries_of
from annotations.queries.corpora.sentences import SentenceView
from annotations.queries.reading import BY_OUTLINE, Reading, Standing, reading_of
from annotations.queries.tallies import outlined
from annotations.queries.visible import summaries_of, with_state_group
from annotations.refusals import Conflict
from annotations.stats.likeness import likeness, stems_of

DECISIONS = (
    Action.SENTENCE_RECONCILED,
    Action.OBJECTION_UPHELD,
    Action.OBJECTION_REJECTED,
    Action.UPHELD_ON_APPEAL,
    Action.REJECTED_ON_APPEAL,
)
# The database shortlists by a few words, and only the shortlist is compared word for word.
PROBES, SHORTLISTED, MOST_SHOWN = 6, 30, 3
# Sentences for each decided one. Beyond it, reading the decided texts is quicker than asking the index.
INDEX_PAYS_BELOW = 20
LEAST_LIKENESS = 0.2


class Decided(NamedTuple):
    """A sentence, and the decision on which its reference rests."""

    sentence: Sentence
    reference: Label
    entry: Entry


class SameText(NamedTuple):
    reference: Label
    sentences: int
    first: int  # a sentence's id


@dataclass(frozen=True)
class Precedent:
    similar: list[Decided]
    same_text: list[SameText]  # empty unless they are at odds with this sentence


def _is_settled(standing: Standing) -> bool:
    state = standing.state
    return state.dispute == "closed" or (not state.dispute and state.path == ReferencePath.RECONCILED)


def _referenced(reading: Reading) -> dict[int, Standing]:
    """By outline."""
    return {tally.state_group: tally.standing for tally in outlined(reading) if tally.standing.reference}


def _settled(reading: Reading, referenced: dict[int, Standing]) -> QuerySet[Any]:
    groups = {group for group, standing in referenced.items() if _is_settled(standing)}
    return summaries_of(reading, with_state_group(reading, groups, as_of=False, grain=BY_OUTLINE))


def _decisions_on(reading: Reading, sentences: list[Sentence]) -> dict[int, Entry]:
    """By sentence, its latest decision, unless something else has changed the reference since."""
    changed: dict[int, int] = defaultdict(int)
    if reading.withdrawn:  # what was decided before it arrived is about another sentence with its record id
        changed.update(
            Sentence.objects.filter(id__in=[s.pk for s in sentences]).values_list("id", "batch__entry")
        )
    moves = Move.objects.filter(sentence__in=sentences, question=reading.question.key)
    for pk, entry, before, after in moves.values_list("sentence", "entry", "before__packed", "after__packed"):
        if entry and unpack_state(before).reference != unpack_state(after).reference:
            changed[pk] = max(changed[pk], entry)
    ids = {sentence.record_id: sentence.pk for sentence in sentences}
    # Picked out here, or SQLite would read every decision of the corpus in order to find these.
    entries = sorted(entries_of(reading.corpus).filter(record_id__in=ids).order_by(), key=lambda e: e.number)
    return {
        ids[entry.record_id]: entry
        for entry in entries
        if entry.action in DECISIONS
        and entry.question == reading.question.key
        and entry.number >= changed[ids[entry.record_id]]
    }


def _as_decided(reading: Reading, referenced: dict[int, Standing], summaries: list[Any]) -> list[Decided]:
    decisions = _decisions_on(reading, [summary.sentence for summary in summaries])
    return [
        Decided(summary.sentence, reference, decisions[summary.sentence_id])
        for summary in summaries
        if summary.sentence_id in decisions and (reference := referenced[summary.outline_id].reference)
    ]


def decided_among(reading: Reading, record_ids: Collection[str]) -> list[Decided]:
    reading = reading.by_votes
    referenced = _referenced(reading)
    named = Sentence.objects.filter(corpus=reading.corpus, record_id__in=any_of(record_ids), erasure=None)
    summaries = _settled(reading, referenced).filter(sentence__in=list(named.values_list("id", flat=True)))
    return _as_decided(reading, referenced, list(summaries.select_related("sentence")))


def _shortlist(reading: Reading, others: QuerySet[Any], folded: str) -> list[int]:
    """The summaries whose texts have most of this one's longest words. An erased text has none."""
    stems = stems_of(folded)
    probes = ([stem for stem in stems if len(stem) > 2 or not stem.isascii()] or stems)[:PROBES]
    # `number` keeps SQLite from looking up every hit of the index among the summaries.
    indexed = [candidates([probe], id_in="number") for probe in probes]
    decided = sum(tally.sentences for tally in outlined(reading) if _is_settled(tally.standing))
    if all(indexed) and reading.last_sentence < INDEX_PAYS_BELOW * decided:
        others = others.alias(number=without_index("sentence")).filter(reduce(or_, indexed))
    found = (
        Case(When(sentence__folded__contains=each, then=float(len(each))), default=0.0) for each in probes
    )
    nearness = sum(found, Value(0.0)) / (Length("sentence__folded") + len(folded))
    return list(others.order_by(nearness.desc(), "-sentence").values_list("id", flat=True)[:SHORTLISTED])


def _similar(reading: Reading, referenced: dict[int, Standing], own: int, folded: str) -> list[Decided]:
    if not (stems := stems_of(folded)):
        return []
    shortlist = _shortlist(reading, _settled(reading, referenced).exclude(sentence=own), folded)
    summaries = summaries_of(reading, Q(id__in=shortlist)).select_related("sentence")
    alike = {summary: likeness(stems, stems_of(summary.sentence.folded)) for summary in summaries}
    ranked = sorted(alike, key=lambda summary: (-alike[summary], -summary.sentence_id))
    close = [summary for summary in ranked if alike[summary] >= LEAST_LIKENESS]
    return _as_decided(reading, referenced, close[: 4 * MOST_SHOWN])[:MOST_SHOWN]


def _same_text(reading: Reading, referenced: dict[int, Standing], own: int, folded: str) -> list[SameText]:
    indexed = candidates([*stems_of(folded), folded])
    twins = summaries_of(reading).filter(indexed, sentence__folded=folded).exclude(sentence=own)
    found: dict[Label, list[tuple[int, int]]] = defaultdict(list)
    for group, count, first in twins.values_list("outline").annotate(Count("id"), Min("sentence")):
        if group in referenced and (reference := referenced[group].reference):
            found[reference].append((first, count))
    same = (SameText(label, sum(n for _first, n in each), min(each)[0]) for label, each in found.items())
    return sorted(same, key=lambda each: (-each.sentences, each.first))


def precedent_for(seen: SentenceView, objection: Objection | None = None) -> Precedent:
    reading, referenced = seen.reading.by_votes, _referenced(seen.reading.by_votes)
    folded = Sentence.objects.values_list("folded", flat=True).get(pk=seen.id)
    if not folded or not referenced:
        return Precedent([], [])
    at_stake = {seen.standing.reference}
    if objection and objection.pending:
        at_stake.add(reading.question.read(objection.label))
    same_text = _same_text(reading, referenced, seen.id, folded)
    at_odds = any({each.reference} != at_stake for each in same_text)
    return Precedent(_similar(reading, referenced, seen.id, folded), same_text if at_odds else [])


def citation(corpus: Corpus, question: int, cites: int | None) -> dict[str, int]:
    """What the entry of a decision records, if that cites the entry of an earlier one."""
    if cites is None:
        return {}
    cited = Entry.objects.filter(corpus=corpus, number=cites).values_list("record_id", flat=True)
    standing = decided_among(reading_of(corpus, question=question), list(cited))
    if not any(each.entry.number == cites for each in standing):
        message = _(
            "Entry %(number)s is not a decision on this question that still stands, so it cannot be cited."
        )
        raise Conflict(message % {"number": cites})
    return {"cites": cites}
